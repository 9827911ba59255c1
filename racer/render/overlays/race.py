"""A race's overlays: the lights, the position, the standings, who is near, and the results."""

import cmath
from collections.abc import Hashable

import pygame

from racer.physics.race.tables import FINISHED, RETIRED
from racer.render.overlays import dashboard, style
from racer.render.overlays.laps import clock_text
from racer.render.overlays.panel import (
    MARGIN,
    Box,
    Competitor,
    Panel,
    Pen,
    Readout,
    Standings,
    StillPanel,
    beat,
)
from racer.render.overlays.strips import below_strips
from racer.render.overlays.wheels import TOP
from racer.render.scene import Channels, ShownCar

_LIGHTS, _LIGHT_TIME, _GO_TIME = 5, 0.7, 1.0  # s between two; s for which they then show green
_RED = (236, 48, 40)
_ROW, _HEAD = 20, 44
_RADAR_REACH, _ALONGSIDE = 14.0, 5.0  # m ahead and behind; m across, within which it warns
_RESULTS_WIDTH, _RESULTS_ROW = 790, 24


def _race(readout: Readout) -> Standings:
    assert readout.race
    return readout.race


def _in_order(race: Standings) -> list[Competitor]:
    return sorted(race.cars, key=lambda each: each.car.channels["race_position"])


def _is_over(readout: Readout) -> bool:
    return bool(readout.race) and readout.channels["race_status"] == FINISHED


def _gap(now: Channels, decimals: int) -> str:
    if now["race_status"] == RETIRED:
        return "Out"
    return (
        f"+{now['race_gap']:.{decimals}f}"
        if now["race_position"] > 1 and now["race_laps"] > 0
        else ""
    )


def _chip(pen: Pen, car: ShownCar, x: float, y: float) -> None:
    pen.dot(style.MUTED, (x, y), 6)
    pen.dot(car.look.paint, (x, y), 5)


class Lights(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        if not (readout.race and readout.channels["race_time"] < _GO_TIME):
            return None
        return Box(width / 2 - 140, max(below_strips(readout) + 50, height / 5), 280, 64)

    def backdrop_key(self, readout: Readout) -> Hashable:
        """Return how many are lit. One more than all is green."""
        return min(max(_LIGHTS + 1 + readout.channels["race_time"] // _LIGHT_TIME, 0), _LIGHTS + 1)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.fill((*style.BACKING[:3], 246), 0, 0, pen.width, pen.height, corner=12)
        lit = self.backdrop_key(readout)
        assert isinstance(lit, float | int)
        for n in range(_LIGHTS):
            colour = style.GOOD if lit > _LIGHTS else _RED if n < lit else style.WELL
            pen.dot(colour, (36 + 52 * n, 32), 20)


class Order(Panel):
    """Under the setup's card, where a page leaves room. The lap timer always has the position."""

    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        if not readout.race or _is_over(readout):
            return None
        return Box(MARGIN, TOP, 190, _ROW * len(readout.race.cars) + 10)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.3, 4), _race(readout).cars[0].name

    def draw(self, pen: Pen, readout: Readout) -> None:
        race = _race(readout)
        for row, each in enumerate(_in_order(race)):
            y, now = 5 + _ROW * (row + 0.5), each.car.channels
            if each is race.cars[0]:
                pen.fill(style.WELL, 4, y - _ROW / 2, pen.width - 8, _ROW, corner=4)
            pen.text(str(row + 1), 26, y, 14, style.MUTED, "right")
            _chip(pen, each.car, 39, y)
            pen.text(each.name, 52, y, 14, room=78)
            pen.text(_gap(now, 1), pen.width - 10, y, 14, style.MUTED, "right")


class Radar(Panel):
    """The cars round yours, from above. A side lights up while one is alongside."""

    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        return dashboard.beside(width, height, on_right=False) if readout.race else None

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.6, 30)

    def draw(self, pen: Pen, readout: Readout) -> None:
        own, *others = (each.car for each in _race(readout).cars)
        middle, zoom = complex(pen.width, pen.height) / 2, pen.height / (2 * _RADAR_REACH)
        for car in (*others, own):
            if abs(place := seen_from(own, car)) > 2 * _RADAR_REACH:
                continue
            (tail, nose), half = car.look.ends, car.look.body.width / 2
            way = cmath.exp(1j * (car.channels["yaw"] - own.channels["yaw"]))
            corners = [
                place + way * complex(x, y * half)
                for x, y in ((tail, 1), (nose, 1), (nose, -1), (tail, -1))
            ]
            points = [pen.scale * (middle - zoom * complex(c.imag, c.real)) for c in corners]
            outline = [(point.real, point.imag) for point in points]
            pygame.draw.polygon(pen.surface, car.look.paint, outline)
            pygame.draw.aalines(
                pen.surface, style.TEXT if car is own else style.MUTED, True, outline
            )
            if side := car is not own and alongside(own, car):
                pen.fill(style.ALERT, 5 if side > 0 else pen.width - 17, 8, 12, pen.height - 16, 5)


def seen_from(own: ShownCar, other: ShownCar) -> complex:
    """Return how far ahead the other is [m], and as the imaginary part how far to the left."""
    x, y, z = (other.channels[axis] - own.channels[axis] for axis in "xyz")
    return complex(x, y) * cmath.exp(-1j * own.channels["yaw"]) if abs(z) < 4 else complex(1e6)


def alongside(own: ShownCar, other: ShownCar) -> int:
    """Return 1 if the other is beside you on the left, -1 on the right, and else 0."""
    place, (tail, nose), (other_tail, other_nose) = (
        seen_from(own, other),
        own.look.ends,
        other.look.ends,
    )
    overlaps = tail - other_nose - 1 < place.real < nose - other_tail
    is_beside = overlaps and own.look.body.width / 2 < abs(place.imag) < _ALONGSIDE
    return is_beside * (1 if place.imag > 0 else -1)


class Results(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        if not _is_over(readout) or readout.timeline:
            return None
        wide = min(_RESULTS_WIDTH, width - 2 * MARGIN)
        tall = _HEAD + _RESULTS_ROW * (len(_race(readout).cars) + 1) + 12
        return Box((width - wide) / 2, max(min(TOP, height - tall - 150), 0), wide, tall)

    def backdrop_key(self, readout: Readout) -> Hashable:
        cars = (each.car.channels for each in _race(readout).cars)
        return tuple(
            (now["race_position"], now["race_status"], now["race_best_lap"]) for now in cars
        )

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        race, right = _race(readout), pen.width - 20
        pen.fill((*style.BACKING[:3], 240), 0, 0, pen.width, pen.height, corner=10)
        place = round(readout.channels["race_position"])
        pen.text("You won" if place == 1 else f"You finished {style.ordinal(place)}", 20, 26, 24)
        laps = f"{race.laps} lap{'s' * (race.laps > 1)} of {readout.summary['track']}"
        pen.text(laps, right, 28, colour=style.MUTED, align="right", room=pen.width / 2)
        columns = right - 150, right - 72, right
        for x, heading in zip(columns, ("Time", "Best lap", "Penalty"), strict=True):
            pen.text(heading, x, _HEAD + _RESULTS_ROW / 2, style.SMALL, style.MUTED, "right")
        best = min((c.car.channels["race_best_lap"] or 1e9) for c in race.cars)
        for row, each in enumerate(_in_order(race)):
            y, now = _HEAD + _RESULTS_ROW * (row + 1.5), each.car.channels
            if each is race.cars[0]:
                pen.fill(style.WELL, 10, y - _RESULTS_ROW / 2, pen.width - 20, _RESULTS_ROW, 5)
            pen.text(str(row + 1), 38, y, align="right")
            _chip(pen, each.car, 54, y)
            pen.text(each.name, 68, y, room=90)
            pen.text(each.setup, 164, y, style.SMALL, style.MUTED, room=columns[0] - 240)
            time = (
                (_gap(now, 3) or clock_text(now["race_time"])) if now["race_status"] else "Running"
            )
            pen.text(
                time,
                columns[0],
                y,
                colour=style.TEXT if now["race_status"] else style.MUTED,
                align="right",
            )
            colour = style.GOOD if now["race_best_lap"] == best else style.TEXT
            pen.text(clock_text(now["race_best_lap"]), columns[1], y, colour=colour, align="right")
            if penalty := now["race_penalty"]:
                pen.text(f"{penalty:.1f} s", right, y, colour=style.SLIDING, align="right")
