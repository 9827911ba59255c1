"""The pages that one key steps through. Each is a module with a tuple of PANELS."""

from typing import NamedTuple

from racer.render.overlays.pages import (
    chassis,
    compact,
    condition,
    curves,
    energy,
    patches,
    tires,
    traces,
    versus,
)
from racer.render.overlays.panel import Panel


class Page(NamedTuple):
    explanation: str  # one line, for a newcomer
    panels: tuple[Panel, ...]


# By the value of the setting graphics.overlays.
PAGES = {
    "compact": Page(
        "At the lower left, each tire's grip and the force in use. From ψ = 1 it slides, in orange",
        compact.PANELS,
    ),
    "all": Page(
        "Each ellipse is a tire's grip, and its line the force in use. Orange means that it slides",
        (*tires.PANELS, *traces.PANELS, chassis.SMALL_GG),
    ),
    "tires": Page(
        "Each ellipse is a tire's grip, and its line the force in use. From ψ = 1 it all slides",
        tires.PANELS,
    ),
    "traces": Page(
        "The last six seconds: κ is wheelspin or locking, α is sideways slip, ψ = 1 is the limit",
        traces.PANELS,
    ),
    "chassis": Page(
        "How hard the car brakes and turns, and how that moves its weight and its springs",
        chassis.PANELS,
    ),
    "patches": Page(
        "The rubber that touches the road: sliding starts at its back and spreads forward",
        patches.PANELS,
    ),
    "curves": Page(
        "The force that each tire gives for its slip. Past a curve's peak, more slip gives less",
        curves.PANELS,
    ),
    "versus": Page(
        "The wheel where A and B differ most: both tires' force at the same slip and load",
        versus.PANELS,
    ),
    "condition": Page(
        "Slip heats a tire and wears it. It grips most when all its tread is near its best",
        condition.PANELS,
    ),
    "energy": Page(
        "What the air does to the car, and where the engine's work has gone since the start",
        energy.PANELS,
    ),
    "none": Page("", ()),
}
