"""Reading tire test data from CSV or MATLAB files, into ISO axes and SI units."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.config import formulas
from racer.config.errors import InputError, quoted, reason, warn
from racer.config.tire import LEAST_PRESSURE
from racer.formats import kinds
from racer.formats.table import QUANTITIES, Column, Table, column, place_columns, read_table
from racer.formats.table.columns import GAPS
from racer.formats.table.layout import given_layout

_MEASURED = "fz kappa alpha gamma pressure speed fx fy mz loaded_radius"
# The usual rig layout: its own names and units, in SAE axes.
_RIG_COLUMNS = {
    "kappa": ("SL", ""), "alpha": ("SA", "deg"), "gamma": ("IA", "deg"),
    "pressure": ("P", "kPa"), "speed": ("V", "km/h"), "loaded_radius": ("RL", "cm"),
}  # fmt: skip
# What changes sign on the way to ISO. Pacejka's book uses the adapted SAE axes.
AXES = {"iso": (), "sae": ("fz", "alpha", "fy", "mz"), "adapted_sae": ("fy", "mz")}
_FORCES = {"fx", "fy", "mz"}
_MAY_HAVE_GAPS = {*_FORCES, "loaded_radius"}
_LEAST_SPEED = 1.0  # m/s; slower rows are not steady rolling
_LEAST_LOAD = 0.02  # of the greatest; lighter rows are the tire being lowered
_GREATEST_ANGLE = 1.5  # rad
_GREATEST_SLIP = 2.0
_FILES_OWN = "where "  # before the name of a column that a filter sees


def _column(quantity: str) -> Column:
    usual = column(quantity, quantity == "fz", words=GAPS)
    heading, unit = _RIG_COLUMNS.get(quantity, (quantity, ""))
    return replace(usual, aliases=(heading, *usual.aliases), usual_units={heading: unit})


_COLUMNS = [_column(quantity) for quantity in _MEASURED.split()]


def read_measurements(
    path: Path, axes: str | None = None, filters: Sequence[str] = ()
) -> dict[str, Numbers]:
    """Return the rows that pass the filters. A force that the file lacks is left out.

    `axes` are SAE for the rig layout, and otherwise ISO. A filter is a formula over the file's own
    columns and units, and 0 drops a row.
    """
    try:
        parsed = [formulas.parse(text) for text in filters]
    except InputError as error:
        raise InputError(f"--where: {error}") from None
    seen = {name for formula in parsed for name in formula.names}
    own = [Column(_FILES_OWN + name, "1", False, (name,), words=GAPS) for name in {*seen, "SR"}]
    if kinds.expect(path, "file of measurements") is kinds.MATLAB:
        table = _read_mat(path, [*_COLUMNS, *own])
    else:
        table = read_table(path, [*_COLUMNS, *own], to_si=False)
        table.refuse_misspelt([c for c in _COLUMNS if len(c.name) > 3], QUANTITIES)
    values = table.columns
    found = {
        c.name: values[c.name] * c.scale(str(path), table.units[c.name])
        for c in _COLUMNS
        if c.name in values
    }
    if "kappa" not in found and _FILES_OWN + "SR" in values:
        raise InputError(
            f"{path}: has SR but no SL. SR is reckoned on the loaded radius, so it is not zero "
            "when rolling free. Give --column kappa=SR to use it all the same"
        )
    table.note_unread()
    axes = axes or ("sae" if table.spellings.get("alpha") == "SA" else "iso")
    found |= {name: -found[name] for name in AXES[axes] if name in found}

    keep = _complete(path, found)
    keep &= _passing(path, parsed, values, keep)
    return _usable(path, {name: column[keep] for name, column in found.items()}, axes)


def _read_mat(path: Path, wanted: list[Column]) -> Table:
    from scipy.io import loadmat

    try:
        with path.open("rb") as file:
            variables = loadmat(file, simplify_cells=True)
    except Exception as error:  # scipy raises many kinds on a damaged file
        advice = "Save it with -v7, or as CSV"
        raise InputError(
            f"{path}: cannot be read as a MAT-file: {reason(error)}. {advice}"
        ) from None
    arrays = {name: v for name, v in variables.items() if isinstance(v, np.ndarray)}
    lists = {name: v for name, v in arrays.items() if v.ndim == 1 and v.dtype.kind in "fiu"}
    # Rigs keep their units in a struct: channel.name and channel.units.
    structs = (v for name, v in variables.items() if name.lower() == "channel")
    channel = next((struct for struct in structs if isinstance(struct, dict)), {})
    names, units = (np.ravel(channel.get(key, ())) for key in ("name", "units"))
    stated = {
        str(n).strip().lower(): u for n, u in zip(names, units, strict=False) if isinstance(u, str)
    }
    table, headings = Table(path, {}, ()), list(variables)
    places = place_columns(str(path), headings, wanted)
    for known in (c for c in wanted if c.name in places):
        n, match = next(iter(places[known.name].items()))
        if headings[n] not in lists:
            raise InputError(f"{path}: there is no list of numbers {quoted(headings[n])}")
        unit = stated.get(headings[n].lower(), "").strip() or match.unit
        unit = given_layout().units.get(known.name) or unit
        table.units[known.name] = unit or known.usual_units.get(match.spelling, "")
        table.columns[known.name] = lists[headings[n]].astype(float)
        table.headings[known.name], table.spellings[known.name] = headings[n], match.spelling
    if len({len(values) for values in table.columns.values()}) > 1:
        lengths = ", ".join(f"{name} {len(lists[name])}" for name in table.headings.values())
        raise InputError(f"{path}: the variables differ in length: {lengths}")
    table.unread.extend(name for name in lists if name not in table.headings.values())
    return table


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
        if missing := [name for name in formula.names if _FILES_OWN + name not in values]:
            raise InputError(f"{path}: there is no column {quoted(missing[0])} for --where")
        columns = {name: values[_FILES_OWN + name].tolist() for name in formula.names}
        for cells in columns.values():
            keep &= np.isfinite(cells)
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
