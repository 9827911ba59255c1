"""The strips under the key hints: a time bar, a legend, the gaps in time, the page's caption."""

from collections.abc import Hashable

from racer.render.overlays import setup, style
from racer.render.overlays.laps import clock_text
from racer.render.overlays.panel import MARGIN, Box, Gap, Panel, Pen, Readout, StillPanel, beat

_TOP, _SPACING, _WIDEST = 44, 6, 640
_BAR_HEIGHT, _BAR_INSET, _LEGEND_ROW, _GAP_HEIGHT, _GAP_WIDTH = 48, 14, 20, 34, 268
_CAPTION_HEIGHT, _MEDALS_HEIGHT, _MEDAL_WIDTH = 24, 28, 140


def _heights(readout: Readout) -> tuple[float, ...]:
    """Return the height of each strip, from the top; 0 for one that is hidden."""
    return (
        _BAR_HEIGHT if readout.timeline else 0,
        _LEGEND_ROW * len(readout.legend) + 8 if readout.legend else 0,
        _GAP_HEIGHT if readout.ghost else 0,
        _GAP_HEIGHT if readout.optimum else 0,
        _CAPTION_HEIGHT if readout.caption else 0,
        _MEDALS_HEIGHT if readout.medals else 0,
    )


def below_strips(readout: Readout, count: int = 6) -> float:
    """Return the y from which there is room under the first `count` strips."""
    return _TOP + sum(tall + _SPACING for tall in _heights(readout)[:count] if tall)


def _room(width: float) -> float:
    return min(width - 2 * setup.WIDTH - 4 * MARGIN, _WIDEST)


def _box(number: int, width: float, readout: Readout, widest: float = _WIDEST) -> Box | None:
    wide, tall = min(_room(width), widest), _heights(readout)[number]
    fits = tall and wide > 2 * _BAR_INSET
    return Box((width - wide) / 2, below_strips(readout, number), wide, tall) if fits else None


def time_bar_track(width: float) -> Box:
    """Return the area, in a window of this width, whose ends are a replay's start and end."""
    wide = max(_room(width) - 2 * _BAR_INSET, 1)
    return Box((width - wide) / 2, _TOP, wide, _BAR_HEIGHT)


class TimeBar(Panel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        return _box(0, width, readout)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.25), readout.paused, readout.pace

    def draw(self, pen: Pen, readout: Readout) -> None:
        assert readout.timeline
        time, duration, marks = readout.timeline
        left, length = _BAR_INSET, pen.width - 2 * _BAR_INSET
        state = "Paused" if readout.paused else "Playing"
        pace = f"{readout.pace:g}" if readout.pace >= 1 else f"1/{1 / readout.pace:g}"
        pen.text(state if readout.pace == 1 else f"{state} at {pace} speed", left, 15)
        clock = " / ".join(clock_text(t) if t else "0:00.000" for t in (time, duration))
        pen.text(clock, left + length, 15, align="right")
        per_second = length / duration if duration else 0
        pen.fill(style.WELL, left, 32, length, 6)
        pen.fill(style.GRIPPING, left, 32, per_second * time, 6)
        for mark in marks:
            pen.fill(style.SLIDING, left + per_second * mark - 1, 28, 2, 14)
        pen.dot(style.TEXT, (left + per_second * time, 35), 6)


class Legend(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        return _box(1, width, readout)

    def backdrop_key(self, readout: Readout) -> Hashable:
        return tuple(readout.legend)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        wide = min(max(pen.measure(text, 14) for _, text in readout.legend) + 46, pen.width)
        left = (pen.width - wide) / 2
        pen.fill(style.BACKING, left, 0, wide, pen.height, corner=8)
        for row, (colour, text) in enumerate(readout.legend):
            y = 4 + _LEGEND_ROW * (row + 0.5)
            pen.dot(colour, (left + 17, y), 5)
            pen.text(text, left + 30, y, 14, room=wide - 38)


class TimeGap(Panel):
    def __init__(self, to_ghost: bool) -> None:
        self._to_ghost = to_ghost

    def _gap(self, readout: Readout) -> Gap:
        gap = readout.ghost if self._to_ghost else readout.optimum
        assert gap
        return gap

    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        return _box(2 if self._to_ghost else 3, width, readout, _GAP_WIDTH)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.75), self._gap(readout).name

    def draw(self, pen: Pen, readout: Readout) -> None:
        (name, behind), middle = self._gap(readout), pen.height / 2
        text, colour = "–", style.MUTED
        if behind is not None:
            losing = round(behind, 2) > 0
            text = "+" * losing + f"{style.signed(behind, 2)} s"
            colour = style.SLIDING if losing else style.GOOD
        taken = pen.text(text, pen.width - 12, middle, style.LARGE, colour, "right")
        pen.dot(style.GHOST if self._to_ghost else style.GRIPPING, (17, middle), 5)
        pen.text(name, 30, middle, 14, room=pen.width - taken - 50)


class Caption(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        return _box(4, width, readout)

    def backdrop_key(self, readout: Readout) -> Hashable:
        return readout.caption

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        text, room = readout.caption, pen.width - 16
        size = style.SMALL if pen.measure(text, style.SMALL) < room else 11
        wide = min(pen.measure(text, size) + 24, pen.width)
        pen.fill(style.BACKING, (pen.width - wide) / 2, 0, wide, pen.height, corner=8)
        pen.text(text, pen.width / 2, pen.height / 2, size, align="centre", room=room)


class Medals(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        return _box(5, width, readout, _MEDAL_WIDTH * len(readout.medals))

    def backdrop_key(self, readout: Readout) -> Hashable:
        return tuple(readout.medals)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        each, middle = pen.width / len(readout.medals), pen.height / 2
        for place, (medal, needed) in enumerate(readout.medals):
            x = each * place + 12
            x += pen.text(medal.capitalize(), x, middle, style.SMALL, style.MEDALS[medal]) + 6
            pen.text(needed, x, middle, 14)
