"""A circuit among a map's lines, whatever file they came from."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.track import MOST_TRACK_POINTS
from racer.formats.circuits.draft import Draft
from racer.formats.circuits.earth import in_metres
from racer.formats.circuits.geometry import gaps
from racer.formats.circuits.line import line_as_track
from racer.formats.circuits.routes import Piece, longest_route
from racer.formats.conversion import Conversion

_PIT_LANE = re.compile(r"(?i)\bpit(s|lane)?\b|pit_lane|boxengasse")


class MapLine(NamedTuple):
    name: str
    places: Numbers  # rows of longitude, latitude [deg] and height, which may be NaN
    labels: Sequence[str] = ()  # any other text that goes with it

    @property
    def is_pit_lane(self) -> bool:
        texts = self.name, *self.labels
        return any(map(_PIT_LANE.search, texts)) and "straight" not in self.name.lower()


def _piece(path: Path, places: Numbers) -> Piece:
    length = float(gaps(in_metres(path, places))[:-1].sum())
    return Piece(tuple(places[0, :2].round(7)), tuple(places[-1, :2].round(7)), length)


def map_as_track(path: Path, every_line: Sequence[MapLine], kinds_read: str) -> Conversion:
    draft = Draft(path)
    if not (every_line := [line for line in every_line if len(line.places)]):
        raise draft.error(f"has no {kinds_read}")
    if sum(len(line.places) for line in every_line) > MOST_TRACK_POINTS:
        raise draft.error(f"a track may have at most {MOST_TRACK_POINTS:,} points")
    lines = [line for line in every_line if not line.is_pit_lane] or every_line
    route, has_others = longest_route([_piece(path, line.places) for line in lines])
    legs = [lines[n].places[:: -1 if backwards else 1] for n, backwards in route.items()]
    places = in_metres(path, np.vstack(legs))
    if not np.nan_to_num(places[:, 2]).any():  # as a map has them, which follows the ground
        places[:, 2] = np.nan

    draft.assume(
        "The first point" + " of the longest piece" * (len(route) > 1) + " is the start line"
    )
    if left_out := len(every_line) - len(route):
        draft.ignored.append(f"{left_out} of its {len(every_line)} lines are not used")
    if has_others:
        draft.doubt(
            f"holds more than one circuit, so the longest is taken ({gaps(places).sum():.0f} m). "
            "For another, delete the lines that it does not use"
        )
    names = {lines[n].name for n in route}
    draft.name = names.pop() if len(names) == 1 else ""
    return line_as_track(draft, np.hstack([places, np.full((len(places), 2), np.nan)]), True)
