"""The schema of a track file."""

import itertools
import marshal
import math
import re
from collections.abc import Iterator
from typing import Annotated, Literal

from racer.config.document import Document
from racer.config.schema import File, Section, about, about_list, describe
from racer.physics.road import MOST_FEATURES, MOST_HARMONICS

LONGEST_TRACK = 300_000  # m
MOST_TRACK_POINTS = 1_000_000

MOST_CONES = 1000
SHORTEST_TRACK = 15  # m

Grade = Annotated[float, about("", -2, 2)]
Place = Annotated[float, about("", -1e7, 1e7)]
Width = Annotated[float, about("", 0.05, 100)]
Bank = Annotated[float, about("", -40, 40)]
Radius = Annotated[float, about("", 1, 10_000)]
Places = tuple[tuple[Place, Place], ...]

RECORDED = "recorded "


def as_recorded(path: str) -> str:
    """Return the name that stands for a road's file in a recording. It is never opened."""
    return path and RECORDED + re.split(r"[/\\]", path)[-1].removeprefix(RECORDED)


class Harmonic(Section, kw_only=True, frozen=True):
    amplitude: Annotated[float, about("[m]", -100, 100)]
    wavelength: Annotated[float, about("[m]", 0.01, 1e6)]
    heading: Annotated[float, about("Of the wave, from x [rad]", -100, 100)] = 0
    phase: Annotated[float, about("[rad]", -100, 100)] = 0


class Patch(Section, frozen=True):
    friction: Annotated[float, about("Inside it; unless given, the road's", 0.001, 5)] | None = None
    x: Annotated[tuple[Place, Place], about("From and to [m]")] = (0, 0)
    y: Annotated[tuple[Place, Place], about("From and to [m]")] = (0, 0)
    edge: Annotated[float, about("Width of the change [m]", 0.001, 1000)] = 0.5

    def faults(self) -> Iterator[tuple[str, str]]:
        for key, (start, end) in (("x", self.x), ("y", self.y)):
            if start > end:
                yield key, "must be [from, to], with the smaller first"


class Roughness(Section, frozen=True):
    """A straight stage with a random surface, after ISO 8608."""

    grade: Annotated[Literal["A", "B", "C", "D", "E"], about("Its class; each is twice as rough")]
    seed: Annotated[int, about("Each gives another road", 0, 2**32)] = 0
    length: Annotated[float, about("[m]", 100, 2000)] = 1000


class RoadSurface(Section, frozen=True):
    slope: Annotated[tuple[Grade, Grade], about("Rise per metre along x and y")] = (0, 0)
    harmonics: Annotated[
        tuple[Harmonic, ...],
        about_list("Sine waves: {amplitude, wavelength, heading, phase}", 0, MOST_HARMONICS),
    ] = ()
    friction: Annotated[float, about("Multiplies the tire's grip", 0.001, 5)] = 1
    patch: Patch | None = None
    crg: Annotated[str, about("An OpenCRG file of heights, as a path from this file")] = ""
    crg_friction: Annotated[str, about("Another, of grip, on the same reference line")] = ""
    roughness: Roughness | None = None
    position: Annotated[tuple[Place, Place, Place], about("Of the OpenCRG's origin [m]")] = (
        0,
        0,
        0,
    )
    heading: Annotated[float, about("Of the OpenCRG's x axis [rad]", -100, 100)] = 0

    @property
    def has_grid(self) -> bool:
        return bool(self.crg or self.roughness)

    def faults(self) -> Iterator[tuple[str, str]]:
        analytic = {"slope": any(self.slope), "harmonics": self.harmonics, "patch": self.patch}
        for key, given in (analytic | {"crg": self.crg}).items() if self.roughness else ():
            if given:
                yield key, "does not go with `roughness`"
        measured = {
            "crg_friction": self.crg_friction,
            "position": any(self.position),
            "heading": self.heading,
        }
        for key, given in (analytic if self.crg else measured).items():
            if given:
                yield key, "does not go with `crg`" if self.crg else "needs `crg`"


class Feature(Section, kw_only=True, frozen=True):
    """A ramp, bumps, a puddle or a strip of other grip: humps of a rise, a top and a fall."""

    name: Annotated[str, about("For its sign")] = ""
    x: Annotated[float, about("Of the middle of its near end [m]", -1e7, 1e7)]
    y: Annotated[float, about("[m]", -1e7, 1e7)]
    heading_deg: Annotated[float, about("From x", -360, 360)] = 0
    width: Annotated[float, about("[m]", 0.1, 10_000)] = 10
    height: Annotated[float, about("Negative for a dip [m]", -100, 100)] = 0
    rise: Annotated[float, about("Length of the way up [m]", 0.0001, 10_000)] = 0.05
    top: Annotated[float, about("Length of the level part [m]", 0, 10_000)] = 0
    fall: Annotated[float, about("Length of the way down [m]", 0.0001, 10_000)] = 0.05
    rounding: Annotated[float, about("Length of the curves at foot and crest [m]", 0.01, 1000)] = 5
    count: Annotated[int, about("Of humps", 1, 1000)] = 1
    gap: Annotated[float, about("Between humps [m]", 0, 10_000)] = 0
    friction: Annotated[float, about("Multiplies the road's", 0.001, 5)] = 1
    water_depth: Annotated[float, about("Makes it a puddle [m]", 0, 0.05)] = 0


class Circuit(Section, kw_only=True, frozen=True):
    points: Annotated[
        tuple[tuple[Place, Place, Place, Width, Bank], ...],
        about_list(
            "[x, y, z, width, bank_deg] along the centre line, from the start line; a positive "
            "bank raises the left edge",
            4,
            MOST_TRACK_POINTS,
        ),
    ]
    closed: Annotated[bool, about("If not, a stage from the first point to the last")] = True
    surface: Annotated[Literal["asphalt", "gravel"], about("Of the road")] = "asphalt"
    outside: Annotated[Literal["grass", "apron"], about("An apron grips as asphalt does")] = "grass"
    barrier: Annotated[float, about("From the kerb to the barriers; 0 for none [m]", 0, 99)] = 10
    scale: Annotated[float, about("Multiplies every length in `points`", 0.001, 1000)] = 1
    width: (
        Annotated[float, about("In place of the points' widths, and not scaled [m]", 1, 100)] | None
    ) = None
    start: (
        Annotated[float, about("From the car to the start line; unless given, 12 [m]", 0, 1000)]
        | None
    ) = None
    timed: (
        Annotated[tuple[float, float], about("A stage's start and finish, along its points [m]")]
        | None
    ) = None
    timing: Annotated[
        Literal["lap", "skid_pad"], about("A skid pad's time is the mean of sectors 1 and 3")
    ] = "lap"
    kerb_radius: Annotated[float, about("Tighter bends get kerbs [m]", 0, 1000)] = 90
    rib_height: Annotated[float, about("Of the ribs across the kerbs [m]", 0, 0.05)] = 0.008
    verge: Annotated[float, about("Width of the slope from road to terrain [m]", 2, 100)] = 14
    hills: Annotated[float, about("Height of the land far from the road [m]", 0, 300)] = 25
    kerb_grip: Annotated[float, about("Against asphalt", 0.01, 2)] = 0.9
    grass_grip: Annotated[float, about("Against asphalt", 0.01, 2)] = 0.55
    grass_drag: Annotated[float, about("Added to the rolling resistance", 0, 1)] = 0.05
    gravel_grip: Annotated[float, about("Against asphalt", 0.01, 2)] = 0.7
    gravel_drag: Annotated[float, about("Added to the rolling resistance", 0, 1)] = 0.015
    sectors: Annotated[
        tuple[float, float], about("Where sectors 1 and 2 end, as shares of the lap")
    ] = (0.333, 0.667)

    @property
    def line(self) -> tuple[tuple[float, ...], ...]:
        """Return the scaled points. A loop ends with the first again, even if the file does not."""
        points = self.points
        if self.closed:
            points = (*(points[:-1] if points[0][:2] == points[-1][:2] else points), points[0])
        scale = self.scale
        return tuple(
            (scale * x, scale * y, scale * z, self.width or scale * width, bank)
            for x, y, z, width, bank in points
        )

    def faults(self) -> Iterator[tuple[str, str]]:
        line = self.line
        gaps = [math.dist(a[:2], b[:2]) for a, b in itertools.pairwise(line)]
        if not all(1 <= point[3] <= 100 for point in line):
            yield "points", "the road must be from 1 to 100 m wide. Mend the widths, or set `width`"
        if not 0.01 <= self.sectors[0] <= self.sectors[1] - 0.01 <= 0.98:
            yield "sectors", "must be two rising shares of the lap, such as [0.3, 0.7]"
        if min(gaps) < 0.01:
            yield "points", f"point {gaps.index(min(gaps)) + 1} and the next are in the same place"
        if sum(gaps) > LONGEST_TRACK:
            yield "points", f"a track may be at most {LONGEST_TRACK // 1000} km long"
        if sum(gaps) < SHORTEST_TRACK:
            yield "points", f"a circuit must be at least {SHORTEST_TRACK} m long"
        if self.timed and self.closed:
            yield "timed", "is for a stage. A loop is timed from its first point"
        elif self.timed:
            start, finish = (self.scale * place for place in self.timed)
            if not 0 <= start <= finish - 5 <= sum(gaps) - 4.9:
                yield "timed", f"must be [start, finish], over 5 m apart, within {sum(gaps):.1f} m"


class Track(File, kw_only=True, frozen=True):
    road: RoadSurface = RoadSurface()
    circuit: Circuit | None = None
    features: Annotated[
        tuple[Feature, ...],
        about_list("Ramps, bumps, puddles and strips of other grip", 0, MOST_FEATURES),
    ] = ()
    rings: Annotated[
        tuple[tuple[Place, Place, Radius], ...], about_list("Painted: [x, y, radius] [m]", 0, 8)
    ] = ()
    cones: Annotated[Places, about_list("[x, y] of each orange one [m]")] = ()
    blue_cones: Annotated[Places, about_list("Likewise; by custom on the left")] = ()
    yellow_cones: Annotated[Places, about_list("Likewise; by custom on the right")] = ()

    @property
    def all_cones(self) -> tuple[Places, ...]:
        """Return them in the order of CONE_COLOURS."""
        return self.cones, self.blue_cones, self.yellow_cones

    def faults(self) -> Iterator[tuple[str, str]]:
        if sum(map(len, self.all_cones)) > MOST_CONES:
            yield "cones", f"a track may have at most {MOST_CONES} cones"
        if self.circuit and self.road.has_grid:
            key = "crg" if self.road.crg else "roughness"
            yield "circuit", f"does not go with `road.{key}`, which has a centre line of its own"


_latest: tuple[bytes, Track] | None = None


def describe_track(document: Document) -> Track:
    """Remember the last one: a real circuit takes frames to check, and every change asks again."""
    global _latest
    try:
        values, latest = marshal.dumps({**document.values}, 2), _latest  # == takes 1 for true
    except ValueError:  # a date, say, which the check will name
        return describe(document, Track)
    if not latest or latest[0] != values:
        latest = _latest = values, describe(document, Track)
    return latest[1]
