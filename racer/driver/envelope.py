"""The g-g-v envelope: the accelerations that a car can hold with no yaw moment, at each speed.

At each speed, some sums of slip angles are each held while the throttle, or the brake, rises
through the tires' peak. Those ramps form a net over the g-g plane, and the envelope is where rays
from its middle last cross that net. Nothing is searched for, so it moves smoothly with the setup.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.formats.cache import Arrays, disk_cached
from racer.physics.vehicle.trimming import RAMP, RAMP_TIME
from racer.sim.build import Build
from racer.sim.treadmill import Treadmill, gears_for, on_all_cores, pull_in_gears, rolling_radius

ANGLES = np.linspace(0, math.pi, 41)  # from driving, through cornering, to braking
_SPEEDS = 16
# Both axles' slip angles together, over that at which one tire slides all over.
_SLIP_SUMS = 0, 0.06, 0.13, 0.21, 0.3, 0.4, 0.51, 0.63, 0.76, 0.9, 1.06, 1.25, 1.5, 1.8, 2.2
_COARSE_SUMS = 0, 1.06, 1.5
_SETTLING = 0.8  # s
_FASTEST = 150.0  # m/s


class Envelope(NamedTuple):
    """Arrays by speed. Left mirrors right.

    Each speed's outline is scaled to its extents, and is then a radius at each of ANGLES.
    """

    speeds: Numbers  # m/s
    extents: Numbers  # m/s²: the least and the most ax, and the most ay
    radius: Numbers
    hull: Numbers  # likewise, with its hollows filled
    limit: Numbers  # what holds the car back at each angle, by its place in LIMITS
    steady_ay: Numbers  # m/s² at ax = 0; NaN where the car cannot hold that speed

    @property
    def ax(self) -> Numbers:
        least, most, _ = self.extents.T[..., None]
        return 0.5 * (least + most + (most - least) * self.radius * np.cos(ANGLES))

    @property
    def ay(self) -> Numbers:
        return self.extents[:, 2:] * self.radius * np.sin(ANGLES)


def geared_top_speed(tables: Build) -> float:
    spec = tables.spec[0]
    top = spec["limit_speed"] / spec["ratio"][spec["gears"] + 1] * rolling_radius(tables.spec)
    return float(min(0.975 * top, _FASTEST))


def turning_radius(tables: Build) -> float:
    """Return the tightest circle [m] of the centre of mass, at a crawl."""
    car = tables.setup.car
    inner = car.body.wheelbase / math.tan(min(math.radians(car.steering.lock_deg), 1.5))
    return math.hypot(inner, car.body.wheelbase * car.body.front_share)


def speed_range(tables: Build) -> Numbers:
    """From where grip and not the lock limits a turn, to a little past the top speed [m/s]."""
    spec, speeds = tables.spec[0], np.arange(5.0, _FASTEST, 5.0)  # a small change moves no speed
    area = spec["cd"] * max(spec["shape"]["fixed"], spec["shape"]["faces"][0], spec["shape"]["end"])
    slowing = 0.5 * spec["air_density"] * (area + spec["wing_drag_area"]) / spec["mass"]
    gaining = [v for v in speeds if pull_in_gears(tables.spec, v).max() > slowing * v * v]
    top = min(0.96 * geared_top_speed(tables), max(gaining, default=0.0) + 5.0)
    slowest = min(math.sqrt(12.0 * turning_radius(tables)), 0.5 * top)
    return np.linspace(slowest**0.7, top**0.7, _SPEEDS) ** (1 / 0.7)


def measure_envelope(
    tables: Build,
    speeds: Sequence[float] | Numbers,
    grip: float = 1.0,
    load: float = 1.0,
    coarse: bool = False,
) -> Envelope:
    """`grip` and `load` multiply the setup's grip and gravity. A `coarse` one has only extents."""
    mill, listed = Treadmill(tables, grip, load), [*map(float, speeds)]
    inputs = (
        mill.build.spec.tobytes(),
        tables.setup.tire_model.key,
        tables.method.key,
        listed,
        coarse,
    )

    def outline(speed: float) -> tuple[Any, ...]:
        nets = _nets(mill, speed, _COARSE_SUMS) if coarse else []
        if not (nets and nets[0][1:, :, 1].any(axis=1).all()):  # a tall car tips before those
            nets = _nets(mill, speed, _SLIP_SUMS)
        return _outline(nets)

    def measure() -> Arrays:
        found = on_all_cores(outline, listed)
        columns = np.array(listed), *map(np.array, zip(*found, strict=True))
        return dict(zip(Envelope._fields, columns, strict=True))

    envelope = Envelope(**disk_cached("driver", ("envelope", *inputs), measure))
    if not (np.isfinite(envelope.radius).all() and (envelope.extents[:, 2] > 0.01).all()):
        raise InputError(
            f"{tables.setup.car.name} can hold no turn: it has no grip, or no steering"
        )
    return envelope


def _nets(mill: Treadmill, speed: float, sums: Sequence[float]) -> list[Any]:
    """Return for each gear the samples (ax, ay, limit), by slip and from braking to driving."""

    def ramps(gear: int) -> Numbers:
        rolling, found = mill.rolling(speed, gear), []
        full_slide, way = float(rolling.patch["limit_y"].mean()), 1 if gear else -1
        for share in sums:
            ramp = {"slip_sum": share * full_slide, "pedal_rate": way / RAMP_TIME}
            hold = mill.holding(car := rolling.copy(), speed, mode=RAMP, settling=_SETTLING, **ramp)
            found.append(mill.run(car, hold, _SETTLING + RAMP_TIME)["samples"][::way])
        return np.array(found)

    braking = ramps(0)  # out of gear
    return [np.hstack([braking, ramps(gear)]) for gear in gears_for(mill.build.spec, speed)]


def _outline(nets: list[Any]) -> tuple[Any, ...]:
    pairs = [(net[:, :-1], net[:, 1:]) for net in nets] + [(net[:-1], net[1:]) for net in nets]
    first, second = (np.concatenate([pair[n].reshape(-1, 3) for pair in pairs]) for n in (0, 1))
    straight = np.concatenate([net[0] for net in nets])  # in a turn, scrub would add to braking
    least, most = straight[:, 0].min(), straight[:, 0].max()
    widest = max(net[..., 1].max() for net in nets)

    @np.errstate(all="ignore")
    def scaled(samples: Numbers) -> Any:
        return (2 * samples[:, 0] - least - most) / (most - least) + 1j * samples[:, 1] / widest

    with np.errstate(all="ignore"):
        share = first[:, 0] / (first[:, 0] - second[:, 0])
        crossing = (first[:, 1] + share * (second[:, 1] - first[:, 1]))[(share >= 0) & (share <= 1)]
        start, end = (scaled(ends) * np.exp(-1j * ANGLES[1:-1, None]) for ends in (first, second))
        share = start.imag / (start.imag - end.imag)
        reach = np.where((share >= 0) & (share <= 1), (start + share * (end - start)).real, -np.inf)
    outermost = reach.argmax(axis=1)
    driving, braking = straight[[straight[:, 0].argmax(), straight[:, 0].argmin()], 2]
    limits = driving, *second[outermost, 2], braking
    radius = np.concatenate([[1], reach.max(axis=1), [1]])
    steady = crossing.max() if len(crossing) else np.nan
    return (least, most, widest), radius, _hull(scaled(second)), limits, steady


def _hull(points: Any) -> Numbers:
    """Return the radii of the convex hull of the left half, x + iy, and its mirror image."""
    from scipy.spatial import ConvexHull

    points = np.append(points[np.isfinite(points)], [1, -1, 0.1j])
    both = np.append(points, points.conj())
    sides = ConvexHull(np.column_stack([both.real, both.imag])).equations
    ways = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
    return np.asarray(1 / (ways @ sides[:, :2].T / -sides[:, 2]).max(axis=1))
