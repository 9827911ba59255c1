"""A model taken as one corner of a car: which of its elements is which part."""

import hashlib
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np

from racer.config.car import CornerParts
from racer.config.errors import InputError, hint, quoted
from racer.config.multibody import Model, forces
from racer.config.multibody.elements import Joint
from racer.config.multibody.fields import GROUND, BetweenPoints, Triple
from racer.config.multibody.placing import axes_of

_USUAL_NAMES = {
    "upright": ("upright", "carrier", "knuckle", "hub_carrier", "wheel_carrier"),
    "rack": ("rack", "steering_rack"),
    "tie rod": ("tie_rod", "tierod", "track_rod", "trackrod", "toe_link"),
    "wheel": ("wheel_center", "wheel_centre"),
    "chassis": ("chassis",),
}
_RADII = (0.05, 2.0)  # m, between which a wheel centre's height is taken for its tire's radius

Refusal = Callable[[str, str], InputError]  # from a key of CornerParts and its problem


class Spring(NamedTuple):
    name: str
    ends: tuple[tuple[str, Triple], ...]  # each one's body and place


@dataclass(frozen=True, eq=False)
class Corner:
    model: Model
    upright: str
    centre: Triple  # of the wheel
    axle: Triple  # unit, outward
    radius: float  # m, from there to the road
    rack: str  # a body, or "" for none
    rack_joint: str  # or else the joint to slide sideways
    springs: tuple[Spring, ...]  # the first that the wheel moves counts
    chassis: str  # a body, or the ground
    # The file's values, with any table of hardpoints in them, for a recording.
    written: Mapping[str, Any] = field(default_factory=dict)

    @property
    def side(self) -> float:
        """Return 1 on the left, and -1 on the right."""
        return math.copysign(1, self.centre[1])

    @cached_property
    def links(self) -> dict[str, Joint]:
        """Return the model's joints, and a ball joint for each bushing."""
        return dict(self.model.joints) | {
            name + "_" * (name in self.model.joints): Joint(
                type="spherical",
                body1=f.body1,
                body2=f.body2,
                location=self.model.point(f.body1, f.location),
            )
            for name, f in self.model.forces.items()
            if isinstance(f, forces.Bushing)
        }

    @cached_property
    def fingerprint(self) -> str:
        """Return a digest of all that its curves depend on. Masses and rates are no part of it."""
        model = self.model
        poses = {name: (body.position, body.orientation) for name, body in model.bodies.items()}
        held = [model.measures[driver.measure] for driver in model.drivers.values()]
        wheel = self.upright, self.centre, self.axle, self.radius
        parts = (
            poses,
            self.links,
            held,
            wheel,
            self.rack,
            self.rack_joint,
            self.springs,
            self.chassis,
        )
        text = msgspec.json.encode(_rounded(msgspec.to_builtins(parts)))
        return hashlib.sha256(text).hexdigest()[:32]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Corner) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)


def _rounded(value: Any) -> Any:
    """Drop the last bits, in which machines differ."""
    if isinstance(value, dict):
        return {name: _rounded(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 9) + 0.0 if isinstance(value, int | float) else value


def find_corner(model: Model, parts: CornerParts, refuse: Refusal) -> Corner:
    """Take the parts that are named, and look for the others."""
    finder = _Finder(model, parts, refuse)
    upright = finder.upright()
    centre, axle = finder.wheel(upright)
    chassis = (
        finder.named("chassis", model.bodies) or finder.usual("chassis", model.bodies) or GROUND
    )
    if chassis == upright:
        raise refuse("chassis", "cannot be the upright")
    rack, rack_joint = finder.rack(chassis)
    radius, springs = finder.radius(centre, axle), finder.springs()
    return Corner(model, upright, centre, axle, radius, rack, rack_joint, springs, chassis)


def _is_hinge(joint: Joint) -> bool:
    return joint.fixed == ["dx", "ax", "dy", "ay", "dz"]


class _Finder:
    def __init__(self, model: Model, parts: CornerParts, refuse: Refusal) -> None:
        self._model, self._parts, self._refuse = model, parts, refuse

    def named(self, key: str, choices: Collection[str]) -> str:
        name: str = getattr(self._parts, key)
        if name and name not in choices:
            problem = f"{self._model.label} has no {quoted(name)} that could be the {key}"
            raise self._refuse(key, f"{problem}. {hint(name, choices)}")
        return name

    @staticmethod
    def usual(part: str, choices: Collection[str]) -> str:
        return next((name for name in choices if name.lower() in _USUAL_NAMES[part]), "")

    def _hubs(self) -> list[tuple[str, str, Joint]]:
        """Return each body that only spins on another, with that other and the hinge."""
        joints = self._model.joints.values()
        ends = [body for joint in joints for body in (joint.body1, joint.body2)]
        return [
            (wheel, carrier, joint)
            for joint in filter(_is_hinge, joints)
            for wheel, carrier in ((joint.body1, joint.body2), (joint.body2, joint.body1))
            if GROUND not in (wheel, carrier)
            and (wheel == self._parts.wheel or ends.count(wheel) == 1)
        ]

    def upright(self) -> str:
        bodies = self._model.bodies
        if name := self.named("upright", bodies) or self.usual("upright", bodies):
            return name
        hubs = {wheel: carrier for wheel, carrier, _ in self._hubs()}
        carriers = {hubs[self._parts.wheel]} if self._parts.wheel in hubs else set(hubs.values())
        if len(carriers) != 1:
            problem = f"is needed for {self._model.label}: name the body that carries"
            raise self._refuse(
                "upright", f"{problem} the wheel. {hint('', sorted(carriers) or bodies)}"
            )
        return carriers.pop()

    def wheel(self, upright: str) -> tuple[Triple, Triple]:
        """Return its centre, and its axle's outward direction."""
        model = self._model
        name = self.named("wheel", [*model.bodies, *model.points])
        hubs = {wheel: joint for wheel, carrier, joint in self._hubs() if carrier == upright}
        name = name or next(iter(hubs), "") or self.usual("wheel", model.points)
        hub = hubs.get(name) or next(iter(hubs.values()), None)
        if not name:
            problem = f"is needed, since no wheel turns on {upright}: name its body, or a point"
            raise self._refuse("wheel", f"{problem} at its centre")
        centre = model.bodies[name].position if name in model.bodies else model.points[name]
        axle = axes_of(hub.orientation)[:, 2] if hub else np.array([0.0, 1.0, 0.0])
        if abs(axle[1]) < 0.7 or abs(centre[1]) < 0.05:
            problem = f"{name} in {model.label} must stand to one side and roll along x"
            raise self._refuse(
                "wheel", f"{problem}. Axes are x forward, y left from the car's middle and z up"
            )
        return centre, tuple((axle * np.sign(axle[1] * centre[1])).tolist())

    def radius(self, centre: Triple, axle: Triple) -> float:
        radius = self._parts.radius or centre[2] / math.hypot(*axle[:2])
        if not (self._parts.radius or _RADII[0] <= radius <= _RADII[1]):
            problem = f"is needed, since the wheel's centre is at z = {centre[2]:g} m in"
            raise self._refuse(
                "radius",
                f"{problem} {self._model.label}. Is z up from the road, in metres?",
            )
        return radius

    def rack(self, chassis: str) -> tuple[str, str]:
        """Return the body that steers, or else the joint that stands for it."""
        model = self._model
        inner = {n: j for n, j in model.joints.items() if {j.body1, j.body2} & {GROUND, chassis}}
        name = self.named("rack", [*model.bodies, *inner]) or self.usual("rack", model.bodies)
        if not name and (rod := self.usual("tie rod", model.bodies)):
            return "", next((n for n, j in inner.items() if rod in (j.body1, j.body2)), "")
        return (name, "") if name in model.bodies else ("", name)

    def springs(self) -> tuple[Spring, ...]:
        model = self._model
        lines = {n: f for n, f in model.forces.items() if isinstance(f, BetweenPoints)}
        names = [n for n, f in lines.items() if isinstance(f, forces.SpringDamper)]
        names.sort(key=lambda name: "spring" not in name.lower())
        chosen = [name] if (name := self.named("spring", lines)) else names
        return tuple(
            Spring(
                name,
                (
                    (f.body1, model.point(f.body1, f.point1)),
                    (f.body2, model.point(f.body2, f.point2)),
                ),
            )
            for name, f in ((name, lines[name]) for name in chosen)
        )
