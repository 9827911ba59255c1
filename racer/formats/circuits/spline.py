"""A track of Ruud van Gaal's Racer: its road is in spline.ini, and its start in special.ini."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.formats.circuits.draft import Draft
from racer.formats.circuits.geometry import between_edges, directions
from racer.formats.circuits.line import line_as_track
from racer.formats.conversion import Conversion
from racer.formats.ini.curve import find_beside
from racer.formats.ini.syntax import Ini, read_ini
from racer.formats.text import DECIMAL

_GRID_TO_LINE = 12.0  # m, where no line is given


def _place(ini: Ini, key: str) -> Numbers | None:
    """Return a point in our axes. Racer's x is to the left, its y up and its z forward."""
    if not (node := ini.find(key)):
        return None
    parts = [part.value or "" if (part := node.child(axis)) else "0" for axis in "xyz"]
    texts = (node.value or "").partition(";")[0].split() or parts * bool(node.children)
    numbers = [
        float(found[0]) for text in texts if (found := DECIMAL.match(text)) and "," not in text
    ]
    if len(numbers) != 3 or max(map(abs, numbers)) > 1e7:
        raise InputError(f"{ini.path}, line {node.line}: {key} must be three numbers [m]")
    return np.array(numbers)[[2, 0, 1]]


def _edges(ini: Ini, draft: Draft) -> Numbers:
    """Return by cross-section its two ends. Every one counts, since `count` is often short."""
    numbered = (re.fullmatch(r"line(\d{1,9})", name) for name in ini.root.children)
    sections: list[Any] = []
    for name in (found[0] for found in sorted(filter(None, numbered), key=lambda f: int(f[1]))):
        ends = [_place(ini, f"{name}.cp{n}") for n in (0, 1)]
        if any(end is None for end in ends):
            raise InputError(f"{ini.path}, line {ini.root.children[name].line}: needs cp0 and cp1")
        sections.append(ends)
    if len(sections) > 1 and np.allclose(sections[0], sections[-1], 0, 0.01):
        sections.pop()
    if len(sections) < 4:
        raise draft.error("a circuit needs at least 4 cross-sections")
    return np.array(sections)


def convert_spline(path: Path) -> Conversion:
    ini = read_ini(path)
    folder = path.absolute().parent
    draft = Draft(path, folder.name if path.name.lower() == "spline.ini" else "", doubts=ini.doubts)
    draft.ignored.append("Its scenery and its surfaces are not used")
    edges, start = _edges(ini, draft), None
    if special_path := find_beside(path.parent, "special.ini"):
        draft.others_read.append(special_path)
        special = read_ini(special_path)
        nose, tail, *line = (
            _place(special, f"{mark}.{end}")
            for mark in ("grid.pos0", "timeline.line0")
            for end in ("from", "to")
        )
        if nose is not None and tail is not None and (ahead := (nose - tail)[:2]).any():
            centre = edges.mean(axis=1)
            nearest = np.hypot(*(centre - nose)[:, :2].T).argmin()
            if directions(centre, 1.0)[nearest] @ ahead < 0:
                edges = edges[::-1]
                draft.assume("It is driven against the order of its lines, as its grid faces")
            start = nose[:2] + _GRID_TO_LINE * ahead / np.hypot(*ahead)
        if line[0] is not None and line[1] is not None:
            start = (line[0] + line[1]) / 2
    if start is None:
        draft.assume("The first cross-section is the start line, since no special.ini gives one")
    points = between_edges(edges[:, 0], edges[:, 1])
    if np.median(points[:, 3]) < 0:
        points = between_edges(edges[:, 1], edges[:, 0])
    if (wrong := np.flatnonzero((points[:, 3] <= 0) | (abs(points[:, 4]) > 40))).size:
        raise draft.error(f"cross-section {wrong[0]} is twisted, or banked by over 40°")
    return line_as_track(draft, points, start=start)
