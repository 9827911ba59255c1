"""The quasi-steady minimum-time problem.

The unknowns are the offset n and the speed's square E at each cross-section. Over each segment, of
length ds and with the curvature κ at its two ends:

    v = (V + V') / 2      time = ds / v      ax = (E' - E) / 2 ds      ay = v² (κ + κ') / 2

With gravity's share added, (ax, ay) must lie in the envelope. A slight cost on jerk, which is not
counted in the lap time, keeps the answer from chattering where the envelope's edge is straight.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.driver.optimum import jets
from racer.driver.optimum.course import Course, Ground, gates_of
from racer.driver.optimum.jets import Jet, value_of
from racer.driver.optimum.limits import SmoothLimits
from racer.driver.optimum.solver import Problem, Term, Terms, solve

LEAST_LOAD = 0.3  # of the weight, over a crest
_BODY_POINTS = 5  # along each side
_WIDE_STEP = 30.0  # m
_AT_REST = 0.05  # m²/s²
_MOST_VIOLATION = 0.03


@dataclass(frozen=True)
class PointCar:
    """All that the problem knows of a car."""

    limits: SmoothLimits
    top_speed: float  # m/s
    gravity: float = 9.81
    tightest: float = 1.0  # 1/m of curvature
    grip: float = 1.0  # of the road that its envelope was measured on
    lift: float = 0.0  # downforce over weight, for each m²/s²
    outline: tuple[float, float, float] = (0, 0, 0)  # m from the centre of mass: tail, nose, side
    rear_axle: float = 0.0  # m behind it
    rear_slip: float = 0.0  # rad for each m/s² of cornering
    jerk_cost: tuple[float, float] = (3e-5, 5e-5)  # s for each (m/s³)² s, along and across

    def demands(self, ground: Ground, speed: Any, ax: Any, ay: Any) -> tuple[Any, ...]:
        """Return what `limits.used` takes, and then the share of the weight that is on the road.

        Less grip counts as less load.
        """
        climb, bank, dip, grip, drag, hump = ground
        upright, square = np.sqrt(1 - bank**2), speed * speed
        pressing = (square * dip - ay * bank) / self.gravity + upright * np.sqrt(1 - climb**2)
        by_air = square * self.lift
        load = (pressing + by_air) * (grip / self.grip) - by_air
        along = ax + self.gravity * (climb + drag * (pressing + by_air))
        pressed = pressing + by_air - square * (hump / self.gravity)
        return along, ay * upright + self.gravity * bank, speed, load, pressed


class Segments(NamedTuple):
    length: Any  # m
    time: Any  # s
    speed: Any  # m/s, in the middle
    ax: Any  # m/s², of the motion
    ay: Any
    curvature: Any  # 1/m, at the start
    turning: Any  # m/s², likewise
    start: tuple[Any, Any]
    way: tuple[Any, Any]


class Optimum(NamedTuple):
    """Arrays by cross-section, or else by the segment that follows each."""

    points: Any  # x + iy
    offsets: Numbers  # m to the left of the centre line
    speeds: Numbers  # m/s
    stations: Numbers  # m along the centre line; a lap's end is there too
    clock: Numbers  # s, likewise
    ax: Numbers  # m/s², of the motion
    ay: Numbers
    demands: Numbers  # the four things that `SmoothLimits.used` is asked
    prices: Numbers  # the solver's, to start a similar problem from
    flaw: Any  # text: why there is no such lap, if this is only the nearest thing to one

    @property
    def lap_time(self) -> float:
        return float(self.clock[-1])


class _Lap:
    def __init__(self, course: Course, car: PointCar) -> None:
        self.course, self.car, count = course, car, len(course.centre)
        first = np.arange(count - (not course.closed))
        near = first + np.arange(-1, 3)[:, None]
        self.sections = near % count if course.closed else near.clip(0, count - 1)
        self.places = np.concatenate([2 * self.sections, 2 * self.sections[1:3] + 1])
        self.own = np.arange(2 * count).reshape(count, 1, 2).T
        self.centres, self.lefts = course.centre[self.sections], course.left[self.sections]
        if not course.closed:  # the road goes straight on
            self.centres[0, 0] += course.centre[0] - course.centre[1]
            self.centres[3, -1] += course.centre[-1] - course.centre[-2]
        self.gates = gates_of(course, max(map(abs, car.outline)) + 0.5)
        self.ground = course.ground(course.centre)
        self.jerk_weights = np.zeros(len(first))
        self.beside = np.zeros(0, int), np.zeros(0)

    def segments(self, x: Numbers, with_slopes: bool = False) -> Segments:
        *offsets, first, second = Jet.unknowns(x[self.places]) if with_slopes else x[self.places]
        sections = list(zip(offsets, self.centres, self.lefts, strict=True))
        xs = [n * left.real + centre.real for n, centre, left in sections]
        ys = [n * left.imag + centre.imag for n, centre, left in sections]
        dx, dy = ([part[k + 1] - part[k] for k in range(3)] for part in (xs, ys))
        chords = [(dx[k] * dx[k] + dy[k] * dy[k]) ** 0.5 for k in range(3)]
        start, end = (
            2.0
            * jets.atan2(
                dx[k] * dy[k + 1] - dy[k] * dx[k + 1], dx[k] * dx[k + 1] + dy[k] * dy[k + 1]
            )
            / (chords[k] + chords[k + 1])
            for k in range(2)
        )
        length = chords[1] * (1 - self.ground.climb**2) ** -0.5
        speed, turning = 0.5 * (first**0.5 + second**0.5), first * start
        # With each end's own speed in ay, one slow node could take a whole hairpin too cheaply.
        ax, ay = 0.5 * (second - first) / length, 0.5 * (start + end) * (speed * speed)
        way = dx[1] / chords[1], dy[1] / chords[1]
        return Segments(length, length / speed, speed, ax, ay, start, turning, (xs[1], ys[1]), way)

    def demands(self, moving: Segments) -> tuple[Any, ...]:
        return self.car.demands(self.ground, moving.speed, moving.ax, moving.ay)

    def sideslip(self, moving: Segments) -> Any:
        return moving.ay * (
            self.car.rear_axle / (moving.speed * moving.speed + 1.0) - self.car.rear_slip
        )

    def terms(self, x: Numbers, with_slopes: bool) -> Terms:
        moving, places, car = self.segments(x, with_slopes), self.places, self.car
        *demands, pressed = self.demands(moving)
        limits = [
            Term(car.limits.used(*demands) - 1.0, places),
            Term(LEAST_LOAD - pressed, places),
            Term((moving.curvature / car.tightest) ** 2 - 1.0, places),
        ]
        offsets, squared = (
            Term(Jet.unknowns(x[at])[0] if with_slopes else x[at[0]], at) for at in self.own
        )
        limits += [
            Term(offsets.values - self.course.most, offsets.places),
            Term(self.course.least - offsets.values, offsets.places),
            Term(squared.values * (10 / car.top_speed**2) - 10.0, squared.places),
        ]
        if len(self.gates.cone):
            limits.append(Term(self._overlap(moving), places[:, self.beside[0]]))
        now = np.arange(len(self.jerk_weights) - (not self.course.closed))
        later = (now + 1) % len(self.jerk_weights)
        squares = [
            (
                Term(a[now], places[:, now]),
                Term(a[later], places[:, later]),
                cost * self.jerk_weights[now],
            )
            for a, cost in zip((moving.ax, moving.turning), car.jerk_cost, strict=True)
        ]
        strides = self._strides(moving) if with_slopes else []
        return Terms(Term(moving.time * self.course.weights, places), squares, limits, strides)

    def _strides(self, moving: Segments) -> list[Numbers]:
        """Return the slopes of the speed, both accelerations and the offset, each over its size."""
        speed, grip = moving.speed, self.car.limits.extents(moving.speed.value)[2]
        offset = np.eye(len(self.places))[:, 1:2] * np.full(len(grip), 1 / _WIDE_STEP)
        bending = moving.curvature.slope * speed.value**2 / grip
        return [2 * speed.slope / speed.value, moving.ax.slope / grip, bending, offset]

    def _overlap(self, moving: Segments) -> Any:
        """Return how far [m] each point of the body's side is past the cone that it passes."""
        (rows, share), cones = self.beside, np.repeat(self.gates.cone, _BODY_POINTS)
        length, bend = moving.length[rows], (moving.ay / (moving.speed * moving.speed))[rows]
        (x, y), (cos, sin) = ([part[rows] for part in pair] for pair in (moving.start, moving.way))
        dx, dy = cones.real - x, cones.imag - y
        ahead = dx * cos + dy * sin - length * share
        left = dy * cos - dx * sin + bend * length * length * (0.5 * share * (1 - share))
        turned = bend * length * (share - 0.5) - self.sideslip(moving)[rows]
        across = left * jets.sin(turned + np.pi / 2) - ahead * jets.sin(turned)
        return self.car.outline[2] - across * np.repeat(self.gates.side, _BODY_POINTS)

    def refresh(self, x: Numbers) -> None:
        """Read the road under the line so far, and find where the body passes each cone."""
        self.ground = self.course.ground(self.course.centre + x[::2] * self.course.left)
        moving = self.segments(x)
        self.jerk_weights = self.course.weights / np.maximum(moving.time, 1e-3)
        if not len(self.gates.cone):
            return
        count, (tail, nose, _) = len(moving.length), self.car.outline
        span = int(np.ceil(1.6 * max(nose, -tail) / moving.length.mean())) + 2
        near = self.gates.section[:, None] + np.arange(-span, span + 1)
        rows = near % count if self.course.closed else near.clip(0, count - 1)
        course = moving.way[0] + 1j * moving.way[1]
        heading = course * np.exp(
            -1j * (self.sideslip(moving) + 0.5 * moving.curvature * moving.length)
        )
        starts = moving.start[0] + 1j * moving.start[1]
        past = np.maximum.accumulate(
            ((starts[rows] - self.gates.cone[:, None]) / heading[rows]).real, 1
        )
        wanted = -np.linspace(tail, nose, _BODY_POINTS)
        found = np.concatenate([np.interp(wanted, *pair) for pair in zip(past, near, strict=True)])
        found = found % count if self.course.closed else found.clip(0, count - 1e-6)
        self.beside = found.astype(int) % count, found % 1


def _first_guess(lap: _Lap, least: Numbers, most: Numbers) -> Numbers:
    """Keep near the middle of the road, at speeds that change gently and are well within grip."""
    x, closed = np.ones(len(least)), lap.course.closed
    x[::2] = np.clip(0, *(least + share * (most - least) for share in (0.2, 0.8)))[::2]
    moving = lap.segments(x)
    braking, _, cornering = (
        abs(float(extent[0])) for extent in lap.car.limits.extents(np.array([5.0]))
    )
    square = np.minimum(0.4 * cornering / (abs(moving.curvature) + 1e-9), 0.1 * most[1::2].max())
    square = square if closed else np.append(square, 0)
    square = np.minimum(square, most[1::2])
    way = np.append(0, np.cumsum(moving.length))[: len(square)]
    if closed:
        way = np.concatenate([way + lap_count * moving.length.sum() for lap_count in range(3)])
        square = np.tile(square, 3)
    gain = 0.2 * braking * way
    square = np.minimum.accumulate(square - gain) + gain
    square = np.minimum.accumulate((square + gain)[::-1])[::-1] - gain
    x[1::2] = square[len(x) // 2 * closed :][: len(x) // 2]
    return x.clip(least + 1e-4 * (most - least), most - 0.01 * (most - least))


def minimum_time(course: Course, car: PointCar, near: Optimum | None = None) -> Optimum:
    """It takes a tenth of the time from `near`, the optimum of nearly the same car."""
    lap, count = _Lap(course, car), len(course.centre)
    least = np.column_stack([course.least, np.full(count, _AT_REST / 2)]).ravel()
    most = np.column_stack([course.most, np.full(count, car.top_speed**2)]).ravel()
    ranks = np.arange(count)
    if course.closed:  # folded, so that the lap's two ends are neighbours in the band
        ranks = np.minimum(2 * ranks, 2 * (count - ranks) - 1)
    else:
        most[[1, -1]] = _AT_REST
    fixed = np.array([] if course.closed else [0, 1, 2, 2 * count - 1], int)
    order = np.column_stack([2 * ranks, 2 * ranks + 1]).ravel()
    problem = Problem(lap.terms, fixed, order, lap.refresh)
    if near:
        found = solve(problem, np.column_stack([near.offsets, near.speeds**2]).ravel(), near.prices)
    else:
        found = solve(problem, _first_guess(lap, least, most))
    x, moving = found.unknowns, lap.segments(found.unknowns)
    flaw = np.array("" if found.violation < _MOST_VIOLATION else _why_not(lap, x))
    offsets, clock = x[::2], np.append(0, np.cumsum(moving.time * course.timed))
    points, speeds = course.centre + offsets * course.left, np.sqrt(x[1::2])
    demands, prices = np.array(lap.demands(moving)[:4]), found.prices
    return Optimum(
        points, offsets, speeds, course.stations, clock, moving.ax, moving.ay, demands, prices, flaw
    )


def _why_not(lap: _Lap, x: Numbers) -> str:
    reasons = (
        "it has too little grip or power for the road",
        "it cannot stay on the ground",
        "it cannot turn tightly enough",
        *["the road is too narrow or too tight for it"] * 2,
        "it cannot keep under its top speed",
        "its body does not fit between the cones",
    )
    limits = lap.terms(x, False).limits
    worst = max(
        range(len(limits)),
        key=lambda n: np.nan_to_num(value_of(limits[n].values), nan=np.inf).max(),
    )
    section = limits[worst].places[-1, value_of(limits[worst].values).argmax()] // 2
    where = lap.course.stations[section]
    return f"the car cannot get round: {reasons[worst]}, {where:.0f} m from the line"
