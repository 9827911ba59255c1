"""Scrolling traces of each wheel's slips and ψ."""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from racer.physics.channels import WHEELS
from racer.render.overlays import dashboard, style, wheels
from racer.render.overlays.history import SPAN
from racer.render.overlays.panel import MARGIN, Box, Panel, Pen, Readout

_WIDEST, _NARROWEST, _HEIGHT = 400, 220, 208
_MIDDLE = 704  # for the dashboard and what stands beside it, where the window has room
_AXIS, _TITLE, _FOOT = 44, 26, 8  # room for the labels to the left and above, and below


class Chart(NamedTuple):
    title: str
    channel: str
    factor: float  # from the channel's unit to the chart's
    ticks: tuple[float, ...]  # from the bottom to the top; values beyond stay at the edge
    limit: float | None = None  # marked with a dashed line


class TracePanel(Panel):
    def __init__(self, on_right: bool, *charts: Chart) -> None:
        self._on_right, self._charts = on_right, charts

    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        room = min(max((width - _MIDDLE) / 2 - 2 * MARGIN, wheels.WIDTH), _WIDEST)
        room = min(room, (width - dashboard.WIDTH) / 2 - 2 * MARGIN)
        x = width - room - MARGIN if self._on_right else MARGIN
        return Box(x, height - _HEIGHT - MARGIN, room, _HEIGHT) if room >= _NARROWEST else None

    def plots(self, pen: Pen) -> list[tuple[Chart, Box]]:
        each = (_HEIGHT - _FOOT) / len(self._charts)
        return [
            (chart, Box(_AXIS, row * each + _TITLE + 4, pen.width - _AXIS - 12, each - _TITLE - 8))
            for row, chart in enumerate(self._charts)
        ]

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        for chart, plot in self.plots(pen):
            pen.text(chart.title, 12, plot.y - 16, 14)
            for second in range(round(SPAN) + 1):
                pen.fill(style.WELL, plot.x + plot.width * second / SPAN, plot.y, 1, plot.height)
            low, high = chart.ticks[0], chart.ticks[-1]
            for tick in chart.ticks:
                y = plot.y + plot.height * (high - tick) / (high - low)
                marked = tick == chart.limit
                pen.fill(style.WELL, plot.x, y, plot.width, 1)
                for dash in range(0, round(plot.width) - 3, 7) if marked else ():
                    pen.fill(style.MUTED, plot.x + dash, y, 4, 1)
                text = f"{tick:g}".replace("-", "−")
                pen.text(text, _AXIS - 6, y, 12, style.TEXT if marked else style.MUTED, "right")
        for place, wheel in enumerate(WHEELS):
            x = pen.width - 12 - 26 * (len(WHEELS) - 1 - place)
            pen.text(wheel.upper(), x, 14, style.SMALL, style.WHEEL_COLOURS[wheel], "right")

    def content_key(self, readout: Readout) -> Hashable:
        return readout.history.edition

    def draw(self, pen: Pen, readout: Readout) -> None:
        times, scale = readout.history["t"], pen.scale
        if len(times) < 2:
            return
        across = 1 - np.minimum(times[-1] - times, SPAN) / SPAN
        lines = np.empty((len(WHEELS), len(times), 2), int)
        colours, width = style.WHEEL_COLOURS.values(), max(round(1.6 * scale), 1)
        for chart, plot in self.plots(pen):
            low, high = chart.ticks[0], chart.ticks[-1]
            values = chart.factor * readout.history.of_wheels(chart.channel)
            down = (high - np.maximum(np.minimum(values, high), low)) / (high - low)
            lines[..., 0] = scale * (plot.x + plot.width * across)
            lines[..., 1] = scale * (plot.y + plot.height * down)
            for colour, line, kept in zip(colours, lines, _corners(lines[..., 1]), strict=True):
                pygame.draw.lines(pen.surface, colour, False, line[kept].tolist(), width)


def _corners(heights: NDArray[np.int_]) -> NDArray[np.bool_]:
    """Say which points of each line matter. Most lie within a level run of pixels."""
    steps, kept = heights[:, 1:] != heights[:, :-1], np.ones(heights.shape, bool)
    np.logical_or(steps[:, 1:], steps[:, :-1], kept[:, 1:-1])
    return kept


PANELS: tuple[Panel, ...] = (
    TracePanel(
        False,
        Chart("Slip ratio κ", "kappa", 1, (-0.2, 0, 0.2)),
        Chart("Slip angle α [°]", "alpha", math.degrees(1), (-12, 0, 12)),
    ),
    TracePanel(True, Chart("ψ: 1 is the limit", "psi", 1, (0, 0.5, 1, 1.5, 2), limit=1)),
)
