"""A circuit as a table: its centre line in metres or on the globe, or its two edges."""

import warnings
from pathlib import Path

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.config.track import MOST_TRACK_POINTS
from racer.formats.circuits.draft import Draft
from racer.formats.circuits.earth import in_metres
from racer.formats.circuits.geometry import between_edges, is_closed, leftward
from racer.formats.circuits.line import line_as_track
from racer.formats.conversion import Conversion
from racer.formats.table import QUANTITIES, Table, column, columns_in, read_table
from racer.formats.table.columns import GAPS, unused

_POOR_FIX = 10.0  # m
_ACROSS = [column(name) for name in ("width", "width_left", "width_right", "bank")]
_LAP = column("lap", words=GAPS | dict.fromkeys(("out", "in", "pit", "-"), np.nan))
_PLANE = column("x", True), column("y", True), column("z"), *_ACROSS, _LAP
# A logger leaves cells empty between its fixes.
_GLOBE = (
    *(column(name, True, words=GAPS) for name in ("longitude", "latitude")),
    *(column(name, words=GAPS) for name in ("z", "accuracy")),
    *_ACROSS,
    _LAP,
)
_EDGES = tuple(
    column(f"{side}_{axis}", axis != "z") for side in ("left", "right") for axis in "xyz"
)
_LAYOUTS = _PLANE, _GLOBE, _EDGES  # each is known by its first two columns


def _from_centre(table: Table, draft: Draft) -> Numbers:
    """Return the line's rows, with NaN for all that is not known."""
    given, unknown = table.columns, np.full(len(table.lines), np.nan)
    if "x" in given:
        centre = np.column_stack([given["x"], given["y"]])
    else:
        centre = np.degrees([given["longitude"], given["latitude"], np.zeros(len(unknown))]).T
        fixed = ~np.isnan(centre).any(axis=1) & centre.any(axis=1)
        if not fixed.all():
            draft.ignored.append(f"Rows with no fix are not used: {(~fixed).sum():,}")
        centre[fixed], centre[~fixed] = in_metres(table.path, centre[fixed]), np.nan
        centre = centre[:, :2]
    if np.mean(given.get("accuracy", unknown) > _POOR_FIX) > 0.25:
        usual = np.nanmedian(given["accuracy"])
        draft.doubt(f"its own accuracy is {usual:.0f} m at the median, so the bends are not true")
    width = given.get("width", unknown)
    if sides := [given[name] for name in ("width_left", "width_right") if name in given]:
        if len(sides) == 1:
            raise table.error(0, "there is a width for only one side. Give both, or `width`")
        shift = leftward(centre, is_closed(centre)) * (sides[0] - sides[1])[:, None] / 2
        centre, width = centre + shift, sides[0] + sides[1]
    if "bank" in given:
        radians = " is in rad, and" * (not table.units["bank"])
        draft.assume(f"{table.headings['bank']!r}{radians} raises the left edge where positive")
    bank = np.degrees(given.get("bank", unknown))
    return np.column_stack([centre, given.get("z", unknown), width, bank])


def _from_edges(table: Table, draft: Draft) -> Numbers:
    if ("left_z" in table.columns) != ("right_z" in table.columns):
        raise table.error(0, "there is a height for only one edge. Give both, or neither")
    if "left_z" not in table.columns:
        draft.assume("The road is level")
    zeros = np.zeros(len(table.lines))
    left, right = (
        np.column_stack([table.columns.get(f"{side}_{axis}", zeros) for axis in "xyz"])
        for side in ("left", "right")
    )
    points = between_edges(left, right)
    if np.median(points[:, 3]) < 0:
        raise table.error(0, "the left edge is on the right. Swap them, or reverse the rows")
    return points


def convert_log(path: Path) -> Conversion:
    from racer.formats.logs import read_log

    with warnings.catch_warnings(action="ignore"):  # of its other channels
        log = {channel.name: values for channel, values in read_log(path).columns.items()}
    if not log.keys() >= {"x", "y"}:
        raise InputError(f"{path}: has no places, so it gives no track")
    unknown = np.full(len(log["t"]), np.nan)
    points = np.column_stack([log["x"], log["y"], log.get("z", unknown), unknown, unknown])
    rows = np.isfinite(log["x"] + log["y"]) & ~(log["speed"] < 1)
    return _from_laps(Draft(path), points[rows], log.get("lap", unknown)[rows], "latitude" in log)


def _from_laps(draft: Draft, points: Numbers, laps: Numbers, on_globe: bool) -> Conversion:
    crossings = np.flatnonzero(np.diff(laps) == 1) + 1
    start = points[crossings[len(crossings) // 2]] if len(crossings) else None
    return line_as_track(draft, points, on_globe, start)


def convert_centre_line(path: Path) -> Conversion:
    named = columns_in(path, [known for layout in _LAYOUTS for known in layout[:2]])
    wanted = max(_LAYOUTS, key=lambda layout: sum(known.name in named for known in layout[:2]))
    table, draft = read_table(path, wanted, most_rows=MOST_TRACK_POINTS), Draft(path)
    table.refuse_misspelt([known for known in wanted if known is not _LAP], QUANTITIES)
    if table.unread:
        draft.ignored.append("T" + unused(table.unread)[1:])
    points = (_from_edges if wanted is _EDGES else _from_centre)(table, draft)
    width, bank = points.T[3:]
    for row in np.flatnonzero((width < 0.1) | (width > 100))[:1]:
        raise table.error(int(row), f"the width must be from 0.1 to 100 m, not {width[row]:g}")
    for row in np.flatnonzero(abs(bank) > 40)[:1]:
        raise table.error(int(row), "the bank is over 40°. For degrees, head it `bank [deg]`")

    fixed = ~np.isnan(points[:, :2]).any(axis=1)
    points, laps = points[fixed], table.columns.get("lap", np.zeros(len(points)))[fixed]
    return _from_laps(draft, points, laps, wanted is _GLOBE)
