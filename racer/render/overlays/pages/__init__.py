"""The pages that one key steps through. Each is a module with a tuple of PANELS."""

from typing import NamedTuple

from racer.render.overlays.pages import tires, traces
from racer.render.overlays.panel import Panel


class Page(NamedTuple):
    explanation: str  # one line, for a newcomer
    panels: tuple[Panel, ...]


# By the value of the setting graphics.overlays.
PAGES = {
    "all": Page("Tires and traces", tires.PANELS + traces.PANELS),
    "tires": Page("Tires: each force in its friction ellipse. From ψ = 1 all slides", tires.PANELS),
    "traces": Page("Traces: the last six seconds of slip and ψ", traces.PANELS),
    "none": Page("No tire overlays", ()),
}
