"""Formula Student's maps of cones: as a table, or in the YAML of FSSIM or PacSim."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from racer.config.document import Document, Key, dotted
from racer.config.errors import hint, quoted
from racer.config.track import MOST_CONES
from racer.formats.circuits.cones import cones_as_track
from racer.formats.circuits.draft import Draft
from racer.formats.conversion import Conversion
from racer.formats.table import read_table
from racer.formats.table.columns import unused
from racer.formats.table.vocabulary import (
    BLUE,
    CAR,
    CONE_COLUMNS,
    CONE_WORDS,
    GATE,
    ORANGE,
    TIMER,
    YELLOW,
)

# What stands at the places under each key, unless a place's own `class` says.
_LISTS = {
    "cones_left": BLUE, "cones_right": YELLOW, "cones_orange": ORANGE, "cones_orange_big": GATE,
    "tk_device": TIMER, "left": BLUE, "right": YELLOW, "unknown": ORANGE, "time_keeping": TIMER,
}  # fmt: skip
_STARTS = ("starting_pose_cg", "starting_pose_front_wing", "starting_pose", "start")


def convert_table(path: Path) -> Conversion:
    table, draft = read_table(path, CONE_COLUMNS, most_rows=MOST_CONES), Draft(path)
    if table.unread:
        draft.ignored.append("T" + unused(table.unread)[1:])
    return cones_as_track(draft, np.column_stack([table.columns[n] for n in ("x", "y", "colour")]))


def _mark(file: Document, key: Key, item: Any, kind: int) -> tuple[float, float, float]:
    """Return x, y and the kind, from [x, y] or from {position: [x, y, z], class: blue}."""
    place = item.get("position") if isinstance(item, Mapping) else item
    numbers = place[:2] if isinstance(place, list) else ()
    if len(numbers) < 2 or not all(type(n) in (int, float) and abs(n) < 1e8 for n in numbers):
        raise file.error(key, f"expected a place such as [1.5, 20], not {quoted(place)}")
    if isinstance(item, Mapping) and (word := str(item.get("class")).lower()) not in (
        "none",
        "unknown",
    ):
        if word not in CONE_WORDS:
            raise file.error(
                key, f"the class {quoted(word)} is not known. {hint(word, CONE_WORDS)}"
            )
        kind = CONE_WORDS[word]
    return numbers[0], numbers[1], kind


def _marks(file: Document, within: Key, values: Mapping[str, Any]) -> Iterator[tuple[float, ...]]:
    for name, kind in _LISTS.items():
        if not isinstance(items := values.get(name) or [], list):
            raise file.error((*within, name), "expected a list of places")
        if len(items) > MOST_CONES:
            raise file.error((*within, name), f"a track may have at most {MOST_CONES} cones")
        yield from (_mark(file, (*within, name, n), item, kind) for n, item in enumerate(items))
    for name in [name for name in _STARTS if values.get(name)][:1]:
        yield _mark(file, (*within, name), values[name], CAR)


def convert_yaml(path: Path) -> Conversion:
    from racer.formats.yaml import read_yaml

    file, draft = read_yaml(path), Draft(path)
    within = ("track",) if isinstance(file.get("track"), Mapping) else ()
    values = file.get(*within)
    if others := [dotted((*within, key)) for key in values if key not in (*_LISTS, *_STARTS)]:
        draft.ignored.append(f"These keys are not used: {', '.join(map(quoted, others[:12]))}")
    if not (marks := list(_marks(file, within, values))):
        raise draft.error("has no cones")
    return cones_as_track(draft, np.array(marks, float))
