"""For each wheel: Fx against κ and Fy against α as they are now, and where on them the tire is."""

import functools
import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pygame

from racer.common import Numbers
from racer.physics.channels import WHEELS
from racer.physics.registry import DEFAULT_METHOD, NATIVE
from racer.physics.tire.interface import SlipMethod
from racer.render.overlays import style, wheels
from racer.render.overlays.panel import Box, Panel, Pen, Readout, Rival, StillPanel
from racer.tires.rig import Rig
from racer.tires.tire import Tire

# The ends of the slip axes. The second is for when the first would not hold the tire's slip.
KAPPA_SPANS, ALPHA_SPANS = (0.3, 1.0), (math.radians(15), math.radians(75))

_SWEEP = np.sinh(np.linspace(-2.5, 2.5, 41)) / math.sinh(2.5)  # -1 to 1, finer where curves bend
_FORCES = [f"{name}_{wheel}" for name in ("fx", "fy", "peak_fx", "peak_fy") for wheel in WHEELS]
_LEFT, _TOP, _TITLE, _FOOT = 34, 28, 18, 15  # room round the plots


class Curve(NamedTuple):
    slips: Numbers  # κ, or α [rad]; from one end of the axis to the other
    forces: Numbers  # N, at the tire's other slip
    pure_forces: Numbers  # N, with no other slip


def has_bristles(tire: Tire, method: SlipMethod) -> bool:
    return method is NATIVE and tire.set.model.bristles(tire.set.coefficients) > 0


def _any_bristles(readout: Readout) -> bool:
    return any(has_bristles(tire, readout.method) for tire in readout.tires)


@functools.lru_cache(maxsize=8)
def _rig(tire: Tire, method: SlipMethod) -> Rig:
    # Rolling the bristles to a steady state would take a frame for each curve.
    return Rig(tire.set, DEFAULT_METHOD if has_bristles(tire, method) else method)


class CurvePanel(wheels.WheelPanel):
    def plots(self, pen: Pen) -> list[Box]:
        each, width = (pen.height - _TOP - 2) / 2, pen.width - _LEFT - 12
        return [Box(_LEFT, _TOP + n * each + _TITLE, width, each - _TITLE - _FOOT) for n in (0, 1)]

    def curves(self, readout: Readout, of: Readout | Rival | None = None) -> tuple[Curve, Curve]:
        """Return Fx against κ and Fy against α, in the signs of the channels."""
        load, kappa, alpha, gamma, grip = self.read(
            readout, "fz", "kappa", "alpha", "gamma", "grip"
        )
        tire, method = (of or readout).tires[self.axle], (of or readout).method
        # The car mirrors a tire on the other side from its own, and turns it round in reverse.
        side = 1 if (tire.description.side == "right") == self.on_right else -1
        way = -1 if readout.channels["vx"] < -0.1 else 1
        kappas, alphas = (span * _SWEEP for span in _slip_spans(kappa, alpha))
        slips = np.zeros((2, 4, len(_SWEEP)))  # κ and α of: Fx, pure Fx, Fy, pure Fy
        slips[0, :2], slips[1, 0], slips[0, 2], slips[1, 2:] = kappas, alpha, kappa, alphas
        points = _rig(tire, method).measure(
            load, way * slips[0], side * np.tan(slips[1]), side * math.sin(gamma), grip
        )
        return Curve(kappas, *way * points["fx"][:2]), Curve(alphas, *side * points["fy"][2:])

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        super().draw_backdrop(pen, readout)
        for title, plot in zip(("Fx [kN] by κ", "Fy [kN] by α"), self.plots(pen), strict=True):
            pen.text(title, 12, plot.y - 11, style.SMALL, style.MUTED)
            pen.fill(style.WELL, *plot)
            pen.fill(style.RULE, plot.x, plot.y + plot.height / 2, plot.width, 1)
            pen.fill(style.RULE, plot.x + plot.width / 2, plot.y, 1, plot.height)

    def figures_key(self, readout: Readout) -> Hashable:
        return self._spans(readout)

    def draw_figures(self, pen: Pen, readout: Readout) -> None:
        """Only the axes' ends, which seldom change."""
        if spans := self._spans(readout):
            most, kappa, alpha = spans
            for plot, end in zip(
                self.plots(pen), (f"{kappa:g}", f"{math.degrees(alpha):.0f}°"), strict=True
            ):
                _label_axes(pen, plot, end, f"{most / 1000:.0f}")

    def draw(self, pen: Pen, readout: Readout) -> None:
        load, kappa, alpha, fx, fy, psi = self.read(
            readout, "fz", "kappa", "alpha", "fx", "fy", "psi"
        )
        right = pen.width - 12
        state = f"Load {load / 1000:.2f} kN" if load > 0 else "In the air"
        pen.text(state, right, 16, style.SMALL, style.MUTED, "right")
        if not (spans := self._spans(readout)):
            return
        most, (along, across) = spans[0], self.curves(readout)
        rows = (
            (along, kappa / spans[1], fx, style.signed(kappa, 3)),
            (across, alpha / spans[2], fy, f"{style.signed(math.degrees(alpha), 1)}°"),
        )
        rivals = self.curves(readout, readout.rival) if readout.rival else (None, None)
        for plot, (curve, slip, force, at), rival in zip(
            self.plots(pen), rows, rivals, strict=True
        ):
            _draw_curve(pen, plot, curve.pure_forces, style.FAINT, most)
            if rival:
                _draw_curve(pen, plot, rival.forces, style.SHADOW, most)
            _draw_curve(pen, plot, curve.forces, style.TEXT, most)
            x = plot.x + plot.width * (1 + min(max(slip, -1), 1)) / 2
            pen.dot(wheels.psi_colour(psi), (x, plot.y + plot.height * (1 - force / most) / 2), 4.5)
            reading = f"{style.signed(force / 1000, 2)} at {at}"
            pen.text(reading, right, plot.y - 11, style.SMALL, align="right")

    def force_span(self, readout: Readout) -> float:
        """Return the end [N] of the force axes: whole kN, with room for all four wheels."""
        largest = max(abs(readout.channels[channel]) for channel in _FORCES)
        return 1000 * math.ceil(max(wheels.usual_force(readout), largest) / 1000)

    def _spans(self, readout: Readout) -> tuple[float, float, float] | None:
        """Return the ends of the axes of force [N], κ and α [rad], if there are curves."""
        load, kappa, alpha = self.read(readout, "fz", "kappa", "alpha")
        return (
            (self.force_span(readout), *_slip_spans(kappa, alpha))
            if load > 0 and readout.tires
            else None
        )


def _slip_spans(kappa: float, alpha: float) -> tuple[float, float]:
    return KAPPA_SPANS[abs(kappa) > KAPPA_SPANS[0]], ALPHA_SPANS[abs(alpha) > ALPHA_SPANS[0]]


def _draw_curve(pen: Pen, plot: Box, forces: Numbers, colour: style.Colour, most: float) -> None:
    x, y, width, height = (pen.scale * part for part in plot)
    xs = (x + (width - 1) * (1 + _SWEEP) / 2).tolist()
    ys = [y + height * (1 - min(max(force / most, -1), 1)) / 2 for force in forces.tolist()]
    pygame.draw.aalines(pen.surface, colour, False, list(zip(xs, ys, strict=True)))


def _label_axes(pen: Pen, plot: Box, slip: str, force: str) -> None:
    bottom = plot.y + plot.height
    pen.text(force, plot.x - 5, plot.y + 5, 12, style.MUTED, "right")
    pen.text(f"−{force}", plot.x - 5, bottom - 6, 12, style.MUTED, "right")
    pen.text(f"−{slip}", plot.x, bottom + 8, 11, style.MUTED)
    pen.text(slip, plot.x + plot.width, bottom + 8, 11, style.MUTED, "right")


class CurveLegend(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box:
        return wheels.legend_box(width, height, on_right=False)

    def backdrop_key(self, readout: Readout) -> Hashable:
        return readout.units, _any_bristles(readout), readout.rival and readout.rival.names

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        pen.fill(style.TEXT, 12, 17, 22, 2)
        pen.fill(style.FAINT, 12, 39, 22, 2)
        pen.dot(style.GRIPPING, (17, 62), 4.5)
        pen.dot(style.SLIDING, (29, 62), 4.5)
        meanings = (
            "At this load, camber and other slip",
            "With no other slip",
            "Now; orange from ψ = 1",
        )
        for row, meaning in enumerate(meanings):
            pen.text(meaning, 42, 17 + 22 * row, style.SMALL)
        if readout.rival:
            pen.fill(style.SHADOW, 12, 83, 22, 2)
            pen.text(f"{readout.rival.names[1]}, at the same load and slip", 42, 84, style.SMALL)
        elif _any_bristles(readout):
            pen.text("Curves: the brush's closed form (8)", 12, 84, style.SMALL, style.SLIDING)
        else:
            speed = style.speed_text(20, readout.units)
            pen.text(f"Curves are the steady state at {speed}", 12, 84, style.SMALL, style.MUTED)


PANELS: tuple[Panel, ...] = (*map(CurvePanel, WHEELS), CurveLegend())
