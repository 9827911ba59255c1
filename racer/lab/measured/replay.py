"""One run through a measured log. It starts again only after a gap, or when the car is lost."""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, warn
from racer.driver.pilot import Pilot
from racer.driver.strides import whole
from racer.lab.measured.logged_drive import BEAT, LoggedDrive, controls_from, timed_pilot
from racer.lab.measured.measured_path import path_of
from racer.lab.measured.sensors import MOTION, reading, sensors_of
from racer.lab.metrics import ERRORS
from racer.roads.road import Pose
from racer.sim.build import Build
from racer.sim.initial_state import Start
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

MOVING = 3.0  # m/s, under which a measured sideslip is noise
_STRIDE = 25  # rows between looks at the car
_SPUN, _TIPPED = 0.3, 0.7  # rad of sideslip past the measured; rad of roll
_OFF_PACE, _OFF_PATH = 5.0, 4.0  # m/s; m
_MOST_TOLD = 4
_WAYS = {
    "pedals": "it is driven by the log's steering and pedals",
    "speed": "it is driven by the log's steering, and a motor with one gear holds the log's speed",
    "path": "the computer driver follows the log's path and speed, with a motor with one gear. "
    "That shows whether it has the grip, and not its power or how it handles",
}


class Error(NamedTuple):
    rms: float
    peak: float  # the measured channel's largest size
    worst: float  # B less A
    worst_time: float  # s

    @property
    def share(self) -> float:
        return self.rms / self.peak if self.peak else math.nan


class Restart(NamedTuple):
    time: float  # s, by the log's clock
    why: str  # follows "the car"


@dataclass
class Replayed:
    drive: LoggedDrive
    build: Build
    log: Log = field(init=False)  # the simulated car's own
    legs: list[tuple[Numbers, Log]] = field(default_factory=list)  # each with the log's times
    restarts: list[Restart] = field(default_factory=list)

    @functools.cached_property
    def readings(self) -> dict[str, Numbers]:
        """Return what the car's sensors would have read, at the log's own times."""
        a, sensors = self.drive.log, sensors_of(self.build.setup.car)
        names = [*ERRORS, "steer_angle", "throttle", "brake"]
        found = {name: np.full(len(a.rows), np.nan) for name in names}
        for times, leg in self.legs:
            rows = slice(*a["t"].searchsorted([times[0] - 1e-6, times[-1] + 1e-6]))
            motion = {name: leg[name] for name in MOTION}
            for name in names:
                values = leg[name]
                if name in ERRORS:
                    first = np.array(np.interp(times[0], a["t"], a[name]) if name in a else np.nan)
                    values = reading(name, motion, getattr(sensors, name), BEAT, first)
                found[name][rows] = np.interp(a["t"][rows], times, values)
        found["sideslip"][~(a["speed"] > MOVING)] = np.nan
        return found

    @functools.cached_property
    def errors(self) -> dict[str, Error]:
        a, errors = self.drive.log, {}
        for name in filter(self.drive.has, ERRORS):
            gaps = self.readings[name] - a[name]
            if (rows := np.isfinite(gaps)).any():
                worst, rms = np.nanargmax(abs(gaps)), np.sqrt(np.mean(gaps[rows] ** 2))
                peak = abs(a[name][rows]).max()
                errors[name] = Error(*map(float, (rms, peak, gaps[worst], a["t"][worst])))
        return errors

    @property
    def telling(self) -> list[str]:
        """Return the channels that say something of the car, in the way that it was driven."""
        names = ["yaw_rate", "ay", "sideslip"] * self.drive.corners
        names += ["speed"] * (self.drive.by == "pedals")
        return [name for name in names or ERRORS if name in self.errors]

    @property
    def notes(self) -> list[str]:
        notes = [_WAYS[self.drive.by]]
        for why in dict.fromkeys(restart.why for restart in self.restarts):
            times = [f"{time:.1f}" for time, own in self.restarts if own == why]
            more = f" and {len(times) - _MOST_TOLD} more times" * (len(times) > _MOST_TOLD)
            told = f"{', '.join(times[:_MOST_TOLD])} s{more}"
            notes.append(f"the car {why} at {told}, and starts again from the measured state")
        return notes


def _stretches(drive: LoggedDrive) -> list[slice]:
    edges = np.flatnonzero(np.diff(drive.is_known, prepend=False, append=False)).reshape(-1, 2)
    return [slice(first, end) for first, end in edges.tolist() if end - first > 10]


def _mishap(log: Log, sideslip: float) -> str | None:
    if math.cos(log["roll"][-1]) * math.cos(log["pitch"][-1]) < math.cos(_TIPPED):
        return "rolls over"
    is_spun = abs(log["sideslip"][-1] - sideslip) > _SPUN or log["vx"][-1] < 0
    return "spins" if is_spun and log["speed"][-1] > MOVING else None


def _by_steering(sim: Simulation, result: Replayed, rows: slice, inputs: Any) -> Iterator[Log]:
    drive, row, last = result.drive, rows.start, rows.stop - 1
    speed = inputs[1]["speed"]
    sideslip = drive.even("sideslip") if drive.has("sideslip") else 0 * speed
    while row < last:
        pose = Pose(sim["x"], sim["y"], sim["yaw"]) if sim.steps else sim.road.start
        sim.put(drive.starts(sim.setup.car, [row])[0]._replace(pose=pose))
        first, controls, logs, why = row, controls_from(row, last, *inputs), [], None
        while row < last and not why:
            stride = min(_STRIDE, last - row)
            yield (log := sim.run(controls, stride * BEAT, 1 / BEAT))
            logs.append(log)
            why = _mishap(log, sideslip[row := row + stride] * (speed[row] > MOVING))
            if not why and abs(lead := log["speed"][-1] - speed[row]) > _OFF_PACE:
                why = f"is {_OFF_PACE * 3.6:.0f} km/h too {'fast' if lead > 0 else 'slow'}"
        leg = Log.joined(logs)
        result.legs.append((drive.t[first] + leg["t"] - leg["t"][0], leg))
        result.restarts += [Restart(float(drive.t[row]), why)] if why else []


def _along_the_path(sim: Simulation, result: Replayed, rows: slice) -> Iterator[Log]:
    if not (found := path_of(result.drive, rows)):
        return
    (path, times), pilot, node = found, Pilot(sim.build), 0
    while node < len(path) - 3:
        x, y, cos, sin, curvature, speed, *_ = path[node].item()
        yaw_rate = float(np.clip(speed * curvature, -3, 3))
        sim.put(Start(Pose(x, y, math.atan2(sin, cos)), min(speed, 200), yaw_rate=yaw_rate))
        plan, first, logs, why = pilot.plan(path[node:], path["speed"][node:]), node, [], None
        plan.pilot["racing"], nodes = 1, [node]
        while node < len(path) - 1 and not why:
            yield (log := sim.run(plan, _STRIDE * BEAT, 1 / BEAT))
            logs.append(log)
            nodes.append(node := first + int(sim.snapshot().car.state["driver"]["node"]))
            is_lost = abs(log["path_offset"][-1]) > _OFF_PATH or nodes[-40:] == [node] * 40
            why = _mishap(log, 0.0) or ("leaves the path" if is_lost else None)
        leg = Log.joined(logs)
        places = np.interp(leg["distance"], leg["distance"][::_STRIDE][: len(nodes)], nodes)
        result.legs.append((np.interp(places, np.arange(len(times)), times), leg))
        result.restarts += [Restart(float(times[node]), why)] if why else []
        node += 5 * bool(why)


def replay(sim: Simulation, drive: LoggedDrive) -> Replayed:
    """The simulation takes the sensors of the log's map, and any motor that stands in."""
    changes = {**drive.log.sensors, **({} if drive.by == "pedals" else drive.stand_in(sim.build))}
    if changes:
        sim.apply(changes)
    car, result = sim.setup.car, Replayed(drive, sim.build)
    if drive.by != "path" and (most := abs(drive.steer(car)).max()) > 1.02:
        lock = car.steering.lock_deg
        warn(f"{drive.log.name}: steers {most * lock:.3g}°, past this car's lock of {lock:g}°")
    pilot = timed_pilot(sim.build) if drive.by == "speed" else None
    inputs = drive.table(sim.build, drive.by), drive.speeds(sim.build), pilot

    def parts() -> Iterator[Log]:
        for rows in _stretches(drive):
            if result.legs:
                result.restarts.append(Restart(float(drive.t[rows.start]), "meets a gap"))
            if drive.by == "path":
                yield from _along_the_path(sim, result, rows)
            else:
                yield from _by_steering(sim, result, rows, inputs)
        if not result.legs:
            raise InputError(f"{drive.log.name}: has no stretch in which the car can be followed")

    result.log = whole(parts())
    return result
