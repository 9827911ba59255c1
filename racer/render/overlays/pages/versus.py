"""A against B on one wheel, large: both forces in its ellipse, their gap, and both curves."""

import math
from collections.abc import Hashable

import pygame

from racer.physics.channels import WHEELS
from racer.render.overlays import style, wheels
from racer.render.overlays.pages.curves import CurvePanel
from racer.render.overlays.pages.tires import ELLIPSE
from racer.render.overlays.panel import FIGURES_RATE, MARGIN, Box, Panel, Pen, Readout, beat

_WIDEST, _HEAD, _FOOT, _ROW = 390, 34, 124, 22
_CIRCLE = [(math.cos(math.tau * n / 64), math.sin(math.tau * n / 64)) for n in range(65)]


def _wheel(readout: Readout) -> str:
    return readout.rival.wheel if readout.rival else WHEELS[0]


def _box(width: float, height: float, on_right: bool) -> Box:
    wide = min(_WIDEST if not on_right else 330, width / 2 - 260) if width >= 1100 else wheels.WIDTH
    tall = min(wide + _HEAD + _FOOT - 30, height - wheels.TOP - 30 - MARGIN)
    return Box(width - wide - MARGIN if on_right else MARGIN, height - tall - MARGIN, wide, tall)


def _forces(readout: Readout) -> list[complex]:
    """Return the car's and any shadow's, on the screen: forward is up, and left is left."""
    wheel, cars = _wheel(readout), filter(None, (readout.channels, readout.shadow))
    return [complex(-car[f"fy_{wheel}"], -car[f"fx_{wheel}"]) for car in cars]


class BothForces(Panel):
    def place(self, width: float, height: float, readout: Readout) -> Box:
        return _box(width, height, on_right=False)

    def figures_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.1, FIGURES_RATE), _wheel(readout)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.1, 30), _wheel(readout)

    def draw_figures(self, pen: Pen, readout: Readout) -> None:
        wheel, rival, right = _wheel(readout), readout.rival, pen.width - 12
        kappa, alpha, load = (readout.channels[f"{n}_{wheel}"] for n in ("kappa", "alpha", "fz"))
        pen.dot(style.WHEEL_COLOURS[wheel], (17, 16), 5)
        pen.text(wheels.WHEEL_NAMES[wheel], 28, 16)
        slips = f"κ {style.signed(kappa, 2)}   α {style.signed(math.degrees(alpha), 1)}°"
        pen.text(f"{slips}   {load / 1000:.1f} kN", right, 16, style.SMALL, style.MUTED, "right")
        top, forces = pen.height - _FOOT + 18, _forces(readout)
        if not rival or len(forces) < 2:
            pen.text("There is no shadow tire to compare with", 12, top, style.SMALL, style.MUTED)
            return
        pen.text("Gap", 12, top + 4, style.LARGE, style.MUTED)
        pen.text(f"{abs(forces[1] - forces[0]):.0f} N", 150, top + 4, 28, align="right")
        pen.text(
            f"lately up to {rival.largest_gap:.0f} N", right, top + 6, 14, style.MUTED, "right"
        )
        colours = style.GRIPPING, style.SHADOW
        for row, (name, colour, force) in enumerate(zip(rival.names, colours, forces, strict=True)):
            y = top + 14 + _ROW * (row + 1)
            pen.text(name, 12, y, colour=colour)
            for x, words, value in ((right - 122, "Fx", -force.imag), (right, "Fy", -force.real)):
                pen.text(words, x - 88, y, style.SMALL, style.MUTED)
                pen.text(f"{style.signed(value, 0)} N", x, y, align="right")
        if rival.twin_apart:
            metres, turned = rival.twin_apart
            where = f"The twin is {metres:.1f} m away, turned {abs(math.degrees(turned)):.1f}°"
            pen.text(where, 12, top + 14 + 3 * _ROW, 14, style.SHADOW)

    def draw(self, pen: Pen, readout: Readout) -> None:
        wheel, forces = _wheel(readout), _forces(readout)
        peak_x, peak_y = (readout.channels[f"peak_f{axis}_{wheel}"] for axis in "xy")
        reach = min(pen.width - 30, pen.height - _HEAD - _FOOT) / 2
        per_newton = reach / max(peak_x, peak_y, *map(abs, forces), 500.0)
        if not math.isfinite(per_newton * sum(map(abs, forces))):
            return
        x, y = centre = pen.width / 2, _HEAD + reach
        wide, tall = (pen.scale * per_newton * peak for peak in (peak_y, peak_x))
        left, top = pen.scale * x, pen.scale * y
        pygame.draw.ellipse(pen.surface, ELLIPSE, (left - wide, top - tall, 2 * wide, 2 * tall))
        pen.fill(style.RULE, x - reach, y, 2 * reach, 1)
        pen.fill(style.RULE, x, y - reach, 1, 2 * reach)
        outline = [(left + wide * cos, top + tall * sin) for cos, sin in _CIRCLE]
        pygame.draw.aalines(pen.surface, style.TEXT, False, outline)
        tips = [(x + per_newton * force.real, y + per_newton * force.imag) for force in forces]
        pen.line(style.GRIPPING, centre, tips[0], 3)
        pen.dot(style.GRIPPING, tips[0], 6)
        for tip in tips[1:]:
            pen.line(style.TEXT, tips[0], tip, 2)
            pen.line(style.SHADOW, centre, tip, 2)
            pen.ring(style.SHADOW, tip, 8, 3)


class BothCurves(CurvePanel):
    """There is one for each wheel, and only the watched wheel's has a place."""

    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        return _box(width, height, on_right=True) if self.wheel == _wheel(readout) else None

    def force_span(self, readout: Readout) -> float:
        largest = max(map(abs, (*self.read(readout, "peak_fx", "peak_fy"), *_forces(readout))))
        return 1000 * math.ceil(1.05 * largest / 1000 or 1)


PANELS: tuple[Panel, ...] = BothForces(), *map(BothCurves, WHEELS)
