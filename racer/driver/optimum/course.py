"""A circuit as the optimiser sees it: cross-sections, the road's shape, and the cones to miss."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.roads.road import Road

_SPACINGS = 1.0, 5.0  # m; between those, half the road's width
_PARKING = 25.0  # m before the end of a stage's run-off, where the car stops
_RIDING = 5.0  # m over which the suspension evens the road out
_TRAVEL, _HALF_TRACK = 0.1, 0.7  # m, of a usual car
_UNTIMED = 0.02  # what time counts for off the clock, so that it is not wasted
_OFF_BARRIERS = 0.4  # m, for the body's corners
_CROSSING = 0.8  # of the way to where the cross-sections of a bend meet


class Ground(NamedTuple):
    """For each segment."""

    climb: Numbers  # sine of the slope, along and to the left
    bank: Numbers
    dip: Numbers  # 1/m of curvature, upward
    grip: Numbers
    drag: Numbers  # the surface's own rolling resistance
    hump: Numbers  # 1/m of curvature, downward, of a short crest under either side


@dataclass(frozen=True)
class Course:
    """Points are complex numbers, x + iy. A stage runs from a standstill to a standstill."""

    centre: Any
    left: Any  # unit vectors
    least: Numbers  # m to the left, of the centre of mass
    most: Numbers
    closed: bool
    timed: Numbers  # how much of each segment's time the clock takes
    stations: Numbers  # m from the start line; a lap's end is there too
    road: Road | None = None  # level and even, unless given

    @property
    def weights(self) -> Numbers:
        return np.maximum(self.timed, _UNTIMED)

    def ground(self, points: Any) -> Ground:
        """Return the road under a line through one point of each cross-section."""
        if not self.road:
            return Ground(level := np.zeros(len(self.timed)), level, level, level + 1, level, level)
        nodes = np.array([self.road.node_at(at) for at in self.stations[: len(points)]])
        return ground_under(self.road, points, nodes)


def ground_under(road: Road, points: Any, nodes: Any) -> Ground:
    """`nodes` are the road's, beside each of a line's points."""
    from scipy.ndimage import gaussian_filter1d

    chords = np.diff(points) if road.is_open else np.diff(points, append=points[:1])
    way, spacing = chords / abs(chords), abs(chords).mean()
    parts, mode = round(spacing) | 1, "nearest" if road.is_open else "wrap"
    under = points[: len(chords), None] + chords[:, None] * (np.arange(parts) + 0.5) / parts
    found = road.survey(under.real, under.imag, nodes[: len(chords), None])
    rise = (found["slope_x"] + 1j * found["slope_y"]) / way[:, None]

    def even(values: Numbers, order: int = 0) -> Numbers:
        wide = gaussian_filter1d(values.ravel(), _RIDING * parts / spacing, order=order, mode=mode)
        return wide[parts // 2 :: parts]

    climb, bank = np.arctan(rise.real), np.arctan(rise.imag)
    dip = even(climb, 1) * parts / spacing
    grip, drag = (found[name].mean(axis=1) for name in ("grip", "drag"))
    sides = (under + side * _HALF_TRACK * way[:, None] for side in (1j, -1j))
    tracks = [road.survey(at.real, at.imag, nodes[: len(chords), None])["height"] for at in sides]
    humps = _humps(np.reshape(tracks, (2, -1)), spacing / parts, mode)
    hump = humps.reshape(2, -1, parts).max(axis=(0, 2))
    return Ground(np.sin(even(climb)), np.sin(even(bank)), dip, grip, drag, hump)


def _humps(heights: Numbers, spacing: float, mode: str) -> Numbers:
    """Where evening the road out would take more than the wheels' travel, the body follows it."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    found, share, window = np.zeros_like(heights), 0.0, round(3 * _RIDING / spacing) | 1
    for width in _RIDING / spacing * 0.65 ** np.arange(5):
        body = gaussian_filter1d(heights, width, mode=mode)
        crest = np.pad(-np.diff(body, 2) / spacing**2, ((0, 0), (1, 1)))
        found = np.maximum(found, share * maximum_filter1d(crest, window, mode=mode))
        share = (maximum_filter1d(abs(heights - body), window, mode=mode) / _TRAVEL - 1).clip(0, 1)
    return found


def course_of(road: Road, half_width: float) -> Course:
    """`half_width` [m] is kept between the centre of mass and each edge."""
    from scipy.ndimage import minimum_filter1d

    if not road.length:
        raise InputError(f"a lap needs a circuit, and {road.track.name} is not one")
    nodes, table = road.nodes, road.table[0]
    spacing = np.clip(0.5 * np.median(nodes["edge"].sum(axis=1)), *_SPACINGS)
    along = np.arange(len(nodes)) * road.spacing - table["run_up"]
    first, last = 0.0, road.length
    if road.is_open:
        start = road.start
        first = along[start.node] + _ahead(nodes[start.node], start.x + 1j * start.y)
        last = max(along[-1] - _PARKING, 0.5 * (road.length + along[-1]))
    count = max(round((last - first) / spacing), 12)
    ends = np.linspace(first, last, count + 1)
    stations = ends if road.is_open else ends[:-1]

    def sampled(values: Any) -> Any:
        return np.interp(stations, along, values, period=None if road.is_open else road.length)

    course = nodes["tangent_x"] + 1j * nodes["tangent_y"]
    bend = np.angle(np.roll(course, -1) / course) / road.spacing
    bend[-1] *= not road.is_open
    window = round(spacing / road.spacing) | 1
    walls = np.where(nodes["barrier"] > 0, nodes["barrier"] - _OFF_BARRIERS, np.inf)
    room = [
        sampled(minimum_filter1d(np.minimum(edge, _CROSSING / turn.clip(1e-9)), window))
        for edge, turn in zip(
            np.minimum(nodes["edge"], walls).T - half_width, (bend, -bend), strict=True
        )
    ]
    least, most = -room[1], room[0]
    if road.is_open:  # it starts in the middle, facing along the road
        least[:2], most[:2] = -1e-3, 1e-3
    sectors = np.append(0, table["sector_end"])
    counted = np.cumsum([0, *np.diff(sectors) * ((0.5, 0, 0.5) if table["skid_pad"] else 1)])
    timed = np.diff(np.interp(ends, sectors, counted)) / np.diff(ends)
    way = sampled(course)
    centre = sampled(nodes["x"] + 1j * nodes["y"])
    return Course(centre, 1j * way / abs(way), least, most, not road.is_open, timed, ends, road)


def _ahead(node: Any, point: complex) -> float:
    return float(
        ((point - node["x"] - 1j * node["y"]) / (node["tangent_x"] + 1j * node["tangent_y"])).real
    )


class Gates(NamedTuple):
    """Each time that the car passes a cone."""

    cone: Any
    section: Any  # the nearest cross-section
    side: Numbers  # 1 if it is on the left


def gates_of(course: Course, reach: float) -> Gates:
    """`reach` [m] is how far the body may stick out past the course's own limits."""
    from scipy.spatial import KDTree

    found, count = [], len(course.centre)
    cones = (
        course.road.cones["x"] + 1j * course.road.cones["y"]
        if course.road
        else np.zeros(0, complex)
    )
    finder = KDTree(np.column_stack([course.centre.real, course.centre.imag]))
    radius = max(course.most.max(), -course.least.min()) + reach + _SPACINGS[1]
    for cone in cones:
        for n in finder.query_ball_point((cone.real, cone.imag), radius):
            before, here, after = abs(course.centre[np.arange(n - 1, n + 2) % count] - cone)
            offset = ((cone - course.centre[n]) / course.left[n]).real
            is_nearest = before > here <= after and (course.closed or 0 < n < count - 1)
            if is_nearest and course.least[n] - reach < offset < course.most[n] + reach:
                found.append((cone, n, 1.0 if offset > 0 else -1.0))
    places, sections, sides = np.array(found, complex).reshape(-1, 3).T
    return Gates(places, sections.real.astype(int), sides.real)
