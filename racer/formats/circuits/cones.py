"""From a map of cones to the event that it lays out: a loop, a timed lane or a skid pad."""

import numpy as np

from racer.common import Numbers
from racer.formats.circuits.draft import Draft
from racer.formats.circuits.geometry import gaps, nearest_station, stations
from racer.formats.circuits.lanes import Lane, find_lane, sides_of
from racer.formats.circuits.skid_pad import skid_pad
from racer.formats.conversion import Conversion
from racer.formats.table.vocabulary import BLUE, CAR, GATE, ORANGE, TIMER, YELLOW

_GROUND = {"outside": "apron", "kerb_radius": 0, "barrier": 0, "hills": 0}
_ONE_GATE = 6.0  # m along the lane, within which cones mark the same line
_STAGING = 0.3  # m from the car to a lane's start line, as the rules have it
_FURTHEST_START = 100.0  # m


def cones_as_track(draft: Draft, marks: Numbers) -> Conversion:
    """Take rows of x, y and the kind of mark."""
    if abs(marks).max() > 1e8:
        raise draft.error("holds a coordinate beyond any on Earth")

    def of(*kinds: int) -> Numbers:
        return marks[np.isin(marks[:, 2], kinds), :2]

    cones = {"cones": of(GATE, ORANGE), "blue_cones": of(BLUE), "yellow_cones": of(YELLOW)}
    sides, is_blue = of(BLUE, YELLOW), marks[marks[:, 2] <= YELLOW, 2] == BLUE
    draft.circuit |= _GROUND
    if (points := skid_pad(draft, sides, is_blue, of(CAR))) is None:
        lane = _best_lane(sides, is_blue, of(GATE), of(GATE, ORANGE))
        if lane.points is None:
            return _on_open_ground(draft, cones, lane, of(CAR))
        gates = of(TIMER) if len(of(TIMER)) else of(GATE)
        time = _as_loop if lane.closed else _as_stage
        points = time(draft, lane.points, gates, of(CAR), marks[0, :2])
        draft.circuit["closed"] = lane.closed
    draft.assume("The ground is level, and paved beyond the cones")
    return draft.finished(points, cones)


def _best_lane(sides: Numbers, is_blue: Numbers, *stand_ins: Numbers) -> Lane:
    """Orange cones may stand in place of blue and yellow ones, as at a gate."""
    lanes = [find_lane(sides, is_blue)]
    for others in stand_ins:
        if len(others) and len(sides) and not lanes[-1].closed:
            colours = np.append(is_blue, sides_of(others, sides, is_blue))
            lanes.append(find_lane(np.vstack([sides, others]), colours))
    return max(lanes, key=lambda lane: (lane.closed, lane.points is not None))


def _on_open_ground(
    draft: Draft, cones: dict[str, Numbers], lane: Lane, car: Numbers
) -> Conversion:
    """Keep a slalom or a layout with gaps as cones alone."""
    where = " and ".join(f"({x:.1f}, {y:.1f})" for x, y in lane.ends)
    x, y = origin = car[0] if len(car) else np.zeros(2)
    draft.doubt(
        f"its blue and yellow cones make no single lane{where and ': the longest ends at '}"
        f"{where}. So they stand on open ground, with the car at ({x:g}, {y:g}) and no lap"
    )
    return draft.finished(None, {key: places - origin for key, places in cones.items()})


def _as_loop(
    draft: Draft, points: Numbers, gates: Numbers, car: Numbers, first: Numbers
) -> Numbers:
    if len(gates):  # any further gates are for sectors
        gates = gates[np.hypot(*(gates - gates[0]).T) < 3 * _ONE_GATE]
    elif not len(car):
        draft.assume("The start line is by the first cone, since none is big_orange")
    line = next((marks.mean(axis=0) for marks in (gates, car) if len(marks)), first)
    points = np.roll(points, -int(np.hypot(*(points[:, :2] - line).T).argmin()), axis=0)
    if len(car):
        before = -nearest_station(np.vstack([points, points[:1]]), car[0]) % gaps(points).sum()
        is_on_line = not _STAGING < before < gaps(points).sum() - 2
        draft.circuit["start"] = _STAGING if is_on_line else round(float(min(before, 1000)), 3)
    return points


def _as_stage(
    draft: Draft, points: Numbers, gates: Numbers, car: Numbers, first: Numbers
) -> Numbers:
    """Time a lane from its first gate to its last, which may lie beyond its other cones."""
    length = float(stations(points)[-1])
    if len(car) and nearest_station(points, car[0]) > 0.75 * length:
        points = points[::-1]
        draft.assume("It is driven from car_start, though blue is then on the right")
    along = np.sort([nearest_station(points, gate) for gate in gates])
    along = along[(along > -_FURTHEST_START) & (along < length + _FURTHEST_START)]
    groups = np.split(along, np.flatnonzero(np.diff(along) > _ONE_GATE) + 1)
    lines = [float(group.mean()) for group in groups if len(group)]
    if len(lines) < 2:
        draft.doubt(f"its ends are {gaps(points)[-1]:.0f} m apart, so it is taken as a stage")
    if len(lines) == 1 and min(abs(lines[0]), abs(length - lines[0])) > 0.25 * length:
        lines = []
    if len(lines) == 1:
        lines = [lines[0], length] if lines[0] < length / 2 else [0.0, lines[0]]
    start, finish = (lines[0], lines[-1]) if lines else (0.0, length)
    if len(car) or lines:
        before = start - nearest_station(points, car[0]) if len(car) else 0.0
        draft.circuit["start"] = before = round(min(max(before, _STAGING), _FURTHEST_START), 3)
        draft.assume(
            f"It is timed over {finish - start:.1f} m by the car's centre of mass, which starts "
            f"{before:.2g} m before the line (track.circuit.start; the event's is {_STAGING})",
            "start",
        )
    if not lines:
        return points
    behind, beyond = max(-start, 0) + 1, max(finish - length, 0) + 1
    ends = [
        end + far * (end - inner) / np.hypot(*(end - inner)[:2]) * (1, 1, 0, 0, 0)
        for end, inner, far in ((points[0], points[1], behind), (points[-1], points[-2], beyond))
    ]
    draft.circuit["timed"] = [round(start + behind, 3), round(finish + behind, 3)]
    return np.vstack([ends[0], points, ends[1]])
