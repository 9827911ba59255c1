"""Speed, gear, revs, pedals and steering."""

import math
from collections.abc import Hashable

from racer.render.overlays import setup, style
from racer.render.overlays.panel import FIGURES_RATE, MARGIN, Box, Panel, Pen, Readout, beat
from racer.render.shapes.interior import RED_LINE, full_scale

WIDTH, HEIGHT = 330, 104
_BESIDE = 181, 134
_REVS = Box(14, 12, WIDTH - 28, 9)
_STEERING = Box(14, 90, 196, 4)
_PEDAL_TOP, _PEDAL_HEIGHT, _PEDAL_WIDTH = 44, 38, 14
_PEDALS = (  # channel, letter, x, colour
    ("clutch", "C", 232, style.MUTED),
    ("brake", "B", 255, style.ALERT),
    ("throttle", "T", 278, style.GOOD),
    ("handbrake", "H", 301, style.SLIDING),
)
_CHARGE = "battery_charge", "Bat", 232, style.GRIPPING


def _bars(readout: Readout) -> tuple[tuple[str, str, int, tuple[int, ...]], ...]:
    """A car with a battery has no clutch, so its charge takes that place."""
    return (_CHARGE, *_PEDALS[1:]) if readout.car.battery else _PEDALS


def beside(width: float, height: float, on_right: bool) -> Box | None:
    """Return the place between the dashboard and one side's column of panels, if there is room."""
    wide = min((width - WIDTH) / 2 - setup.WIDTH - 2 * MARGIN - 6, _BESIDE[0])
    x = (width + WIDTH) / 2 + 6 if on_right else (width - WIDTH) / 2 - 6 - wide
    if wide < 110:  # in a narrow window it gets the corner, unless the page needs that
        wide = min((width - WIDTH) / 2 - MARGIN - 6, _BESIDE[0])
        x = width - wide - MARGIN if on_right else MARGIN
    return Box(x, height - _BESIDE[1] - MARGIN, wide, _BESIDE[1]) if wide >= 110 else None


class Dashboard(Panel):
    def place(self, width: float, height: float, readout: Readout) -> Box:
        return Box((width - WIDTH) / 2, height - HEIGHT - MARGIN, WIDTH, HEIGHT)

    def backdrop_key(self, readout: Readout) -> Hashable:
        return readout.car.limit_rpm, readout.units, bool(readout.car.battery)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        most = full_scale(readout.car.limit_rpm)
        pen.fill(style.WELL, *_REVS)
        red = _REVS.width * RED_LINE * readout.car.limit_rpm / most
        pen.fill(style.ALERT, _REVS.x + red, _REVS.y - 3, _REVS.width - red, 2)
        for rpm in range(0, most + 1, 1000 * math.ceil(most / 12_000)):
            x = _REVS.x + _REVS.width * rpm / most
            pen.text(str(rpm // 1000), x, 30, 12, style.MUTED, "centre")
        pen.text(readout.units, 92, 72, style.SMALL, style.MUTED)
        pen.text("rpm", 214, 72, style.SMALL, style.MUTED, "right")
        pen.fill(style.WELL, 130, 44, 38, 38, corner=6)
        pen.fill(style.WELL, *_STEERING)
        for _, letter, x, _ in _bars(readout):
            pen.fill(style.WELL, x, _PEDAL_TOP, _PEDAL_WIDTH, _PEDAL_HEIGHT)
            pen.text(letter, x + _PEDAL_WIDTH / 2, 92, 12, style.MUTED, "centre")

    def figures_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.2, FIGURES_RATE), readout.channels["gear_engaged"]

    def draw_figures(self, pen: Pen, readout: Readout) -> None:
        now, gear = readout.channels, round(readout.channels["gear_engaged"])
        pen.text(f"{style.speed_in(now['speed'], readout.units):.0f}", 88, 62, 42, align="right")
        pen.text({-1: "R", 0: "N"}.get(gear, str(gear)), 149, 63, 28, align="centre")
        pen.text(f"{round(now['rpm'], -1):.0f}", 214, 55, style.NORMAL, align="right")

    def draw(self, pen: Pen, readout: Readout) -> None:
        now = readout.channels
        screaming = now["rpm"] > RED_LINE * readout.car.limit_rpm
        revs = _REVS.width * min(max(now["rpm"] / full_scale(readout.car.limit_rpm), 0), 1)
        pen.fill(style.ALERT if screaming else style.TEXT, _REVS.x, _REVS.y, revs, _REVS.height)
        wheel = _STEERING.x + _STEERING.width * (1 - now["steer"]) / 2
        pen.fill(style.TEXT, wheel - 3, _STEERING.y - 3, 6, _STEERING.height + 6)
        taken_by_aid = {"brake": now["abs_cut"], "throttle": now["traction_cut"]}
        for channel, _, x, colour in _bars(readout):
            if not (height := _PEDAL_HEIGHT * now[channel]):
                continue
            top = _PEDAL_TOP + _PEDAL_HEIGHT - height
            pen.fill(colour, x, top, _PEDAL_WIDTH, height)
            pen.fill(style.RULE, x, top, _PEDAL_WIDTH, height * taken_by_aid.get(channel, 0))
