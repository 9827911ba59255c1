"""A car's curves, from the corners that its file names.

Most starts need no solver, which is slow to compile: the bundled corners come measured, and any
other is measured once and kept in the cache.
"""

import functools
import math
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from racer.config.car import MEASURED_STEERING, Linkage, Steering
from racer.config.document import Document
from racer.config.errors import InputError, warn
from racer.config.schema import describe
from racer.config.setup import Setup
from racer.folders import BUNDLED
from racer.formats.cache import Arrays, disk_cached

if TYPE_CHECKING:
    from racer.config.multibody.corner import Corner

MEASURED = BUNDLED / "cars" / "corners" / "measured.json"  # python -m tests.multibody.measured
_SPACING, _FURTHEST = 0.0025, 0.8  # m of travel
_PAST_STOPS = 0.01  # m of measured curve beyond each stop, where the links allow it
_TRACK_SLACK = 0.01  # m


def measure(corner: "Corner") -> Arrays:
    """Put a corner on the rig, and go as far as its links allow."""
    from racer.multibody import geometry
    from racer.multibody.mechanism import announce_compiling
    from racer.multibody.rig import SuspensionRig

    announce_compiling()
    rig, count = SuspensionRig(corner), round(_FURTHEST / _SPACING)
    travel = geometry.sweep_travel(rig, np.linspace(-_FURTHEST, _FURTHEST, 2 * count + 1).round(9))
    found: dict[str, Any] = {k: travel.curves.get(k, ()) for k in Linkage.__struct_fields__}
    found["track"] = geometry.track_of(rig)
    if rig.steers:
        stroke = geometry.rack_for(rig, 1.3 * geometry.USUAL_STEER)
        steering = geometry.sweep_rack(rig, stroke, 26, wheelbase=1.0).curves
        for key, curve in zip(
            MEASURED_STEERING[1:], ("trail", "caster_deg", "kingpin_deg"), strict=True
        ):
            found[key] = np.interp(0, travel.curves["travel"], travel.curves[curve])
        if "ackermann" in steering:
            found["ackermann"] = geometry.usual_ackermann(steering)  # for each metre of wheelbase
    rounded = {name: np.round(values, 8) + 0.0 for name, values in found.items()}
    return rounded | {"locks": np.array(travel.locks, str)}


@functools.lru_cache(maxsize=16)
def measured(corner: "Corner") -> Arrays:
    if bundled := msgspec.json.decode(MEASURED.read_bytes()).get(corner.fingerprint):
        return {name: np.array(values) for name, values in bundled.items()}
    return disk_cached("multibody", corner.fingerprint, lambda: measure(corner))


def linkage_of(setup: Setup, name: str) -> Linkage | None:
    """Return the curves of the "front" or "rear" corner, over the car's own travel."""
    corner, axle = setup.corners[name == "rear"], getattr(setup.car, name)
    if corner is None:
        return None
    found, source = measured(corner), f"{setup.car.name}: the rig's {name}"
    travel, droop, bump = found["travel"], -axle.droop_travel, axle.bump_travel
    for key, short, way in (
        ("droop", travel[0] - droop, "at -"),
        ("bump", bump - travel[-1], "at +"),
    ):
        if short > 1e-9 or len(travel) < 2:
            cause = next((lock for lock in found["locks"] if way in lock), "it locks")
            raise InputError(
                f"{setup.car.name}: {name}.{key}_travel is more than "
                f"{corner.model.label} allows: {cause}"
            )
    if abs(found["track"] - axle.track) > _TRACK_SLACK:
        warn(
            f"{setup.car.name}: {name}.track is {axle.track:g} m, and the car keeps that, but the "
            f"hardpoints of {name}.corner make it {found['track']:.3f} m"
        )
    # Next to a dead point the curves run away, and the car needs only what lies within its stops.
    margin = min(_PAST_STOPS, (droop - travel[0]) / 2, (travel[-1] - bump) / 2) + _SPACING
    used = (travel > droop - margin) & (travel < bump + margin)
    curves = {k: found[k][used].tolist() for k in Linkage.__struct_fields__ if len(found[k])}
    return _checked(curves, Linkage, f"{source} curves for {corner.model.label}")


def steering_of(setup: Setup) -> Any:
    """Return the car's Steering, with a number for each "corner"."""
    values = {key: getattr(setup.car.steering, key) for key in MEASURED_STEERING}
    if (corner := setup.corners[0]) and "corner" in values.values():
        found, source = measured(corner), corner.model.label
        for key in values:
            scale = setup.car.body.wheelbase if key == "ackermann" else 1
            if values[key] == "corner":
                if not math.isfinite(found.get(key, math.nan)):
                    problem = f"must be a number, since no rack steers {source}"
                    raise InputError(f"{setup.car.name}: steering.{key} {problem}")
                values[key] = float(scale * found[key])
        if setup.car.steering.caster_trail == "corner" and values["caster_trail"] < 0:
            warn(f"{source}: the caster trail is negative. Does x point forward?")
        _checked(values, Steering, f"{setup.car.name}: the rig's steering for {source}")
    return msgspec.structs.replace(setup.car.steering, **values)


def _checked(values: dict[str, Any], schema: Any, source: str) -> Any:
    try:
        return describe(Document(values, source), schema)
    except InputError as error:
        raise InputError(f"{error}. See them with `racer model rig`") from None
