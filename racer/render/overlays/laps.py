"""The lap timer."""

from collections.abc import Hashable

from racer.physics.road import SECTORS
from racer.physics.timing.laps import LAP_FAULTS
from racer.render.overlays import style
from racer.render.overlays.panel import MARGIN, Box, Panel, Pen, Readout, Standings, beat
from racer.render.overlays.setup import HEIGHT, WIDTH
from racer.render.scene import Channels

_CLOSE = 80.0  # m
_SECTOR_WIDTH = (WIDTH - 20) / SECTORS


def clock_text(seconds: float) -> str:
    """Return a lap time as 1:02.345. Zero means that there is none."""
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes}:{milliseconds / 1000:06.3f}" if seconds else "–"


def _draw_sectors(pen: Pen, now: Channels) -> None:
    """Write this lap's sectors so far, the running one, and dimly the last lap's later ones."""
    times = [now[f"sector_{sector + 1}_time"] for sector in range(SECTORS)]
    running = round(now["sector"]) - 1 if now["sector"] or not now["lap"] else SECTORS
    if 0 <= running < SECTORS:
        times[running] = now["lap_time"] - sum(times[:running])
    for sector, time in enumerate(times):
        colour = (
            style.GRIPPING if sector == running else style.TEXT if sector < running else style.MUTED
        )
        text = f"{time:.{2 if time < 1000 else 0}f}" if time > 0 else "–"
        pen.text(text, 3 + (sector + 1) * _SECTOR_WIDTH, 73.5, 14, colour, "right")


def _interval(ahead: Channels, behind: Channels, lap_length: float) -> float:
    """Return the time [s] that the one behind needs to get to where the other is now."""
    way = lap_length * (ahead["race_laps"] - behind["race_laps"])
    if way > _CLOSE or ahead["race_status"]:  # the timing loops then know better
        return max(behind["race_gap"] - ahead["race_gap"], 0.0)
    return 2 * way / max(ahead["speed"] + behind["speed"], 10.0)


def _draw_position(pen: Pen, now: Channels, race: Standings) -> None:
    """Write the place, and any penalty or else the gaps to the cars ahead and behind."""
    place = round(now["race_position"])
    pen.text(f"{style.ordinal(place)} of {len(race.cars)}", 12, 96, 16, style.GRIPPING)
    cars = {each.car.channels["race_position"]: each.car.channels for each in race.cars}
    words = (
        f"{_interval(cars[first], cars[first + 1], race.lap_length):.1f} {word}"
        for first, word in ((place - 1, "ahead"), (place, "behind"))
        if first in cars and first + 1 in cars and now["race_laps"] > 0 and not now["race_status"]
    )
    text, colour = " · ".join(words), style.MUTED
    if now["race_penalty"]:
        text, colour = f"Penalty {now['race_penalty']:.1f} s", style.SLIDING
    pen.text(text, WIDTH - 12, 96, style.SMALL, colour, "right")


class LapTimer(Panel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        return Box(width - WIDTH - MARGIN, MARGIN, WIDTH, HEIGHT) if readout.timed else None

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        pen.text("Last", 12, 50, style.SMALL, style.MUTED)
        pen.text("Best", 146, 50, style.SMALL, style.MUTED)
        for sector in range(SECTORS):
            x = 12 + sector * _SECTOR_WIDTH
            pen.fill(style.WELL, x, 64, _SECTOR_WIDTH - 4, 19, corner=4)
            pen.text(f"S{sector + 1}", x + 5, 73.5, 12, style.MUTED)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.5)

    def draw(self, pen: Pen, readout: Readout) -> None:
        now, right = readout.channels, WIDTH - 12
        lap = round(now["lap"])
        fault = LAP_FAULTS[round(now["lap_fault"])] if lap else ""
        last_fault = LAP_FAULTS[round(now["last_lap_fault"])]
        title, time = f"Lap {lap}" if lap else "Out lap", now["lap_time"]
        if readout.stage:  # its clock stops at the finish
            title = ("Start", "Stage", "Finished")[min(lap, 2)]
            time, fault = (now["last_lap_time"], last_fault) if lap > 1 else (time, fault)
        if race := readout.race:
            title = f"Lap {min(max(lap, 1), race.laps)}/{race.laps}"
        pen.text(title, 12, 23, style.LARGE)
        pen.text(clock_text(time), right, 23, 28, style.SLIDING if fault else style.TEXT, "right")
        colour = style.SLIDING if last_fault else style.TEXT
        width = pen.text(clock_text(now["last_lap_time"]), 46, 50, colour=colour)
        if last_fault:
            pen.fill(colour, 44, 50, width + 4, 1)
        pen.text(clock_text(now["best_lap_time"]), 180, 50)
        _draw_sectors(pen, now)
        if race:
            _draw_position(pen, now, race)
        elif fault or last_fault:
            reason = f"Invalid: {fault}" if fault else f"Last lap: {last_fault}"
            pen.text(reason, 12, 96, style.SMALL, style.SLIDING)
        elif not lap:
            pen.text("Timing starts at the line", 12, 96, style.SMALL, style.MUTED)
