"""The schema of a track file."""

import itertools
import math
from collections.abc import Iterator
from typing import Annotated

from racer.config.schema import File, Section, about, about_list
from racer.physics.road import MOST_HARMONICS

LONGEST_TRACK = 300_000  # m
MOST_TRACK_POINTS = 1_000_000

MOST_CONES = 1000

Grade = Annotated[float, about("", -2, 2)]
Place = Annotated[float, about("", -1e7, 1e7)]
Width = Annotated[float, about("", 0.05, 100)]
Bank = Annotated[float, about("", -40, 40)]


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


class RoadSurface(Section, frozen=True):
    slope: Annotated[tuple[Grade, Grade], about("Rise per metre along x and y")] = (0, 0)
    harmonics: Annotated[
        tuple[Harmonic, ...],
        about_list("Sine waves: {amplitude, wavelength, heading, phase}", 0, MOST_HARMONICS),
    ] = ()
    friction: Annotated[float, about("Multiplies the tire's grip", 0.001, 5)] = 1
    patch: Patch | None = None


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
    scale: Annotated[float, about("Multiplies every length in `points`", 0.001, 1000)] = 1
    kerb_radius: Annotated[float, about("Tighter bends get kerbs [m]", 0, 1000)] = 90
    verge: Annotated[float, about("Width of the slope from road to terrain [m]", 2, 100)] = 14
    hills: Annotated[float, about("Height of the land far from the road [m]", 0, 300)] = 25
    kerb_grip: Annotated[float, about("Against asphalt", 0.01, 2)] = 0.9
    grass_grip: Annotated[float, about("Against asphalt", 0.01, 2)] = 0.55
    grass_drag: Annotated[float, about("Added to the rolling resistance", 0, 1)] = 0.05

    sectors: Annotated[
        tuple[float, float], about("Where sectors 1 and 2 end, as shares of the lap")
    ] = (0.333, 0.667)

    @property
    def loop(self) -> tuple[tuple[float, ...], ...]:
        """Return the scaled points, ending with the first again even if the file does not."""
        closed = self.points[0][:2] == self.points[-1][:2]
        points = (*(self.points[:-1] if closed else self.points), self.points[0])
        return tuple((*(self.scale * length for length in point[:4]), point[4]) for point in points)

    def faults(self) -> Iterator[tuple[str, str]]:
        loop = self.loop
        gaps = [math.dist(a[:2], b[:2]) for a, b in itertools.pairwise(loop)]
        if not all(1 <= point[3] <= 100 for point in loop):
            yield "points", "the road must be from 1 to 100 m wide. Mend the widths, or `scale`"
        if not 0.01 <= self.sectors[0] <= self.sectors[1] - 0.01 <= 0.98:
            yield "sectors", "must be two rising shares of the lap, such as [0.3, 0.7]"
        if min(gaps) < 0.01:
            yield "points", f"point {gaps.index(min(gaps)) + 1} and the next are in the same place"
        if sum(gaps) > LONGEST_TRACK:
            yield "points", f"a track may be at most {LONGEST_TRACK // 1000} km long"
        if sum(gaps) < 30:
            yield "points", "a circuit must be at least 30 m long"


class Track(File, kw_only=True, frozen=True):
    road: RoadSurface = RoadSurface()
    circuit: Circuit | None = None
    cones: Annotated[
        tuple[tuple[Place, Place], ...], about_list("[x, y] of each [m]", 0, MOST_CONES)
    ] = ()
