"""Fitting a model's coefficients to samples, through the car's own kernels.

Each stage of the model's plan is a bounded least-squares problem. Every coefficient is also tied
loosely to its starting value, by its spread. One that the samples say nothing about therefore
stays typical, and is known by an uncertainty that the samples have hardly narrowed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.physics.tire.combined_slip import uncombined
from racer.physics.tire.fit_plan import FitStage, LoadSweep
from racer.tires.rig import Rig, TireSet
from racer.tires.samples import Samples, combined_rig

_MOST_ROWS = 6000  # of one stage; more are thinned at random, with a fixed seed
_FEWEST_ROWS = 8
_LEAST_NOISE = 0.003  # of the peak: no model is trusted to follow a tire more closely
_INDEPENDENT_ROWS = 400  # errors of form are shared by neighbours, so more rows add no certainty
_UNDETERMINED = 0.5  # of its spread: a coefficient this uncertain was not determined
_ONE_SIDED = 0.25  # of the reach of a slip on one side, under which the other side is unmeasured
_KEPT_WITHIN = {"peak": 0.0005, "stiffness": 0.0015}  # shares
_RESTARTS = 3  # for Mz, whose formulas have many local minima


@dataclass(frozen=True)
class Fit:
    tire_set: TireSet
    undetermined: tuple[str, ...]


def fit(
    start: TireSet, plan: Sequence[FitStage], samples: Samples, keep: LoadSweep | None = None
) -> Fit:
    """Return `start` with the plan's coefficients fitted, stage by stage.

    The peaks and stiffnesses of `keep` come before the shape of the curves.
    """
    values, undetermined = dict(start.coefficients), set()
    for stage in plan:
        # A weighting function that no sample supports stays at zero, and method 8 stands in.
        if not stage.combined or _rows(stage, samples, pure=False).sum() >= _FEWEST_ROWS:
            values |= {name: guess.start for name, guess in stage.guesses.items()}
        undetermined |= set(stage.guesses)
    for stage, pure in _workable(plan, samples):
        tire_set, rows = replace(start, coefficients=values), _rows(stage, samples, pure)
        rig = Rig(tire_set, uncombined.METHOD) if pure else combined_rig(tire_set)
        chosen = _thinned(samples[rows])
        found, known = _solve(_within_reach(stage, chosen), rig, chosen, pure, keep)
        values, undetermined = values | found, undetermined - known
    return Fit(replace(start, coefficients=values), tuple(n for n in values if n in undetermined))


def _rows(stage: FitStage, samples: Samples, pure: bool) -> NDArray[np.bool_]:
    """Return the rows in pure slip, or else those in combined slip, that have a stage's forces."""
    rows = np.zeros(len(samples), bool)
    for force in stage.forces:
        measured = np.isfinite(getattr(samples, force))
        chosen = samples.pure(force) if pure else measured & ~samples.pure(force)
        if (chosen & samples.slipping(force)).sum() >= _FEWEST_ROWS / 2:
            rows |= chosen
    return rows


def _workable(plan: Sequence[FitStage], samples: Samples) -> list[tuple[FitStage, bool]]:
    """Return the stages that have rows, each with whether those are in pure slip."""
    stages: list[tuple[FitStage, bool]] = []
    borrowed: dict[tuple[str, ...], FitStage] = {}
    for stage in plan:
        if not stage.combined and _rows(stage, samples, pure=True).sum() >= _FEWEST_ROWS:
            stages.append((stage, True))
        elif _rows(stage, samples, pure=False).sum() >= _FEWEST_ROWS:
            # With no pure slip, a pure curve is found together with its weighting function.
            earlier = borrowed.setdefault(stage.forces, stage)
            both = stage._replace(
                guesses={**earlier.guesses, **stage.guesses},
                odd_in_alpha=earlier.odd_in_alpha + stage.odd_in_alpha,
                odd_in_kappa=earlier.odd_in_kappa + stage.odd_in_kappa,
            )
            stages.append((both, False))
    return stages


def _within_reach(stage: FitStage, samples: Samples) -> FitStage:
    """Hold the odd terms at zero where slip goes one way only: the other side is then a mirror."""
    held: list[str] = []
    for slip, odd in ((samples.alpha, stage.odd_in_alpha), (samples.kappa, stage.odd_in_kappa)):
        low, high = np.quantile(slip, (0.01, 0.99))
        held += odd if min(-low, high) < _ONE_SIDED * max(-low, high) else ()
    return stage._replace(guesses={n: g for n, g in stage.guesses.items() if n not in held})


def _kept_misfit(rig: Rig, keep: LoadSweep, forces: Sequence[str]) -> list[Numbers]:
    """Return the errors of the peaks and stiffnesses that these forces have, over their sizes."""
    points = rig.measure(keep.load)
    return [
        (points[f"{name}_{force[1]}"] / getattr(keep, f"{name}_{force[1]}") - 1) / tolerance
        for force in forces
        if force != "mz"
        for name, tolerance in _KEPT_WITHIN.items()
    ]


def _thinned(samples: Samples) -> Samples:
    if len(samples) <= _MOST_ROWS:
        return samples
    return samples[np.random.default_rng(0).choice(len(samples), _MOST_ROWS, replace=False)]


def _solve(
    stage: FitStage, rig: Rig, samples: Samples, pure: bool, keep: LoadSweep | None
) -> tuple[dict[str, float], set[str]]:
    """Return a stage's values, and the names of those that the samples determine."""
    from scipy.optimize import least_squares  # a warm start cannot afford to import it

    names = list(stage.guesses)
    start, spread, least, most = np.array([stage.guesses[name] for name in names]).T
    spread = np.maximum(spread, 1e-12)
    targets = _targets(stage, samples, pure)
    if not targets:  # as with the moment of a tire that has none
        return {}, set(names)
    count = sum(rows.sum() for rows, _, _ in targets.values())
    repetition = np.sqrt(max(1.0, count / _INDEPENDENT_ROWS))

    def misfit(steps: Numbers) -> Numbers:  # steps are in spreads from the start
        rig.change(dict(zip(names, start + spread * steps, strict=True)))
        results = samples.on(rig)
        errors = [
            (results[f][rows] - wanted) * weight for f, (rows, wanted, weight) in targets.items()
        ]
        return np.nan_to_num(np.concatenate(errors), nan=10, posinf=10, neginf=-10)

    def search(steps: Numbers, noise: float) -> tuple[Numbers, Numbers, float]:
        def residuals(trial: Numbers) -> Numbers:
            errors = misfit(trial) / (noise * repetition)
            kept = _kept_misfit(rig, keep, stage.forces) if keep and pure else []
            return np.concatenate([errors, *kept, trial])

        low, high = (least - start) / spread, (most - start) / spread
        inside = np.clip(steps, low + 1e-6, high - 1e-6)
        best = least_squares(residuals, inside, bounds=(low, high), ftol=1e-4, max_nfev=40)
        return best.x, best.jac, best.cost

    starts = 0.4 * np.random.default_rng(0).standard_normal((_RESTARTS, len(names)))
    starts = np.vstack([np.zeros(len(names)), *starts[: _RESTARTS * ("mz" in targets and pure)]])
    steps, _, _ = min((search(trial, 0.01) for trial in starts), key=lambda result: result[2])
    noise = max(float(np.sqrt(np.mean(misfit(steps) ** 2))), _LEAST_NOISE)
    steps, jacobian, _ = search(steps, noise)
    steps[abs(steps) < 1e-6] = 0
    uncertainty = np.sqrt(np.diag(np.linalg.inv(jacobian.T @ jacobian)))
    values = {
        name: float(f"{value:.8g}")
        for name, value in zip(names, start + spread * steps, strict=True)
    }
    return values, {name for name, u in zip(names, uncertainty, strict=True) if u < _UNDETERMINED}


def _targets(
    stage: FitStage, samples: Samples, pure: bool
) -> Mapping[str, tuple[NDArray[np.bool_], Numbers, Numbers]]:
    """Return each force's rows, values and weights. Light loads count in part by their own size."""
    targets = {}
    for force in stage.forces:
        rows = _rows(FitStage((force,), {}), samples, pure)
        values, loads = getattr(samples, force)[rows], samples.fz[rows]
        if rows.any() and abs(values).max() > 1e-9:
            size = abs(values).max() * np.clip(loads / loads.max(), 0.25, 1)
            targets[force] = rows, values, 1 / size
    return targets
