"""A measured log as the controls, the plan and the starts that drive a car through it."""

import functools
import math
from typing import Any

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers
from racer.config.car import Car
from racer.config.errors import InputError, hint, number, quoted
from racer.driver.pilot import Pilot
from racer.formats.logs.cleaning import gaps_in
from racer.lab.measured.sensors import sensors_of, truth
from racer.physics.driver.path_following import WAYPOINT
from racer.physics.layout import AUTOMATIC, WHEEL_CONTROL_NAMES
from racer.roads.road import Pose
from racer.sim.build import Build
from racer.sim.controls import COLUMNS, USUAL_WIDTH, ControlTable, Plan
from racer.sim.initial_state import Start, fitting_gear
from racer.sim.treadmill import rolling_radius
from racer.telemetry.log import Log

BEAT = 0.01  # s
WAYS = "pedals", "speed", "path"
_STEERING = "steer_angle", "steering_wheel_angle", "steer"
_SPEED_BLUR, _STATE_BLUR = 0.08, 0.04  # s
_BRIDGED = 2.0  # s without a value, over which an input is still joined up
_REAR_SLIP = 0.005  # rad for each m/s², of a usual car
_MOTOR_LIMIT = 10_000.0  # rpm


def blurred(values: Numbers, seconds: float) -> Numbers:
    from scipy.ndimage import gaussian_filter1d

    return gaussian_filter1d(values, seconds / BEAT, mode="nearest")


class LoggedDrive:
    """Its rows are BEAT apart. It is driven `by` its pedals, at its speed, or along its path."""

    def __init__(
        self,
        log: Log,
        start: float | None = None,
        duration: float | None = None,
        by: str | None = None,
        needs_inputs: bool = True,
    ) -> None:
        first = log["t"][0] if start is None else number("start", start)
        lasting = math.inf if duration is None else number("duration", duration, 0)
        if by not in (None, *WAYS):
            raise InputError(f"by cannot be {quoted(by)}. {hint(str(by), WAYS)}")
        self.log = log.between(first, first + lasting)
        if len(t := self.log["t"]) < 3 or t[-1] - t[0] < 10 * BEAT:
            own = f"{log['t'][0]:g} to {log['t'][-1]:g} s"
            raise InputError(f"{log.name}: has next to no rows there. It runs from {own}")
        self.t = t[0] + BEAT * np.arange(int((t[-1] - t[0]) / BEAT + 1e-6) + 1)
        self.steering = next(filter(self.has, _STEERING), None)
        if not self.has("speed"):
            raise InputError(f"{log.name}: has no speed. Name it with --column speed=HEADING")
        self.by = self._way(by) if needs_inputs else ""

    def has(self, name: str) -> bool:
        return name in self.log and np.isfinite(self.log[name]).sum() > 2

    def _way(self, by: str | None) -> str:
        has_places = self.has("x") and self.has("y")
        has_pedals = self.has("throttle") and self.has("brake")
        turns = any(self.has(n) and self._turning(n).std() > 0.5 for n in ("yaw_rate", "ay"))
        by = by or (
            "path" if has_places and not self.steering else "pedals" if has_pedals else "speed"
        )
        if by == "path" and not has_places:
            lack = "places. Name them with --column latitude= and longitude=, or x= and y="
        elif by == "pedals" and not has_pedals:
            lack = "throttle and brake, as shares of their travel"
        elif by != "path" and not self.steering and (turns or has_places or by == "speed"):
            lack = "steering. Name it with --column steering_wheel_angle= or steer_angle="
        else:
            return by
        raise InputError(f"{self.log.name}: has no {lack}")

    def _turning(self, name: str) -> Numbers:
        return blurred(self.even(name) * (self.even("speed") if name == "yaw_rate" else 1), 0.3)

    @functools.cached_property
    def corners(self) -> bool:
        """Say whether it turns enough to tell anything of the tires' side force."""
        names = filter(self.has, ("yaw_rate", "ay"))
        return bool(self.steering) and any(self._turning(name).std() > 0.5 for name in names)

    def even(self, name: str) -> Numbers:
        """Return a channel at each row, joined up over whatever it lacks."""
        known = np.isfinite(values := self.log[name])
        return np.interp(self.t, self.log["t"][known], values[known])

    @functools.cached_property
    def is_known(self) -> Any:
        """Say of each row whether the log has the inputs there."""
        names = {"pedals": ["throttle", "brake"], "path": ["x", "y"]}.get(self.by, [])
        names += ["speed", self.steering] if self.steering and self.by != "path" else ["speed"]
        own = self.log["t"][np.isfinite(sum(self.log[name] for name in names))]
        if len(own) < 3:
            raise InputError(f"{self.log.name}: never has {', '.join(names)} at one time")
        known = (own[0] <= self.t) & (self.t <= own[-1] + 1e-6)
        for gap in gaps_in(own):
            if self.by != "path" or own[gap + 1] - own[gap] > _BRIDGED:
                known[slice(*self.t.searchsorted(own[gap : gap + 2]))] = False
        return known

    @functools.cached_property
    def distance(self) -> Numbers:
        """Return how far [m] the car has come."""
        return BEAT * np.cumsum(abs(self.even("speed")))

    def steer(self, car: Car) -> Numbers:
        """Return the share of this car's lock."""
        lock = math.radians(car.steering.lock_deg)
        if not self.steering:
            return np.zeros(len(self.t))
        per_angle = {"steer": 1 / lock, "steering_wheel_angle": car.steering.ratio}
        angle = self.even(self.steering) / per_angle.get(self.steering, 1)
        return truth(angle, sensors_of(car).steering, BEAT) / lock

    def table(self, tables: Build, by: str) -> ControlTable:
        car = tables.setup.car
        torques = [n for n in WHEEL_CONTROL_NAMES if by == "pedals" and self.has(n)]
        is_wide = any(self.even(name).any() for name in torques)
        table = np.zeros((len(self.t), len(COLUMNS) if is_wide else USUAL_WIDTH))
        columns = dict(zip(COLUMNS, table.T, strict=False))
        columns["steer"][:], columns["gear"][:] = self.steer(car).clip(-1, 1), AUTOMATIC
        if by != "pedals":
            return table
        for name in ("throttle", "brake"):
            columns[name][:] = truth(self.even(name), getattr(sensors_of(car), name), BEAT).clip(
                0, 1
            )
        for name in filter(self.has, ("clutch", "handbrake", *torques * is_wide)):
            columns[name][:] = self.even(name).clip(*(-5e4, 5e4) if name in torques else (0, 1))
        if self.has("gear"):
            gear = np.floor(self.even("gear") + 1e-6)
            fits = (gear >= -1) & (gear <= car.top_gear)
            columns["gear"][:] = np.where(fits, gear, AUTOMATIC)
        return table

    def speeds(self, tables: Build) -> Any:
        """Return waypoints that are speeds."""
        path, car, spec = np.zeros(len(self.t), WAYPOINT), tables.setup.car, tables.spec[0]
        spinning = spec["wheel_inertia"].sum() + spec["engine_inertia"] * spec["ratio"][2] ** 2
        heavier = 1 + spinning / rolling_radius(tables.spec) ** 2 / spec["mass"]
        speed = truth(abs(self.even("speed")), sensors_of(car).speed, BEAT)
        path["speed"] = blurred(speed, _SPEED_BLUR).clip(0, 200)
        path["effort"] = heavier * np.gradient(path["speed"], BEAT)
        return path

    def starts(self, car: Car, rows: Any) -> list[Start]:
        """Return the measured state at some rows. What the log lacks is as a usual car has it."""
        sensors, steer = sensors_of(car), self.steer(car).clip(-1, 1)

        def state(name: str) -> Numbers:
            return blurred(truth(self.even(name), getattr(sensors, name), BEAT), _STATE_BLUR)[rows]

        speed = abs(state("speed")).clip(0, 200)
        moving = np.maximum(speed, 1.0)
        if self.has("yaw_rate"):
            yaw_rate = state("yaw_rate")
        elif self.has("ay"):
            yaw_rate = state("ay") / moving
        else:
            yaw_rate = (
                speed * steer[rows] * math.radians(car.steering.lock_deg) / car.body.wheelbase
            )
        yaw_rate = yaw_rate.clip(-3, 3) * (speed > 1)
        sideslip = (
            car.body.wheelbase * car.body.front_share / moving - _REAR_SLIP * speed
        ) * yaw_rate
        if self.has("sideslip"):
            sideslip = state("sideslip") - sensors.sideslip.position[0] * yaw_rate / moving
        sideslip = sideslip.clip(-1, 1) * (speed > 2)
        states = np.column_stack([speed, yaw_rate, sideslip, steer[rows]]).tolist()
        return [Start(Pose(0, 0, 0), v, 0, None, r, beta, share) for v, r, beta, share in states]

    def stand_in(self, tables: Build) -> dict[str, Any]:
        """Return the changes that give a car a motor with one gear, strong enough for any speed.

        It drives through the car's own differentials. It has the drag and the inertia of the engine
        in the gear for the log's usual speed. A car with [motors] keeps them.
        """
        if tables.setup.car.motors:
            return {}
        spec, radius = tables.spec[0], rolling_radius(tables.spec)
        speed = abs(self.even("speed"))
        top, weight = 1.3 * max(speed.max(), 20.0), spec["mass"] * STANDARD_GRAVITY
        ratio = min(_MOTOR_LIMIT * math.tau / 60 * radius / top, 50.0)
        car, spin = tables.setup.car, max(float(np.median(speed)), 10.0) / radius
        usual = spec["ratio"][fitting_gear(spec, 1.15 * spin) + 1]
        friction = car.motor.friction if car.motor else 0.0
        if car.engine and not car.motor:
            rpm = spin * usual * 60 / math.tau
            friction = car.engine.friction + car.engine.friction_per_1000_rpm * rpm / 1000
        motor = {
            "torque": min(1.5 * weight * radius / ratio, 20_000),
            "power": min(weight * top, 5e6),
            "limit_rpm": _MOTOR_LIMIT,
            "inertia": float(np.clip(spec["engine_inertia"] * (usual / ratio) ** 2, 0.002, 20)),
            "friction": float(np.clip(friction * usual / ratio, 0.01, 2000)),
        }
        gearing = {"gears": [1], "final_drive": ratio, "clutch_torque": 2 * motor["torque"]}
        return {"car.motor": motor, "car.transmission": gearing}


def timed_pilot(tables: Build) -> Any:
    pilot = Pilot(tables).record.copy()
    pilot["timed"] = pilot["racing"] = pilot["pedals"] = 1
    pilot["spacing"] = BEAT
    return pilot


def controls_from(row: int, end: int, table: ControlTable, speeds: Any, pilot: Any) -> Any:
    """Return the controls from one row on. With a pilot, it holds the speeds."""
    part = table[row : end + 1].copy()
    part[:, 0] = BEAT * np.arange(len(part))
    return part if pilot is None else Plan(pilot, speeds[row : end + 1], part)
