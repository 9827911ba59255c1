"""The obstacle-avoidance course of ISO 3888-2: three short lanes of cones, taken off the throttle.

At each speed the driver practises, moving its aim against its errors, and keeps its best try.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.driver import paths
from racer.driver.pilot import Pilot
from racer.driver.strides import RATE
from racer.lab.maneuvers.parts import (
    ACCELERATIONS,
    MAP,
    PSI,
    SPEED,
    SPEED_TOLERANCE,
    STEERING,
    Attempt,
    Fault,
    Maneuver,
    Metrics,
    peak_lateral_g,
)
from racer.lab.mishaps import CONE, EVERY_MISHAP, first_mishap
from racer.physics.outputs.channels import RPM
from racer.physics.vehicle.collision.cones import CONE_RADIUS
from racer.roads.road import Pose
from racer.sim.build import Build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_RUN_UP, _RUN_OUT = 25.0, 30.0  # m before the first cone and after the last
_LIFT_AT = 2.0  # m past the first cone
_MARGIN = 0.07  # m that the aim keeps from the cones
_TRIES = 12
_LEARNING, _LEARNING_LEAD = 0.45, 0.18  # share of the error; s by which the aim moves earlier
_FIRST_SPEED, _STRIDE, _BISECTIONS = 12.0, 1.5, 7  # m/s
_MISHAPS = [mishap for mishap in EVERY_MISHAP if mishap is not CONE]


def cone_places(width: float) -> Numbers:
    """Return (ahead, left, side) of each cone [m], where side is +1 on the car's left."""
    first = 1.1 * width + 0.25
    lanes = (  # start, length, right edge, width
        (0.0, 12.0, -first / 2, first),
        (25.5, 11.0, first / 2 + 1, width + 1),
        (49.0, 12.0, -first / 2, max(3.0, 1.3 * width + 0.25)),
    )
    return np.array([
        (_RUN_UP + start + length * n / 4, right + (side > 0) * room + side * CONE_RADIUS, side)
        for start, length, right, room in lanes
        for n in range(5)
        for side in (1, -1)
    ])  # fmt: skip


def _least_squares_within(cost: Any, limits: Any, most: Numbers) -> Numbers:
    """Minimise |cost x|² with limits x ≤ most. Both matrices are sparse.

    Broken limits are penalised, ever more stiffly. Each round is one sparse solve, so the time
    grows only in proportion to the size.
    """
    from scipy.sparse.linalg import spsolve

    normal, x = cost.T @ cost, np.zeros(cost.shape[1])
    for stiffness in np.logspace(-6, 2, 17):
        for _ in range(12):
            broken = limits @ x > most
            held = limits[broken]
            x = spsolve(
                (normal + stiffness * held.T @ held).tocsc(),
                stiffness * held.T @ most[broken],
            )
            if np.array_equal(broken, limits @ x > most):
                break
    return x


@dataclass
class _Try:
    clearance: float  # m from the body to the nearest cone; negative if it touched or missed a lane
    aim: Numbers


class _Course:
    def __init__(self, sim: Simulation) -> None:
        body, self.start = sim.setup.car.body, sim.road.start
        self.cones = cone_places(body.width)
        sim.apply({"track.cones": np.column_stack(paths.placed(self.start, *self.cones.T[:2]))})
        self.sim, self.pilot, self.half_width = sim, Pilot(sim.build), body.width / 2 + CONE_RADIUS
        # Of the body, from the centre of mass.
        self.middle = body.wheelbase * (0.5 - body.front_share)
        self.half_length = body.length / 2 + CONE_RADIUS
        self.ahead = np.arange(0, self.cones[-1, 0] + _RUN_OUT, 0.5)
        self.ideal = self._smoothest_line()

    def _smoothest_line(self) -> Numbers:
        from scipy import sparse

        count, ds = len(self.ahead), self.ahead[1]
        same = sparse.eye_array(count, format="csr")
        slope, bend, jolt = (sparse.csr_array(np.diff(np.eye(count), n, axis=0)) for n in (1, 2, 3))
        limits, most = [], []
        for along in self.middle + self.half_length * np.linspace(-1, 1, 5):  # the body's side
            rows = np.round((self.cones[:, 0] - along) / ds).astype(int)
            limits.append(
                sparse.diags_array(self.cones[:, 2]) @ (same[rows] + along / ds * slope[rows])
            )
            most.append(self.cones[:, 2] * self.cones[:, 1] - self.half_width - _MARGIN)
        cost = sparse.vstack([bend, 6 * jolt, same[:8], 0.05 * slope[-20:]], format="csr")
        bounds = sparse.vstack(limits, format="csr"), np.concatenate(most)
        return _least_squares_within(cost, *bounds)

    def drive(self, speed: float, aim: Numbers) -> Log:
        path = paths.through(*paths.placed(self.start, self.ahead, aim), closed=False, spacing=0.5)
        # The standard asks for the highest gear that keeps the engine above 2000 rpm.
        spec = self.sim.build.spec[0]
        rpm = speed / spec["tire"]["radius"][2] * spec["ratio"][2:] * RPM
        gear = {"gear": max(1, int((rpm >= 2000).sum()))}
        self.sim.reset(speed, gear=gear["gear"])
        entry = self.sim.run(self.pilot.plan(path, speed, gear), (_RUN_UP + _LIFT_AT) / speed, RATE)
        coasting = 1.5 * (self.cones[-1, 0] - _RUN_UP + 6) / speed
        return Log.joined([entry, self.sim.run(self.pilot.plan(path, None, gear), coasting, RATE)])

    def _in_course(self, log: Log) -> tuple[Numbers, Numbers, Numbers]:
        turned = Pose(0, 0, -self.start.yaw)
        ahead, left = paths.placed(turned, log["x"] - self.start.x, log["y"] - self.start.y)
        return ahead, left, log["yaw"] - self.start.yaw

    def faults(self, log: Log) -> list[Fault]:
        """Return what is wrong with a run, that the count of cones would not show."""
        wanted, entry = log["speed"][0], np.interp(_RUN_UP, log["distance"], log["speed"])
        if abs(entry - wanted) > SPEED_TOLERANCE * wanted:
            return [Fault(f"the car came to the cones at {entry:.3g} m/s, and not {wanted:.3g}")]
        if self.clearance(log) < -_MARGIN and not log["cones_hit"][-1]:
            return [Fault("the car did not go through all three lanes")]
        return []

    def score(self, log: Log) -> float:
        spoiled = first_mishap(log, self.sim.build, _MISHAPS) or self.faults(log)
        return -np.inf if spoiled else self.clearance(log)

    def clearance(self, log: Log) -> float:
        ahead, left, yaw = self._in_course(log)
        dx, dy = self.cones[:, :1] - ahead, self.cones[:, 1:2] - left
        along, across = dx * np.cos(yaw) + dy * np.sin(yaw), dy * np.cos(yaw) - dx * np.sin(yaw)
        least = np.inf
        for place, gap in zip(
            along - self.middle, self.cones[:, 2:] * across - self.half_width, strict=True
        ):
            if place[-1] > -self.half_length:
                return -1.0  # it never got past this cone
            beside = np.linspace(-self.half_length, self.half_length, 15)
            least = min(least, np.interp(beside, np.maximum.accumulate(-place), gap).min())
        return float(min(least, 0) if log["cones_hit"][-1] else least)

    def practise(self, speed: float) -> _Try:
        from scipy.ndimage import gaussian_filter1d

        aim, tries = self.ideal, []
        for _ in range(_TRIES):
            log = self.drive(speed, aim)
            tries.append(_Try(self.score(log), aim))
            ahead, left, _ = self._in_course(log)
            reached = np.interp(
                self.ahead + _LEARNING_LEAD * speed, np.maximum.accumulate(ahead), left
            )
            error = np.interp(self.ahead + _LEARNING_LEAD * speed, self.ahead, self.ideal) - reached
            error *= self.ahead < self.cones[-1, 0] + 3
            aim = aim + _LEARNING * gaussian_filter1d(error.clip(-0.5, 0.5), 0.25 * speed)
        return max(tries, key=lambda attempt: attempt.clearance)


def _change_lanes(sim: Simulation, speed: float | None) -> Attempt:
    course, fastest, faults = _Course(sim), None, []
    if speed is None:
        # Downward for a car that cannot do the first speed, as on ice; otherwise upward.
        low = high = _FIRST_SPEED
        best = attempt = course.practise(low)
        while best.clearance <= 0 and low > 5:
            low, high = low - _STRIDE, low
            best = course.practise(low)
        fastest = low if best.clearance > 0 else None
        while attempt.clearance > 0 and high < 60:
            low, best, high, fastest = high, attempt, high + _STRIDE, high
            attempt = course.practise(high)
        for _ in range(_BISECTIONS if fastest else 0):
            attempt = course.practise(middle := (low + high) / 2)
            if attempt.clearance > 0:
                low, best, fastest = middle, attempt, middle
            else:
                high = middle
        speed = low
        if not fastest:
            faults.append(Fault(f"no run was clean, down to {low:g} m/s", ["max_entry_speed"]))
    else:
        best = course.practise(max(speed, 2))
    log = course.drive(max(speed, 2), best.aim)
    return Attempt(log, {"max_entry_speed": fastest}, faults + course.faults(log))


def _measure_lane_change(log: Log, build: Build) -> Metrics:
    return {
        "entry_speed": round(float(log["speed"][0]), 4),
        "cones_hit": int(log["cones_hit"][-1]),
        "max_lateral_g": peak_lateral_g(log),
    }


LANE_CHANGE = Maneuver(
    "lane_change",
    "The fastest clean run through the cones of ISO 3888-2",
    _change_lanes,
    _measure_lane_change,
    {"speed": None},
    (MAP, STEERING, ACCELERATIONS, SPEED, PSI),
    main="max_entry_speed",
    mishaps=_MISHAPS,
    on_path=("cones_hit",),
    rather=("max_entry_speed", "cones_hit"),
    has_driver=True,
)
