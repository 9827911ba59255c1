"""The air's forces on the car, and where the energy has gone since the reset."""

import math
from collections.abc import Hashable

import pygame

from racer.render.overlays import style
from racer.render.overlays.history import SPAN
from racer.render.overlays.panel import MARGIN, Box, Panel, Pen, Readout, beat
from racer.render.overlays.wheels import TOP, WIDTH

_RIGHT, _ROW = WIDTH - 12, 20
_FORCES = (("Drag", "drag", style.SLIDING), ("Downforce", "downforce", style.GRIPPING))
AIR_PLOT = Box(12, 150, WIDTH - 24, 92)

# The ledger's rows, with their channels. Those with a bar are the parts of the total above them.
SOURCES = {"work_engine": "Engine or motor", "work_wind": "Wind"}
SINKS = {
    "lost_drag": "Air",
    "lost_tire_slip": "Tire slip",
    "lost_rolling": "Rolling",
    "lost_brakes": "Brakes",
    "lost_engine_friction": "Engine, gears",
    "lost_clutch": "Clutch",
    "lost_differentials": "Differentials",
    "lost_dampers": "Dampers",
    "lost_impacts": "Impacts",
}
_WITH_MOTORS = {"work_engine": ("work_engine", "Battery"), "lost_clutch": ("lost_motors", "Motors")}
_LEDGER = {
    "energy_in": "Put in",
    **SOURCES,
    "stored_since_reset": "Stored since the reset",
    "energy_lost": "Lost",
    **SINKS,
    "energy_error": "Unaccounted for",
}
LEDGER_ROWS = {channel: 42 + _ROW * row for row, channel in enumerate(_LEDGER)}  # y of each
LEDGER_BAR = Box(124, -4, 68, 8)


def _row_for(readout: Readout, channel: str) -> tuple[str, str]:
    """Return the channel that a row shows for this car, and its label."""
    usual = channel, _LEDGER[channel]
    return _WITH_MOTORS.get(channel, usual) if readout.car.motors else usual


class AirPanel(Panel):
    def place(self, width: float, height: float, readout: Readout) -> Box:
        return Box(MARGIN, TOP, WIDTH, AIR_PLOT.y + AIR_PLOT.height + 12)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        pen.text("Air", 12, 16)
        names = [(name, colour) for name, _, colour in _FORCES]
        names += [("Dynamic pressure", style.MUTED), ("Drag over weight", style.MUTED)]
        for row, (name, colour) in enumerate(names):
            pen.text(name, 12, 42 + _ROW * row, style.SMALL, colour)
        pen.text(f"The last {SPAN:.0f} s", 12, AIR_PLOT.y - 11, style.SMALL, style.MUTED)
        pen.fill(style.WELL, *AIR_PLOT)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.25)

    def draw(self, pen: Pen, readout: Readout) -> None:
        now = readout.channels
        values = (
            *(style.prefixed(now[channel], "N") for _, channel, _ in _FORCES),
            style.prefixed(now["dynamic_pressure"], "Pa"),
            f"{now['drag_gravity_ratio']:.1%}",
        )
        for row, value in enumerate(values):
            pen.text(value, _RIGHT, 42 + _ROW * row, align="right")
        if len(readout.history["t"]) > 1:
            self._draw_past(pen, readout)

    def _draw_past(self, pen: Pen, readout: Readout) -> None:
        times, past = readout.history["t"], [readout.history[name] for _, name, _ in _FORCES]
        most = 250 * 2 ** math.ceil(math.log2(max(250, *(abs(f).max() for f in past)) / 250))
        least = -most if past[1].min() < -1 else 0  # a body that lifts
        span = f"{style.signed(least, 0)} to {most} N"
        pen.text(span, _RIGHT, AIR_PLOT.y - 11, style.SMALL, style.MUTED, "right")
        x, y, width, height = (pen.scale * part for part in AIR_PLOT)
        xs = (x + (width - 1) * (1 - (times[-1] - times) / SPAN).clip(0, 1)).tolist()
        for forces, (_, _, colour) in zip(past, _FORCES, strict=True):
            ys = (y + (height - 2) * (most - forces) / (most - least)).tolist()
            line = list(zip(xs, ys, strict=True))
            pygame.draw.lines(pen.surface, colour, False, line, round(2 * pen.scale))


class LedgerPanel(Panel):
    def place(self, width: float, height: float, readout: Readout) -> Box:
        return Box(width - WIDTH - MARGIN, TOP, WIDTH, LEDGER_ROWS["energy_error"] + 16)

    def backdrop_key(self, readout: Readout) -> Hashable:
        return bool(readout.car.motors)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        pen.text("Energy: in = stored + lost", 12, 16)
        for channel, y in LEDGER_ROWS.items():
            if channel in SOURCES or channel in SINKS:
                pen.text(_row_for(readout, channel)[1], 22, y, style.SMALL, style.MUTED)
                pen.fill(style.WELL, *LEDGER_BAR._replace(y=y + LEDGER_BAR.y))
            else:
                pen.fill(style.WELL, 12, y - _ROW / 2, WIDTH - 24, 1)
                pen.text(_LEDGER[channel], 12, y, 14)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.75)

    def draw(self, pen: Pen, readout: Readout) -> None:
        now = readout.channels
        stored = now["energy_in"] - now["energy_lost"] - now["energy_error"]
        longest = max(1.0, *(abs(now[channel]) for channel in (*SOURCES, *SINKS, "lost_motors")))
        for channel, y in LEDGER_ROWS.items():
            joules, size = now.get(_row_for(readout, channel)[0], stored), 14
            if channel in SOURCES or channel in SINKS:
                colour, size = style.GOOD if channel in SOURCES else style.SLIDING, style.SMALL
                length = LEDGER_BAR.width * max(joules, 0) / longest
                pen.fill(colour, LEDGER_BAR.x, y + LEDGER_BAR.y, length, LEDGER_BAR.height)
            pen.text(style.prefixed(joules, "J"), _RIGHT, y, size, align="right")


PANELS: tuple[Panel, ...] = (AirPanel(), LedgerPanel())
