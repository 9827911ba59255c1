"""A question, with a line to type the answer in."""

from collections.abc import Hashable

from racer.render.overlays import style
from racer.render.overlays.panel import Box, Pen, Readout, StillPanel

_WIDTH, _HEIGHT, _INSET = 560, 132, 20


class PromptBox(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        if not readout.prompt:
            return None
        return Box((width - _WIDTH) / 2, (height - _HEIGHT) / 2, _WIDTH, _HEIGHT)

    def backdrop_key(self, readout: Readout) -> Hashable:
        return readout.prompt

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        assert readout.prompt
        question, text, selected, complaint = readout.prompt
        left, room = _INSET + 10, _WIDTH - 2 * _INSET
        pen.fill((*style.BACKING[:3], 246), 0, 0, pen.width, pen.height, corner=10)
        pen.text(question, _INSET, 28, style.LARGE)
        pen.fill(style.WELL, _INSET, 52, room, 36, corner=6)
        while pen.measure(text, 18) > room - 24:
            text = "…" + text[2:]  # the end is where the typing goes on
        if selected:
            pen.fill(style.GRIPPING, left - 3, 58, pen.measure(text, 18) + 6, 24, corner=3)
        width = pen.text(text, left, 70, 18, style.BACKING[:3] if selected else style.TEXT)
        if not selected:
            pen.fill(style.TEXT, left + width + 1, 59, 2, 22)
        advice = complaint or "Type a name. Enter saves, and Esc cancels"
        pen.text(advice, _INSET, 109, 14, style.SLIDING if complaint else style.MUTED, room=room)
