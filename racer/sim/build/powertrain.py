"""Engine, transmission and brakes, in the kernel's terms."""

from typing import Any

import numpy as np

from racer.config.car import Car
from racer.config.powertrain import Differential, Engine, Motor, Transmission
from racer.formats.library import AXLES
from racer.physics.outputs.channels import RPM
from racer.sim.build.chassis import by_wheel
from racer.sim.build.motors import build_motors

_NEVER_SLIPS = 1e9  # N m


def _lay_torque_curve(spec: Any, speeds: Any, torques: Any) -> None:
    spec["torque_points"] = count = len(speeds)
    spec["torque_speed"][:count], spec["torque_value"][:count] = speeds, torques


def _fit_engine(spec: Any, engine: Engine, transmission: Transmission) -> None:
    rpm, torque = np.array(engine.torque).T
    _lay_torque_curve(spec, rpm / RPM, torque)
    spec["engine_inertia"], spec["engine_friction"] = engine.inertia, engine.friction
    spec["engine_friction_slope"] = engine.friction_per_1000_rpm * RPM / 1000
    spec["idle_speed"], spec["limit_speed"] = engine.idle_rpm / RPM, engine.limit_rpm / RPM
    spec["stall_speed"] = 0.5 * spec["idle_speed"]
    idle_friction = engine.friction + spec["engine_friction_slope"] * spec["idle_speed"]
    spec["starter_torque"] = idle_friction + engine.inertia * spec["idle_speed"]  # starts in 0.6 s
    spec["clutch_torque"] = transmission.clutch_torque or 1.5 * torque.max()
    spec["launch_speed"] = (transmission.launch_rpm or 0.6 * engine.limit_rpm) / RPM
    spec["upshift_speed"] = (transmission.upshift_rpm or 0.97 * engine.limit_rpm) / RPM


def _fit_motor(spec: Any, motor: Motor) -> None:
    spec["limit_speed"] = spec["upshift_speed"] = limit = motor.limit_rpm / RPM
    speeds = np.geomspace(min(motor.power / motor.torque, 0.9 * limit), limit, 24)
    _lay_torque_curve(spec, speeds, np.minimum(motor.torque, motor.power / speeds))
    spec["engine_inertia"], spec["engine_friction"] = motor.inertia, motor.friction
    # The clutch never slips in driving. It only stands for the coupling, in neutral and reverse.
    spec["electric"], spec["auto_clutch"], spec["clutch_torque"] = 1, 1, 10 * motor.torque


def _fit_gearbox(spec: Any, car: Car) -> None:
    transmission = car.transmission
    if car.motor:
        _fit_motor(spec, car.motor)
    elif car.engine:
        _fit_engine(spec, car.engine, transmission)
    spec["shift_time"], spec["gears"] = transmission.shift_time, len(transmission.gears)
    spec["driveline_loss"] = 1 / transmission.efficiency - 1
    ratios = np.array([-transmission.reverse, 0, *transmission.gears])
    spec["ratio"][: len(ratios)] = ratios * transmission.final_drive


def build_powertrain(spec: Any, car: Car) -> None:
    transmission, brakes, motors = car.transmission, car.brakes, car.motors
    to_front = {"front": 1, "rear": 0, "all": transmission.front_share}[transmission.drive]
    spec["drive_share"] = by_wheel(to_front, 1 - to_front) / 2
    (build_motors if motors else _fit_gearbox)(spec, car)
    for axle in AXLES:
        if not (motors and (motor := getattr(motors, axle)) and motor.per_wheel):
            spec[f"{axle}_lock"] = _lock(getattr(car, axle).differential)
    if transmission.drive == "all" and (not motors or motors.car):
        spec["centre_lock"] = _lock(transmission.center_differential)

    spec["brake_torque"] = brakes.torque * by_wheel(brakes.front_share, 1 - brakes.front_share) / 2
    spec["handbrake_torque"] = by_wheel(0, brakes.handbrake_torque / 2)
    spec["abs_slip"] = car.aids.abs_slip * by_wheel(1, car.aids.abs_rear_share)
    spec["traction_slip"] = car.aids.traction_slip


def _lock(differential: Differential) -> tuple[float, float, float, float]:
    """Return a LOCK record: preload, power ramp, coast ramp and compliance."""
    return {
        "open": (0, 0, 0, 0),
        "viscous": (_NEVER_SLIPS, 0, 0, 1 / differential.viscosity),
        "clutch_pack": (differential.preload, differential.power_ramp, differential.coast_ramp, 0),
        "locked": (_NEVER_SLIPS, 0, 0, 0),
    }[differential.type]
