"""The suspension rig: it holds the chassis, and sets the wheel's height and the rack's place.

It is kinematic. Forces play no part, bushings are ball joints, and the model's own drivers keep
still.
"""

import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from racer.common import Numbers
from racer.config.errors import InputError
from racer.config.multibody import Model
from racer.config.multibody.corner import Corner, Spring
from racer.config.multibody.elements import Body, Component, Displacement, Driver, Joint
from racer.config.multibody.fields import GROUND, Between, Triple
from racer.config.track import RoadSurface
from racer.multibody import diagnostics
from racer.multibody.mechanism import Mechanism

# With their space, these clash with no name in a model.
_TRAVEL, _RACK, _CLAMP = "rig travel", "rig rack", "rig clamp"
_INPUTS = {_TRAVEL: "travel", _RACK: "rack"}
_ALONG_Y = (0.5**0.5, -(0.5**0.5), 0.0, 0.0)  # puts a joint's z there
_LONGEST_MOVE = 0.0025  # m at a time, so that no link flips over to its other solution
_LEAP = 0.3  # rad; a body that turns more in one move has flipped
_STILL = 1e-6


class Twist(NamedTuple):
    """How the upright moves for each metre of the wheel's rise, or of the rack's slide."""

    turn: Numbers  # rad/m, global
    velocity: Numbers  # of the wheel's centre


class Pose(NamedTuple):
    centre: Numbers
    axle: Numbers  # unit, outward
    foot: Numbers  # the point of the upright that touches the road at rest
    rising: Twist
    steering: Twist | None
    spring_length: float | None  # m
    spring_rate: float | None  # its change, for each metre that the wheel rises


def contact_point(centre: Numbers, axle: Numbers, radius: float) -> Numbers:
    """Return the lowest point of a wheel's rim."""
    up = np.array([0.0, 0.0, 1.0]) - axle[2] * axle
    return centre - radius * up / np.linalg.norm(up)


def _mounted(corner: Corner) -> Model:
    """Return the corner's bodies and links, with the rig's clamp and drivers."""
    model, rack = corner.model, corner.rack
    bodies, joints = dict(model.bodies), dict(corner.links)
    if corner.chassis != GROUND:
        place = bodies[corner.chassis].position
        joints = {_CLAMP: Joint(type="fixed", body1=corner.chassis, location=place), **joints}
    if inner := joints.get(corner.rack_joint):
        rack, end = _RACK, "body2" if inner.body2 in (GROUND, corner.chassis) else "body1"
        bodies[rack] = Body(mass=1, inertia=(0.01, 0.01, 0.01), position=inner.location)
        joints[corner.rack_joint] = replace(inner, **{end: rack})
        joints[rack] = Joint(
            type="prismatic", body1=rack, location=inner.location, orientation=_ALONG_Y
        )

    def along(component: Component, body: str, point: Triple | None = None) -> Displacement:
        return Displacement(
            type="displacement", body1=body, point1=point, component=component, offset="initial"
        )

    moved = {_TRAVEL: along("z", corner.upright, corner.centre)}
    moved |= {_RACK: along("y", rack)} if rack else {}
    measures: dict[str, Between] = dict(moved)
    drivers = {name: Driver(measure=name, motion=_INPUTS[name]) for name in moved}
    for name, driver in model.drivers.items():  # those that repeat the rig's are switched off
        measures[f"rig {name}"] = replace(model.measures[driver.measure], offset="initial")
        drivers[name] = Driver(measure=f"rig {name}", motion=0)
    return dataclasses.replace(
        model,
        parameters={},
        inputs=dict.fromkeys(_INPUTS.values(), 0.0),
        bodies=bodies,
        joints=joints,
        forces={},
        measures=measures,
        splines={},
        drivers=drivers,
        sensors={},
        outputs={},
        road=RoadSurface(),
    )


class SuspensionRig:
    def __init__(self, corner: Corner) -> None:
        self.corner = corner
        self.lock = ""  # why the last sweep ended early
        self._mechanism = mechanism = Mechanism(_mounted(corner))
        self._state, self._places = (
            mechanism.state,
            {b: n for n, b in enumerate(mechanism.model.bodies)},
        )
        self._written = self._state.position.copy(), self._state.axes.copy()
        self._rows = {name: n for n, name in enumerate(mechanism.constraints)}
        self._joints = np.array(["." in name for name in mechanism.constraints])
        held = mechanism.choose_constraints()
        self._rest = self._state.whole.copy()
        self.steers = _RACK in self._rows and bool(mechanism.active[self._rows[_RACK]])
        self._check(held)
        self.steers = self.steers and abs(self._twist(self._move_for(_RACK)).turn[2]) > _STILL
        rising = self._move_for(_TRAVEL)
        moving = (s for s in corner.springs if abs(self._stretch(s, rising)[1]) > _STILL)
        self.spring = next(moving, None)

    def _check(self, held: Numbers) -> None:
        """`held` is a basis of the moves that the constraints prevent."""
        corner = self.corner
        source, first = corner.model.label, 6 * self._places[corner.upright]
        if not self._mechanism.active[self._rows[_TRAVEL]]:
            raise InputError(
                f"{source}: the wheel on {corner.upright} cannot rise. Its joints hold it, two "
                "links lie in one line, or one has no length"
            )
        if ((held[:, first : first + 6] ** 2).sum(0) < 1 - _STILL).any():
            raise InputError(
                f"{source}: {corner.upright} can still move while the rig holds the wheel's height"
                f"{' and the rack' * self.steers}. Name the rack and the chassis, or look for a "
                "link that is missing or has no length"
            )

    def at_rest(self) -> Pose:
        self._mechanism.restore(self._rest)
        return self._pose()

    def sweep(self, travels: Numbers, racks: Numbers) -> Iterator[Pose]:
        """Go from rest through these places [m], and stop where the mechanism locks."""
        mechanism, inputs = self._mechanism, self._state.inputs
        mechanism.restore(self._rest)
        self.lock = ""
        for goal in np.column_stack([travels, racks]):
            moves = int(np.ceil(abs(goal - inputs).max() / _LONGEST_MOVE - 1e-9))
            for place in np.linspace(inputs.copy(), goal, moves + 1)[1:]:
                before = self._state.whole.copy()
                if not self._reach(place):
                    self.lock = self._blame(before, place)
                    return
            yield self._pose()

    def _reach(self, place: Numbers) -> bool:
        mechanism, axes = self._mechanism, self._state.axes.copy()
        self._state.inputs[:] = place
        mechanism.move(np.zeros(mechanism.freedoms))
        if not mechanism.close():
            return False
        is_whole = (abs(mechanism.violations[self._joints]) < _STILL).all()
        return bool(is_whole and abs(self._state.axes - axes).max() < _LEAP)

    def _blame(self, before: Numbers, place: Numbers) -> str:
        """Creep up on the dead point, where the joints that lock stand out."""
        mechanism = self._mechanism
        for _ in range(8):
            mechanism.restore(before)
            middle = (self._state.inputs + place) / 2
            before, place = (
                (self._state.whole.copy(), place) if self._reach(middle) else (before, middle)
            )
        mechanism.restore(before)
        travel, rack = 1000 * self._state.inputs
        where = f"{rack:+.1f} mm of rack" if rack else f"{travel:+.1f} mm of travel"
        return (
            f"the mechanism locks at {where}, most likely at {diagnostics.of_dead_point(mechanism)}"
        )

    def _move_for(self, driver: str) -> Numbers:
        changes = np.zeros(len(self._rows))
        changes[self._rows[driver]] = 1
        return self._mechanism.move_for(changes).reshape(-1, 6)

    def _carried(
        self, body: str, point: Numbers | Triple, move: Numbers
    ) -> tuple[Numbers, Numbers]:
        """Return where a body's point is now, and how far a small move takes it."""
        if body == GROUND:
            return np.array(point), np.zeros(3)
        n, (positions, axes) = self._places[body], self._written
        local, now = axes[n] @ (point - positions[n]), self._state.axes[n]
        return self._state.position[n] + local @ now, move[n, :3] + np.cross(
            move[n, 3:], local
        ) @ now

    def _twist(self, move: Numbers) -> Twist:
        n = self._places[self.corner.upright]
        velocity = self._carried(self.corner.upright, self.corner.centre, move)[1]
        return Twist(move[n, 3:] @ self._state.axes[n], velocity)

    def _stretch(self, spring: Spring, move: Numbers) -> tuple[float, float]:
        """Return a spring's length, and its change under a small move."""
        line, change = np.diff([self._carried(*end, move) for end in spring.ends], axis=0)[0]
        length = float(np.linalg.norm(line))
        return length, float(line @ change / length) if length else 0.0

    def _pose(self) -> Pose:
        corner, rising = self.corner, self._move_for(_TRAVEL)
        middle, outward = np.array(corner.centre), np.array(corner.axle)
        centre, tip, foot = (
            self._carried(corner.upright, point, rising)[0]
            for point in (middle, middle + outward, contact_point(middle, outward, corner.radius))
        )
        steering = self._twist(self._move_for(_RACK)) if self.steers else None
        spring = self._stretch(self.spring, rising) if self.spring else (None, None)
        return Pose(centre, tip - centre, foot, self._twist(rising), steering, *spring)
