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
    name: Annotated[str, about("As the texts and later formulas call it")]
    of: Annotated[str, about("A formula of channels and of earlier figures")]
    at: Annotated[str, about("It is read where this formula of channels is greatest")] = "t"
    decimals: Annotated[int, about("As it is told", 0, 6)] = 0


class Script(Section, frozen=True):
    t: Annotated[tuple[float, ...], about("The times of the rows; the last ends the lesson [s]")]
    steer: Annotated[tuple[float, ...], about("At those times, as in a controls CSV")] = ()
    throttle: Annotated[tuple[float, ...], about("Likewise")] = ()
    brake: Annotated[tuple[float, ...], about("Likewise")] = ()

    @property
    def columns(self) -> dict[str, tuple[float, ...]]:
        return {name: getattr(self, name) for name in self.__struct_fields__ if getattr(self, name)}


class Lesson(Section, frozen=True):
    name: Annotated[str, about("Its title")]
    description: Annotated[str, about("What it shows, in a sentence or two")]
    task: Annotated[str, about("What the driver is to do")]
    result: Annotated[str, about("What happened, with each figure as {name}")]
    missed: Annotated[str, about("Likewise, after a drive that did not show it")]
    shows: Annotated[str, about("A formula of the figures, which is true if the drive showed it")]
    figures: Annotated[tuple[Figure, ...], about("The numbers that are read from the drive")]
    controls: Script
    yours: Annotated[
        tuple[Literal["steer", "throttle", "brake"], ...], about("What the driver works")
    ] = ("steer", "throttle", "brake")
    speed: Annotated[float, about("At the start [m/s]", 0, 100)] = 0.0
    pace: Annotated[float, about("Simulated seconds in a real one", 0.0625, 1)] = 1.0
    overlays: Annotated[str, about("The overlay page")] = "tires"
    a: Annotated[tuple[str, ...], about("The car's setup, each as KEY=VALUE of --set")] = ()
    b: Annotated[tuple[str, ...], about("What the twin and the shadow tire have otherwise")] = ()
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
