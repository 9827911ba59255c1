"""Watching a logger's file. A car stands in for the real one, and only moves as that did."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from racer.common import STANDARD_GRAVITY
from racer.game.app.game import Game
from racer.game.app.player import Player
from racer.game.app.window import Window
from racer.game.replay.viewer import ShownDrive, Viewer
from racer.lab.measured.logged_drive import BEAT, LoggedDrive, blurred
from racer.lab.measured.places import places_of
from racer.physics.channels import CHANNEL_NAMES, UNKNOWN, WHEELS
from racer.render.overlays.panel import Logged, Readout
from racer.render.racing_line import BRAKING, ROLLING, THROTTLE, RacingLine
from racer.render.scene import Scene
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_DEGREES, _G = math.degrees(1), 1 / STANDARD_GRAVITY
_SHOWN = {  # each with its title, its unit and that unit's factor
    "speed": ("Speed", "km/h", 3.6),
    "steering_wheel_angle": ("Steering wheel", "°", _DEGREES),
    "steer_angle": ("Road-wheel angle", "°", _DEGREES),
    "throttle": ("Throttle", "%", 100),
    "brake": ("Brake", "%", 100),
    "yaw_rate": ("Yaw rate", "°/s", _DEGREES),
    "sideslip": ("Sideslip", "°", _DEGREES),
    "ay": ("Lateral acceleration", "g", _G),
    "ax": ("Forward acceleration", "g", _G),
    "brake_pressure": ("Brake pressure", "bar", 1e-5),
    "rpm": ("Engine", "rpm", 1),
    "lap_time": ("Lap time", "s", 1),
}
_MOST_SHOWN, _RECENT = 12, np.linspace(-10, 0, 110)  # channels; s
_EVERY = 4  # rows of the drive for each that poses the car
_SLOWING = -3.0, -0.3  # m/s², under which the line shows braking, and rolling


class LogViewer(Viewer):
    def __init__(self, log: Log, sim: Simulation, window: Window, player: Player) -> None:
        self._drive = drive = LoggedDrive(log, needs_inputs=False)
        car, speed = sim.setup.car, drive.even("speed")
        points, yaw, self._is_placed = places_of(drive, car)
        steering = drive.steer(car).clip(-1, 1) * math.radians(car.steering.lock_deg)
        moving = {"t": drive.t, "x": points.real, "y": points.imag, "yaw": yaw, "speed": speed}
        moving |= {"vx": speed, "distance": drive.distance, "steer_angle": steering}
        moving |= dict.fromkeys(("wheel_angle_fl", "wheel_angle_fr"), steering)
        moving |= {f"spin_angle_{w}": drive.distance / sim.setup.rear_tire.radius for w in WHEELS}
        standing = [sim[name] for name in CHANNEL_NAMES]
        posed = Log(np.tile(standing, (len(drive.t[::_EVERY]), 1)))
        for name, values in moving.items():
            posed[name][:] = values[::_EVERY]
        super().__init__([ShownDrive(log.name, posed, sim.build)], window, player, Game)
        self._is_heard = False

        shown = {name: own for name, own in _SHOWN.items() if drive.has(name)}
        shown |= {
            c.name: (c.name, c.unit, 1)
            for c in log.channels
            if c.meaning == UNKNOWN and np.nanstd(log[c.name]) > 0
        }
        self._shown: list[Any] = [
            (log[name], *own, *np.nanquantile(log[name], (0.001, 0.999)))
            for name, own in [*shown.items()][:_MOST_SHOWN]
        ]
        self._line = None
        if len(stations := np.arange(0, drive.distance[-1], 1.0)) > 10:
            rows = drive.distance.searchsorted(stations)
            gaining = np.gradient(blurred(speed, 0.3), BEAT)[rows[:-1]]
            kinds = np.array([BRAKING, ROLLING, THROTTLE])[np.digitize(gaining, _SLOWING)]
            with np.errstate(all="ignore"):
                self._line = RacingLine(sim.road, points[rows], stations, kinds)

    def _picture(self) -> tuple[Scene, Readout]:
        scene, readout = super()._picture()
        t, times = self._drive.log["t"], self.time + _RECENT
        rows = np.maximum(t.searchsorted(times + 1e-9) - 1, 0)
        is_there = np.where((times >= t[0]) & (times - t[rows] < 2), 1.0, np.nan)
        logged = [
            Logged(
                title, unit, scale * recent[-1], ((recent - least) / (most - least or 1)).clip(0, 1)
            )
            for values, title, unit, scale, least, most in self._shown
            for recent in [values[rows] * is_there]
        ]
        line = self._line.near(readout.channels["distance"]) if self._line else None
        source = "Measured" if self._is_placed else "Measured, but for its path"
        return scene._replace(line=line), replace(readout, logged=logged, driver=source)
