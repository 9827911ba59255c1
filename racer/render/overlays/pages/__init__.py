"""The pages that one key steps through. Each is a module with a tuple of PANELS."""

from typing import NamedTuple

from racer.render.overlays.pages import curves, energy, patches, tires, traces
from racer.render.overlays.panel import Panel


class Page(NamedTuple):
    explanation: str  # one line, for a newcomer
    panels: tuple[Panel, ...]


# By the value of the setting graphics.overlays.
PAGES = {
    "all": Page("Tires and traces", tires.PANELS + traces.PANELS),
    "tires": Page("Tires: each force in its friction ellipse. From ψ = 1 all slides", tires.PANELS),
    "traces": Page("Traces: the last six seconds of slip and ψ", traces.PANELS),
    "patches": Page("Contact patches: what grips, what slides, pressure and heat", patches.PANELS),
    "curves": Page("Force curves: each tire's as it is now, and its place on them", curves.PANELS),
    "energy": Page("The air's forces, and where the energy has gone", energy.PANELS),
    "none": Page("No tire overlays", ()),
}
