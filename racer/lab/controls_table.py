"""A user's table of controls, which starts at its own first time and speed."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from racer.config.car import Car
from racer.config.errors import InputError, number
from racer.formats.controls import SPEEDS, STEERING
from racer.physics.layout import MOST_GEARS
from racer.sim.controls import RowError, control_table, controls_in, row_error
from racer.telemetry.log import Log

_AT_REST = 1e-3  # m/s


class ControlsTable:
    def __init__(self, columns: Mapping[str, Any], error: RowError = row_error) -> None:
        if isinstance(columns, Log):
            columns = controls_in(columns) | {"vx": columns["vx"]}
        self.given, self._error = dict(columns), error
        self._controls = {n: v for n, v in columns.items() if n not in (*SPEEDS, *STEERING[1:])}
        if (
            len(times := self._numbers("t")) == np.size(columns.get("t", ())) > 1
            and np.isfinite(times).all()
        ):
            # A clock that counts from 1970 resolves a fifth of a microsecond.
            self._controls["t"] = (times - times[0]).round(6) if times[0] else times
        control_table(self._controls, MOST_GEARS, error)
        speeds = np.concatenate([self._numbers(name) for name in SPEEDS])
        first = next(iter(speeds[np.isfinite(speeds)]), 0.0)
        self.first_speed = number("the first speed", first * (abs(first) > _AT_REST), -200, 200)

    def _numbers(self, name: str) -> np.ndarray:
        try:
            values = np.asarray(self.given.get(name, ()), float)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{name} must be numbers") from None
        return values.ravel()

    def for_car(self, car: Car) -> dict[str, Any]:
        """Return the controls, with any angle as a share of this car's lock."""
        lock, controls = math.radians(car.steering.lock_deg), dict(self._controls)
        for name, most in zip(STEERING[1:], (lock, lock * car.steering.ratio), strict=True):
            if "steer" in controls or name not in self.given:
                continue
            angles = self._numbers(name)
            for row in np.flatnonzero(~(abs(angles) <= most * (1 + 1e-6)))[:1]:
                raise self._error(
                    int(row),
                    f"{name} is {math.degrees(angles[row]):.4g}°, past this car's "
                    f"{math.degrees(most):.4g}°. For degrees, head it `{name} [deg]`",
                )
            controls["steer"] = np.clip(angles / most, -1, 1).reshape(np.shape(self.given[name]))
        control_table(controls, car.top_gear, self._error)
        return controls
