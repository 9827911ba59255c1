"""The channels of a logger's file, in place of the panels that need a whole car."""

import math
from collections.abc import Hashable

import numpy as np
import pygame

from racer.render.overlays import style
from racer.render.overlays.panel import MARGIN, Box, Panel, Pen, Readout, beat

_WIDTH, _ROW = 250, 58


class LoggedChannels(Panel):
    def place(self, width: float, height: float, readout: Readout) -> Box:
        count = min(len(readout.logged), int((height - 2 * MARGIN - 8) // _ROW))
        return Box(MARGIN, MARGIN, _WIDTH, count * _ROW + 8)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0, 30)

    def draw(self, pen: Pen, readout: Readout) -> None:
        for n, (title, unit, value, recent) in enumerate(readout.logged):
            top = 8 + n * _ROW
            text = f"{value:.{sum(abs(value) < size for size in (100, 10, 0.1))}f} {unit}"
            taken = pen.text(
                text if math.isfinite(value) else "–", _WIDTH - 12, top + 8, align="right"
            )
            pen.text(title, 12, top + 8, style.SMALL, style.MUTED, room=_WIDTH - 32 - taken)
            pen.fill(style.WELL, 12, top + 19, _WIDTH - 24, _ROW - 26, 3)
            points = np.column_stack(
                [np.linspace(14, _WIDTH - 14, len(recent)), top + _ROW - 9 - (_ROW - 30) * recent]
            )
            for run in np.split(points, np.flatnonzero(np.isnan(recent))):
                if len(known := run[np.isfinite(run[:, 1])]) > 1:
                    pygame.draw.aalines(pen.surface, style.GRIPPING, False, pen.scale * known)
