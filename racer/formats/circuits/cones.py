"""A Formula Student cone list: colour, x and y. Blue cones are on the left, yellow on the right."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from racer.config.errors import InputError
from racer.config.track import MOST_CONES
from racer.formats.circuits.line import Numbers, as_track, evened, gaps
from racer.formats.conversion import Conversion
from racer.formats.table import Column, read_table

_BLUE, _YELLOW, _START, _OTHER, _CAR = range(5)
_COLOURS = {
    "blue": _BLUE, "yellow": _YELLOW, "big_orange": _START, "orange_big": _START,
    "large_orange": _START, "big orange": _START, "orange": _OTHER, "small_orange": _OTHER,
    "unknown": _OTHER, "car_start": _CAR,
}  # fmt: skip
_COLOUR = Column(
    "colour", aliases=("color", "tag", "cone_type", "type"), words=_COLOURS, only_words=True
)
Gate = tuple[int, int]  # a blue cone and a yellow one
_WIDEST_GATE = 2.5  # times the median distance from a cone to the other side


def is_cone_list(path: Path) -> bool:
    return any(
        _COLOUR.unit_in(heading) is not None
        for heading in read_table(path, [Column("x", "m")]).unread
    )


def _gates(path: Path, cones: Numbers, is_blue: Numbers) -> tuple[list[Gate], bool]:
    """Return the gates in order, from the triangles across the track, and whether they close."""
    from scipy.spatial import Delaunay, KDTree, QhullError

    try:
        triangles = Delaunay(cones).simplices.tolist()
    except QhullError:
        raise InputError(f"{path}: its cones stand in one line") from None
    widest = _WIDEST_GATE * np.median(KDTree(cones[is_blue == 0]).query(cones[is_blue == 1])[0])
    neighbours = defaultdict(list)
    for corners in triangles:
        pairs = [(a, b) for a in corners for b in corners if is_blue[a] and not is_blue[b]]
        if pairs and all(np.hypot(*(cones[a] - cones[b])) < widest for a, b in pairs):
            neighbours[pairs[0]].append(pairs[1])
            neighbours[pairs[1]].append(pairs[0])
    ends = [gate for gate, others in neighbours.items() if len(others) < 2]
    if len(ends) > 2:
        places = ", ".join("({:.1f}, {:.1f})".format(*cones[[*g]].mean(axis=0)) for g in ends[:4])
        raise InputError(f"{path}: the cones make no single track: it has ends near {places}")
    loops, seen = [], set()
    for gate in ends or neighbours:
        loop = []
        while gate and gate not in seen:
            seen.add(gate)
            loop.append(gate)
            gate = next((other for other in neighbours[gate] if other not in seen), ())  # type: ignore[assignment]
        loops.append(loop)
    if not loops:
        raise InputError(f"{path}: the cones make no track")
    return max(loops, key=len), not ends


def convert_cones(path: Path) -> Conversion:
    table = read_table(path, (_COLOUR, Column("x", "m"), Column("y", "m")))
    colour, places = (
        table.columns["colour"],
        np.column_stack([table.columns["x"], table.columns["y"]]),
    )
    if len(places) > MOST_CONES or abs(places).max() > 1e8:
        raise InputError(f"{path}: a track may have at most {MOST_CONES} cones, all on Earth")
    if min((colour == _BLUE).sum(), (colour == _YELLOW).sum()) < 3:
        raise InputError(f"{path}: needs at least 3 blue and 3 yellow cones")
    sides = colour <= _YELLOW
    gates, closed = _gates(path, places[sides], colour[sides] == _BLUE)
    left, right = places[sides][np.transpose(gates)]
    centre, across = (left + right) / 2, left - right
    ahead = np.roll(centre, -1, axis=0) - np.roll(centre, 1, axis=0)
    ahead = ahead if closed else np.gradient(centre, axis=0)
    width = (ahead[:, 0] * across[:, 1] - ahead[:, 1] * across[:, 0]) / np.maximum(
        np.hypot(*ahead.T), 1e-9
    )
    rows = np.column_stack([centre, 0 * width, abs(width), 0 * width])[
        :: 1 if width.sum() > 0 else -1
    ]
    points = evened(rows[gaps(rows) > 0], 1.5, 1.5, closed)

    assumed = ["The ground is level, and paved beyond the cones"]
    marks = next(
        (places[colour == kind] for kind in (_START, _CAR) if (colour == kind).any()), None
    )
    if marks is None and closed:
        marks = places[:1]
        assumed.append("The start line is by the first cone, since none is big_orange")
    if marks is not None and closed:
        start = int(np.hypot(*(points[:, :2] - marks.mean(axis=0)).T).argmin())
        points = np.roll(points, -start, axis=0)
    cones = {
        "cones": places[~sides & (colour != _CAR)],
        "blue_cones": places[colour == _BLUE],
        "yellow_cones": places[colour == _YELLOW],
    }
    ground = {"closed": closed, "outside": "apron", "kerb_radius": 0, "barrier": 0, "hills": 0}
    return as_track(path, path.stem, points, [], assumed, (), cones, **ground)
