"""Short stretches of the logs, each driven from the measured state.

A long open-loop run near the limit is close to a spin, which a fit cannot see past.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.lab.measured.logged_drive import BEAT, LoggedDrive, controls_from, timed_pilot
from racer.lab.measured.replay import MOVING
from racer.lab.measured.sensors import MOTION, reading, sensors_of
from racer.sim import initial_state
from racer.sim.build import Build
from racer.sim.car_data import KernelCar, as_numbers, new_rows
from racer.sim.interventions import refitted
from racer.telemetry.log import CHANNEL_PLACES

EVERY = 2  # rows of the drive for each that is compared
_LONGEST, _SHORTEST, _LEAD_IN = 5.0, 1.5, 0.8  # s
_SETTLING = 0.8  # s
_BRAKING = 0.1  # of the pedal
_MOST = {"speed": 48, "pedals": 20}  # windows; of more, an even choice
_SCORED = {"speed": ("yaw_rate", "ay", "sideslip"), "pedals": ("speed",)}
_PLACES = [CHANNEL_PLACES[name] for name in MOTION]


class Window(NamedTuple):
    drive: LoggedDrive
    row: int  # at which its lead-in begins


def _means(drive: LoggedDrive, name: str) -> Numbers:
    """Return a channel at the drive's rows, as means so that vibration does not alias."""
    from scipy.ndimage import uniform_filter1d

    if not drive.has(name):
        return np.full(len(drive.t), np.nan)
    t, values = drive.log["t"], drive.log[name]
    width = round(EVERY * BEAT / float(np.median(np.diff(t)))) | 1
    lacking = np.interp(drive.t, t, ~np.isfinite(values)) > 0
    lacking |= (name == "sideslip") & (drive.even("speed") < MOVING)
    means = np.interp(drive.t, t, uniform_filter1d(np.nan_to_num(values), width))
    return np.where(lacking, np.nan, means)


class Windows:
    """Those that are driven in one way: `by` speed for the handling, or by pedals for the speed.

    Arrays are by window, and then by time.
    """

    def __init__(self, drives: Sequence[LoggedDrive], by: str) -> None:
        self.by, self._drives = by, drives
        seconds = np.clip(sum(np.ptp(drive.t) for drive in drives) / 10, _SHORTEST, _LONGEST)
        self._lead = round(_LEAD_IN / BEAT / EVERY) * (by == "speed")
        self.lead_in = self._lead * EVERY * BEAT  # s
        length = EVERY * round(seconds / BEAT / EVERY)
        self._rows = length + EVERY * self._lead
        found = [
            Window(drive, row)
            for drive in drives
            for speed in [abs(drive.even("speed"))]
            for row in self._first_rows(drive, length)
            if drive.is_known[rows := slice(row, row + self._rows + 1)].all()
            and (speed[rows].min() if by == "speed" else speed[rows].max()) > MOVING
        ]
        chosen = np.linspace(0, len(found) - 1, min(len(found), _MOST[by])).round().astype(int)
        self.windows = [found[n] for n in chosen]
        self.measured: dict[str, Numbers] = {}
        for name in _SCORED[by] if self.windows else ():
            means = {drive: _means(drive, name) for drive in drives}
            cut = [self._cut(means[drive], row) for drive, row in self.windows]
            if np.isfinite(cut).sum() > 10:
                self.measured[name] = np.array(cut)
        self._cars: list[KernelCar] = []
        if by == "pedals":
            braking = {drive: drive.even("brake") > _BRAKING for drive in drives}
            self._stops = np.array(
                [self._cut(braking[d], row).mean() > 0.6 for d, row in self.windows]
            )

    def _cut(self, values: Any, row: int) -> Any:
        return values[row : row + self._rows + 1 : EVERY]

    def _first_rows(self, drive: LoggedDrive, length: int) -> list[int]:
        """They overlap a little, to reach the log's end. Each touch of the brake begins one."""
        if (last := len(drive.t) - 1 - self._rows) < 0:
            return []
        rows = np.linspace(0, last, round(last / length) + 1).round().astype(int)
        if self.by == "pedals":
            touches = np.flatnonzero(np.diff(1 * (drive.even("brake") > _BRAKING)) > 0) - 5
            rows = np.union1d(rows, touches[(touches >= 0) & (touches <= last)])
        return [*rows.tolist()]

    def settle(self, tables: Build) -> None:
        """Put this car in each window's measured state. Cars much like it start there too."""
        starts = {
            drive: iter(drive.starts(tables.setup.car, [r for d, r in self.windows if d is drive]))
            for drive in dict.fromkeys(window.drive for window in self.windows)
        }
        self._cars = [
            initial_state.placed(tables, next(starts[drive]), _SETTLING)
            for drive, _ in self.windows
        ]
        speeds = {drive: drive.speeds(tables)["speed"] for drive in starts}
        self._paces = np.array([self._cut(speeds[drive], row) for drive, row in self.windows])
        self._pilot = timed_pilot(tables) if self.by == "speed" else None

    def drive(self, tables: Build, chosen: Sequence[int]) -> Numbers:
        """Return the MOTION of each."""
        steps = round(self._rows * BEAT * tables.spec["step_rate"][0])
        marks = np.linspace(0, steps, self._rows // EVERY + 1).round().astype(np.int64)
        rows, motion = new_rows(len(marks)), np.empty((len(MOTION), len(chosen), len(marks)))
        inputs: dict[LoggedDrive, Any] = {}
        for place, n in enumerate(chosen):
            drive, row = self.windows[n]
            if drive not in inputs:
                inputs[drive] = drive.table(tables, self.by), drive.speeds(tables)
            table, speeds = inputs[drive]
            controls = controls_from(row, row + self._rows, table, speeds, self._pilot)
            refitted(self._cars[n], tables).advance(controls, steps, 0, marks, rows)
            motion[:, place] = as_numbers(rows)[:, _PLACES].T
        return np.nan_to_num(motion).clip(-1e3, 1e3)

    def errors(self, tables: Build, motion: Numbers, chosen: Sequence[int]) -> dict[str, Numbers]:
        """Return each channel's reading less the measured one or NaN, after the lead-in."""
        sensors, named = sensors_of(tables.setup.car), dict(zip(MOTION, motion, strict=True))
        errors = {}
        for name, everywhere in self.measured.items():
            measured = everywhere[[*chosen]]
            read = reading(name, named, getattr(sensors, name), EVERY * BEAT, measured[:, 0])
            errors[name] = (read - measured)[:, self._lead + 1 :]
        if errors.keys() >= {"ay", "yaw_rate"}:  # so that one error does not count twice
            errors["ay"] -= named["speed"][:, self._lead + 1 :] * np.nan_to_num(errors["yaw_rate"])
        if self.by == "pedals":  # a brake is simpler than an engine, so its errors count apart
            stops = self._stops[[*chosen], None]
            errors["braking"] = np.where(stops, errors["speed"], np.nan)
            errors["speed"] = np.where(stops, np.nan, errors["speed"])
        else:  # or a fit could gain by a car that lacks the traction to keep up
            errors["pace"] = (named["speed"] - self._paces[[*chosen]])[:, self._lead + 1 :]
        return errors
