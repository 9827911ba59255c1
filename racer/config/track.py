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
    amplitude: Annotated[float, about("Amplitude of the wave [m]", -100, 100)]
    wavelength: Annotated[float, about("Wavelength [m]", 0.01, 1e6)]
    heading: Annotated[float, about("Direction of the wave, from x [rad]", -100, 100)] = 0
    phase: Annotated[float, about("Phase of the wave [rad]", -100, 100)] = 0


class Patch(Section, frozen=True):
    friction: (
        Annotated[float, about("Grip inside the patch; by default the road's", 0.001, 5)] | None
    ) = None
    x: Annotated[tuple[Place, Place], about("Start and end of the patch along x [m]")] = (0, 0)
    y: Annotated[tuple[Place, Place], about("Start and end of the patch along y [m]")] = (0, 0)
    edge: Annotated[
        float, about("Width of the transition at the patch's edges [m]", 0.001, 1000)
    ] = 0.5

    def faults(self) -> Iterator[tuple[str, str]]:
        for key, (start, end) in (("x", self.x), ("y", self.y)):
            if start > end:
                yield key, "must be [from, to], with the smaller first"


class Roughness(Section, frozen=True):
    """A straight stage with a random surface, after ISO 8608."""

    grade: Annotated[
        Literal["A", "B", "C", "D", "E"],
        about("ISO 8608 road class; each is twice as rough as the last"),
    ]
    seed: Annotated[int, about("Random seed of the rough road", 0, 2**32)] = 0
    length: Annotated[float, about("Length of the rough road [m]", 100, 2000)] = 1000


class RoadSurface(Section, frozen=True):
    slope: Annotated[tuple[Grade, Grade], about("Road gradient: rise per metre along x and y")] = (
        0,
        0,
    )
    harmonics: Annotated[
        tuple[Harmonic, ...],
        about_list("Sine waves: {amplitude, wavelength, heading, phase}", 0, MOST_HARMONICS),
    ] = ()
    friction: Annotated[float, about("Multiplier on the tires' grip", 0.001, 5)] = 1
    patch: Patch | None = None
    crg: Annotated[str, about("OpenCRG file of road heights, as a path relative to this file")] = ""
    crg_friction: Annotated[
        str, about("OpenCRG file of grip, on the same reference line as `crg`")
    ] = ""
    roughness: Roughness | None = None
    position: Annotated[
        tuple[Place, Place, Place], about("World position of the OpenCRG origin [m]")
    ] = (
        0,
        0,
        0,
    )
    heading: Annotated[float, about("World heading of the OpenCRG x axis [rad]", -100, 100)] = 0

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

    name: Annotated[str, about("Text on the feature's sign")] = ""
    x: Annotated[float, about("World x of the middle of the feature's near end [m]", -1e7, 1e7)]
    y: Annotated[float, about("World y of the middle of the feature's near end [m]", -1e7, 1e7)]
    heading_deg: Annotated[float, about("Direction of the feature, from x [deg]", -360, 360)] = 0
    width: Annotated[float, about("Width of the feature [m]", 0.1, 10_000)] = 10
    height: Annotated[float, about("Height of a hump; negative for a dip [m]", -100, 100)] = 0
    rise: Annotated[float, about("Length of the way up [m]", 0.0001, 10_000)] = 0.05
    top: Annotated[float, about("Length of the level part [m]", 0, 10_000)] = 0
    fall: Annotated[float, about("Length of the way down [m]", 0.0001, 10_000)] = 0.05
    rounding: Annotated[float, about("Length of the curves at foot and crest [m]", 0.01, 1000)] = 5
    count: Annotated[int, about("Number of humps", 1, 1000)] = 1
    gap: Annotated[float, about("Gap between humps [m]", 0, 10_000)] = 0
    friction: Annotated[float, about("Multiplier on the road's grip", 0.001, 5)] = 1
    water_depth: Annotated[float, about("Water depth, which makes it a puddle [m]", 0, 0.05)] = 0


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
    closed: Annotated[bool, about("A closed circuit; false makes a point-to-point stage")] = True
    surface: Annotated[Literal["asphalt", "gravel"], about("Surface of the road")] = "asphalt"
    outside: Annotated[
        Literal["grass", "apron"], about("Surface beside the road; an apron grips like asphalt")
    ] = "grass"
    barrier: Annotated[
        float, about("Distance from the kerb to the barriers; 0 for none [m]", 0, 99)
    ] = 10
    scale: Annotated[float, about("Multiplies every length in `points`", 0.001, 1000)] = 1
    width: (
        Annotated[float, about("Road width, overriding the points' widths; not scaled [m]", 1, 100)]
        | None
    ) = None
    start: (
        Annotated[float, about("Run-up from the car to the start line; by default 12 [m]", 0, 1000)]
        | None
    ) = None
    timed: (
        Annotated[
            tuple[float, float],
            about("Start and finish of a stage, as distances along its points [m]"),
        ]
        | None
    ) = None
    timing: Annotated[
        Literal["lap", "skid_pad"],
        about("Timing rule; a skid pad's time is the mean of sectors 1 and 3"),
    ] = "lap"
    kerb_radius: Annotated[
        float, about("Bends tighter than this radius get kerbs [m]", 0, 1000)
    ] = 90
    rib_height: Annotated[float, about("Height of the ribs across the kerbs [m]", 0, 0.05)] = 0.008
    verge: Annotated[float, about("Width of the slope from road to terrain [m]", 2, 100)] = 14
    hills: Annotated[float, about("Height of the land far from the road [m]", 0, 300)] = 25
    kerb_grip: Annotated[float, about("Grip of kerbs, relative to asphalt", 0.01, 2)] = 0.9
    grass_grip: Annotated[float, about("Grip of grass, relative to asphalt", 0.01, 2)] = 0.55
    grass_drag: Annotated[float, about("Rolling resistance coefficient added on grass", 0, 1)] = (
        0.05
    )
    gravel_grip: Annotated[float, about("Grip of gravel, relative to asphalt", 0.01, 2)] = 0.7
    gravel_drag: Annotated[float, about("Rolling resistance coefficient added on gravel", 0, 1)] = (
        0.015
    )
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
        tuple[tuple[Place, Place, Radius], ...],
        about_list("Painted circles, each [x, y, radius] [m]", 0, 8),
    ] = ()
    cones: Annotated[Places, about_list("Orange cones, each [x, y] [m]")] = ()
    blue_cones: Annotated[
        Places, about_list("Blue cones, usually on the left, each [x, y] [m]")
    ] = ()
    yellow_cones: Annotated[
        Places, about_list("Yellow cones, usually on the right, each [x, y] [m]")
    ] = ()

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
