"""Which car, tire model, method and aids are running."""

from collections.abc import Hashable

from racer.render.overlays import style
from racer.render.overlays.panel import MARGIN, Box, Pen, Readout, StillPanel

WIDTH, HEIGHT = 268, 110
_ROWS = (("Tire", "tire"), ("Model", "tire_model"), ("Method", "method"))


class SetupCard(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box:
        return Box(MARGIN, MARGIN, WIDTH, HEIGHT)

    def backdrop_key(self, readout: Readout) -> Hashable:
        return *readout.summary.values(), *readout.aids.items()

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        summary = readout.summary
        pen.text(f"{summary['car']} · {summary['track']}", 12, 16, room=WIDTH - 24)
        for row, (name, key) in enumerate(_ROWS):
            y = 36 + 18 * row
            pen.text(name, 12, y, style.SMALL, style.MUTED)
            pen.text(summary[key], 68, y, style.SMALL if key == "tire" else 15, room=WIDTH - 80)
        x = 12.0
        for name, on in readout.aids.items():
            width = pen.measure(name, 12) + 10
            pen.fill(style.GRIPPING if on else style.WELL, x, 85, width, 17, corner=4)
            pen.text(name, x + 5, 93.5, 12, style.BACKING[:3] if on else style.MUTED)
            if not on:
                pen.fill(style.MUTED, x + 4, 93, width - 8, 1)
            x += width + 3
