"""A lesson: a situation, a drive through it, and what to say of the numbers that it gave."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from racer.config import formulas
from racer.config.errors import InputError, hint, quoted
from racer.config.schema import Section, about
from racer.physics.channels import CHANNEL_NAMES

PLACEHOLDER = re.compile(r"\{(\w+)\}")
PREFIXES = "", "shadow_", "twin_"  # of a channel: the car's, the shadow tire's or the twin's
_CHANNELS = [prefix + name for prefix in PREFIXES for name in CHANNEL_NAMES]


class Figure(Section, frozen=True):
    name: Annotated[str, about("Name of the figure, in the texts and in later formulas")]
    of: Annotated[str, about("A formula of channels and of earlier figures")]
    at: Annotated[str, about("Formula of channels; the figure is read where this is greatest")] = (
        "t"
    )
    decimals: Annotated[int, about("Decimal places shown", 0, 6)] = 0


class Script(Section, frozen=True):
    t: Annotated[
        tuple[float, ...], about("Times of the scripted controls; the last ends the lesson [s]")
    ]
    steer: Annotated[tuple[float, ...], about("Steering at each time in `t`, from -1 to 1")] = ()
    throttle: Annotated[tuple[float, ...], about("Throttle at each time in `t`, from 0 to 1")] = ()
    brake: Annotated[tuple[float, ...], about("Brake at each time in `t`, from 0 to 1")] = ()

    @property
    def columns(self) -> dict[str, tuple[float, ...]]:
        return {name: getattr(self, name) for name in self.__struct_fields__ if getattr(self, name)}


class Lesson(Section, frozen=True):
    name: Annotated[str, about("Its title")]
    description: Annotated[str, about("What it shows, in a sentence or two")]
    task: Annotated[str, about("What the driver is to do")]
    result: Annotated[
        str, about("Text after a drive that showed the effect, with figures as {name}")
    ]
    missed: Annotated[str, about("Text after a drive that did not show the effect")]
    shows: Annotated[str, about("A formula of the figures, which is true if the drive showed it")]
    figures: Annotated[tuple[Figure, ...], about("The numbers that are read from the drive")]
    controls: Script
    yours: Annotated[
        tuple[Literal["steer", "throttle", "brake"], ...],
        about("Controls left to the driver; the rest are scripted"),
    ] = ("steer", "throttle", "brake")
    speed: Annotated[float, about("Starting speed [m/s]", 0, 100)] = 0.0
    pace: Annotated[float, about("Slow motion: simulated seconds per real second", 0.0625, 1)] = 1.0
    overlays: Annotated[str, about("Overlay page that is shown")] = "tires"
    a: Annotated[tuple[str, ...], about("The car's setup, each as KEY=VALUE of --set")] = ()
    b: Annotated[
        tuple[str, ...], about("Overrides for the twin car and the shadow tire, each as KEY=VALUE")
    ] = ()
    twin: Annotated[bool, about("Show B as a second car")] = False

    def faults(self) -> Iterator[tuple[str, str]]:
        channels = _CHANNELS if self.twin else _CHANNELS[: len(CHANNEL_NAMES) * (1 + bool(self.b))]
        known: list[str] = []
        for place, figure in enumerate(self.figures):
            yield from _formula_faults(f"figures.{place}.at", figure.at, channels)
            yield from _formula_faults(f"figures.{place}.of", figure.of, [*channels, *known])
            known.append(figure.name)
        yield from _formula_faults("shows", self.shows, known)
        for key in ("result", "missed"):
            for name in {*PLACEHOLDER.findall(getattr(self, key))} - {*known}:
                yield key, f"there is no figure {quoted(name)}. {hint(name, known)}"
        if not 0 < (self.controls.t or [0])[-1] <= 120:
            yield "controls", "needs times `t` that end within 120 s"
        if self.twin and not self.b:
            yield "twin", "needs a setup `b`"


def _formula_faults(key: str, text: str, known: list[str]) -> Iterator[tuple[str, str]]:
    try:
        for name in formulas.parse(text).names - {*known}:
            yield key, f"unknown name {quoted(name)}. {hint(name, known)}"
    except InputError as error:
        yield key, str(error)
