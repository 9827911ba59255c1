"""A multibody model: checked, with its formulas worked out and its named points in place."""

from collections.abc import Mapping
from dataclasses import dataclass

from racer.config.document import Document
from racer.config.formulas import Formula, parse
from racer.config.multibody.elements import Body, Driver, Joint, Sensor, Shape, Spline
from racer.config.multibody.fields import GROUND, ORIGIN, Between, Law, Triple
from racer.config.multibody.forces import TireForce
from racer.config.multibody.running import Checks, Solver
from racer.config.tire import TireDescription
from racer.config.track import RoadSurface

MOST_BODIES = 200
MOST_ELEMENTS = 2000  # in any other section
MOST_CONSTRAINTS = 2400


@dataclass(frozen=True)
class Model:
    name: str
    document: Document  # says on which line a key stands
    gravity: Triple
    parameters: Mapping[str, float]
    inputs: Mapping[str, float]
    points: Mapping[str, Triple]
    bodies: Mapping[str, Body]
    shapes: Mapping[str, list[Shape]]  # by body, and of the ground
    joints: Mapping[str, Joint]
    forces: Mapping[str, Between]
    measures: Mapping[str, Between]
    splines: Mapping[str, Spline]  # with x and y, even where a file gave them
    drivers: Mapping[str, Driver]
    sensors: Mapping[str, Sensor]
    outputs: Mapping[str, Law]
    tires: Mapping[str, TireDescription]  # of the tire forces that name one of ours
    road: RoadSurface
    solver: Solver
    checks: Checks
    unused: tuple[str, ...]  # parameters, points and frames that nothing refers to

    @property
    def label(self) -> str:
        """Name its file, and wherever else its points come from."""
        moved = (origin for key, origin in self.document.origins.items() if key[0] == "points")
        others = dict.fromkeys(origin.partition(", line ")[0] for origin in moved)
        return self.document.source + f" (with points from {', '.join(others)})" * bool(others)

    @property
    def mass(self) -> float:
        return sum(body.mass for body in self.bodies.values())

    @property
    def constraints(self) -> int:
        return sum(len(joint.fixed) for joint in self.joints.values()) + len(self.drivers)

    def point(self, body: str, given: Triple | None) -> Triple:
        """Return a point of an element, which is its body's centre of mass unless given."""
        return given or (ORIGIN if body == GROUND else self.bodies[body].position)

    def law(self, law: Law) -> Formula:
        return parse(law, self.splines) if isinstance(law, str) else Formula((law,))

    def tire_radius(self, name: str, force: TireForce) -> float:
        return force.radius or (
            self.tires[name].radius if isinstance(force.tire, str) else force.tire.r0
        )
