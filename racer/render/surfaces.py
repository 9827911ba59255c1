"""The colours that go with each kind of surface."""

from typing import NamedTuple

from racer.physics.road import SURFACES
from racer.roads.road import Road

Colour = tuple[int, int, int]


class SurfaceLooks(NamedTuple):
    mark: Colour  # that a sliding tire leaves on it
    dust: Colour  # that it throws up


_HARD = SurfaceLooks((14, 14, 16), (232, 234, 238))
_LOOSE = {
    "grass": SurfaceLooks((74, 58, 34), (150, 138, 100)),
    "gravel": SurfaceLooks((92, 74, 54), (228, 210, 178)),
}


def looks_of(surface: str) -> SurfaceLooks:
    return _LOOSE.get(surface, _HARD)


def is_loose(surface: str) -> bool:
    return surface in _LOOSE


def surfaces_of(road: Road) -> tuple[str, str]:
    """Return the names of what a road is made of, and of what lies round it."""
    on_road, _, outside = (SURFACES[round(kind)] for kind in road.table["surface_kind"][0])
    return (on_road, outside) if road.length else ("asphalt", "asphalt")
