"""One try at a challenge, scored row by row. The computer's own tries are scored just so."""

import cmath
import math
from collections.abc import Mapping
from typing import NamedTuple

from racer.config.challenge import Challenge
from racer.config.errors import InputError
from racer.physics.timing.laps import LAP_FAULTS
from racer.sim.build import Build

Row = Mapping[str, float]
INTERVAL = 0.04  # s between rows, as in the game
_MOVED, _STANDING = 0.3, 0.1  # m, at which the clock starts; m/s
LEAST_SIDESLIP, LEAST_FORWARD = math.radians(10), 4.0  # rad and m/s, of a drift


class Score(NamedTuple):
    value: float | None  # s, or m of a drift; None if the try does not count
    remark: str = ""


def check_place(challenge: Challenge, build: Build) -> None:
    road, body = build.road, build.setup.car.body
    if challenge.goal == "laps" and not road.length:
        raise InputError(f"{challenge.name}: laps need a circuit, and {road.track.name} is not one")
    if challenge.goal == "laps" and road.is_open and challenge.laps > 1:
        raise InputError(f"{challenge.name}: {road.track.name} is a stage, so it has one lap")
    if challenge.goal != "laps" and road.length:
        raise InputError(f"{challenge.name}: a {challenge.goal} needs open ground, such as flat")
    near, far, width = challenge.box
    if challenge.goal == "stop" and (far - near < body.length + 0.2 or width < body.width + 0.4):
        raise InputError(f"{challenge.name}: {build.setup.car.name} does not fit in the box")


class Scorer:
    def __init__(self, challenge: Challenge, build: Build) -> None:
        self._challenge, self._body = challenge, build.setup.car.body
        self._before: Row | None = None
        self._began: float | None = None  # s
        self._first_cones = 0.0
        self.so_far = 0.0  # of the score, without cones

    def time_left(self, now: Row) -> float:
        """Return that of a drift [s]."""
        return max(self._challenge.duration + (self._began or now["t"]) - now["t"], 0.0)

    def add(self, now: Row) -> Score | None:
        """Take the next row, and return the score if the try is over."""
        before, self._before, goal = self._before, now, self._challenge.goal
        if before is None:
            return None
        if goal == "laps":
            return self._laps(before, now)
        if self._began is None:
            if now["distance"] > _MOVED:
                share = (_MOVED - before["distance"]) / (now["distance"] - before["distance"])
                self._began = before["t"] + share * (now["t"] - before["t"])
            return None
        if goal == "stop":
            self.so_far = now["t"] - self._began
            return (
                self._with_cones(now) if now["speed"] < _STANDING and self._is_in_box(now) else None
            )
        if abs(now["sideslip"]) > LEAST_SIDESLIP and now["vx"] > LEAST_FORWARD:
            self.so_far += abs(now["vy"]) * (now["t"] - before["t"])
        return None if self.time_left(now) else Score(self.so_far)

    def _laps(self, before: Row, now: Row) -> Score | None:
        has_ended = now["lap"] > before["lap"] > 0
        if not before["lap"]:
            self._first_cones = before["cones_hit"]
        if fault := now["last_lap_fault"] if has_ended else now["lap_fault"] * (now["lap"] > 0):
            return Score(None, f"It does not count, since {LAP_FAULTS[round(fault)]}")
        self.so_far += now["last_lap_time"] * has_ended
        return self._with_cones(now) if now["lap"] > self._challenge.laps else None

    def _is_in_box(self, now: Row) -> bool:
        (near, far, width), body = self._challenge.box, self._body
        middle, way = body.wheelbase * (0.5 - body.front_share), cmath.exp(1j * now["yaw"])
        corners = (
            complex(now["x"], now["y"]) + way * complex(middle + x * body.length, y * body.width)
            for x in (-0.5, 0.5)
            for y in (-0.5, 0.5)
        )
        return all(near <= at.real <= far and abs(at.imag) <= width / 2 for at in corners)

    def _with_cones(self, now: Row) -> Score:
        cones = round(now["cones_hit"] - self._first_cones)
        if not (penalty := cones * self._challenge.cone_penalty):
            return Score(self.so_far)
        return Score(
            self.so_far + penalty, f"With {penalty:g} s for {cones} cone{'s' * (cones > 1)}"
        )
