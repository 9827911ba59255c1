"""The colours that go with each kind of surface."""

from typing import NamedTuple

Colour = tuple[int, int, int]


class SurfaceLooks(NamedTuple):
    mark: Colour  # that a sliding tire leaves on it
    dust: Colour  # that it throws up


_HARD = SurfaceLooks((14, 14, 16), (232, 234, 238))
_LOOSE = {
    "grass": SurfaceLooks((74, 58, 34), (150, 138, 100)),
    "gravel": SurfaceLooks((92, 74, 54), (206, 184, 148)),
}


def looks_of(surface: str) -> SurfaceLooks:
    return _LOOSE.get(surface, _HARD)


def is_loose(surface: str) -> bool:
    return surface in _LOOSE
