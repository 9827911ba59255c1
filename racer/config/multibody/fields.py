"""The kinds of value that a model file's keys take."""

import re
from typing import Annotated

from msgspec import Meta

from racer.config.schema import Section

GROUND = "ground"
GLOBAL = "global"
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_LARGEST = 1e30  # so that squares and products of a file's numbers stay finite

Number = Annotated[float, Meta(ge=-_LARGEST, le=_LARGEST)]
Positive = Annotated[float, Meta(ge=1 / _LARGEST, le=_LARGEST)]
NotNegative = Annotated[float, Meta(ge=0, le=_LARGEST)]
Triple = tuple[Number, Number, Number]  # in global axes at t = 0, unless a key says otherwise
Quaternion = tuple[Number, Number, Number, Number]  # w, x, y, z; turns local into global
OneOrThree = float | Triple  # msgspec misreads a tuple that shares a union with a bounded number
Law = str | Number

ORIGIN = (0.0, 0.0, 0.0)
UNTURNED = (1.0, 0.0, 0.0, 0.0)


class Between(Section, kw_only=True, frozen=True):
    """An element that joins two bodies."""

    type: str
    body1: str
    body2: str = GROUND


class BetweenPoints(Between, kw_only=True, frozen=True):
    point1: Triple | None = None  # each body's centre of mass, unless given
    point2: Triple | None = None
