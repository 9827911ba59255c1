"""A whole model's equations, as symbols."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from racer.config.multibody import Model, forces
from racer.multibody import constraints, loads, measures, wheels
from racer.multibody.derivatives import Derivative, Slopes
from racer.multibody.scope import Scope
from racer.multibody.symbols import Scalar, Symbol, Vector

_LOADS: dict[type, Callable[[Scope, Any], Mapping[str, Scalar]]] = {
    forces.SpringDamper: loads.spring_damper,
    forces.TorsionSpring: loads.torsion_spring,
    forces.Bushing: loads.bushing,
    forces.Contact: loads.contact,
    **dict.fromkeys((forces.ConstantForce, forces.ConstantTorque), loads.constant),
    **dict.fromkeys((forces.ExpressionForce, forces.CurveForce), loads.push),
    **dict.fromkeys((forces.ExpressionTorque, forces.CurveTorque), loads.twist),
}


class Equations(Scope):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.weights = Symbol(), Symbol()  # of position and of velocity, in Newton's matrix
        self.channels: dict[str, Scalar] = {"t": self.time}
        self.names |= {name: measures.measure(self, m) for name, m in model.measures.items()}
        for name, body in zip(model.bodies, self.bodies, strict=True):
            self._report("bodies", name, body.channels())
        self.constraints = [
            *(c for name, j in model.joints.items() for c in constraints.joint(self, name, j)),
            *(constraints.driver(self, name, d) for name, d in model.drivers.items()),
        ]
        for c in self.constraints[: len(self.constraints) - len(model.drivers)]:
            self._report("joints", c.element, {f"{c.direction}.lambda": c.multiplier})
        for name, f in model.forces.items():
            if isinstance(f, forces.TireForce):
                self._report("forces", name, wheels.tire(self, name, f))
            else:
                self._report("forces", name, _LOADS[type(f)](self, f))
        for name, sensor in model.sensors.items():
            self._report("sensors", name, measures.sensor(self, sensor))
        for c in self.constraints[len(self.constraints) - len(model.drivers) :]:
            self._report("drivers", c.element, {"lambda": c.multiplier})
        for name, law in model.outputs.items():
            self._report("outputs", name, {"value": self.law(law)})
        self.of_motion = [residual for body in self.bodies for residual in body.residuals()]

    def _report(self, section: str, element: str, channels: Mapping[str, Scalar]) -> None:
        for name, value in channels.items():
            parts = value._asdict() if isinstance(value, Vector) else {"": value}
            for axis, part in parts.items():
                channel = f"{element}.{name}_{axis}".removesuffix("_")
                if channel in self.channels:
                    problem = f"another element of this name has the channel {channel}. Rename one"
                    raise self.model.document.error((section, element), problem)
                self.channels[channel] = part

    def matrix(self) -> Iterator[tuple[int, int, Scalar]]:
        """Yield the rows, columns and entries of Newton's matrix.

        The constraints' rows are the transpose of the columns through which their λ act.
        """
        freedoms = len(self.of_motion)
        leaves: dict[Symbol, Slopes] = {
            c.multiplier: {freedoms + n: 1.0} for n, c in enumerate(self.constraints)
        }
        for body in self.bodies:
            leaves |= body.corrections(*self.weights)
        derivative = Derivative(leaves)
        for row, residual in enumerate(self.of_motion):
            for column, entry in derivative.slopes(residual).items():
                yield row, column, entry
                if column >= freedoms:
                    yield column, row, entry
