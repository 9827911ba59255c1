"""A car's [motors] and [battery], in the kernel's terms."""

import math
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.car import Car
from racer.config.motors import DriveMotor
from racer.physics.outputs.channels import RPM

_UNLIMITED = 1e18  # J and W, without a [battery]
_JOULES = 3.6e6  # in a kWh
_POINTS = 48  # of the one curve that stands for all the motors


def each_motor(car: Car, shares: Numbers) -> list[tuple[DriveMotor, Numbers]]:
    """Return each one, with the share of its torque that goes to each wheel."""
    assert car.motors
    found = [(car.motors.car, shares)] if car.motors.car else []
    for motor, wheels in ((car.motors.front, np.eye(4)[:2]), (car.motors.rear, np.eye(4)[2:])):
        if motor:
            found += [
                (motor, own) for own in (wheels if motor.per_wheel else [wheels.mean(axis=0)])
            ]
    return found


def _lay_motor(table: Any, motor: DriveMotor, shares: Numbers) -> None:
    wheels, gain, per_rpm = shares > 0, motor.ratio * shares, 1 / (RPM * motor.ratio)
    rpm, torque = np.array(motor.curve).T
    slopes = np.diff(np.diff(torque) / np.diff(rpm * per_rpm), prepend=0, append=0)
    table["knots"] = max(table["knots"], len(rpm) * (len(rpm) > 1))
    table["knot"][: len(rpm)] += np.outer(rpm * per_rpm, wheels)
    table["slope"][: len(rpm)] += np.outer(slopes, gain)
    table["share"] += shares
    table["sharing"] += np.outer(wheels, shares)
    table["weights"] += np.outer(shares, wheels)
    table["rotors"] += motor.inertia * np.outer(gain, gain)
    table["first_torque"] += torque[0] * gain
    table["power"] += (motor.power or _UNLIMITED) * shares
    table["limit_speed"][wheels], table["regen"][wheels] = motor.limit_rpm * per_rpm, motor.regen
    table["efficiency"][wheels] = motor.efficiency
    table["stall_loss"][wheels] = (
        motor.stall_loss * shares[wheels] / (torque.max() * gain[wheels]) ** 2
    )
    table["drag"] += motor.drag * gain / (motor.limit_rpm * per_rpm)


def full_pull(table: Any, spins: Numbers) -> Numbers:
    """Return the torque [N m] of all the wheels together at full pedal, at each spin [rad/s]."""
    spins = np.maximum(spins, 1e-3)[:, None]
    past = np.maximum(spins[:, None] - table["knot"], 0)
    torque = (table["first_torque"] + (table["slope"] * past).sum(1)).clip(
        0, table["power"] / spins
    )
    torque *= spins <= table["limit_speed"]
    linear, square = (
        (torque * spins / table["efficiency"]).sum(1),
        (table["stall_loss"] * torque**2).sum(1),
    )
    most = table["most_power"]
    return torque.sum(1) / np.maximum(
        (linear + np.sqrt(linear**2 + 4 * square * most)) / (2 * most), 1
    )


def build_motors(spec: Any, car: Car) -> None:
    """`drive_share` is the transmission's. The driver and the analyses then see one plain motor."""
    assert car.motors
    table, battery, ratio = spec["motors"], car.battery, car.motors.leading.ratio
    table["fitted"], table["efficiency"], table["limit_speed"] = 1, 1, 1
    for motor, shares in each_motor(car, spec["drive_share"].copy()):
        _lay_motor(table, motor, shares)
    inertia = np.diag(spec["wheel_inertia"]) + table["rotors"]
    table["mobility"], table["inertia"] = np.linalg.inv(inertia), inertia.sum(axis=1)
    table["pedal_share"] = spec["drive_share"] = table["first_torque"] / table["first_torque"].sum()
    if (front := car.motors.front_share) is not None:
        table["pedal_share"] = np.repeat([front, 1 - front], 2) / 2
    table["vectoring_gain"] = car.motors.vectoring_gain
    table["energy"], table["first_charge"] = 2 * _UNLIMITED, 0.5
    table["most_power"] = table["most_charging"] = _UNLIMITED
    if battery:
        table["energy"], table["first_charge"] = battery.energy_kwh * _JOULES, battery.charge
        table["most_power"] = table["most_charging"] = battery.power
        if battery.charging_power is not None:
            table["most_charging"] = battery.charging_power

    top = table["limit_speed"][table["share"] > 0].max()
    spins = np.linspace(0, math.nextafter(top, 0), _POINTS)
    spec["torque_points"], spec["torque_speed"][:_POINTS] = _POINTS, ratio * spins
    spec["torque_value"][:_POINTS] = full_pull(table, spins) / ratio
    spec["limit_speed"] = spec["upshift_speed"] = ratio * top
    spec["engine_friction_slope"] = table["drag"].sum() / ratio**2
    spec["electric"] = spec["auto_clutch"] = spec["gears"] = 1
    spec["ratio"][:3] = -ratio, 0, ratio
