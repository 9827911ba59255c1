"""What every overlay is made of. Panels are laid out in the pixels of a 720p window."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from racer.config.car import Car
from racer.physics.registry import DEFAULT_METHOD
from racer.physics.tire.interface import SlipMethod
from racer.render.overlays import style
from racer.render.overlays.history import History
from racer.render.overlays.style import Colour
from racer.render.scene import Channels, Scene, ShownCar
from racer.telemetry.contact_patch import ContactPatch
from racer.tires.tire import Tire

MARGIN = 10  # between panels, and to the window's edge
FIGURES_RATE = 10  # Hz
Point = tuple[float, float]
_FAR = 2**30  # pixels; pygame takes no more


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Timeline(NamedTuple):
    time: float  # s
    duration: float  # s
    marks: Sequence[float]  # s, at which the car or its setup was changed


class Gap(NamedTuple):
    name: str  # of the ghost, or of what else is chased
    behind: float | None  # s, where the two can be compared


class Logged(NamedTuple):
    """A channel of a logger's file."""

    title: str
    unit: str
    value: float  # NaN where it is missing
    # Evenly over the last seconds, from 0 at its least to 1 at its most.
    recent: NDArray[np.float64]


class Rival(NamedTuple):
    """The setup that does not drive."""

    names: str  # of the side that drives, and of this one
    tires: Sequence[Tire]
    method: SlipMethod
    wheel: str  # where the shadow tire's force has lately differed most
    largest_gap: float  # N, lately
    twin_apart: tuple[float, float] | None  # m and rad


class Competitor(NamedTuple):
    name: str
    setup: str  # as far as it differs from the others'
    car: ShownCar


class Standings(NamedTuple):
    cars: Sequence[Competitor]  # the followed one first
    laps: int
    lap_length: float  # m


class Prompt(NamedTuple):
    question: str
    text: str
    selected: bool  # so that typing replaces it
    complaint: str = ""


@dataclass(frozen=True)
class Readout:
    """All that the overlays show."""

    channels: Channels
    history: History
    car: Car
    summary: Mapping[str, str]  # car, track, tire, tire_model and method
    aids: Mapping[str, bool]  # by the name to show
    timed: bool = True  # whether the track has laps
    cones: int = 0  # on the track
    driver: str = ""  # who has the car, in a few words
    tires: Sequence[Tire] = ()  # front and rear, for their curves
    method: SlipMethod = DEFAULT_METHOD
    contact_patch: Callable[[str], ContactPatch] | None = None  # by wheel; no channel holds it
    paused: bool = False
    notices: Sequence[str] = ()
    hints: Sequence[tuple[str, str]] = ()  # keys and what they do, always on screen
    key_list: Sequence[tuple[str, str]] = ()  # likewise, while the whole list is open
    pace: float = 1.0  # simulated seconds in a real one
    timeline: Timeline | None = None  # of a replay
    legend: Sequence[tuple[Colour, str]] = ()
    shadow: Channels | None = None  # with the other setup's tires
    rival: Rival | None = None
    ghost: Gap | None = None
    optimum: Gap | None = None
    envelope: NDArray[np.complex128] | None = None  # ax + i ay, at the car's speed
    prompt: Prompt | None = None
    stage: bool = False  # whether the road runs from point to point
    units: str = "km/h"  # of speeds, or "mph"
    caption: str = ""  # the page's explanation
    explains: bool = True  # whether that is shown
    medals: Sequence[tuple[str, str]] = ()  # each, and what it asks for
    race: Standings | None = None
    logged: Sequence[Logged] = ()  # if there are any, no other channel is known
    mapped: Scene | None = None  # for the minimap


def beat(readout: Readout, phase: float, rate: float = 15) -> Hashable:
    """Return a content key that changes at a rate [Hz]. Different phases (0 to 1) take turns."""
    if readout.paused:
        late = readout.optimum, readout.envelope is None  # these come while it is paused
        return *readout.channels.values(), *readout.summary.values(), *readout.legend, *late
    return math.floor(rate / readout.pace * readout.channels["t"] + phase)


class Pen:
    """Draws on a surface in 720p pixels, whatever its scale."""

    def __init__(self, surface: pygame.Surface, scale: float) -> None:
        self.surface, self.scale = surface, scale
        self.width, self.height = surface.width / scale, surface.height / scale

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: int = style.NORMAL,
        colour: Colour = style.TEXT,
        align: Literal["left", "centre", "right"] = "left",
        room: float | None = None,
    ) -> float:
        """Write with the line's middle at y, in at most `room`, and return the text's width."""
        scale, pixels = self.scale, round(size * self.scale)
        if room is not None:
            text = style.shortened(text, pixels, room * scale)
        label = style.label(text, pixels, colour)
        width, height = label.get_size()
        before = 0 if align == "left" else width if align == "right" else width / 2
        self.surface.blit(label, (round(x * scale - before), round(y * scale - height / 2)))
        return width / scale

    def measure(self, text: str, size: int = style.NORMAL) -> float:
        return style.label(text, round(size * self.scale), style.TEXT).width / self.scale

    def fill(
        self, colour: Colour, x: float, y: float, width: float, height: float, corner: float = 0
    ) -> None:
        scale = self.scale
        left, top = round(x * scale), round(y * scale)
        area = left, top, round((x + width) * scale) - left, round((y + height) * scale) - top
        if not -_FAR < min(area) <= max(area) < _FAR:  # the bar of a car that has run away
            return
        if corner:
            pygame.draw.rect(self.surface, colour, area, border_radius=round(corner * scale))
        else:
            self.surface.fill(colour, area)

    def backing(self) -> None:
        self.fill(style.BACKING, 0, 0, self.width, self.height, corner=8)

    def line(self, colour: Colour, start: Point, end: Point, width: float = 1) -> None:
        scale = self.scale
        ends = (start[0] * scale, start[1] * scale), (end[0] * scale, end[1] * scale)
        pygame.draw.aaline(self.surface, colour, *ends, max(1, round(width * scale)))

    def dot(self, colour: Colour, centre: Point, radius: float) -> None:
        scale = self.scale
        pygame.draw.aacircle(
            self.surface, colour, (centre[0] * scale, centre[1] * scale), radius * scale
        )

    def ring(self, colour: Colour, centre: Point, radius: float, width: float = 2) -> None:
        scale = self.scale
        middle = centre[0] * scale, centre[1] * scale
        pygame.draw.aacircle(
            self.surface, colour, middle, radius * scale, max(round(width * scale), 1)
        )


class Panel(ABC):
    """A rectangle of the overlay: a still backdrop, figures that change slowly, and what moves."""

    @abstractmethod
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        """Return the panel's place in a window of this size, or None to hide it."""

    def backdrop_key(self, readout: Readout) -> Hashable:
        """Return what the backdrop depends on. It is drawn again when this changes."""
        return None

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()

    def figures_key(self, readout: Readout) -> Hashable:
        """Return what `draw_figures` depends on. It is looked at whenever `draw` is due."""
        return None

    def draw_figures(self, pen: Pen, readout: Readout) -> None:
        """Write the numbers, which cost the most and cannot be read if they change too often."""
        return

    def content_key(self, readout: Readout) -> Hashable:
        """Return what `draw` depends on, if that changes less often than every frame."""
        return object()

    def draw(self, pen: Pen, readout: Readout) -> None:
        """Draw what changes from frame to frame."""
        return


class StillPanel(Panel):
    """A panel that is all backdrop."""

    def content_key(self, readout: Readout) -> Hashable:
        return None
