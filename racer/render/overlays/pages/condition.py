"""For each wheel, the heat across its tread, its pressure and wear, and the grip that is left."""

import math

import numpy as np

from racer.physics.channels import WHEELS
from racer.physics.tire.condition import KELVIN
from racer.render.overlays import style
from racer.render.overlays.panel import Box, Panel, Pen, Readout, StillPanel
from racer.render.overlays.wheels import WIDTH, WheelPanel, legend_box

_REACH = 50.0  # K from its best, at each end of the colours
_COLOURS = style.GRIPPING, (226, 232, 240), style.ALERT  # cold, at its best, and hot
_INK = (14, 18, 26)
_LEFT, _WIDE = 12, WIDTH - 24


def heat_colour(above_best: float) -> style.Colour:
    stops = -_REACH, 0, _REACH
    return tuple(round(np.interp(above_best, stops, part)) for part in np.transpose(_COLOURS))


class ConditionPanel(WheelPanel):
    tallest = 180

    def draw(self, pen: Pen, readout: Readout) -> None:
        heat, carcass, pressure = self.read(readout, "heat_in", "carcass_temperature", "pressure")
        wear, grip, water = self.read(readout, "wear", "grip_left", "water_depth")
        if not (carcass > 0 and readout.tires):  # a recording from before these channels
            pen.text("Not recorded", _LEFT, 50, style.SMALL, style.MUTED)
            return
        best = readout.tires[self.axle].description.condition.best_celsius
        pen.text(f"Best at {best:.0f} °C", WIDTH - 12, 16, style.SMALL, style.MUTED, "right")
        if heat or not math.isclose(carcass, best + KELVIN, abs_tol=1e-3):
            self._draw_zones(pen, readout, best)
            pen.text(f"{pressure / 1000:.0f} kPa", _LEFT, 110)
            pen.text(f"Carcass {carcass - KELVIN:.0f} °C", WIDTH - 12, 110, align="right")
            _bar(pen, 136, "Worn", wear, style.SLIDING)
        else:
            pen.text("Heat and wear are off. The menu has", _LEFT, 54, style.SMALL, style.MUTED)
            pen.text("them, under Condition and weather", _LEFT, 72, style.SMALL, style.MUTED)
        _bar(pen, 161, f"In {1000 * water:.1f} mm" if water else "Grip left", grip, style.GOOD)

    def _draw_zones(self, pen: Pen, readout: Readout, best: float) -> None:
        names = ("Inner", "Middle", "Outer")[:: 1 if self.on_right else -1]
        zones = self.read(readout, "tread_left", "tread_centre", "tread_right")
        for place, (name, kelvin) in enumerate(zip(names, zones, strict=True)):
            box = Box(_LEFT + place * (_WIDE + 3) / 3, 34, (_WIDE - 6) / 3, 58)
            pen.fill(heat_colour(kelvin - KELVIN - best), *box)
            middle, celsius = box.x + box.width / 2, style.signed(kelvin - KELVIN, 0)
            pen.text(f"{celsius} °C", middle, 55, style.LARGE, _INK, "centre")
            pen.text(name, middle, 78, style.SMALL, _INK, "centre")


def _bar(pen: Pen, y: float, label: str, share: float, colour: style.Colour) -> None:
    pen.text(label, _LEFT, y, style.SMALL, style.MUTED)
    pen.fill(style.WELL, 84, y - 5, WIDTH - 146, 10)
    pen.fill(colour, 84, y - 5, (WIDTH - 146) * min(max(share, 0), 1), 10)
    pen.text(f"{share:.0%}", WIDTH - 12, y, align="right")


class HeatLegend(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box:
        return legend_box(width, height, on_right=False)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        pen.text("The tread in thirds, as seen from above", _LEFT, 17, style.SMALL, style.MUTED)
        for step, above in enumerate(np.linspace(-_REACH, _REACH, _WIDE // 4)):
            pen.fill(heat_colour(above), _LEFT + 4 * step, 36, 5, 14)
        pen.text(f"{_REACH:.0f} K too cold", _LEFT, 63, style.SMALL)
        pen.text("Best", WIDTH / 2, 63, style.SMALL, align="centre")
        pen.text(f"{_REACH:.0f} K too hot", WIDTH - 12, 63, style.SMALL, align="right")
        pen.text("Hot edge: camber. Hot middle: pressure", _LEFT, 85, style.SMALL, style.MUTED)


PANELS: tuple[Panel, ...] = (*map(ConditionPanel, WHEELS), HeatLegend())
