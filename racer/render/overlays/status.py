"""Who is driving, and how many cones are down."""

from collections.abc import Hashable

from racer.render.overlays import dashboard, style
from racer.render.overlays.panel import MARGIN, Box, Pen, Readout, StillPanel

_HEIGHT = 26


def _cones_hit(readout: Readout) -> int:
    return round(readout.channels["cones_hit"])


class Status(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        if not (readout.driver or readout.cones):
            return None
        y = height - dashboard.HEIGHT - MARGIN - _HEIGHT - 4
        return Box((width - dashboard.WIDTH) / 2, y, dashboard.WIDTH, _HEIGHT)

    def backdrop_key(self, readout: Readout) -> Hashable:
        return readout.driver, readout.cones, _cones_hit(readout)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        middle, hit = pen.height / 2, _cones_hit(readout)
        if not readout.cones:
            pen.text(readout.driver, pen.width / 2, middle, style.SMALL, align="centre")
            return
        count, colour = f"Cones hit {hit} of {readout.cones}", style.ALERT if hit else style.TEXT
        taken = pen.text(count, pen.width - 14, middle, style.SMALL, colour, "right")
        pen.text(readout.driver, 14, middle, style.SMALL, room=pen.width - taken - 36)
