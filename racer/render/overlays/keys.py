"""The main keys in a strip, and all of them in a list."""

import math
from collections.abc import Hashable

from racer.render.overlays import setup, style
from racer.render.overlays.panel import MARGIN, Box, Pen, Readout, StillPanel

_HINTS_HEIGHT, _WIDEST_HINTS = 28, 700
_ROW, _COLUMN, _KEY_WIDTH, _TITLE, _FOOT = 23, 400, 104, 52, 14


class Hints(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        room = min(width - 2 * setup.WIDTH - 4 * MARGIN, _WIDEST_HINTS)
        fits = readout.hints and room > 80
        return Box((width - room) / 2, MARGIN, room, _HINTS_HEIGHT) if fits else None

    def backdrop_key(self, readout: Readout) -> Hashable:
        return tuple(readout.hints)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        hints = list(readout.hints)
        widths = [pen.measure(key + meaning, style.SMALL) + 21 for key, meaning in hints]
        while sum(widths) + 8 > pen.width and len(hints) > 1:
            del hints[-2], widths[-2]  # the last one leads to all the rest
        x = (pen.width - sum(widths)) / 2 + 8
        pen.fill(style.BACKING, x - 12, 0, sum(widths) + 8, pen.height, corner=8)
        for (key, meaning), width in zip(hints, widths, strict=True):
            after = x + pen.text(key, x, pen.height / 2, style.SMALL) + 5
            pen.text(meaning, after, pen.height / 2, style.SMALL, style.MUTED)
            x += width


def _rows(readout: Readout) -> int:
    return math.ceil(len(readout.key_list) / 2)


class KeyList(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        if not readout.key_list:
            return None
        size = 2 * _COLUMN, min(_TITLE + _ROW * _rows(readout) + _FOOT, height)
        return Box((width - size[0]) / 2, (height - size[1]) / 2, *size)

    def backdrop_key(self, readout: Readout) -> Hashable:
        return tuple(readout.key_list)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.fill((*style.BACKING[:3], 246), 0, 0, pen.width, pen.height, corner=10)
        pen.text("Keys", 20, 28, 24)
        rows = _rows(readout)
        each = (pen.height - _TITLE - _FOOT) / rows
        for number, (key, meaning) in enumerate(readout.key_list):
            x, y = 20 + _COLUMN * (number // rows), _TITLE + each * (number % rows + 0.5)
            pen.text(key, x, y, colour=style.GRIPPING)
            pen.text(meaning, x + _KEY_WIDTH, y)
