"""The lap timer."""

from racer.physics.vehicle.laps import LAP_FAULTS
from racer.render.overlays import style
from racer.render.overlays.panel import MARGIN, Box, Panel, Pen, Readout
from racer.render.overlays.setup import HEIGHT, WIDTH


def clock_text(seconds: float) -> str:
    """Return a lap time as 1:02.345. Zero means that there is none."""
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes}:{milliseconds / 1000:06.3f}" if seconds else "–"


class LapTimer(Panel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        return Box(width - WIDTH - MARGIN, MARGIN, WIDTH, HEIGHT) if readout.timed else None

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        pen.text("Last", 12, 52, style.SMALL, style.MUTED)
        pen.text("Best", 12, 72, style.SMALL, style.MUTED)

    def draw(self, pen: Pen, readout: Readout) -> None:
        now, right = readout.channels, WIDTH - 12
        lap = round(now["lap"])
        fault = LAP_FAULTS[round(now["lap_fault"])] if lap else ""
        last_fault = LAP_FAULTS[round(now["last_lap_fault"])]
        pen.text(f"Lap {lap}" if lap else "Out lap", 12, 23, style.LARGE)
        colour = style.SLIDING if fault else style.TEXT
        pen.text(clock_text(now["lap_time"]), right, 23, 28, colour, "right")
        colour = style.SLIDING if last_fault else style.TEXT
        pen.text(clock_text(now["last_lap_time"]), right, 52, colour=colour, align="right")
        pen.text(clock_text(now["best_lap_time"]), right, 72, align="right")
        if last_fault:
            pen.text("invalid", 48, 52, style.SMALL, style.SLIDING)
        if fault or last_fault:
            reason = f"Invalid: {fault}" if fault else f"Last lap: {last_fault}"
            pen.text(reason, 12, 94, style.SMALL, style.SLIDING)
        elif not lap:
            pen.text("Timing starts at the line", 12, 94, style.SMALL, style.MUTED)
