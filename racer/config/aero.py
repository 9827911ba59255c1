"""The [aero] table of a car file."""

from collections.abc import Iterator
from typing import Annotated, Literal

from racer.config.schema import Section, about, about_list

Offset = Annotated[float, about("", -20, 20)]
Place = tuple[Offset, Offset, Offset]
Size = Annotated[float, about("", 0.001, 30)]
Rate = Annotated[float, about("", 0, 1e4)]


class Wing(Section, kw_only=True, frozen=True):
    area: Annotated[float, about("[m²]", 0, 50)]
    cl: Annotated[float, about("Positive presses down", -20, 20)]
    cd: Annotated[float, about("", 0, 20)] = 0
    position: Annotated[Place, about("Forward, left and up from the centre of mass [m]")]


class Aero(Section, frozen=True):
    cd: Annotated[float, about("Drag coefficient of the body", 0, 10)] = 0.35
    area: Annotated[
        Annotated[float, about("", 0, 50)] | Literal["shape"],
        about("Frontal area [m²], or the shape's as seen from the oncoming air"),
    ] = "shape"
    shape: Annotated[Literal["box", "sphere", "cylinder"], about("Used if no area is stated")] = (
        "box"
    )
    size: Annotated[tuple[Size, Size, Size], about("box: [m]; unless given, the body's")] | None = (
        None
    )
    radius: (
        Annotated[float, about("sphere, cylinder: [m]; unless given, half the width", 0.001, 15)]
        | None
    ) = None
    length: Annotated[float, about("cylinder: [m]; unless given, the body's", 0.001, 30)] | None = (
        None
    )
    axis: Annotated[Place, about("cylinder: its direction")] = (1, 0, 0)
    axis_frame: Annotated[Literal["body", "world"], about("cylinder: the axes of that")] = "body"
    linear: Annotated[float, about("Drag in proportion to airspeed [N s/m]", 0, 1e4)] = 0
    linear_body: Annotated[tuple[Rate, Rate, Rate], about("The same, forward, left and up")] = (
        0,
        0,
        0,
    )
    pressure_center: Annotated[
        Place, about("Where drag acts: forward, left and up from the centre of mass [m]")
    ] = (0, 0, 0)
    wings: Annotated[
        tuple[Wing, ...],
        about_list("Each {area, cl, cd, position}; a positive cl presses down", 0, 64),
    ] = ()

    def faults(self) -> Iterator[tuple[str, str]]:
        if not any(abs(part) > 1e-6 for part in self.axis):
            yield "axis", "needs a direction"
