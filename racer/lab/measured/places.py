"""Where the measured car was, and which way it faced, as well as its log can tell."""

from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.car import Car
from racer.lab.measured.logged_drive import BEAT, LoggedDrive, blurred


class Places(NamedTuple):
    """At each of a drive's rows."""

    points: Any  # x + iy [m]
    yaw: Numbers  # rad
    is_measured: bool  # or else added up from its speed and its turning, which drifts


def places_of(drive: LoggedDrive, car: Car) -> Places:
    speed = drive.even("speed")
    sideslip = drive.even("sideslip") * (speed > 2) if drive.has("sideslip") else 0 * speed
    if drive.has("x") and drive.has("y"):
        points = blurred(drive.even("x"), 0.25) + 1j * blurred(drive.even("y"), 0.25)
        if not (moving := speed > 1.5).any():
            return Places(points, 0 * speed, True)
        course = np.unwrap(np.angle(np.gradient(points))[moving])
        return Places(
            points, blurred(np.interp(drive.t, drive.t[moving], course), 0.2) - sideslip, True
        )
    turning = speed * drive.steer(car) * np.radians(car.steering.lock_deg) / car.body.wheelbase
    if drive.has("yaw_rate"):
        turning = drive.even("yaw_rate")
    elif drive.has("ay"):
        turning = drive.even("ay") / np.maximum(speed, 3)
    yaw = BEAT * np.cumsum(turning)
    return Places(BEAT * np.cumsum(speed * np.exp(1j * (yaw + sideslip))), yaw, False)
