"""What the pages with a panel for each wheel share."""

from collections.abc import Hashable

from racer.common import STANDARD_GRAVITY
from racer.physics.channels import WHEELS
from racer.render.overlays import setup, style
from racer.render.overlays.panel import MARGIN, Box, Panel, Pen, Readout, beat

WIDTH, GAP = setup.WIDTH, 6
TOP = setup.HEIGHT + MARGIN + GAP
FULL_SCALE = 1.9  # the force at the end of an axis, over the mean load of a wheel at rest

WHEEL_NAMES = {"fl": "Front left", "fr": "Front right", "rl": "Rear left", "rr": "Rear right"}
_SHORTEST, _TALLEST, _LEGEND_HEIGHT = 180, 236, 100


def usual_force(readout: Readout) -> float:
    """Return the force [N] that a plot's axis reaches, unless it has to zoom out."""
    return FULL_SCALE * readout.car.body.mass * STANDARD_GRAVITY / 4


def psi_colour(psi: float) -> style.Colour:
    return style.SLIDING if psi >= 1 else style.GRIPPING


class WheelPanel(Panel):
    """Placed as its wheel is on the car, and as tall as the window allows."""

    tallest = _TALLEST
    redraws = 15  # a simulated second; at 60 frames, one wheel in each

    def __init__(self, wheel: str) -> None:
        self.wheel = wheel
        self.axle, self.on_right = divmod(WHEELS.index(wheel), 2)

    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        room = (height - TOP - _LEGEND_HEIGHT - MARGIN) // 2 - GAP
        tall = min(max(room, _SHORTEST), self.tallest)
        x = width - WIDTH - MARGIN if self.on_right else MARGIN
        return Box(x, TOP + self.axle * (tall + GAP), WIDTH, tall)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        pen.dot(style.WHEEL_COLOURS[self.wheel], (17, 16), 5)
        pen.text(WHEEL_NAMES[self.wheel], 28, 16)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, (WHEELS.index(self.wheel) + 0.5) / 4, self.redraws)

    def read(self, readout: Readout, *channels: str) -> list[float]:
        return [readout.channels[f"{channel}_{self.wheel}"] for channel in channels]


def legend_box(width: float, height: float, on_right: bool) -> Box:
    """Return the place for a legend, under one side's panels."""
    x = width - WIDTH - MARGIN if on_right else MARGIN
    return Box(x, height - _LEGEND_HEIGHT - MARGIN, WIDTH, _LEGEND_HEIGHT)
