"""The [aero] table of a car file."""

import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal

from racer.config.errors import warn
from racer.config.schema import Section, about, about_list
from racer.physics.layout import MOST_MAP_ROWS, MOST_MAP_STEPS

Offset = Annotated[float, about("", -20, 20)]
Place = tuple[Offset, Offset, Offset]
Size = Annotated[float, about("", 0.001, 30)]
Rate = Annotated[float, about("", 0, 1e4)]


class Wing(Section, kw_only=True, frozen=True):
    area: Annotated[float, about("Wing area [m²]", 0, 50)]
    cl: Annotated[float, about("Lift coefficient; positive is downforce", -20, 20)]
    cd: Annotated[float, about("", 0, 20)] = 0
    position: Annotated[Place, about("Forward, left and up from the centre of mass [m]")]


MapRow = tuple[float, float, float, float, float, float]
MAP_COLUMNS = (  # each with its range
    ("front ride height", -0.2, 1), ("rear ride height", -0.2, 1), ("yaw", 0, 180),
    ("downforce area", -50, 50), ("drag area", -50, 50), ("balance", -5, 5),
)  # fmt: skip


class AeroMap(Section, frozen=True):
    rows: Annotated[
        tuple[MapRow, ...],
        about_list(
            "Aero map: rows of [front height, rear height, yaw_deg, ClA, CdA, balance]",
            0,
            MOST_MAP_ROWS,
        ),
    ] = ()
    table: Annotated[str, about("Aero map as a CSV or workbook, instead of rows")] = ""
    adds: Annotated[
        bool, about("Add the map to the body's drag and the wings, instead of replacing them")
    ] = False

    @property
    def axes(self) -> list[list[float]]:
        return [sorted({row[n] for row in self.rows}) for n in range(3)]

    def faults(self) -> Iterator[tuple[str, str]]:
        for row in self.rows:
            for value, (name, least, most) in zip(row, MAP_COLUMNS, strict=True):
                if not least <= value <= most:
                    advice = {"yaw": "Left mirrors right", "balance": "It is a share, or give %"}
                    problem = f"the {name} must be from {least} to {most}, not {value:g}"
                    yield "rows", f"{problem}. {advice.get(name, 'Are its units SI?')}"
            if row[4] <= 0 and not self.adds:
                yield "rows", "a whole car's drag area must be above 0. For a part, set `adds`"
        if self.rows and not self.adds and max(row[3] for row in self.rows) < 0:
            warn("aero.map lifts the car in every row. Downforce is positive here")
        if max(map(len, self.axes)) > MOST_MAP_STEPS:
            yield (
                "rows",
                f"must be a grid, with at most {MOST_MAP_STEPS} values of each height and yaw",
            )
        given = Counter[tuple[float, ...]](row[:3] for row in self.rows)
        for place in itertools.product(*self.axes):
            if (count := given[place]) != 1:
                where = "front {:g} m, rear {:g} m and yaw {:g}°".format(*place)
                yield (
                    "rows",
                    f"{count or 'no'} rows are for {where}. Each mix of the three needs one",
                )


class Aero(Section, frozen=True):
    cd: Annotated[float, about("Drag coefficient of the body", 0, 10)] = 0.35
    area: Annotated[
        Annotated[float, about("", 0, 50)] | Literal["shape"],
        about('Frontal area [m²]; or "shape", to project it from aero.shape'),
    ] = "shape"
    shape: Annotated[
        Literal["box", "sphere", "cylinder"],
        about("Shape from which the frontal area is projected"),
    ] = "box"
    size: (
        Annotated[tuple[Size, Size, Size], about("Size of a box shape; by default the body's [m]")]
        | None
    ) = None
    radius: (
        Annotated[
            float,
            about("Radius of a sphere or cylinder shape; by default half the width [m]", 0.001, 15),
        ]
        | None
    ) = None
    length: (
        Annotated[float, about("Length of a cylinder shape; by default the body's [m]", 0.001, 30)]
        | None
    ) = None
    axis: Annotated[Place, about("Direction of a cylinder shape's axis")] = (1, 0, 0)
    axis_frame: Annotated[Literal["body", "world"], about("Frame in which aero.axis is given")] = (
        "body"
    )
    linear: Annotated[float, about("Linear drag, in proportion to airspeed [N s/m]", 0, 1e4)] = 0
    linear_body: Annotated[
        tuple[Rate, Rate, Rate],
        about("Linear drag along each body axis: forward, left and up [N s/m]"),
    ] = (
        0,
        0,
        0,
    )
    pressure_center: Annotated[
        Place, about("Centre of pressure: forward, left and up from the centre of mass [m]")
    ] = (0, 0, 0)
    wings: Annotated[
        tuple[Wing, ...],
        about_list("Wings, each {area, cl, cd, position}; a positive cl is downforce", 0, 64),
    ] = ()
    map: AeroMap = AeroMap()

    def faults(self) -> Iterator[tuple[str, str]]:
        if not any(abs(part) > 1e-6 for part in self.axis):
            yield "axis", "needs a direction"
