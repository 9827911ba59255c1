"""Materials that several shapes share."""

from racer.render.shapes.mesh import Finish

RUBBER = Finish((36, 36, 39), 0.05)
TRIM = Finish((24, 25, 28), 0.15)
CARBON = Finish((44, 46, 52), 0.6)
ALLOY = Finish((205, 209, 216), 0.7)
STEEL = Finish((98, 101, 108), 0.4)
LEATHER = Finish((158, 112, 72), 0.1)
GLASS = Finish((120, 155, 175), 1.0)
WHITE = Finish((238, 238, 234), 0.6)
HEAD_LIGHT = Finish((225, 236, 250), 1.0)
TAIL_LIGHT = Finish((205, 24, 22), 0.8, brake_light=1.0)
AMBER = Finish((245, 160, 40), 0.8)
