"""The values that a fit may change: where each starts, and how far it may well be from there."""

import math
import re
from collections.abc import Container, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from racer.config.errors import InputError, number, quoted
from racer.config.sensors import Sensor, Sensors
from racer.formats.library import AXLES
from racer.lab.measured.logged_drive import BEAT, LoggedDrive, blurred
from racer.lab.measured.sensors import reading
from racer.sim.build import Build
from racer.tires.tire import Tire

_INDEXED = re.compile(r"(.*)\[(\d)\]")
# By model: the coefficients that scale side grip, cornering stiffness and forward grip, each with
# those that must follow it, and one that shapes the curve.
_MAGIC = "LMUY", "LKY", "LMUX", "PEY1"
_PACEJKA = "a2 a1", "a3", "b2 b1", "a7"
_ELASTIC = "mu_y_ratio", "ky", "mu", ""
_COEFFICIENTS = {
    **dict.fromkeys(("mf52", "mf61"), _MAGIC),
    **dict.fromkeys(("pacejka89", "pacejka94"), _PACEJKA),
    **dict.fromkeys(("brush", "spring3d", "dugoff", "fiala"), _ELASTIC),
    "tmeasy": ("fym_1 fym_2 fys_1 fys_2", "ky_1 ky_2", "fxm_1 fxm_2 fxs_1 fxs_2", "sym_1 sym_2"),
}
_WIDE_STEERING = 0.3  # of the lock
_MOST_OWN = 5  # coefficients of a user's model
_OFFSETS = {"yaw_rate": 0.01, "ay": 0.2, "sideslip": 0.01}


class Value(NamedTuple):
    key: str  # as --set takes it; [N] picks one of a list
    meaning: str
    start: float
    spread: float  # one standard deviation of what is believed before the fit
    least: float
    most: float
    followers: Sequence[str] = ()  # keys that keep their ratio to it
    is_factor: bool = True  # so that its error counts as a share of it

    @property
    def is_output(self) -> bool:
        """Say whether it changes only what is read, and not the drive."""
        return bool(re.match(r"car\.sensors\.(yaw_rate|sideslip|ax|ay)\.", self.key))


def present(tables: Build, key: str) -> Any:
    """Return a key's value as the setup has it, or None."""
    setup, (first, *rest) = tables.setup, key.split(".")
    if indexed := _INDEXED.fullmatch(key):
        listed = present(tables, indexed[1])
        return (
            (*listed, *[None] * 10)[int(indexed[2])] if isinstance(listed, list | tuple) else None
        )
    value: Any = getattr(setup.settings, first, None)
    if first == "car":
        value = msgspec.structs.replace(setup.car, sensors=setup.car.sensors or Sensors())
    elif first == "tire" and rest:
        tire = tables.tires[rest[0] == "rear"]
        rest = rest[rest[0] in AXLES :]
        if rest and rest[-1] in tire.set.coefficients:
            return tire.set.coefficients[rest[-1]]
        value = tire.set.tire
    for name in rest:
        value = getattr(value, name, None)
    return value


def _size(value: Any) -> float:
    """A curve goes by its peak."""
    return max(y for _, y in value) if isinstance(value, list | tuple) else float(value)


def changes_for(tables: Build, values: Sequence[Value], numbers: Any) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for value, new in zip(values, map(float, numbers), strict=True):
        own = _size(present(tables, value.key))
        for key in (value.key, *value.followers):
            old = present(tables, key)
            made: Any = new
            if isinstance(old, list | tuple):
                made = [[x, y * new / own] for x, y in old]
            elif key != value.key and own:
                made = old * new / own
            if indexed := _INDEXED.fullmatch(key):
                changes.setdefault(indexed[1], [*present(tables, indexed[1])])[int(indexed[2])] = (
                    made
                )
            else:
                changes[_in_its_table(tables.tires[0], key)] = made
    return changes


def _in_its_table(tire: Tire, key: str) -> str:
    *place, name = key.split(".")
    is_coefficient = place[0] == "tire" and name in tire.set.coefficients
    return f"tire.{place[1]}.{tire.set.model.table}.{name}" if is_coefficient else key


def whole_sets(tables: Build) -> dict[str, Any]:
    """Return the changes that give each axle's tire, as its own, the set that it runs."""
    changes: dict[str, Any] = {}
    for axle, tire in zip(AXLES, tables.tires, strict=True):
        if tire.derivation:
            changes[f"tire.{axle}.{tire.set.model.table}"] = tire.coefficients
            changes[f"tire.{axle}.relaxation_length"] = tire.set.tire.relaxation_length
    return changes


def _factor(tables: Build, keys: Sequence[str], meaning: str, spread: float) -> Value:
    start = _size(present(tables, keys[0]))
    ends = sorted(start * math.exp(4 * way * spread) for way in (-1, 1))
    return Value(keys[0], meaning, start, abs(start) * spread, ends[0], ends[1], keys[1:])


def _term(tables: Build, key: str, meaning: str, spread: float, least: float, most: float) -> Value:
    start = float(present(tables, key))
    return Value(key, meaning, start, spread, min(least, start), max(most, start), (), False)


def _tire_values(tables: Build, corners: bool) -> list[Value]:
    model, values = tables.tires[0].set.model, list[Value]()
    if model.digest or model.name not in _COEFFICIENTS:
        own = [name for name, value in tables.tires[0].coefficients.items() if value][:_MOST_OWN]
        keys = [f"tire.{axle}.{name}" for axle in AXLES for name in own]
        return [_factor(tables, [key], "Of your own model", 0.3) for key in keys]
    grip, stiffness, forward, shape = map(str.split, _COEFFICIENTS[model.name])
    for axle in AXLES * corners:
        for names, meaning, spread in (
            (grip, "side grip", 0.2),
            (stiffness, "cornering stiffness", 0.4),
        ):
            keys = [f"tire.{axle}.{name}" for name in names]
            values.append(_factor(tables, keys, f"{axle.title()} {meaning}", spread))
        keys, meaning = [f"tire.{axle}.{name}" for name in shape], f"{axle.title()} curve's shape"
        if len(keys) > 1:
            values.append(_factor(tables, keys, meaning, 0.3))
        elif keys:
            values.append(_term(tables, keys[0], meaning, 0.7, -3, 0.9))
    keys = [f"tire.{axle}.{name}" for axle in AXLES for name in forward]
    return [*values, _factor(tables, keys, "Forward grip, of both axles", 0.15)]


def usual_values(tables: Build, drives: Sequence[LoggedDrive]) -> list[Value]:
    """Mass and wheelbase are left as given: they are easy to measure, and scale all else."""
    car, corners = tables.setup.car, any(drive.corners for drive in drives)
    values = _tire_values(tables, corners)
    if corners:
        values += [
            _factor(tables, ["car.body.inertia[2]"], "Yaw inertia", 0.25),
            _factor(tables, ["car.body.cg_height"], "Height of the centre of mass", 0.12),
            _term(tables, "car.brakes.front_share", "Brake balance", 0.07, 0.3, 0.95),
        ]
        axle = "front" if car.transmission.drive == "front" else "rear"
        if getattr(car, axle).differential.type == "clutch_pack":
            ramp, preload = (f"car.{axle}.differential.{key}" for key in ("power_ramp", "preload"))
            values.append(_term(tables, ramp, "The differential's lock under power", 0.2, 0, 1))
            values.append(_term(tables, preload, "Its preload", 0.06 * car.body.mass, 0, 1e5))
        if any(drive.steering == "steering_wheel_angle" for drive in drives):
            values.append(_factor(tables, ["car.steering.ratio"], "Steering ratio", 0.1))
        else:  # a road wheel's angle is nearly always worked out from the steering wheel's
            values.append(_factor(tables, ["car.sensors.steering.scale"], "Steering's scale", 0.05))
    if any(drive.by == "pedals" for drive in drives):
        units = ["motor" if car.motor else "engine"]
        if car.motors:
            units = [f"motors.{place}" for place in ("car", *AXLES)]
        for names, meaning, spread in (
            (("torque", "power"), "Peak torque", 0.25),
            (("friction", "friction_per_1000_rpm", "drag"), "Engine braking", 0.6),
        ):
            keys = [f"car.{unit}.{name}" for unit in units for name in names]
            if keys := [key for key in keys if present(tables, key)]:
                values.append(_factor(tables, keys, meaning, spread))
        values += [_factor(tables, ["car.brakes.torque"], "Brake torque", 0.4)] * bool(
            car.brakes.torque
        )
        values += [_factor(tables, ["car.aero.cd"], "Drag", 0.25)] * bool(
            car.aero.cd and (car.aero.map.adds or not car.aero.map.rows)
        )
    return values


def gyro_against_heading(drive: LoggedDrive) -> tuple[float, float]:
    """Return its lag [s] and offset, which then no model need tell; or zeros if it has no lag."""
    from scipy.optimize import minimize_scalar

    if not (drive.has("yaw") and drive.has("yaw_rate")):
        return 0.0, 0.0
    turning, read = np.gradient(drive.even("yaw"), BEAT), blurred(drive.even("yaw_rate"), 0.2)
    motion = {"yaw_rate": blurred(turning, 0.2)}

    def gaps(lag: float) -> Any:
        return read - reading("yaw_rate", motion, Sensor(lag=lag), BEAT, read[0])

    def misfit(lag: float) -> float:
        return float(abs((found := gaps(lag)) - np.median(found)).mean())

    best = minimize_scalar(misfit, bounds=(1e-3, 2), method="bounded")
    is_plain = best.fun < 0.5 * misfit(0)
    return (float(best.x), float(np.median(gaps(best.x)))) if is_plain else (0.0, 0.0)


def sensor_values(
    tables: Build, drives: Sequence[LoggedDrive], known: Container[str]
) -> list[Value]:
    """Return those whose keys are not `known`."""
    values = []

    def add(key: str, meaning: str, spread: float, least: float | None = None) -> None:
        key = f"car.sensors.{key}"
        if key not in known and key.partition("[")[0] not in known:
            least = -8 * spread if least is None else least
            values.append(_term(tables, key, meaning, spread, least, 8 * spread))

    if any(drive.corners for drive in drives):
        add("steering.offset", "Steering's zero [rad]", 0.01)
        if any(abs(drive.steer(tables.setup.car)).max() > _WIDE_STEERING for drive in drives):
            add("steering.cubic", "How its ratio changes with the angle", 1.0)
        add("steering.delay", "Steering's delay [s]", 0.04)
        for name, spread in _OFFSETS.items():
            if any(drive.has(name) for drive in drives):
                add(f"{name}.offset", "Its zero", spread)
                add(f"{name}.lag", "Its filter [s]", 0.15, 0)
                if name == "ay":
                    add("ay.tilt", "How much it leans with the body", 0.35, -1)
                if name == "sideslip":
                    add("sideslip.position[0]", "How far ahead it is measured [m]", 0.3)
    if any(drive.by == "pedals" for drive in drives):
        for pedal in ("throttle", "brake"):
            add(f"{pedal}.delay", "The pedal's delay; under 0, its effect's [s]", 0.15)
    return values


def asked_values(tables: Build, vary: Mapping[str, Any]) -> list[Value]:
    """`vary` has "LOW:HIGH", or a pair, by key."""
    values = []
    for key, span in vary.items():
        try:
            low, high = map(float, span.split(":") if isinstance(span, str) else span)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{key}: give a range as LOW:HIGH, not {quoted(span)}") from None
        if not number(key, low) < number(key, high):
            raise InputError(f"{key}: the range must rise, as in {high:g}:{low:g}")
        parts, own = str(key).split("."), present(tables, str(key))
        if parts[0] not in ("car", "tire") or not _is_fittable(own):
            listed = f". For one of its list, give {key}[N]" * isinstance(own, list | tuple)
            raise InputError(f"{quoted(key)} is no number of this car or its tires{listed}")
        keys = [key]
        if parts[0] == "tire" and parts[1] not in AXLES:
            keys = [".".join(["tire", axle, *parts[1:]]) for axle in AXLES]
        start = _size(own) if low <= _size(own) <= high else (low + high) / 2
        meaning = "Of both axles" * (len(keys) > 1)
        values.append(
            Value(keys[0], meaning, start, high - low, low, high, keys[1:], low * high > 0)
        )
    return values


def _is_fittable(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(np.shape(point) == (2,) for point in value) and bool(value)
    return isinstance(value, int | float) and not isinstance(value, bool)
