"""How a Racer car comes to rest. Its file gives free spring lengths, and ours the result.

Places are in the model's frame, as (forward, left, up) [m]. Any rake is taken as small.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from racer.formats.ini.axles import Axle
from racer.formats.ini.importer import Importer

GRAVITY = 9.80665  # m/s², Racer's own


@dataclass(frozen=True)
class Corner:
    """Either wheel of an axle, at rest."""

    axle: Axle
    wheel_mass: float  # kg
    radius: float  # m, unloaded
    tire_rate: float  # N/m
    spring: float  # N/m
    load: float  # N, on the road
    bump_travel: float  # m
    droop_travel: float  # m
    hub_height: float  # m above the road
    road: float  # m, up from the model's origin
    mount_height: float  # m above the road, of the suspension's upper end


@dataclass(frozen=True)
class Stance:
    front: Corner
    rear: Corner
    mass: float  # kg, of the whole car
    sprung_mass: float  # kg
    centre: NDArray[np.float64]  # of the whole car's mass
    cg_height: float  # m above the road
    inertia_of_points: NDArray[np.float64]  # kg m² in roll, pitch and yaw, of wheels and body

    @property
    def corners(self) -> tuple[Corner, Corner]:
        return self.front, self.rear

    @property
    def wheelbase(self) -> float:
        return self.front.axle.forward - self.rear.axle.forward


def _settle(axle: Axle, sprung_mass: float) -> Corner:
    importer = axle.importer
    wheel_mass = importer.held(
        f"{axle.name}.wheel_mass", axle.number("wheel{}.mass", 20, 0), 1, 2000
    )
    radius = axle.needed("wheel{}.radius", 0.05, 3)
    tire_rate = axle.number("wheel{}.tire_rate", 200_000, 1e3, 1e8)
    spring, free_length = axle.needed("susp{}.k", 100, 5e6), axle.needed("susp{}.restlen", -5, 5)
    length = free_length - sprung_mass * GRAVITY / spring
    shortest = axle.number("susp{}.minlen", length - 0.08)
    longest = axle.number("susp{}.maxlen", max(free_length, shortest))
    if longest < shortest:
        raise importer.error(axle.key("susp{}.maxlen"), "must not be less than minlen")
    if not shortest <= length <= longest:
        stop, length = ("minlen", shortest) if length < shortest else ("maxlen", longest)
        importer.assume(
            f"the {axle.name} rests on its stop at {stop}: its spring is set to carry it there"
        )
    load = (sprung_mass + wheel_mass) * GRAVITY
    hub_height = radius - load / tire_rate
    mount_height = hub_height + length - (axle.given("wheel{}.y") or 0)
    return Corner(
        axle, wheel_mass, radius, tire_rate, spring, load,
        bump_travel=importer.held(f"{axle.name}.bump_travel", length - shortest, 0, 0.8),
        droop_travel=importer.held(f"{axle.name}.droop_travel", longest - length, 0, 0.8),
        hub_height=hub_height,
        road=axle.number("susp{}.y", 0) - mount_height,
        mount_height=mount_height,
    )  # fmt: skip


def find_stance(importer: Importer, front_axle: Axle, rear_axle: Axle) -> Stance:
    sprung_mass = importer.needed("body.mass", 1) + (importer.given("engine.mass", 0) or 0)
    forward, up = importer.number("car.cg.z", 0), importer.number("car.cg.y", 0)
    if aside := importer.given("car.cg.x"):
        importer.assume(f"the centre of gravity is on the centre line, not {aside:g} m to the left")
    share = (forward - rear_axle.forward) / (front_axle.forward - rear_axle.forward)
    if not 0 < share < 1:
        raise importer.error("car.cg.z", "the centre of gravity must lie between the axles")
    front = _settle(front_axle, sprung_mass * share / 2)
    rear = _settle(rear_axle, sprung_mass * (1 - share) / 2)

    road = share * front.road + (1 - share) * rear.road  # under the body's centre
    hubs = [
        (corner.wheel_mass, corner.axle.forward, side * corner.axle.track / 2, corner.hub_height)
        for corner in (front, rear)
        for side in (1, -1)
    ]
    points = np.array([(sprung_mass, forward, 0, up - road), *hubs])
    masses, places = points[:, 0], points[:, 1:]
    centre = np.average(places, axis=0, weights=masses)
    x2, y2, z2 = (masses[:, None] * (places - centre) ** 2).sum(0)
    return Stance(
        front, rear, float(masses.sum()), sprung_mass,
        centre=centre + np.array([0, 0, road]),
        cg_height=float(centre[2]),
        inertia_of_points=np.array([y2 + z2, x2 + z2, x2 + y2]),
    )  # fmt: skip
