"""A Formula Student cone list: colour, x and y. Blue cones are on the left, yellow on the right."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from racer.config.document import Document
from racer.config.errors import InputError
from racer.config.track import MOST_CONES, Track
from racer.formats.circuits.line import Numbers, as_track, evened, gaps, leftward
from racer.formats.conversion import Conversion
from racer.formats.table import Column, read_table

_BLUE, _YELLOW, _START, _OTHER, _CAR, _NO_CONE = range(6)
_COLOURS = {
    "blue": _BLUE,
    "yellow": _YELLOW,
    **dict.fromkeys(("big_orange", "orange_big", "large_orange", "big orange"), _START),
    **dict.fromkeys(("orange", "small_orange", "orange_small", "small orange", "unknown"), _OTHER),
    "car_start": _CAR,
    **dict.fromkeys(("midpoint", "active_noise", "inactive_noise"), _NO_CONE),
}
CONE_COLUMNS = (
    Column(
        "colour", aliases=("color", "tag", "cone_type", "type"), words=_COLOURS, only_words=True
    ),
    Column("x", "m"),
    Column("y", "m"),
)
Gate = tuple[int, int]  # a blue cone and a yellow one
_WIDEST_GATE = 2.5  # times the median distance from a cone to the other side
_LEAST_USED = 0.9  # of the blue and yellow cones; the rest are strays


def _neighbouring_gates(cones: Numbers, is_blue: Numbers) -> dict[Gate, list[Gate]]:
    """Return the gates that each one leads to, through the triangles across the track."""
    from scipy.spatial import Delaunay, KDTree, QhullError

    if min(is_blue.sum(), (is_blue == 0).sum()) < 3:
        return {}
    try:
        triangles = Delaunay(cones - cones[0]).simplices.tolist()
    except QhullError:  # they stand in one line
        return {}
    widest = _WIDEST_GATE * np.median(KDTree(cones[is_blue == 0]).query(cones[is_blue == 1])[0])
    neighbours = defaultdict(list)
    for corners in triangles:
        pairs = [(a, b) for a in corners for b in corners if is_blue[a] and not is_blue[b]]
        if pairs and all(np.hypot(*(cones[a] - cones[b])) < widest for a, b in pairs):
            neighbours[pairs[0]].append(pairs[1])
            neighbours[pairs[1]].append(pairs[0])
    return neighbours


def _longest_lane(neighbours: dict[Gate, list[Gate]]) -> list[Gate]:
    lanes, seen = [], set()
    for first in sorted(neighbours, key=lambda gate: len(neighbours[gate])):  # the ends first
        lane, ahead = [], [first] * (first not in seen)
        while ahead:
            seen.add(ahead[0])
            lane.append(ahead[0])
            ahead = [gate for gate in neighbours[ahead[0]] if gate not in seen]
        lanes.append(lane)
    return max(lanes, key=len, default=[])


def _centre_line(left: Numbers, right: Numbers, closed: bool) -> Numbers:
    """Return rows of x, y, z, width and bank, running with `left` on the left."""
    centre = (left + right) / 2
    width = (leftward(centre, closed) * (left - right)).sum(axis=1)
    rows = np.column_stack([centre, 0 * width, abs(width), 0 * width])
    rows = rows if width.sum() > 0 else rows[::-1]
    return evened(rows[gaps(rows) > 0], 1.5, 1.5, closed)


def _on_open_ground(path: Path, cones: dict[str, Numbers], ends: Numbers) -> Conversion:
    """Keep a slalom, a skid pad or a layout with gaps as cones alone."""
    where = " and ".join(f"({x:.1f}, {y:.1f})" for x, y in ends)
    doubt = (
        f"{path}: its blue and yellow cones make no single lane{where and ': the longest ends at '}"
        f"{where}. So they stand on open ground, with the car at (0, 0) and no lap"
    )
    values = {"name": path.stem} | {key: places.round(3).tolist() for key, places in cones.items()}
    return Conversion("track", Track, Document(values, str(path)), [path], [], [], [doubt])


def convert_cones(path: Path) -> Conversion:
    table = read_table(path, CONE_COLUMNS, most_rows=MOST_CONES)
    colour, places = table.columns["colour"], np.column_stack([table.columns[a] for a in "xy"])
    if abs(places).max() > 1e8:
        raise InputError(f"{path}: holds a coordinate beyond any on Earth")
    cones = {
        "cones": places[np.isin(colour, (_START, _OTHER))],
        "blue_cones": places[colour == _BLUE],
        "yellow_cones": places[colour == _YELLOW],
    }
    sides, is_blue = places[colour <= _YELLOW], colour[colour <= _YELLOW] == _BLUE
    neighbours = _neighbouring_gates(sides, is_blue)
    gates = _longest_lane(neighbours)
    pairs = sides[np.array(gates, int).reshape(-1, 2)]  # by gate, then blue and yellow
    if not gates or len(np.unique(gates)) < _LEAST_USED * len(np.unique(sides, axis=0)):
        return _on_open_ground(path, cones, pairs.mean(axis=1)[:: max(len(gates) - 1, 1)])
    closed = len(neighbours[gates[0]]) > 1
    points = _centre_line(pairs[:, 0], pairs[:, 1], closed)

    assumed = ["The ground is level, and paved beyond the cones"]
    if closed:
        marks = next((places[colour == kind] for kind in (_START, _CAR) if kind in colour), None)
        if marks is None:
            marks = places[:1]
            assumed.append("The start line is by the first cone, since none is big_orange")
        start = int(np.hypot(*(points[:, :2] - marks.mean(axis=0)).T).argmin())
        points = np.roll(points, -start, axis=0)
    ground = {"closed": closed, "outside": "apron", "kerb_radius": 0, "barrier": 0, "hills": 0}
    return as_track(path, path.stem, points, [], assumed, (), cones, **ground)
