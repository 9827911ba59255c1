"""All four tires in one small panel: the force in its ellipse, ψ and the two slips."""

import math
from collections.abc import Hashable

import pygame

from racer.physics.channels import WHEELS
from racer.render.overlays import style
from racer.render.overlays.pages.tires import ELLIPSE
from racer.render.overlays.panel import FIGURES_RATE, MARGIN, Box, Panel, Pen, Readout, beat
from racer.render.overlays.wheels import WIDTH, psi_colour, usual_force

_HEIGHT, _REACH = 134, 29
_NUMBERS = 60  # wide, on the outer side of each plot


def _cell(wheel: str) -> tuple[float, float, float]:
    """Return a wheel's centre, as on the car, and where its numbers begin."""
    axle, on_right = divmod(WHEELS.index(wheel), 2)
    x = WIDTH / 2 + (_REACH + 3) * (1 if on_right else -1)
    return (
        x,
        _HEIGHT / 2 + (_REACH + 3) * (1 if axle else -1),
        WIDTH - 9 - _NUMBERS if on_right else 9,
    )


class FourTires(Panel):
    def place(self, width: float, height: float, readout: Readout) -> Box:
        return Box(MARGIN, height - _HEIGHT - MARGIN, WIDTH, _HEIGHT)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        for wheel in WHEELS:
            _, y, left = _cell(wheel)
            for row, name in enumerate("ψκα", -1):
                pen.text(name, left, y + 17 * row, style.SMALL, style.MUTED)

    def figures_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.4, FIGURES_RATE)

    def draw_figures(self, pen: Pen, readout: Readout) -> None:
        for wheel in WHEELS:
            psi, kappa, alpha = (
                readout.channels[f"{n}_{wheel}"] for n in ("psi", "kappa", "alpha")
            )
            _, y, left = _cell(wheel)
            right = left + _NUMBERS - 4
            pen.text(
                f"{psi:.2f}" if psi < 9.995 else "10+", right, y - 17, 15, psi_colour(psi), "right"
            )
            pen.text(style.signed(kappa, 2), right, y, style.SMALL, align="right")
            pen.text(
                f"{style.signed(math.degrees(alpha), 1)}°",
                right,
                y + 17,
                style.SMALL,
                align="right",
            )

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.4, 30)

    def draw(self, pen: Pen, readout: Readout) -> None:
        for wheel in WHEELS:
            names = "peak_fx", "peak_fy", "fx", "fy", "psi"
            *forces, psi = (readout.channels[f"{name}_{wheel}"] for name in names)
            zoom = _REACH / max(0.8 * usual_force(readout), *map(abs, forces))
            (tall, wide, fx, fy), (x, y, _) = (zoom * force for force in forces), _cell(wheel)
            area = [pen.scale * part for part in (x - wide, y - tall, 2 * wide, 2 * tall)]
            pygame.draw.ellipse(pen.surface, ELLIPSE, area)
            pygame.draw.ellipse(pen.surface, style.SLIDING if psi >= 1 else style.FAINT, area, 1)
            pen.line(psi_colour(psi), (x, y), (x - fy, y - fx), 2)
            pen.dot(psi_colour(psi), (x - fy, y - fx), 3)


PANELS: tuple[Panel, ...] = (FourTires(),)
