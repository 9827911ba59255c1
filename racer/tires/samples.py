"""Steady forces at known slips: measured on a rig, or sampled from a tire's own curves."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.physics.registry import DEFAULT_METHOD, NATIVE
from racer.physics.tire.combined_slip import uncombined
from racer.physics.tire.fit_plan import Traits
from racer.tires.rig import Rig, TireSet

FORCES = ("fx", "fy", "mz")
PURE_KAPPA = 0.004  # less slip than this counts as none
PURE_ALPHA = 0.004  # rad


@dataclass(frozen=True)
class Samples:
    """ISO axes and SI units. A force that was not measured is NaN, and a pressure is 0."""

    fz: Numbers
    kappa: Numbers
    alpha: Numbers
    gamma: Numbers
    pressure: Numbers
    fx: Numbers
    fy: Numbers
    mz: Numbers

    def __len__(self) -> int:
        return len(self.fz)

    def __getitem__(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Samples":
        return Samples(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: list["Samples"]) -> "Samples":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def pure(self, force: str) -> NDArray[np.bool_]:
        """Return which rows have this force, and no slip in the other direction."""
        alone = abs(self.alpha) <= PURE_ALPHA if force == "fx" else abs(self.kappa) <= PURE_KAPPA
        return alone & np.isfinite(getattr(self, force))

    def slipping(self, force: str) -> NDArray[np.bool_]:
        """Return which rows have this force, and enough of its own slip to show its curve."""
        slip = self.kappa if force == "fx" else self.alpha
        return (abs(slip) > 0.01) & np.isfinite(getattr(self, force))

    def on(self, rig: Rig) -> NDArray[np.void]:
        """Return a rig's results at these loads and slips."""
        tan_alpha, sin_camber = np.tan(self.alpha), np.sin(self.gamma)
        return rig.measure(self.fz, self.kappa, tan_alpha, sin_camber, pressure=self.pressure)


def combined_rig(tire_set: TireSet) -> Rig:
    """Return a rig with the set's own combined slip where that has a closed form, or else 8."""
    return Rig(
        tire_set, NATIVE if tire_set.has_native and tire_set.model.combine else DEFAULT_METHOD
    )


def predicted(tire_set: TireSet, samples: Samples) -> dict[str, Numbers]:
    """Return a set's forces at the samples: its pure curves where the slip is pure."""
    pure, combined = (
        samples.on(Rig(tire_set, uncombined.METHOD)),
        samples.on(combined_rig(tire_set)),
    )
    return {f: np.where(samples.pure(f), pure[f], combined[f]) for f in FORCES}


def _sampled(rig: Rig, *axes: Numbers | list[float]) -> Samples:
    """Sample every combination of loads, slip ratios, slip angles and cambers."""
    fz, kappa, alpha, gamma = (grid.ravel() for grid in np.meshgrid(*axes, indexing="ij"))
    blank = Samples(fz, kappa, alpha, gamma, *[0 * fz] * 4)
    results = blank.on(rig)
    return replace(blank, **{force: results[force] for force in FORCES})


def pure_sweeps(tire_set: TireSet, loads: Numbers, slips: Numbers, cambers: list[float]) -> Samples:
    """Sweep κ and then α. `slips` are shares, from -1 to 1, of κ = 1 and of α = 0.6 rad."""
    rig = Rig(tire_set, uncombined.METHOD)
    along = _sampled(rig, loads, slips, [0], cambers)
    across = _sampled(rig, loads, [0], 0.6 * slips, cambers)
    unread = np.full(len(along), np.nan)
    return Samples.joined([replace(along, fy=unread, mz=unread), replace(across, fx=unread)])


def combined_sweeps(tire_set: TireSet, loads: Numbers) -> Samples:
    slips = np.array([-1, -0.4, -0.18, -0.09, -0.04, -0.015, 0.015, 0.04, 0.09, 0.18, 0.4, 1])
    return _sampled(combined_rig(tire_set), loads, slips, 0.6 * slips, [0])


def traits_of(tire_set: TireSet) -> Traits:
    """Read a set's traits off its own curves."""
    load, rig = tire_set.tire.nominal_load, Rig(tire_set, uncombined.METHOD)
    light, nominal, heavy = rig.measure(load * np.array([0.5, 1, 1.5]))
    mu = [(point["peak_x"] + point["peak_y"]) / 2 / point["load"] for point in (light, heavy)]
    left, right = rig.measure(load, tan_alpha=np.array([0.005, -0.005]))
    return Traits(
        load=load,
        radius=tire_set.tire.radius,
        mu_x=nominal["peak_x"] / load,
        mu_y=nominal["peak_y"] / load,
        mu_slope=mu[1] - mu[0],
        stiffness_x=nominal["stiffness_x"],
        stiffness_y=nominal["stiffness_y"],
        trail=abs(left["mz"] - right["mz"]) / 0.01 / nominal["stiffness_y"],
    )


def traits_in(samples: Samples, load: float, radius: float) -> Traits:
    """Estimate the traits from measurements. Where they are silent, take a typical tire's."""
    near = samples[abs(np.log(samples.fz / load)) <= max(0.3, abs(np.log(samples.fz / load)).min())]
    found = {}
    for force, slip in (("fx", near.kappa), ("fy", -np.tan(near.alpha))):
        rows = near.pure(force) if (near.pure(force) & near.slipping(force)).any() else slip != 0
        usage, slip = (getattr(near, force) / near.fz)[rows], slip[rows]
        usage, slip = usage[np.isfinite(usage)], slip[np.isfinite(usage)]
        if len(slip) and abs(slip).max() > 0.01:
            mu = max(np.quantile(abs(usage), 0.98), 0.05)
            linear = (abs(usage) < 0.6 * mu) & (abs(slip) <= max(0.06, np.quantile(abs(slip), 0.1)))
            slope = (usage * slip)[linear].sum() / max((slip * slip)[linear].sum(), 1e-12)
            found[force] = mu, float(np.clip(slope if linear.any() else 20 * mu, 2, 200))
    mu_y, cornering = found.get("fy") or found.get("fx") or (1.0, 18.0)
    mu_x, slip_stiffness = found.get("fx") or (mu_y, 1.3 * cornering)
    return Traits(
        load,
        radius,
        mu_x,
        mu_y,
        -0.1 * mu_y,
        slip_stiffness * load,
        cornering * load,
        0.09 * radius,
    )
