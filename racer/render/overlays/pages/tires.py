"""For each wheel: the force in its friction ellipse, the slips, ψ, and how much of it slides."""

import math
from collections.abc import Hashable

import pygame

from racer.physics.channels import WHEELS
from racer.render.overlays import style
from racer.render.overlays.panel import FIGURES_RATE, Box, Panel, Pen, Readout, beat
from racer.render.overlays.wheels import WIDTH, WheelPanel, psi_colour, usual_force

CENTRE, REACH = (70, 88), 58  # of the plot
PSI_BAR, PSI_MOST = Box(166, 0, 54, 8), 2.0
PSI_ROWS = (("psi_x", "ψx", 93), ("psi_y", "ψy", 113), ("psi", "ψ", 133))
SHARE_BAR = Box(12, 167, WIDTH - 24, 6)

_MARK = PSI_BAR.x + PSI_BAR.width / PSI_MOST - 1  # x of ψ = 1
_TRAIL = 30  # rows of history
_CIRCLE = [(math.cos(math.tau * n / 32), math.sin(math.tau * n / 32)) for n in range(32)]
ELLIPSE = (52, 62, 80, 240)
_LEFT, _RIGHT = 142, WIDTH - 12  # of the column of numbers


class TirePanel(WheelPanel):
    """The plot is the tire from above: forward is up, and left is left."""

    tallest, redraws = 180, 30

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        super().draw_backdrop(pen, readout)
        for name, y in (("Load", 16), ("Slip κ", 44), ("Angle α", 64)):
            pen.text(name, _LEFT, y, style.SMALL, style.MUTED)
        for _, name, y in PSI_ROWS:
            pen.text(name, _LEFT, y - 1, style.NORMAL, style.MUTED)
            pen.fill(style.WELL, PSI_BAR.x, y - 4, PSI_BAR.width, PSI_BAR.height)
            pen.fill(style.TEXT, _MARK, y - 7, 2, 14)
        pen.text("1", PSI_BAR.x + PSI_BAR.width / PSI_MOST, 80, 11, style.MUTED, "centre")
        pen.fill(style.WELL, *SHARE_BAR)

    def figures_key(self, readout: Readout) -> Hashable:
        return beat(readout, (WHEELS.index(self.wheel) + 0.5) / 4, FIGURES_RATE)

    def draw_figures(self, pen: Pen, readout: Readout) -> None:
        load, kappa, alpha, sliding = self.read(readout, "fz", "kappa", "alpha", "sliding_share")
        pen.text(f"{load / 1000:.2f} kN", _RIGHT, 16, align="right")
        pen.text(style.signed(kappa, 3), _RIGHT, 44, align="right")
        pen.text(f"{style.signed(math.degrees(alpha), 1)}°", _RIGHT, 64, align="right")
        for channel, _, y in PSI_ROWS:
            psi = abs(readout.channels[f"{channel}_{self.wheel}"])
            pen.text(f"{psi:.2f}" if psi < 9.995 else "10+", _RIGHT, y, 14, align="right")
        if load > 0:
            percent = round(100 * sliding)
            pen.text(f"Gripping {100 - percent}%", SHARE_BAR.x, 156, style.SMALL, style.GRIPPING)
            pen.text(f"Sliding {percent}%", _RIGHT, 156, style.SMALL, style.SLIDING, "right")
        else:
            pen.text("In the air", SHARE_BAR.x, 156, style.SMALL, style.MUTED)

    def draw(self, pen: Pen, readout: Readout) -> None:
        now, wheel = readout.channels, self.wheel
        self._draw_force(pen, readout)
        for channel, _, y in PSI_ROWS:
            psi = abs(now[f"{channel}_{wheel}"])
            length = PSI_BAR.width * min(psi / PSI_MOST, 1)
            pen.fill(psi_colour(psi), PSI_BAR.x, y - 4, length, PSI_BAR.height)
            if psi > 0.9:
                pen.fill(style.TEXT, _MARK, y - 7, 2, 14)
        if now[f"fz_{wheel}"] > 0:
            (x, top, width, height), sliding = SHARE_BAR, now[f"sliding_share_{wheel}"]
            pen.fill(style.GRIPPING, x, top, width * (1 - sliding), height)
            pen.fill(style.SLIDING, x + width * (1 - sliding), top, width * sliding, height)

    def _draw_force(self, pen: Pen, readout: Readout) -> None:
        now, wheel, history = readout.channels, self.wheel, readout.history
        peak_x, peak_y = now[f"peak_fx_{wheel}"], now[f"peak_fy_{wheel}"]
        fx, fy = now[f"fx_{wheel}"], now[f"fy_{wheel}"]
        other = readout.shadow or now
        other_x, other_y = other[f"fx_{wheel}"], other[f"fy_{wheel}"]
        forces = map(abs, (peak_x, peak_y, fx, fy, other_x, other_y))
        per_newton = REACH / max(usual_force(readout), *forces)
        x, y = CENTRE
        tip = x - per_newton * fy, y - per_newton * fx
        # From here on in the surface's own pixels.
        left, top, factor = pen.scale * x, pen.scale * y, pen.scale * per_newton
        wide, tall = factor * peak_y, factor * peak_x
        outline = [(left + wide * cos, top + tall * sin) for cos, sin in _CIRCLE]
        pygame.draw.ellipse(pen.surface, ELLIPSE, (left - wide, top - tall, 2 * wide, 2 * tall))
        pen.fill(style.RULE, x - REACH, y, 2 * REACH, 1)
        pen.fill(style.RULE, x, y - REACH, 1, 2 * REACH)
        pygame.draw.aalines(pen.surface, style.TEXT, True, outline)

        past = (history[f"{force}_{wheel}"][-_TRAIL:].tolist() for force in ("fx", "fy"))
        trail = [
            (left - factor * b, top - factor * a) for a, b in (*zip(*past, strict=True), (fx, fy))
        ]
        if len(trail) > 1:
            reach = pen.scale * REACH
            pen.surface.set_clip((left - reach, top - reach, 2 * reach, 2 * reach))
            pygame.draw.aalines(pen.surface, style.MUTED, False, trail)
            pen.surface.set_clip(None)
        colour = psi_colour(now[f"psi_{wheel}"])
        pen.line(colour, CENTRE, tip, 3)
        pen.dot(colour, tip, 4)
        if readout.shadow:  # thinner and on top, so that both show where they agree
            tip = x - per_newton * other_y, y - per_newton * other_x
            pen.line(style.SHADOW, CENTRE, tip)
            pen.ring(style.SHADOW, tip, 6)


PANELS: tuple[Panel, ...] = tuple(TirePanel(wheel) for wheel in WHEELS)
