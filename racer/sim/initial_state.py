"""Putting a car on the road, settled."""

import math
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, number, quoted
from racer.physics.channels import CHANNEL_NAMES
from racer.physics.jit.vectors import rotation_of
from racer.physics.layout import AUTOMATIC
from racer.physics.race.tables import LEFT, RIGHT
from racer.physics.road import SECTORS
from racer.physics.vehicle.holding import HOLD
from racer.physics.vehicle.powertrain.gearbox import WHEELSPIN_SHARE
from racer.roads.road import Pose
from racer.sim.build import Build
from racer.sim.build.chassis import tire_sag
from racer.sim.car_data import KernelCar
from racer.sim.controls import Controls, ControlTable
from racer.sim.field import Field, Grid
from racer.telemetry.log import CHANNEL_PLACES

_SETTLING_TIME = 3.0  # s on the treadmill
_IN_FILE = 5.0  # s after the start for which a driver keeps to its side of the grid
_X, _Y, _YAW, _STORED = (CHANNEL_PLACES[name] for name in ("x", "y", "yaw", "energy_stored"))


class Start(NamedTuple):
    pose: Pose
    speed: float = 0.0  # m/s
    height: float = 0.0  # m above its ride height
    gear: int | None = None  # None takes a fitting one
    yaw_rate: float = 0.0  # rad/s
    sideslip: float = 0.0  # rad
    steer: float = 0.0  # share of the lock, with which it settles


class Held(NamedTuple):
    """What tires and air put on a held car, in axes along the road: forward, left and up."""

    force: Numbers  # N
    moment: Numbers  # N m, about the centre of mass
    channels: dict[str, float]


def checked_start(
    build: Build,
    speed: Any,
    position: Any,
    yaw: Any,
    height: Any,
    gear: Any,
    yaw_rate: Any = 0,
    sideslip: Any = 0,
) -> Start:
    """Return the Start for a user's arguments. What is None is as at the track's start."""
    pose, top_gear = build.road.start, build.setup.car.top_gear
    if position is not None:
        try:
            x, y = position
        except (TypeError, ValueError):
            raise InputError(f"position must be (x, y), not {quoted(position)}") from None
        pose = Pose(number("position", x, -1e7, 1e7), number("position", y, -1e7, 1e7), pose.yaw)
    if yaw is not None:
        pose = pose._replace(yaw=number("yaw", yaw, -1e6, 1e6))
    if gear is not None and not number("gear", gear, -1, top_gear).is_integer():
        raise InputError(f"gear must be a whole number or None, not {gear}")
    speed, height = number("speed", speed, -200, 200), number("height", height, 0, 1e5)
    turning = number("yaw_rate", yaw_rate, -10, 10), number("sideslip", sideslip, -math.pi, math.pi)
    return Start(pose, speed, height, None if gear is None else int(gear), *turning)


def ground_point(spec: Any) -> Numbers:
    """Return the point midway between the four contact points at rest, in body axes."""
    carried = np.array([np.interp(0, *_spring_curve(spec, wheel)) for wheel in range(4)])
    sag = tire_sag(spec, carried + spec["wheel_mass"] * spec["gravity"])
    return np.array(
        [spec["hub_x"].mean(), 0, (spec["hub_z"] - spec["tire"]["radius"] + sag).mean()]
    )


def _spring_curve(spec: Any, wheel: int) -> tuple[Numbers, Numbers]:
    forces = spec["linkage"][wheel]["spring_force"]
    travel = spec["linkage_start"][wheel] + np.arange(len(forces)) / spec["linkage_density"][wheel]
    return travel, forces


def _quaternion(yaw: float, pitch: float, roll: float) -> tuple[float, float, float, float]:
    (cy, sy), (cp, sp), (cr, sr) = ((math.cos(a / 2), math.sin(a / 2)) for a in (yaw, pitch, roll))
    return (
        cr * cp * cy + sr * sp * sy,
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
    )


def to_world(attitude: Numbers, vector: Numbers) -> Numbers:
    return vector @ np.array(rotation_of(attitude.tolist()))


def _stand(car: KernelCar, pose: Pose) -> None:
    """Put the car at its ride height on the plane through the ground under its wheels."""
    spec, state = car.spec, car.state
    cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
    x, y = spec["hub_x"], spec["hub_y"]
    ground = car.road.survey(pose.x + x * cos - y * sin, pose.y + x * sin + y * cos, pose.node)
    fl, fr, rl, rr = ground["height"]
    rise_ahead = (fl + fr - rl - rr) / (2 * (x[0] - x[2]))
    rise_left = (fl + rl - fr - rr) / (2 * (y[0] + y[2]))
    roll = math.atan(rise_left / math.sqrt(1 + rise_ahead * rise_ahead))
    state["attitude"] = _quaternion(pose.yaw, -math.atan(rise_ahead), roll)
    beneath = to_world(state["attitude"], ground_point(spec))
    ahead, left = beneath[0] * cos + beneath[1] * sin, beneath[1] * cos - beneath[0] * sin
    plane = ground["height"].mean() + rise_ahead * (ahead - x.mean()) + rise_left * left
    state["position"] = pose.x, pose.y, plane - beneath[2]
    state["node"], state["lap"]["node"] = ground["node"], ground["node"][0]


def fitting_gear(spec: Any, spin: float) -> int:
    """Return the gear that the automatic gearbox would take at this wheel spin [rad/s]."""
    if spin < 0:
        return -1
    fits = spin * spec["ratio"][2 : spec["gears"] + 2] <= WHEELSPIN_SHARE * spec["upshift_speed"]
    return int(np.argmax(fits)) + 1 if fits.any() else int(spec["gears"])


def _settled(
    build: Build, start: Start, controls: ControlTable, seconds: float = _SETTLING_TIME
) -> tuple[KernelCar, Numbers]:
    """Return a car that has been held in the start's motion, and the road's normal."""
    car, hold = KernelCar(build.spec, build.road), np.zeros(1, HOLD)
    spec, state = car.spec, car.state
    _stand(car, start.pose)
    nose, left, up = to_world(state["attitude"], np.eye(3))  # the road's; the car may tip over
    forward, sideways = (start.speed * part(start.sideslip) for part in (math.cos, math.sin))
    # The speed and the sideslip are those of the whole car's centre of mass.
    sideways -= start.yaw_rate * _mass_centre(spec)[0]
    state["velocity"] = forward * nose + sideways * left
    state["angular_velocity"] = 0, 0, start.yaw_rate
    state["omega"] = (forward - start.yaw_rate * spec["hub_y"]) / spec["tire"]["radius"]
    state["engine_speed"], state["engine_running"] = spec["idle_speed"], 1
    hold["place"], hold["velocity"], hold["yaw_rate"] = (
        state["position"],
        state["velocity"],
        start.yaw_rate,
    )
    hold["up"], hold["nose"] = up, nose
    if not car.advance(controls, round(seconds * spec["step_rate"]), hold=hold):
        raise InputError(f"{build.setup.car.name}: does not settle there. Shorten physics.step")
    return car, up


def _mass_centre(spec: Any, travel: Any = 0.0) -> Numbers:
    """Return the whole car's, in body axes, from that of the sprung mass."""
    hubs = np.array([spec["hub_x"], spec["hub_y"], spec["hub_z"] + travel])
    return hubs @ spec["wheel_mass"] / spec["mass"]


def held(build: Build, start: Start, controls: ControlTable) -> Held:
    """Return the loads on a car that is held in the start's motion, with these controls."""
    car, up = _settled(build, start, controls)
    state, work, axes = car.state, car.work, to_world(car.state["attitude"], np.eye(3))
    force = work["force"] + work["corner_force"].sum(axis=1)
    moment = work["moment"] + work["corner_moment"].sum(axis=1)
    moment -= np.cross(_mass_centre(car.spec, state["travel"]), force)
    left = np.cross(up, axes[0]) / np.linalg.norm(np.cross(up, axes[0]))
    level = np.array([np.cross(left, up), left, up]) @ axes.T
    channels = dict(zip(CHANNEL_NAMES, car.read().tolist(), strict=True))
    return Held(level @ force, level @ moment, channels)


def placed(build: Build, start: Start, seconds: float = _SETTLING_TIME) -> KernelCar:
    """Return a car that has settled in the start's motion, in neutral, and is then raised."""
    pose, speed, height, gear, *_ = start
    car, up = _settled(build, start, Controls(start.steer, gear=0).as_table(), seconds)
    spec, state = car.spec, car.state
    spin = float((state["omega"] * spec["drive_share"]).sum()) if speed else 0.0
    gear = fitting_gear(spec, spin) if gear is None else max(-1, min(gear, spec["gears"]))
    geared = spin * spec["ratio"][gear + 1]
    if spec["auto_clutch"] or geared >= spec["idle_speed"]:  # otherwise it would stall
        state["gear"], state["clutch_bite"] = gear, 1
        state["engine_speed"] = max(geared, spec["idle_speed"])
    state["shift_demand"] = speed != 0  # as the fitting gear is one for hard driving
    state["tick"] = state["distance"] = state["spin_angle"] = state["turns"] = 0
    car.work["gear"] = AUTOMATIC

    now = car.read()
    state["turns"] = round((pose.yaw - now[_YAW]) / math.tau)
    shift = np.array([pose.x - now[_X], pose.y - now[_Y]])
    state["position"] += (*shift, height - (shift * up[:2]).sum() / up[2])  # along the road's plane
    if height:
        car.refresh()
    restart_laps(car)
    state["ledger"] = state["battery_used"] = 0
    state["ledger"]["stored_at_start"] = car.read()[_STORED]
    return car


def on_the_grid(build: Build, grid: Grid) -> KernelCar:
    """Return a car among its opponents, all settled in their places, before the lights."""
    builds = build, *(each.build for each in grid.entrants[1:])
    cars = [placed(own, Start(each.pose)) for own, each in zip(builds, grid.entrants, strict=True)]
    field, green = Field(grid), grid.tables.rules["green"][0]
    field.cars[:], racers = np.concatenate([car.records for car in cars]), field.racers
    racers["station"] = field.cars["state"]["lap"]["station"]
    racers["covered"] = racers["station"] % build.road.length - build.road.length
    racers["position"] = [each.place for each in grid.entrants]
    racers["lane"] = np.where(racers["position"] % 2, LEFT, RIGHT)
    racers["time"], racers["committed"], racers["grip"] = -green, green + _IN_FILE, 1
    return cars[0].among(field)


def restart_laps(car: KernelCar) -> None:
    """Start on the way to the line, which is at most a lap ahead."""
    lap = car.state["lap"]
    station, node = lap["station"], lap["node"]
    car.state["lap"] = 0
    lap["node"], lap["sector"] = node, SECTORS - 1
    if car.road.length:
        lap["station"] = lap["progress"] = station
    if car.road.is_open:  # from past its start line, a stage is not timed
        lap["progress"], lap["finished"] = station + car.road.length, station > 0
