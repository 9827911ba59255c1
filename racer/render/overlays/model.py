"""The figures and notices over a multibody model."""

import textwrap
from collections.abc import Sequence

import pygame

from racer.render.overlays import style
from racer.render.overlays.hud import scale_for
from racer.render.overlays.panel import MARGIN, Pen
from racer.render.scene import Layer, Size

_LINE, _FIGURES_WIDTH, _NOTICE_WIDTH = 22, 230, 800
_LINE_LENGTH, _MOST_LINES = 100, 4


def _panel(size: Size, width: int, lines: int) -> Pen:
    scale = scale_for(size)
    area = round(width * scale), round((_LINE * lines + 12) * scale)
    pen = Pen(pygame.Surface(area, pygame.SRCALPHA), scale)
    pen.backing()
    return pen


def model_layers(
    size: Size, figures: Sequence[tuple[str, str]], notices: Sequence[str]
) -> list[Layer]:
    """Return named figures for the top right corner, and any notices for the bottom right."""
    pen = _panel(size, _FIGURES_WIDTH, len(figures))
    for row, (name, value) in enumerate(figures):
        y = 6 + _LINE * (row + 0.5)
        taken = pen.text(value, _FIGURES_WIDTH - 12, y, align="right")
        pen.text(name, 12, y, colour=style.MUTED, room=_FIGURES_WIDTH - taken - 32)
    margin = round(MARGIN * pen.scale)
    layers = [Layer(pen.surface, (size[0] - pen.surface.width - margin, margin))]
    wrapped = (textwrap.wrap(text, _LINE_LENGTH, max_lines=_MOST_LINES) for text in notices)
    if lines := [line for notice in wrapped for line in notice]:
        pen = _panel(size, _NOTICE_WIDTH, len(lines))
        for row, line in enumerate(lines):
            pen.text(line, 12, 6 + _LINE * (row + 0.5), room=_NOTICE_WIDTH - 24)
        width, height = pen.surface.size
        layers.append(Layer(pen.surface, (size[0] - width - margin, size[1] - height - margin)))
    return layers
