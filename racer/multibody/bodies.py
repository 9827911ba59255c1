"""A body as symbols: its state, what it carries, and the loads on it."""

from collections.abc import Iterator
from functools import cached_property

from racer.config.multibody import elements
from racer.config.multibody.fields import ORIGIN, UNTURNED, Quaternion, Triple
from racer.config.multibody.placing import axes_of
from racer.multibody.derivatives import Slopes
from racer.multibody.symbols import Axes, Scalar, Symbol, Vector, sqrt

UNITS = Axes(Vector(1.0, 0.0, 0.0), Vector(0.0, 1.0, 0.0), Vector(0.0, 0.0, 1.0))


def _leaves() -> Vector:
    return Vector(Symbol(), Symbol(), Symbol())


def _tidied(values: Vector) -> Vector:
    """Round off what is nearly 0 or ±1, as after a quarter turn, so that it leaves the tape."""
    return Vector(*(float(round(v)) if abs(v - round(v)) < 1e-15 else v for v in values))


def axes_from(orientation: Quaternion) -> Axes:
    return Axes(*(_tidied(Vector(*axis)) for axis in axes_of(orientation).T.tolist()))


class Carrier:
    """Something still: the ground, or a body as its file places it."""

    def __init__(self, position: Triple = ORIGIN, orientation: Quaternion = UNTURNED) -> None:
        self._start = self.position = Vector(*position)
        self._start_axes = self.axes = axes_from(orientation)
        self.spin = Vector()  # angular velocity, in its own axes
        self._carried: dict[tuple[float, ...], Vector] = {}

    def direction(self, at_start: Triple) -> Vector:
        """Return what has become of a vector that was fixed to it at t = 0."""
        if at_start not in self._carried:
            local = _tidied(self._start_axes.to_local(at_start))
            self._carried[at_start] = self.axes.to_global(local)
        return self._carried[at_start]

    def arm(self, point: Triple) -> Vector:
        """Return the vector from its centre to a point that it carries."""
        return self.direction(Vector(*point) - self._start)

    def point(self, point: Triple) -> Vector:
        return self.position + self.arm(point)

    def frame(self, orientation: Quaternion) -> Axes:
        return Axes(*map(self.direction, axes_from(orientation)))

    @cached_property
    def angular_velocity(self) -> Vector:
        return self.axes.to_global(self.spin)

    velocity = Vector()

    def velocity_at(self, arm: Vector) -> Vector:
        return self.velocity + self.angular_velocity.cross(arm)

    def push(self, force: Vector, arm: Vector) -> None:
        """Apply a force at the end of an arm from its centre. Both are global."""

    def twist(self, torque: Vector) -> None:
        """Apply a global torque."""


class Body(Carrier):
    def __init__(self, index: int, body: elements.Body, gravity: Triple) -> None:
        super().__init__(body.position, body.orientation)
        self.first, self.mass, self.inertia = 6 * index, body.mass, body.inertia
        self.position, self.attitude = _leaves(), [Symbol() for _ in range(4)]
        self.axes = Axes(_leaves(), _leaves(), _leaves())
        self.velocity, self.spin = _leaves(), _leaves()
        self.acceleration, self.spin_rate = _leaves(), _leaves()
        self.shift, self.turn = _leaves(), _leaves()  # over this step
        self._force, self._torque = Vector(*gravity) * body.mass, Vector()
        self.efforts: list[Scalar] = [0.0] * 6  # further loads, each along one of its velocities

    def push(self, force: Vector, arm: Vector) -> None:
        self._force += force
        self._torque += arm.cross(force)

    def twist(self, torque: Vector) -> None:
        self._torque += torque

    def _times_inertia(self, vector: Vector) -> Vector:
        return Vector(*(moment * part for moment, part in zip(self.inertia, vector, strict=True)))

    def residuals(self) -> list[Scalar]:
        """Return what is left of Newton's and Euler's equations."""
        linear = self.acceleration * self.mass - self._force
        angular = self._times_inertia(self.spin_rate) + self.spin.cross(
            self._times_inertia(self.spin)
        )
        angular -= self.axes.to_local(self._torque)
        return [
            part - effort for part, effort in zip((*linear, *angular), self.efforts, strict=True)
        ]

    def _turned_axes(self, turn: Vector) -> Iterator[tuple[Symbol, Scalar]]:
        """Yield each component of the axes, with its change under a small turn in those axes."""
        for axis, unit in zip(self.axes, UNITS, strict=True):
            yield from zip(axis, self.axes.to_global(turn.cross(unit)), strict=True)

    def rates(self) -> dict[Symbol, Slopes]:
        """Return its leaves' slopes in time."""
        pairs = zip(
            (*self.position, *self.velocity, *self.spin),
            (*self.velocity, *self.acceleration, *self.spin_rate),
            strict=True,
        )
        return {leaf: {0: rate} for leaf, rate in (*pairs, *self._turned_axes(self.spin))}

    def displacements(self, weight: Scalar = 1.0) -> dict[Symbol, Slopes]:
        """Return its leaves' slopes along the six small moves that it can make."""
        slopes: dict[Symbol, dict[int, Scalar]] = {}
        for i, unit in enumerate(UNITS):
            slopes[self.position[i]] = {self.first + i: weight}
            for leaf, change in self._turned_axes(unit * weight):
                if change != 0:
                    slopes.setdefault(leaf, {})[self.first + 3 + i] = change
        return dict(slopes)

    def corrections(self, of_position: Symbol, of_velocity: Symbol) -> dict[Symbol, Slopes]:
        """Return its leaves' slopes against Newton's six unknowns.

        A turn from the present attitude changes the step's turn Δ by (I + Δ×/2 + Δ×Δ×/12) of it.
        """
        once = [self.turn.cross(unit) for unit in UNITS]
        turns = [
            unit + a * 0.5 + self.turn.cross(a) * (1 / 12)
            for unit, a in zip(UNITS, once, strict=True)
        ]
        slopes = self.displacements(of_position)
        for i in range(3):
            slopes[self.velocity[i]] = {self.first + i: of_velocity}
            slopes[self.acceleration[i]] = {self.first + i: 1.0}
            row: Slopes = {self.first + 3 + j: turns[j][i] for j in range(3)}
            slopes[self.spin_rate[i]] = row
            slopes[self.spin[i]] = {way: of_velocity * slope for way, slope in row.items()}
        return slopes

    def channels(self) -> dict[str, Scalar]:
        momentum = self._times_inertia(self.spin)
        return {
            "R": self.position,
            **{f"theta{i}": part for i, part in enumerate(self.attitude)},
            "Rdot": self.velocity,
            "omega": self.angular_velocity,
            "omega_body": self.spin,
            "T": 0.5 * (self.mass * (self.velocity @ self.velocity) + momentum @ self.spin),
            "H": self.axes.to_global(momentum),
            "theta_norm": sqrt(sum(part * part for part in self.attitude)),
            "Rddot": self.acceleration,
            "omegadot": self.axes.to_global(self.spin_rate),
            "omegadot_body": self.spin_rate,
        }
