"""Fitting a tire to measurements or to another model, and showing what is left over."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.document import Document
from racer.config.errors import InputError, warn
from racer.config.settings import find_model
from racer.config.tire import USUAL_RADIUS, TireDescription
from racer.display import Shown, Table
from racer.formats import kinds, library
from racer.formats.measurements import read_measurements
from racer.formats.sources import Sources
from racer.formats.tir import TIRE_KEYS
from racer.formats.tire_files import check_tire_path, write_tire
from racer.lab.plots.figures import Where
from racer.lab.plots.tire_fit import plot_fit
from racer.physics.tire.interface import TireModel
from racer.tires.derive import fit_to_own_set, source_samples
from racer.tires.fitting import Fit, fit
from racer.tires.rig import TireSet
from racer.tires.rig_data import vertical_spring, warm_up_rows
from racer.tires.samples import FORCES, Samples, predicted, traits_in, traits_of

_USUAL_STIFFNESS = 60  # vertical [N/m] for each N of nominal load
_NOT_IN_FORCES = (
    "radius", "width", "vertical_stiffness", "vertical_damping", "rolling_radius",
    "rolling_resistance", "relaxation_length",
)  # fmt: skip
_TRAIT_UNITS = {
    "load": "N",
    "radius": "m",
    "stiffness_x": "N",
    "stiffness_y": "N/rad",
    "trail": "m",
}
_PRESSURE_SPREAD = 0.15  # of the median; a rig's own drift stays under this


@dataclass(frozen=True, repr=False)
class FitReport(Shown):
    fit: Fit
    samples: Samples
    assumed: tuple[str, ...] = ()  # the tire's keys that are neither measured nor given

    def residuals(self) -> dict[str, Numbers]:
        """Return the fit less the samples, for each force that was swept; NaN where unmeasured."""
        model = predicted(self.fit.tire_set, self.samples)
        swept = [force for force in FORCES if self.samples.slipping(force).any()]
        return {force: model[force] - getattr(self.samples, force) for force in swept}

    def statistics(self) -> list[dict[str, Any]]:
        """Return the size of the residuals [N, N m], in pure and in combined slip."""
        rows = []
        for force, miss in self.residuals().items():
            peak, pure = np.nanmax(abs(getattr(self.samples, force))), self.samples.pure(force)
            for slip, chosen in (("pure", pure), ("combined", ~pure & np.isfinite(miss))):
                if chosen.any():
                    rms = float(np.sqrt(np.mean(miss[chosen] ** 2)))
                    rows.append({
                        "force": force, "slip": slip, "rows": int(chosen.sum()), "rms": rms,
                        "rms_percent_of_peak": float(100 * rms / max(peak, 1e-9)),
                        "worst": float(abs(miss[chosen]).max()),
                    })  # fmt: skip
        return rows

    def traits(self) -> dict[str, float]:
        """Return the fitted tire's peaks and stiffnesses at its nominal load."""
        return {
            name: float(value) for name, value in traits_of(self.fit.tire_set)._asdict().items()
        }

    def plot(self, path: Where = None) -> Any:
        """Return the figure, and save it if given a .png, .svg or .pdf file."""
        return plot_fit(path, self.fit.tire_set, self.samples, self.residuals())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the tire as .toml or .tir, marking what is assumed or undetermined."""
        fitted = self.fit.tire_set
        check_tire_path(Path(path), fitted.model)
        remarks = dict.fromkeys(self.fit.undetermined, "not determined by the data")
        remarks |= dict.fromkeys(self.assumed, "assumed, not measured")
        write_tire(Path(path), fitted.tire, fitted.model, fitted.coefficients, remarks)

    def shown(self) -> list[str | Table]:
        fitted, undetermined = self.fit.tire_set, " ".join(self.fit.undetermined)
        headings = "Force", "Slip", "Rows", "RMS [N, N m]", "% of peak", "Worst"
        residuals = [[*row.values()] for row in self.statistics()]
        traits = [(name, v, _TRAIT_UNITS.get(name, "")) for name, v in self.traits().items()]
        assumed = [(key, getattr(fitted.tire, key)) for key in self.assumed]
        advice = "Assumed, not measured. Give yours with --set tire.KEY="
        guided = "The data cannot determine these, so typical values guide them:"
        return [
            Table("residuals", f"Residuals of {fitted.model.name}", headings, residuals),
            Table("traits", "At the nominal load", ("", "", ""), traits),
            *[Table("assumed", advice, ("", ""), assumed)] * bool(assumed),
            *[guided, f"  {undetermined}"] * bool(undetermined),
        ]


def fit_files(
    given: Sequence[str | os.PathLike[str]],
    sources: Sources,
    name: str | None = None,
    axes: str | None = None,
    filters: Sequence[str] = (),
) -> FitReport:
    """Fit the sources' tire model to files of measurements, or to one tire."""
    model, paths = find_model(sources.settings.get("physics", "tire_model")), [*map(Path, given)]
    if not paths:
        raise InputError("give files of measurements, or one tire")
    if all(path.is_file() and "tire" not in kinds.identify(path).nouns for path in paths):
        return fit_measurements(paths, model, name or paths[0].stem, sources, axes, filters)
    for reference in given:
        library.find(library.TIRE, os.fspath(reference))
    if len(paths) > 1:
        raise InputError("give either one tire, or files of measurements")
    return fit_tire(sources.tire(given[0]), model)


def fit_tire(tire: TireDescription, model: TireModel) -> FitReport:
    """Fit a model to a tire's own curves."""
    source = TireSet.own(tire)
    return FitReport(fit_to_own_set(source, model), source_samples(source))


def fit_measurements(
    paths: Sequence[Path],
    model: TireModel,
    name: str,
    sources: Sources,
    axes: str | None = None,
    filters: Sequence[str] = (),
) -> FitReport:
    """Fit a model to test data. `sources` may set what the data cannot tell, such as the radius."""
    runs = [_read_run(path, axes, filters) for path in paths]
    samples = Samples.joined([run for run, _ in runs])
    load = float(f"{np.median(samples.fz):.3g}")
    if load < 10:
        raise InputError(f"{paths[0]}: the usual load is {load:g} N. Give --unit fz=kN")
    stated = {TIRE_KEYS.get(str(key[1]), key[1]): v for key, (v, _) in sources.changes.items()}
    loaded_radius = np.concatenate([radii for _, radii in runs])
    measured = _measured_size(samples, loaded_radius, stated.get("radius"))
    assumed = tuple(key for key in _NOT_IN_FORCES if key not in stated | measured)
    if "radius" in assumed:
        warn(f"the radius is taken as {USUAL_RADIUS} m. Give the true one: --set tire.radius=0.26")
    blank = {
        "name": name,
        "radius": USUAL_RADIUS,
        "nominal_load": load,
        "measured_load": max(float(f"{samples.fz.max():.3g}"), load),
        "vertical_stiffness": max(_USUAL_STIFFNESS * load, 1e3),
        # Stand-ins, for the schema's sake.
        "model": model.key,
        model.table: {name: -10.0 if name == "PKY1" else 10.0 for name in model.required}
        or dict(model.defaults),
    }
    tire = sources.changed_tire(Document(blank | measured, name))
    pressures = samples.pressure[samples.pressure > 0]
    given = {}
    if len(pressures) and "NOMPRES" in model.defaults:
        given = dict.fromkeys(("NOMPRES", "INFLPRES"), float(f"{np.median(pressures):.3g}"))
    elif len(pressures) and np.ptp(
        np.quantile(pressures, (0.05, 0.95))
    ) > _PRESSURE_SPREAD * np.median(pressures):
        warn(f"the pressure varies, and {model.name} cannot follow it. Use mf61, or --where")
    plan = model.fit_plan(traits_in(samples, tire.nominal_load, tire.radius))
    result = fit(TireSet.filled(tire, model, given), plan, samples)
    if len(result.undetermined) == sum(len(stage.guesses) for stage in plan):
        raise InputError(f"{paths[0]}: too few rows have any slip for a fit")
    return FitReport(result, samples, assumed)


def _measured_size(samples: Samples, loaded_radius: Numbers, stated: object) -> dict[str, float]:
    """Return the radius and the vertical stiffness, if the loaded radius gives them."""
    if not np.isfinite(loaded_radius).any():
        return {}
    spring = vertical_spring(samples, loaded_radius)
    least, most = (0.8 * stated, 1.25 * stated) if isinstance(stated, float | int) else (0.15, 1.5)
    if spring is None:
        warn("the loaded radius is not used: it does not fall over a range of loads")
    elif not least < spring.radius < most:
        warn(
            f"the loaded radius is not used: it makes the tire's radius {spring.radius:.3g} m. "
            "Give its unit, as in --unit loaded_radius=in"
        )
    else:
        return {
            "radius": round(spring.radius, 4),
            "vertical_stiffness": round(spring.stiffness, -2),
        }
    return {}


def _read_run(path: Path, axes: str | None, filters: Sequence[str]) -> tuple[Samples, Numbers]:
    """Return a file's rows after any warm-up, and their loaded radii [m] or NaN."""
    found = read_measurements(path, axes, filters)
    zeros = np.zeros(len(found["fz"]))
    loaded_radius = found.pop("loaded_radius", zeros + np.nan)
    blank = dict.fromkeys(Samples.__dataclass_fields__, zeros)
    samples = Samples(**blank | dict.fromkeys(FORCES, zeros + np.nan) | found)
    if cold := warm_up_rows(samples):
        warn(f"{path}: the first {cold:,} rows are left out as a warm-up. Later sweeps differ")
    return samples[np.arange(cold, len(samples))], loaded_radius[cold:]
