"""The schemas of a model's bodies, shapes, joints, measures, drivers, sensors and splines."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from racer.config.multibody.fields import (
    GLOBAL,
    ORIGIN,
    UNTURNED,
    Between,
    BetweenPoints,
    Law,
    NotNegative,
    Number,
    OneOrThree,
    Positive,
    Quaternion,
    Triple,
)
from racer.config.schema import Section, rises

Faults = Iterator[tuple[str, str]]
Direction = Literal["dx", "ax", "dy", "ay", "dz", "az"]
Component = Literal["x", "y", "z"]
Offset = Number | Literal["none", "initial"]
Index = Annotated[int, Meta(ge=0, le=10**9)]

DIRECTIONS = ("dx", "ax", "dy", "ay", "dz", "az")  # in the order of a joint's constraints
_FIXED = {
    "fixed": "dx dy dz ax ay az",
    "spherical": "dx dy dz",
    "revolute": "dx dy dz ax ay",
    "cylindrical": "dx dy ax ay",
    "prismatic": "dx dy ax ay az",
}


class Shape(Section, kw_only=True, frozen=True):
    type: str
    position: Triple | None = None  # the body's, unless given
    orientation: Quaternion | None = None
    frame: Literal["global", "body"] = "global"
    color: Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")] | None = None
    opacity: Annotated[float, Meta(ge=0, le=1)] = 1


class Box(Shape, kw_only=True, frozen=True):
    """`size` is its whole edges."""

    size: tuple[Positive, Positive, Positive]


class Sphere(Shape, kw_only=True, frozen=True):
    """About its position."""

    radius: Positive


class Cylinder(Shape, kw_only=True, frozen=True):
    """Along its own z."""

    radius: Positive
    length: Positive


class MeshShape(Shape, kw_only=True, frozen=True):
    """An STL or OBJ file. `scale` is one number or three."""

    file: str
    scale: OneOrThree = 1


class Body(Section, kw_only=True, frozen=True):
    """`inertia` is its principal moments about its centre of mass. Velocities are global."""

    mass: Positive
    inertia: tuple[Positive, Positive, Positive]
    position: Triple = ORIGIN
    orientation: Quaternion = UNTURNED
    velocity: Triple = ORIGIN
    angular_velocity: Triple = ORIGIN
    shapes: tuple[object, ...] = ()

    @property
    def box(self) -> Triple:
        """Return the edges of a solid box of this inertia, none under a tenth of the longest."""
        squares = (6 * (sum(self.inertia) - 2 * moment) / self.mass for moment in self.inertia)
        x, y, z = (max(square, 0) ** 0.5 for square in squares)
        least = max(x, y, z) / 10
        return max(x, least), max(y, least), max(z, least)


class Ground(Section, frozen=True):
    shapes: tuple[object, ...] = ()


class Joint(Between, kw_only=True, frozen=True):
    """The free axis is the z of `orientation`."""

    location: Triple = ORIGIN
    orientation: Quaternion = UNTURNED

    @property
    def fixed(self) -> list[str]:
        chosen = self.fix if isinstance(self, GenericJoint) else _FIXED[self.type].split()
        return [direction for direction in DIRECTIONS if direction in chosen]


class GenericJoint(Joint, kw_only=True, frozen=True):
    """Fixes those of dx, dy, dz, ax, ay and az that `fix` lists."""

    fix: Annotated[tuple[Direction, ...], Meta(min_length=1)]

    def faults(self) -> Faults:
        if len(set(self.fix)) < len(self.fix):
            yield "fix", "names a direction twice"


class Velocity(BetweenPoints, kw_only=True, frozen=True):
    """A component of V1 - V2, in global axes or a body's."""

    component: Component
    frame: str = GLOBAL


class Displacement(BetweenPoints, kw_only=True, frozen=True):
    """A component of P1 - P2, in global axes or a body's."""

    component: Component
    frame: str = GLOBAL
    offset: Offset = "none"


class Distance(BetweenPoints, kw_only=True, frozen=True):
    """From P1 to P2."""

    offset: Offset = "none"


class DistanceRate(BetweenPoints, kw_only=True, frozen=True):
    """The rate of the distance."""

    form: Literal["exact", "legacy"] = "exact"


class Turning(Between, kw_only=True, frozen=True):
    """About the z axis of `orientation`, or of `vector` on body1 within `plane` on body2."""

    orientation: Quaternion = UNTURNED
    vector: Triple | None = None
    plane: tuple[Triple, Triple] | None = None
    normalize: bool = True

    def faults(self) -> Faults:
        if (self.vector is None) != (self.plane is None):
            yield "plane" if self.vector else "vector", "`vector` and `plane` come together"
        if self.plane and not all(map(any, self.plane)):
            yield "plane", "a direction cannot be zero"


class Angle(Turning, kw_only=True, frozen=True):
    """Of body1 about the z of `orientation`, or of `vector` in `plane`. It counts whole turns."""

    offset: Offset = "none"
    range: Literal["continuous", "minus_pi_pi", "zero_2pi"] = "continuous"


class AngularRate(Turning, kw_only=True, frozen=True):
    """The rate of an `angle`."""

    form: Literal["exact", "legacy"] = "exact"


class Pointing(Between, kw_only=True, frozen=True):
    """A component of the global `vector`, in the axes of body1 or of `frame`."""

    vector: Triple
    component: Component
    frame: str | None = None  # body1, unless given


class AngularVelocity(Between, kw_only=True, frozen=True):
    """A component of ω1 - ω2."""

    component: Component
    frame: str = GLOBAL


class Driver(Section, kw_only=True, frozen=True):
    """Makes a displacement, distance or angle follow a law of t, easing in over `ramp` [s]."""

    measure: str
    motion: Law
    ramp: NotNegative = 0


class Sensor(Section, kw_only=True, frozen=True):
    """Gives a point's motion and specific force, in axes that the body carries."""

    body1: str
    point: Triple | None = None
    orientation: Quaternion = UNTURNED


class Spline(Section, kw_only=True, frozen=True):
    """A cubic through `x` and `y`, or a file's columns. `zcc` is C2, and level at both ends."""

    type: Literal["akima", "zcc"] = "akima"
    x: tuple[Number, ...] = ()
    y: tuple[Number, ...] = ()
    file: str | None = None
    header_lines: Index = 0
    columns: tuple[Index, Index] = (0, 1)

    def faults(self) -> Faults:
        if self.file is not None:
            if self.x or self.y:
                yield "file", "give either `file`, or `x` and `y`"
        elif len(self.x) < 3:
            yield "x", "a spline needs at least 3 points, in `x` and `y` or in a `file`"
        elif len(self.x) != len(self.y):
            yield "y", f"has {len(self.y)} values, but x has {len(self.x)}"
        elif not rises(self.x):
            yield "x", "must rise from each value to the next"


SHAPES = {"box": Box, "cylinder": Cylinder, "sphere": Sphere, "mesh": MeshShape}
JOINTS = {**dict.fromkeys(_FIXED, Joint), "generic": GenericJoint}
MEASURES = {
    "displacement": Displacement,
    "velocity": Velocity,
    "distance": Distance,
    "distance_rate": DistanceRate,
    "angle": Angle,
    "angular_rate": AngularRate,
    "direction": Pointing,
    "angular_velocity": AngularVelocity,
}
