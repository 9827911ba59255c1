"""Any tire in any model: a set that a file lacks is derived from the tire's own curves."""

import functools
from dataclasses import dataclass

import msgspec
import numpy as np

from racer.config.condition import Condition
from racer.config.settings import find_model
from racer.config.tire import TireDescription, TireFile
from racer.formats.cache import Arrays, disk_cached
from racer.physics.registry import MODELS_BY_NAME
from racer.physics.tire.combined_slip import uncombined
from racer.physics.tire.fit_plan import FitStage, Guess, LoadSweep
from racer.physics.tire.interface import CUSTOM, TireModel
from racer.tires.fitting import Fit, fit
from racer.tires.rig import Rig, TireSet
from racer.tires.samples import FORCES, Samples, combined_sweeps, pure_sweeps, traits_of

_LOADS = np.array([0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.9])  # of the rated load
_SLIPS = np.sinh(np.linspace(-4, 4, 41)) / np.sinh(4)  # closest near zero
_CAMBERS = [-0.06, 0, 0.06]  # rad


@dataclass(frozen=True)
class Derivation:
    source: str  # the model that the set was derived from
    errors: dict[str, float]  # RMS over peak, for fx, fy and mz; see `pure_slip_errors`

    def __str__(self) -> str:
        errors = ", ".join(f"{force.title()} {error:.1%}" for force, error in self.errors.items())
        return f"derived from {self.source}; RMS error {errors}"


def pure_slip_errors(source: TireSet, other: TireSet) -> dict[str, float]:
    """Return the RMS difference over the source's peak, at zero camber.

    Loads are 0.5 to 1.5 of nominal, with κ to ±0.5 and α to ±0.3 rad, evenly spaced.
    """
    grid = source.rated_load * np.linspace(0.5, 1.5, 5), np.linspace(-0.5, 0.5, 101), [0.0]
    wanted, got = pure_sweeps(source, *grid), pure_sweeps(other, *grid)
    errors = {}
    for force in FORCES:
        values = getattr(wanted, force)
        error = np.sqrt(np.nanmean((getattr(got, force) - values) ** 2))
        errors[force] = float(error / max(np.nanmax(abs(values)), 1e-6 * source.rated_load))
    return errors


def source_samples(source: TireSet) -> Samples:
    """Return the points of a tire's curves that a derived set is fitted to."""
    heaviest = min(source.tire.max_load or np.inf, _LOADS[-1] * source.rated_load)
    loads = np.minimum(_LOADS * source.rated_load, heaviest)
    pure = pure_sweeps(source, loads, _SLIPS, _CAMBERS)
    return Samples.joined([pure, combined_sweeps(source, loads[1::2])])


def derive(tire: TireDescription, model: TireModel) -> tuple[TireSet, Derivation]:
    """Return the tire in a model that it has no set for, with the file's changes to that set."""
    source = TireSet.own(tire)
    tables: dict[str, object] = {
        n: {} for n in (*MODELS_BY_NAME, CUSTOM) if n != source.model.table
    }
    essence = msgspec.structs.replace(
        tire, name="", description="", parameters={}, condition=Condition(), **tables
    )
    derived = _derived(msgspec.json.encode(essence), model.key)
    coefficients = dict(zip(model.defaults, derived["values"].tolist(), strict=True))
    changes = {model.aliases.get(name, name): value for name, value in tire.table(model).items()}
    errors = dict(zip(FORCES, derived["errors"].tolist(), strict=True))
    return TireSet.filled(_with_own_relaxation(source), model, coefficients | changes), Derivation(
        tire.model, errors
    )


@functools.lru_cache(maxsize=32)
def _derived(encoded_tire: bytes, model_name: str) -> Arrays:
    def work_out() -> Arrays:
        tire = msgspec.json.decode(encoded_tire, type=TireFile)
        source = TireSet.own(tire)
        derived = fit_to_own_set(source, find_model(model_name)).tire_set
        return {
            "values": np.array(list(derived.coefficients.values())),
            "errors": np.array(list(pure_slip_errors(source, derived).values())),
        }

    return disk_cached("tires", (encoded_tire, model_name), work_out)


def _with_own_relaxation(source: TireSet) -> TireDescription:
    """A set may carry its own relaxation lengths, which other models take from the tire."""
    at_nominal = Rig(source, uncombined.METHOD).measure(source.rated_load)
    lengths = tuple(float(at_nominal[f"relaxation_{axis}"].clip(0.001, 10)) for axis in "xy")
    return msgspec.structs.replace(source.tire, relaxation_length=lengths)


def _load_sweep(source: TireSet) -> LoadSweep:
    """Measure what every derived set keeps, from half to one and a half times the rated load."""
    heaviest = min(1.5 * source.rated_load, source.tire.max_load or np.inf)
    points = Rig(source, uncombined.METHOD).measure(np.linspace(heaviest / 3, heaviest, 5))
    return LoadSweep(*(points[name] for name in LoadSweep._fields))


def fit_to_own_set(source: TireSet, model: TireModel) -> Fit:
    tire, plan = _with_own_relaxation(source), model.fit_plan(traits_of(source))
    kept = _load_sweep(source)
    if model.closed_form:
        return Fit(TireSet.filled(tire, model, model.closed_form(kept, tire.nominal_load)), ())
    shared = {}
    if model.family and model.family == source.model.family:
        shared = {n: value for n, value in source.coefficients.items() if n in model.defaults}
        if source.has_native:  # the same weighting functions hold as they are
            plan = [stage for stage in plan if not stage.combined]
        plan = [stage if stage.combined else _starting_at(shared, stage) for stage in plan]
    return fit(TireSet.filled(tire, model, shared), plan, source_samples(source), kept)


def _starting_at(values: dict[str, float], stage: FitStage) -> FitStage:
    known = {n: Guess(values[n], g.spread) for n, g in stage.guesses.items() if n in values}
    return stage._replace(guesses={**stage.guesses, **known})
