"""Reading tire test data from CSV or MATLAB files, into ISO axes and SI units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from racer.config import formulas
from racer.config.errors import InputError, hint, quoted, reason, warn
from racer.config.tire import LEAST_PRESSURE
from racer.formats.table import Column, read_table, unit_scale

Numbers = NDArray[np.float64]

QUANTITIES = {
    "fz": "N", "kappa": "1", "alpha": "rad", "gamma": "rad", "pressure": "Pa", "speed": "m/s",
    "fx": "N", "fy": "N", "mz": "N m", "loaded_radius": "m",
}  # fmt: skip
# The usual rig layout: its own names and units, in SAE axes.
_RIG_COLUMNS = {
    "kappa": ("SL", None), "alpha": ("SA", "deg"), "gamma": ("IA", "deg"),
    "pressure": ("P", "kPa"), "speed": ("V", "km/h"), "loaded_radius": ("RL", "cm"),
}  # fmt: skip
# What changes sign on the way to ISO. Pacejka's book uses the adapted SAE axes.
AXES = {"iso": (), "sae": ("fz", "alpha", "fy", "mz"), "adapted_sae": ("fy", "mz")}
MEASUREMENT_SUFFIXES = (".mat", ".dat")  # besides those of any table
_GAPS = dict.fromkeys(
    ("", "nan", "n/a", "#n/a", "na", "inf", "-inf"), np.nan
)  # a logger's dropouts
_FORCES = {"fx", "fy", "mz"}
_MAY_HAVE_GAPS = {*_FORCES, "loaded_radius"}
_LEAST_SPEED = 1.0  # m/s; slower rows are not steady rolling
_LEAST_LOAD = 0.02  # of the greatest; lighter rows are the tire being lowered
_GREATEST_ANGLE = 1.5  # rad
_GREATEST_SLIP = 2.0


@dataclass(frozen=True)
class Layout:
    """What the user says about the files."""

    columns: Mapping[str, str] = field(default_factory=dict)  # quantity to heading
    units: Mapping[str, str] = field(default_factory=dict)  # quantity to unit
    axes: str | None = None  # SAE for the rig layout, and otherwise ISO
    filters: Sequence[str] = ()  # formulas over the file's own columns and units; 0 drops a row

    def __post_init__(self) -> None:
        for name in (*self.columns, *self.units):
            if name not in QUANTITIES:
                raise InputError(f"there is no quantity {quoted(name)}. {hint(name, QUANTITIES)}")


def _candidates(quantity: str, layout: Layout) -> list[Column]:
    unit = QUANTITIES[quantity]
    columns = [Column(quantity, unit, required=False)]
    if quantity in _RIG_COLUMNS:
        heading, usual = _RIG_COLUMNS[quantity]
        columns.append(Column(heading, unit, required=False, usual_unit=usual))
    if heading := layout.columns.get(quantity, ""):
        usual_one = next((c for c in columns if c.name.lower() == heading.lower()), None)
        return [replace(usual_one or Column(heading, unit), required=True)]
    taken = {heading.lower() for heading in layout.columns.values()}
    return [replace(c, required=quantity == "fz") for c in columns if c.name.lower() not in taken]


def read_measurements(path: Path, layout: Layout) -> dict[str, Numbers]:
    """Return the rows that pass the filters. A force that the file lacks is left out."""
    candidates = {quantity: _candidates(quantity, layout) for quantity in QUANTITIES}
    try:
        filters = [formulas.parse(text) for text in layout.filters]
    except InputError as error:
        raise InputError(f"--where: {error}") from None
    wanted = {"sr": Column("SR", required=False)}
    wanted |= {name.lower(): Column(name) for f in filters for name in f.names}
    wanted |= {c.name.lower(): c for columns in candidates.values() for c in columns}
    values, units = _read(path, list(wanted.values()))

    found: dict[str, Numbers] = {}
    for quantity, columns in candidates.items():
        if column := next((c for c in columns if c.name in values), None):
            unit = layout.units.get(quantity) or units.get(column.name, "")
            found[quantity] = values[column.name] * unit_scale(str(path), column, unit)
    if "kappa" not in found and "SR" in values:
        raise InputError(
            f"{path}: has SR but no SL. SR is reckoned on the loaded radius, so it is not zero "
            "when rolling free. Give --column kappa=SR to use it all the same"
        )
    axes = layout.axes or ("sae" if "SA" in values and "alpha" not in values else "iso")
    found |= {name: -found[name] for name in AXES[axes] if name in found}

    keep = _complete(path, found)
    keep &= _passing(path, filters, {name.lower(): v for name, v in values.items()}, keep)
    return _usable(path, {name: column[keep] for name, column in found.items()}, axes)


def _read(path: Path, wanted: list[Column]) -> tuple[dict[str, Numbers], dict[str, str]]:
    if path.suffix.lower() != ".mat":
        table = read_table(path, [replace(c, words=_GAPS) for c in wanted], to_si=False)
        table.refuse_misspelt([c for c in wanted if len(c.name) > 3])
        return table.columns, table.units
    from scipy.io import loadmat

    try:
        with path.open("rb") as file:
            variables = loadmat(file, simplify_cells=True)
    except Exception as error:  # scipy raises many kinds on a damaged file
        advice = "" if isinstance(error, FileNotFoundError) else ". Save it with -v7, or as CSV"
        raise InputError(f"{path}: cannot be read as a MAT-file: {reason(error)}{advice}") from None
    by_name = {name.lower(): value for name, value in variables.items() if name[:2] != "__"}
    values = {}
    for column in wanted:
        value = np.asarray(by_name.get(column.name.lower()))
        if value.ndim == 1 and value.dtype.kind in "fiu":
            values[column.name] = value.astype(float)
        elif column.required or column.name.lower() in by_name:
            raise InputError(f"{path}: there is no list of numbers {quoted(column.name)}")
    if len({len(column) for column in values.values()}) > 1:
        lengths = ", ".join(f"{name} {len(column)}" for name, column in values.items())
        raise InputError(f"{path}: the variables differ in length: {lengths}")
    # Rigs keep their units in a struct: channel.name and channel.units.
    channel = by_name["channel"] if isinstance(by_name.get("channel"), dict) else {}
    names, units = (np.ravel(channel.get(key, ())) for key in ("name", "units"))
    stated = {
        str(n).strip().lower(): u for n, u in zip(names, units, strict=False) if isinstance(u, str)
    }
    return values, {name: stated.get(name.lower(), "").strip() for name in values}


def _complete(path: Path, found: Mapping[str, Numbers]) -> NDArray[np.bool_]:
    """Return the rows that have all their conditions. A force may have gaps of its own."""
    known = {name: np.isfinite(column) for name, column in found.items()}
    if gaps := [f"{name} in {(~rows).sum()}" for name, rows in known.items() if not rows.all()]:
        warn(f"{path}: what is not a number is left out: {', '.join(gaps)} of the rows")
    return np.logical_and.reduce(
        [rows for name, rows in known.items() if name not in _MAY_HAVE_GAPS]
    )


def _passing(
    path: Path,
    filters: list[formulas.Formula],
    values: Mapping[str, Numbers],
    candidates: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    keep = candidates.copy()
    for formula in filters:
        if missing := [name for name in formula.names if name.lower() not in values]:
            raise InputError(f"{path}: there is no column {quoted(missing[0])} for --where")
        columns = {name: values[name.lower()].tolist() for name in formula.names}
        for column in columns.values():
            keep &= np.isfinite(column)
        for row in np.flatnonzero(keep):
            keep[row] = formula.evaluate({name: column[row] for name, column in columns.items()})
    return keep


def _usable(path: Path, found: dict[str, Numbers], axes: str) -> dict[str, Numbers]:
    for force in _FORCES & found.keys():
        found[force][~np.isfinite(found[force])] = np.nan
    if not _FORCES & found.keys() or not {"kappa", "alpha"} & found.keys():
        raise InputError(
            f"{path}: needs a force (fx, fy or mz) and a slip (kappa or SL, alpha or SA). "
            "Name other columns with --column, such as --column alpha=SlipAngle"
        )
    load = found["fz"]
    if len(load) and np.median(load) <= 0:
        raise InputError(f"{path}: in {axes} axes its loads pull on the tire. Give other --axes")
    keep = load > _LEAST_LOAD * load.max(initial=0)
    if "speed" in found:
        keep &= abs(found.pop("speed")) >= _LEAST_SPEED
    if not keep.any():
        raise InputError(f"{path}: no row is loaded, rolling and passed by --where")
    for name in ("alpha", "gamma"):
        if name in found and abs(found[name][keep]).max() > _GREATEST_ANGLE:
            most = abs(found[name][keep]).max()
            raise InputError(f"{path}: {name} reaches {most:g} rad. Give --unit {name}=deg")
    if "kappa" in found and (most := np.quantile(abs(found["kappa"][keep]), 0.9)) > _GREATEST_SLIP:
        raise InputError(f"{path}: kappa reaches {most:g}. For percent, give --unit kappa=%")
    if 0 < (most := found.get("pressure", 0 * load)[keep].max()) < LEAST_PRESSURE:
        raise InputError(
            f"{path}: the pressure reaches only {most:g} Pa. Give --unit pressure=kPa, bar or psi"
        )
    rows = {name: column[keep] for name, column in found.items()}
    for slip, force, sign in (("kappa", "fx", 1), ("alpha", "fy", -1)):
        if slip not in rows or force not in rows:
            continue
        known = np.isfinite(rows[force])
        slips, usage = rows[slip][known], (rows[force] / rows["fz"])[known]
        if (
            known.any()
            and np.ptp(slips) > 0.02
            and sign * np.cov(np.sign(slips), usage)[0, 1] < -0.02
        ):
            raise InputError(
                f"{path}: in {axes} axes {force} pushes the way the tire slides. "
                f"Give other --axes: {', '.join(AXES)}"
            )
    if absent := [name for name in ("kappa", "alpha", "gamma") if name not in rows]:
        warn(f"{path}: has no {' or '.join(absent)}, taken as 0")
    return rows
