"""Short messages, and the word that the game is paused."""

import textwrap
from collections.abc import Hashable

from racer.render.overlays import style
from racer.render.overlays.panel import Box, Pen, Readout, StillPanel
from racer.render.overlays.strips import below_strips

_WIDTH, _LINE, _GAP, _PAUSED = 620, 21, 16, 52
_LINE_LENGTH, _MOST_LINES = 76, 4  # characters; lines of one notice


def _wrapped(readout: Readout) -> list[list[str]]:
    return [
        textwrap.wrap(notice, _LINE_LENGTH, max_lines=_MOST_LINES, placeholder=" …") or [""]
        for notice in readout.notices
    ]


def _says_paused(readout: Readout) -> bool:
    """A time bar says so itself, and the list of keys would cover the word."""
    return readout.paused and not (readout.timeline or readout.key_list)


class Notices(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        tall = sum(_LINE * len(lines) + _GAP for lines in _wrapped(readout))
        tall += _PAUSED * _says_paused(readout)
        return Box((width - _WIDTH) / 2, below_strips(readout) + 4, _WIDTH, tall) if tall else None

    def backdrop_key(self, readout: Readout) -> Hashable:
        return _says_paused(readout), *readout.notices

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        middle, y = pen.width / 2, 0
        if _says_paused(readout):
            pen.fill(style.BACKING, middle - 80, 0, 160, _PAUSED - 6, corner=8)
            pen.text("Paused", middle, _PAUSED / 2 - 3, 28, align="centre")
            y += _PAUSED
        for lines in _wrapped(readout):
            width = min(max(map(pen.measure, lines)) + 28, pen.width)
            pen.fill(style.BACKING, middle - width / 2, y, width, _LINE * len(lines) + 10, corner=8)
            for row, line in enumerate(lines):
                pen.text(line, middle, y + 5 + _LINE * (row + 0.5), align="centre", room=width - 8)
            y += _LINE * len(lines) + _GAP
