"""The computer driver learns a line by lapping it (iterative learning control).

After each lap it moves what its steering had to correct into the plan. And at each place it takes
a little more of the envelope if the car was at ease just after it, or less if it was strained.
The lessons get ever smaller, so the plan settles, and moves smoothly with the setup.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.driver import paths
from racer.driver.optimum.course import Ground, ground_under
from racer.driver.optimum.lap import PointCar
from racer.driver.pilot import Pilot
from racer.driver.review import CHANNELS, RATE, Lap, Review, review
from racer.driver.speed_profile import SpeedProfile
from racer.physics.channels import WHEELS
from racer.roads.road import Road
from racer.sim.controls import Plan
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

Start = Numbers  # waypoint, speed, yaw rate, sideslip, and gear or 0; empty for a standing start


class Aim(NamedTuple):
    laps: int
    first: float  # shares of the envelope
    most: float
    keen: bool = False  # flat out on the straights, to make the most of a tow


FLAT_OUT = Aim(30, 0.9, 1.2)  # for one lap, from a known start
IN_RESERVE = Aim(10, 0.84, 0.86)  # for any number, from wherever the car is handed over
IN_A_STINT = Aim(15, 0.88, 0.95)  # for lap after lap, as its tires change
RACING = Aim(12, 0.86, 0.93, True)  # with enough in hand to leave its line

_EAGER_LAPS, _CALMING, _LEAST_SHARE = 10, 0.95, 0.2
_CAREFUL_LAPS = 30  # more, until one is clean
_DARING, _LEARNING, _FORGETTING = 0.032, 0.48, 0.018  # in a lap: of the share, and of the steering
_SLIP_GAIN = 7.5  # 1/s
_ROUNDING = 1.5, 1.0  # m over which the curvature and the effort are blurred
_ROTATING = 1.05  # of the mass, with the wheels and the engine
_STRIDE = 2.0  # s
_LOST, _SPUN, _TIPPED = 2.5, 0.7, 0.6  # m from the line; rad of sideslip; rad of roll
_RUN_UP, _RUN_OUT = (150.0, 400.0), 25  # m before the line; waypoints after it
_SEARCHED = 60.0  # m either way
_GENTLE = 3.0  # m/s² of cornering at which the car may be put down


def put_down(sim: Simulation, path: paths.Path, start: Start) -> None:
    if not len(start):
        sim.reset()
        return
    place, speed, yaw_rate, sideslip, gear = start.tolist()
    point = path[int(place) % len(path)]
    yaw = math.atan2(point["tangent_y"], point["tangent_x"]) - sideslip
    sim.reset(speed, (point["x"], point["y"]), yaw, 0, int(gear) or None, yaw_rate, sideslip)


def _gently(path: paths.Path, place: int) -> Start:
    _, _, _, _, curvature, planned, *_ = path[place % len(path)].item()
    speed = min(0.8 * planned, math.sqrt(_GENTLE / max(abs(curvature), 1e-9)))
    return np.array([place, speed, speed * curvature, 0, 0])


def nodes_beside(road: Road, points: Any) -> Any:
    """Return the road's node for each point of a line that goes once along it."""
    centre, count = road.nodes["x"] + 1j * road.nodes["y"], len(road.nodes)
    first, last = road.node_at(0), road.node_at(0) + count
    if road.is_open:
        first, finish = road.start.node, road.node_at(road.length)
        last = finish + abs(centre[finish:] - points[-1]).argmin()
    reach = round(min(_SEARCHED, road.length / 10) / road.spacing)
    near = np.linspace(first, last, len(points)).astype(int)[:, None] + np.arange(-reach, reach + 1)
    near = near.clip(0, count - 1) if road.is_open else near % count
    return near[np.arange(len(points)), abs(centre[near] - points[:, None]).argmin(axis=1)]


class Practice:
    def __init__(self, sim: Simulation, line: paths.Path, car: PointCar, aim: Aim) -> None:
        self._sim, self._car, self._closed = sim, car, not sim.road.is_open
        self._line, self._spacing = line.copy(), paths.spacing_of(line)
        self._line["learnt"] = 0
        self._points = line["x"] + 1j * line["y"]
        self._ways = line["tangent_x"] + 1j * line["tangent_y"]
        ground = ground_under(sim.road, self._points, nodes_beside(sim.road, self._points))
        ground = Ground(*(np.pad(part, (0, len(line) - len(part)), "edge") for part in ground))
        self._hill = car.gravity * (ground.climb + ground.drag)
        self._profile = SpeedProfile(car, line["curvature"], ground, self._spacing, self._closed)
        self._pilot, self._aim, self._share = Pilot(sim.build), aim, np.full(len(line), aim.first)
        self._first = 0
        if self._closed:  # the run-up begins where the line is straightest
            near, far = (
                np.minimum(_RUN_UP, sim.road.length * np.array([0.2, 0.6])) / self._spacing
            ).astype(int)
            bends = blurred(abs(line["curvature"]), 10 / self._spacing, True)
            self._first = len(line) - far + int(bends[-far:-near].argmin())

    def run(self) -> tuple[Plan, Start]:
        """Return the last clean lap's plan and its start; failing that, the last of all."""
        start, kept, laps = np.zeros(0), None, self._aim.laps
        for count in range(laps + _CAREFUL_LAPS):
            plan = self.plan()
            start = _gently(plan.path, self._first) if self._closed and not len(start) else start
            lap, sim = self._drive(plan, start), self._sim
            found = review(plan, lap, sim.road.cones, self._car.outline, self._car.rear_slip)
            if not (lap.crashes or sim["last_lap_fault"] or sim["cones_hit"]):
                kept = plan, start
                if count >= laps - 1:
                    break
            if count < laps - 1:
                self._learn(lap, found, min(1.0, _CALMING ** (count - _EAGER_LAPS)))
            else:
                self._learn(lap, found._replace(ease=np.minimum(found.ease, 0) - 0.1), 1.0)
            driven, start = start, self._start_after(lap)
        return kept or (plan, driven)

    def plan(self, grip: float = 1.0) -> Plan:
        """Return what has been learnt, for tires with this share of the grip that they had."""
        squares = self._profile.squares(grip * self._share, self._aim.keen)
        gaining = np.diff(squares, append=squares[0] * self._closed) / (2 * self._spacing)
        effort = blurred(_ROTATING * gaining, _ROUNDING[1] / self._spacing, self._closed)
        self._line["effort"] = effort + self._hill
        plan = self._pilot.plan(self._line, np.sqrt(squares), closed=self._closed)
        plan.pilot["racing"], plan.pilot["slip_gain"] = 1, _SLIP_GAIN * self._car.rear_slip
        return plan

    def _places(self, log: Log, first: float) -> Numbers:
        place, count = (
            first + (log["distance"] - log["distance"][0]) / self._spacing,
            len(self._line),
        )
        for _ in range(2):
            whole = place.round().astype(int)
            near = whole % count if self._closed else whole.clip(0, count - 1)
            ahead = (log["x"] + 1j * log["y"] - self._points[near]) / self._ways[near]
            place = whole + ahead.real / self._spacing
        return np.maximum.accumulate(place)

    def _drive(self, plan: Plan, start: Start) -> Lap:
        """After a crash the car is put down a little further on, so that all the lap is learnt."""
        sim, place, parts, crashes = self._sim, float(self._first), [], []
        end = 2 * len(plan.path) + _RUN_OUT if self._closed else len(plan.path) - 3
        put_down(sim, plan.path, start)
        while place < end:
            log = sim.run(plan, _STRIDE, RATE)
            places = self._places(log, place)
            wrong = (abs(log["sideslip"]) > _SPUN) & (log["speed"] > 3) | (log["barrier_force"] > 0)
            wrong |= abs(log["path_offset"]) > _LOST
            wrong |= np.cos(log["roll"]) * np.cos(log["pitch"]) < math.cos(_TIPPED)
            wrong[0], wrong[-1] = False, wrong[-1] or places[-1] < place + 0.05
            rows = slice(1, int(np.append(wrong, True).argmax()) + 1)
            parts.append(np.array([places[rows], *(log[name][rows] for name in CHANNELS)]))
            place = parts[-1][0, -1]
            if not self._closed and sim["lap"] > 1 and log["speed"][-1] < 1:
                break
            if wrong.any():
                crashes.append(place)
                put_down(sim, plan.path, _gently(plan.path, int(place := round(place + 5))))
        places, *columns = np.hstack(parts)
        return Lap(
            np.maximum.accumulate(places), dict(zip(CHANNELS, columns, strict=True)), crashes
        )

    def _learn(self, lap: Lap, found: Review, eagerness: float) -> None:
        timed = np.arange(len(self._line)) + len(self._line) * self._closed
        ease, surplus = (np.interp(timed, lap.place, part) for part in (found.ease, found.surplus))
        self._share *= np.exp(eagerness * _DARING * ease)
        self._share = self._share.clip(_LEAST_SHARE, self._aim.most)
        self._line["learnt"] *= 1 - _FORGETTING * eagerness
        self._line["learnt"] -= _LEARNING * eagerness**0.5 * surplus

    def _start_after(self, lap: Lap) -> Start:
        """Return the lap's motion at the next one's start, so that that is a flying lap."""
        if not self._closed or lap.crashes:
            return np.zeros(0)
        speed, yaw_rate, sideslip, gear = (
            np.interp(self._first + len(self._line), lap.place, lap.log[name])
            for name in ("speed", "yaw_rate", "sideslip", "gear_engaged")
        )
        return np.array([self._first, speed, yaw_rate, sideslip, int(gear)])


def blurred(values: Numbers, width: float, closed: bool) -> Numbers:
    from scipy.ndimage import gaussian_filter1d

    return gaussian_filter1d(values, width, mode="wrap" if closed else "nearest")


def line_through(points: Any, closed: bool) -> paths.Path:
    """Return the path to practise, without the ripple that a spline puts in its curvature."""
    line = paths.through(points.real, points.imag, closed)
    line["curvature"] = blurred(line["curvature"], _ROUNDING[0] / paths.spacing_of(line), closed)
    return line


def felt_grip(log: Log) -> float:
    """Return the weaker axle's `grip_left`, in which its tires count by their load."""
    grip, load = (
        np.array([log[f"{n}_{w}"] for w in WHEELS]).reshape(2, -1) for n in ("grip_left", "fz")
    )
    return float(((grip * (load + 1)).sum(axis=1) / (load + 1).sum(axis=1)).min())
