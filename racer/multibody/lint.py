"""What is doubtful in a model as it is written: mostly slips of unit, sign or place."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from racer.config.document import Key
from racer.config.multibody import Model, forces
from racer.config.multibody.fields import GROUND
from racer.multibody.loads import starting_length
from racer.multibody.multibody import Multibody

Grade = Literal["error", "warning", "information"]
_DEEP_CONTACT = 0.1  # of its radius


class Finding(NamedTuple):
    grade: Grade
    message: str


Found = Iterator[tuple[Grade, Key, str]]


def _listed(model: Model, *groups: Found) -> list[Finding]:
    return [
        Finding(grade, str(model.document.error(key, problem)) if key else problem)
        for group in groups
        for grade, key, problem in group
    ]


def as_written(model: Model) -> list[Finding]:
    return _listed(model, _of_whole(model), _of_bodies(model), _of_links(model), _of_loose(model))


def at_start(started: Multibody) -> list[Finding]:
    return _listed(started.model, _of_start(started))


def _of_whole(model: Model) -> Found:
    count = 6 * len(model.bodies) - model.constraints
    summary = f"{len(model.bodies)} × 6 - {model.constraints} constraints = {count} freedoms"
    yield "information", (), f"{summary}; {model.mass:g} kg in all"
    if count < 0:
        yield "warning", ("joints",), "there are more constraints than freedoms"
    if count == 0:
        yield "information", (), "no freedom is left: only drivers can move the model"
    if (gravity := math.hypot(*model.gravity)) and not 9 <= gravity <= 10.5:
        yield "warning", ("gravity",), f"is {gravity:g} m/s². Are the units SI?"
    places = [body.position for body in model.bodies.values()]
    span = np.ptp(places + [joint.location for joint in model.joints.values()], axis=0).max()
    if span > 100 and not any(isinstance(f, forces.TireForce) for f in model.forces.values()):
        yield "warning", ("bodies",), f"the model spans {span:g} m. Are its lengths in millimetres?"
    if model.unused:
        yield "information", (), f"not used: {', '.join(model.unused)}"


def _of_bodies(model: Model) -> Found:
    for name, body in model.bodies.items():
        largest = max(body.inertia)
        if 2 * largest - sum(body.inertia) > 1e-9 * largest:
            problem = "no real body has one moment above the sum of the other two"
            yield "error", ("bodies", name, "inertia"), problem
        if not 1e-6 <= body.mass <= 1e5:
            yield "warning", ("bodies", name, "mass"), f"is {body.mass:g} kg. Are the units SI?"


def _of_links(model: Model) -> Found:
    for name, joint in model.joints.items():
        bodies = [model.bodies[b] for b in (joint.body1, joint.body2) if b != GROUND]
        gaps = [math.dist(joint.location, body.position) for body in bodies]
        if all(g > 0.05 + 3 * math.hypot(*b.box) for g, b in zip(gaps, bodies, strict=True)):
            problem = f"is {min(gaps):.3g} m from the nearer body. Unless given, it is [0, 0, 0]"
            yield "warning", ("joints", name, "location"), problem
    for name, spring in model.forces.items():
        if isinstance(spring, forces.SpringDamper):
            distance = starting_length(model, spring)
            if distance <= 1e-9:
                yield "error", ("forces", name), "its ends are in one place, so it has no direction"
            elif abs((spring.length or distance) - distance) > distance / 2:
                problem = f"is far from the {distance:.3g} m between its ends at the start"
                yield "information", ("forces", name, "length"), problem


def _of_loose(model: Model) -> Found:
    pairs = [(e.body1, e.body2) for e in (*model.joints.values(), *model.forces.values())]
    driven = (model.measures[driver.measure] for driver in model.drivers.values())
    pairs += [(measure.body1, measure.body2) for measure in driven]
    held, touched = {GROUND}, {body for pair in pairs for body in pair}
    while more := {body for pair in pairs if held & {*pair} for body in pair} - held:
        held |= more
    for name in model.bodies:
        if name not in touched:
            yield "information", ("bodies", name), "no joint, force or driver acts on it"
        elif name not in held:
            yield "information", ("bodies", name), "nothing links it to the ground"


def _of_start(started: Multibody) -> Found:
    model = started.model
    if started.redundant:
        listed = ", ".join(started.redundant)
        yield (
            "information",
            (),
            f"redundant, and switched off: {listed}; {started.freedoms} left free",
        )
    for name, force in model.forces.items():
        if isinstance(force, forces.TireForce) and not model.road.has_grid:
            depth, radius = started[f"{name}.penetration"], model.tire_radius(name, force)
            if depth > 0.1 * radius:
                yield "warning", ("forces", name), f"starts {depth:.3g} m into the road"
            if depth < -0.01 * radius:
                yield "information", ("forces", name), f"starts {-depth:.3g} m above the road"
        if isinstance(force, forces.Contact):
            depth = started[f"{name}.penetration"]
            if depth > _DEEP_CONTACT * max(force.radius + (force.radius2 or 0), 0.01):
                yield "warning", ("forces", name), f"starts {depth:.3g} m deep"
