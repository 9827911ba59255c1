"""The colours of the ground from above."""

import math

from racer.render.plan.sheet import Colour, mixed

PAINT, DARK, KERB_RED = (226, 226, 220), (24, 25, 28), (196, 52, 44)
BARRIER, RING, CONCRETE = (198, 204, 214), (236, 156, 52), (132, 131, 126)
GROUNDS: dict[str, Colour] = {
    "asphalt": (78, 80, 86),
    "kerb": KERB_RED,
    "grass": (92, 128, 62),
    "gravel": (160, 138, 104),
    "apron": (122, 122, 118),
}
_ICE, _COATING = (140, 182, 216), (136, 70, 60)


def coated(colour: Colour, grip: float) -> Colour:
    """Return ice where there is less grip than the road's 1, and a red coating where more."""
    return mixed(colour, _ICE if grip < 1 else _COATING, min(math.sqrt(abs(1 - grip)), 0.9))
