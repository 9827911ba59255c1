"""The g-g plot, and each wheel's load and suspension travel."""

import math
from collections.abc import Hashable

import numpy as np
import pygame

from racer.common import STANDARD_GRAVITY
from racer.physics.channels import WHEELS
from racer.render.overlays import dashboard, style, wheels
from racer.render.overlays.panel import FIGURES_RATE, MARGIN, Box, Panel, Pen, Point, Readout, beat

_RINGS = (1.5, 2, 3, 4, 6, 10)  # g; the plot reaches the first that holds nearly all of the trail
_BAR_WIDTH, _BAR_HEIGHT, _CORNER_HEIGHT, _HEADING = 16, 104, 150, 34
MOST_LOAD = 2.5  # at the top of a bar, over the mean load of a wheel at rest


class GgPlot(Panel):
    """The acceleration from above: speeding up is up, and turning left is left."""

    def __init__(self, large: bool) -> None:
        self._large = large

    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        if self._large:
            return Box(MARGIN, wheels.TOP, wheels.WIDTH, wheels.WIDTH + 32)
        return dashboard.beside(width, height, on_right=False)

    def plot(self, pen: Pen) -> tuple[Point, float]:
        """Return its centre and its radius."""
        if self._large:
            return (pen.width / 2, pen.height - pen.width / 2), pen.width / 2 - 26
        return (pen.width / 2 + 8, pen.height / 2), min(pen.width - 24, pen.height) / 2 - 8

    def reach(self, readout: Readout) -> float:
        """Return the g at the rim. A kerb or a crash is too brief to widen it."""
        rows = readout.history
        sizes = np.hypot(rows["ax"], rows["ay"])
        most = 0 if readout.envelope is None else abs(readout.envelope).max() / STANDARD_GRAVITY
        holding = (g for g in _RINGS if np.count_nonzero(sizes > STANDARD_GRAVITY * g) < 8)
        return next((g for g in holding if g >= most), _RINGS[-1])

    def backdrop_key(self, readout: Readout) -> Hashable:
        return self._kept_reach(readout), readout.envelope is None

    def _kept_reach(self, readout: Readout) -> float:
        key = f"g-g reach, {readout.envelope is None}"
        return readout.history.derived(key, lambda: self.reach(readout))

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        ((x, y), radius), reach = self.plot(pen), self._kept_reach(readout)
        pen.dot(style.WELL, (x, y), radius)
        pen.fill(style.RULE, x - radius, y, 2 * radius, 1)
        pen.fill(style.RULE, x, y - radius, 1, 2 * radius)
        step = 0.5 if reach <= 2 else 1 if reach <= 4 else 2
        for g in np.arange(step, reach + 0.01, step).tolist():
            size = radius * g / reach
            pen.ring(style.FAINT if g == 1 else style.RULE, (x, y), size, 1)
            if g % 1 == 0 or self._large:
                pen.text(f"{g:g}", x + 0.71 * size + 2, y + 0.71 * size + 5, 12, style.MUTED)
        if self._large:
            pen.text("Acceleration [g]", 12, 16)
            pen.text("Speeding up", x, y - radius - 11, 12, style.MUTED, "centre")
            pen.text("Braking", x, y + radius + 11, 12, style.MUTED, "centre")
            if readout.envelope is not None:
                pen.text("Limit", 12, pen.height - 14, 12, style.SLIDING)
            pen.text("L", x - radius - 7, y, 12, style.MUTED, "right")
            pen.text("R", x + radius + 7, y, 12, style.MUTED)
        else:
            pen.text("g-g", 9, 13, style.SMALL, style.MUTED)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.6, 30 if self._large else 15)

    def draw(self, pen: Pen, readout: Readout) -> None:
        now, history, ((x, y), radius) = readout.channels, readout.history, self.plot(pen)
        reach = STANDARD_GRAVITY * self._kept_reach(readout)
        if readout.envelope is not None:
            edge = pen.scale * (complex(x, y) - 1j * readout.envelope.conj() * radius / reach)
            pygame.draw.aalines(pen.surface, style.SLIDING, True, np.c_[edge.real, edge.imag])
        count = len(history["t"]) if self._large else 50
        points = -np.append(history["ay"][-count:], now["ay"]) + 0j
        points.imag = -np.append(history["ax"][-count:], now["ax"])
        points *= pen.scale * radius / np.maximum(abs(points), reach)  # beyond the rim is on it
        trail = (points + pen.scale * complex(x, y)).view(float).reshape(-1, 2).tolist()
        if len(trail) > 1:
            pygame.draw.aalines(pen.surface, style.GRIPPING, False, trail)
        pen.dot(style.TEXT, (trail[-1][0] / pen.scale, trail[-1][1] / pen.scale), 4)
        size = f"{math.hypot(now['ax'], now['ay']) / STANDARD_GRAVITY:.2f}"
        if self._large:
            pen.text(f"{size} g", pen.width - 12, 16, align="right")
        else:
            pen.text(size, 9, pen.height - 13, 14)


class Suspension(Panel):
    """A pair of bars for each wheel, placed as on the car."""

    def place(self, width: float, height: float, readout: Readout) -> Box:
        tall = _HEADING + 2 * _CORNER_HEIGHT + 24
        return Box(width - wheels.WIDTH - MARGIN, wheels.TOP, wheels.WIDTH, tall)

    def bars(self, wheel: str) -> tuple[Box, Box]:
        """Return the places of a wheel's load bar and travel bar."""
        axle, side = divmod(WHEELS.index(wheel), 2)
        x, y = 32 + 130 * side, _HEADING + 18 + _CORNER_HEIGHT * axle
        return Box(x, y, _BAR_WIDTH, _BAR_HEIGHT), Box(x + 58, y, _BAR_WIDTH, _BAR_HEIGHT)

    def backdrop_key(self, readout: Readout) -> Hashable:
        return tuple(_scales(readout, wheel) for wheel in WHEELS)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        pen.text("Load [kN] and travel [mm]", 12, 16)
        for wheel in WHEELS:
            load, travel = self.bars(wheel)
            for bar, name in ((load, f"{wheel.upper()} load"), (travel, "travel")):
                pen.fill(style.WELL, *bar)
                pen.text(name, bar.x + bar.width / 2, bar.y - 11, 12, style.MUTED, "centre")
        note = "White: at rest. Orange: on a stop"
        pen.text(note, 12, pen.height - 15, style.SMALL, style.MUTED)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.1, 30)

    def draw(self, pen: Pen, readout: Readout) -> None:
        for wheel in WHEELS:
            load, travel = (readout.channels[f"{name}_{wheel}"] for name in ("fz", "travel"))
            (load_bar, travel_bar), scales = self.bars(wheel), _scales(readout, wheel)
            at_rest, most, droop, bump = scales
            _draw_bar(pen, load_bar, style.GRIPPING, 0, load / most, at_rest / most)
            span = 1.2 * max(droop + bump, 0.01)  # the stops give a little
            zero = 0.5 + (droop - bump) / 2 / span
            colour = style.MUTED if -droop < travel < bump else style.SLIDING
            _draw_bar(pen, travel_bar, colour, zero, zero + travel / span, zero)
            for stop in (-droop, bump):
                y = travel_bar.y + travel_bar.height * (1 - zero - stop / span)
                pen.fill(style.SLIDING, travel_bar.x - 3, y, travel_bar.width + 6, 1)

    def figures_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.4, FIGURES_RATE)

    def draw_figures(self, pen: Pen, readout: Readout) -> None:
        for wheel in WHEELS:
            load, travel = (readout.channels[f"{name}_{wheel}"] for name in ("fz", "travel"))
            values = f"{load / 1000:.2f}", style.signed(1000 * travel, 0)
            for bar, value in zip(self.bars(wheel), values, strict=True):
                pen.text(value, bar.x + bar.width / 2, bar.y + bar.height + 11, 14, align="centre")


def _scales(readout: Readout, wheel: str) -> tuple[float, float, float, float]:
    """Return a wheel's load at rest and at the top of its bar [N], and its droop and bump [m]."""
    car = readout.car
    front, weight = wheel[0] == "f", car.body.mass * STANDARD_GRAVITY
    axle, share = (
        (car.front, car.body.front_share) if front else (car.rear, 1 - car.body.front_share)
    )
    return weight * share / 2, MOST_LOAD * weight / 4, axle.droop_travel, axle.bump_travel


def _draw_bar(
    pen: Pen, bar: Box, colour: style.Colour, start: float, end: float, mark: float
) -> None:
    """Fill between two shares of the height, from the bottom."""
    low, high = sorted((start, min(max(end, 0), 1)))
    pen.fill(colour, bar.x, bar.y + bar.height * (1 - high), bar.width, bar.height * (high - low))
    pen.fill(style.TEXT, bar.x - 3, bar.y + bar.height * (1 - mark) - 1, bar.width + 6, 2)


PANELS: tuple[Panel, ...] = (GgPlot(large=True), Suspension())
SMALL_GG = GgPlot(large=False)
