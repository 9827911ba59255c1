"""What a picture shows."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np
import pygame
from numpy.typing import NDArray

from racer.config.aero import Wing
from racer.config.car import Body
from racer.config.setup import Setup
from racer.roads.road import Road

if TYPE_CHECKING:
    from racer.render.skids import Slides

Channels = Mapping[str, float]
Size = tuple[int, int]  # pixels

_SQUASH = 0.96  # of a tire's radius, under the car's weight


class WheelPlace(NamedTuple):
    """A hub at rest [m], in body axes from the road beneath the centre of mass."""

    x: float
    y: float
    z: float
    radius: float
    width: float


@dataclass(frozen=True)
class CarLook:
    """All that decides a car's shape."""

    body: Body
    wheels: tuple[WheelPlace, ...]  # in the order of WHEELS
    wings: tuple[Wing, ...] = ()
    steering_ratio: float = 15.0
    limit_rpm: float = 7000.0
    ghost_paint: str = "#cdebff"

    @classmethod
    def of(cls, setup: Setup) -> "CarLook":
        car, body = setup.car, setup.car.body
        axles = (
            (body.wheelbase * (1 - body.front_share), car.front.track, setup.front_tire),
            (-body.wheelbase * body.front_share, car.rear.track, setup.rear_tire),
        )
        wheels = tuple(
            WheelPlace(x, side * track / 2, _SQUASH * tire.radius, tire.radius, tire.width)
            for x, track, tire in axles
            for side in (1, -1)
        )
        return cls(body, wheels, car.aero.wings, car.steering.ratio, car.limit_rpm)

    def as_ghost(self) -> "CarLook":
        return replace(self, body=msgspec.structs.replace(self.body, color=self.ghost_paint))

    @property
    def ends(self) -> tuple[float, float]:
        """Return x [m] of the tail and of the nose. They always clear the wheels."""
        front, rear = self.wheels[0], self.wheels[2]
        overhang = (self.body.length - self.body.wheelbase) / 2
        return rear.x - max(overhang, 1.8 * rear.radius), front.x + max(
            overhang, 1.8 * front.radius
        )

    @property
    def paint(self) -> tuple[int, int, int]:
        red, green, blue = bytes.fromhex(self.body.color[1:])
        return red, green, blue


class ShownCar(NamedTuple):
    look: CarLook
    channels: Channels


def segment_under(road: Road, car: Channels) -> int:
    """Return the circuit's segment that a car is on, which tells the levels of a crossing apart."""
    return road.node_at(car["lap_distance"])


class Scene(NamedTuple):
    road: Road
    cars: Sequence[ShownCar]  # the views follow the first
    cones: NDArray[np.void] | None = None  # as `Simulation.cones`; unless given, all stand
    ghosts: Sequence[ShownCar] = ()  # pale and see-through
    # The first car's rows of channels, oldest first, for its skid marks and the cones that it
    # threw. The last few seconds will do while it is watched; rows later than now are ignored.
    past: NDArray[np.float64] | None = None
    line: NDArray[np.float64] | None = None  # pieces of a RacingLine

    @property
    def wetness(self) -> float:
        """Return 0 for a dry road, and for a log that does not say."""
        wetness = self.cars[0].channels.get("wetness", 0.0) if self.cars else 0.0
        return min(wetness, 1.0) if wetness > 0 else 0.0


class Effects(NamedTuple):
    """What is drawn of the first car's tires."""

    slides: "Slides | None" = None
    skid_marks: bool = False
    smoke: bool = False
    force_arrows: bool = False


NO_EFFECTS = Effects()


class Layer(NamedTuple):
    """A flat picture to lay over a view. Any alpha is straight."""

    surface: pygame.Surface
    place: tuple[int, int]  # of its top left corner, in pixels
    edition: Hashable = None  # while this stays the same, so do the pixels; None promises nothing
