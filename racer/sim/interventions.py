"""Carrying a moving car's state through a recovery, or a change of setup."""

import math
from typing import Any

import numpy as np

from racer.physics.timing.laps import RECOVERED
from racer.roads.road import Pose, Road
from racer.sim.build import Build
from racer.sim.car_data import KernelCar
from racer.sim.controls import Controls
from racer.sim.initial_state import Start, ground_point, placed, restart_laps, to_world
from racer.telemetry.log import CHANNEL_PLACES

_CLEAR = 7.0  # m between the centres of two cars
_NEUTRAL = Controls(gear=0).as_table()
_X, _Y, _YAW, _STORED = (CHANNEL_PLACES[name] for name in ("x", "y", "yaw", "energy_stored"))


def _carry_ledger(old: KernelCar, new: KernelCar) -> None:
    """Keep the ledger going, leaving out the jump in stored energy that a change by hand makes."""
    new.state["ledger"] = old.state["ledger"]
    new.state["ledger"]["stored_at_start"] += new.read()[_STORED] - old.read()[_STORED]


def _clear_station(car: KernelCar) -> float:
    """Return where the car is along the road, or the first place behind that is free of others."""
    station, lap = float(car.state["lap"]["station"]), car.road.length
    others = car.field.racers["station"][1:].tolist() if car.field else []
    for _ in range(4 * len(others)):
        if all(abs(math.remainder(other - station, lap)) > _CLEAR for other in others):
            break
        station -= 0.5 * _CLEAR
    return station


def recovered(old: KernelCar, build: Build, start: Start | None = None) -> KernelCar:
    """Return the car at a start, or still on the track nearby. Its clock, lap and tires go on."""
    now = old.read()
    pose = Pose(*now[[_X, _Y, _YAW]].tolist())
    if not np.isfinite(pose).all():
        pose = build.road.start
    elif build.road.length:
        on_line = build.road.standing_pose(_clear_station(old))
        turns = round((pose.yaw - on_line.yaw) / math.tau)
        pose = on_line._replace(yaw=on_line.yaw + math.tau * turns)
    car = placed(build, start or Start(pose))
    car.state["tick"], car.state["cones_hit"], car.cones = (
        old.state["tick"],
        old.state["cones_hit"],
        old.cones.copy(),
    )
    if np.isfinite(now).all():
        for name in ("condition", "battery_used"):
            car.state[name] = old.state[name]
        node = car.state["lap"]["node"]
        car.state["distance"], car.state["lap"] = old.state["distance"], old.state["lap"]
        car.state["lap"]["node"] = node
        car.state["lap"]["fault"] = RECOVERED if build.road.length else 0
        car.state["lap"]["fault"] *= 1 - car.state["lap"]["finished"]
        _carry_ledger(old, car)
    return car.among(old.field)


def _ground_height(road: Road, state: Any) -> float:
    x, y, _ = state["position"]
    return float(road.survey(x, y, state["lap"]["node"])["height"])


def is_same_circuit(a: Road, b: Road) -> bool:
    return a is b or a.nodes.tobytes() == b.nodes.tobytes()


def refitted(old: KernelCar, build: Build) -> KernelCar:
    """Return the car with new tables. Its wheels stay on the road, with the same tread speed."""
    is_same_road = is_same_circuit(build.road, old.road)
    car = old.copy() if is_same_road else old.alone()  # another road ends a race
    car.refit(build.spec, build.road)
    spec, state = car.spec, car.state
    state["position"] += to_world(state["attitude"], ground_point(old.spec) - ground_point(spec))
    state["omega"] *= old.spec["tire"]["radius"] / spec["tire"]["radius"]
    state["gear"] = min(state["gear"], spec["gears"])
    if build.road is not old.road:
        if not is_same_road:
            state["node"] = state["lap"]["node"] = -1
            trial = car.copy()
            trial.advance(_NEUTRAL, 1)
            state["lap"] = trial.state["lap"]
            restart_laps(car)
        state["position"][2] += _ground_height(car.road, state) - _ground_height(
            old.road, old.state
        )
    car.refresh()
    _carry_ledger(old, car)
    return car
