"""The schemas of a model's forces."""

from typing import Literal

from racer.config.multibody.elements import Faults
from racer.config.multibody.fields import (
    UNTURNED,
    Between,
    BetweenPoints,
    Law,
    NotNegative,
    Number,
    OneOrThree,
    Positive,
    Quaternion,
    Triple,
)
from racer.config.schema import Section

Frame = Literal["global", "body"]
Rate = Number | str  # or a spline, which gives the load


class SpringDamper(BetweenPoints, kw_only=True, frozen=True):
    """Tension is k (l - length) + d dl/dt + preload. Either rate may name a spline of the load."""

    stiffness: Rate
    damping: Rate = 0
    length: Positive | None = None  # the starting distance, unless given
    preload: Number = 0  # tension is positive


class TorsionSpring(Between, kw_only=True, frozen=True):
    """A torsion spring about the z of `orientation`. Its angle wraps at ±π."""

    orientation: Quaternion = UNTURNED
    stiffness: Rate
    damping: Rate = 0
    angle: Number = 0
    preload: Number = 0


class Bushing(Between, kw_only=True, frozen=True):
    """Each rate is one number, or three along the axes of `orientation`."""

    location: Triple | None = None
    orientation: Quaternion = UNTURNED
    stiffness: OneOrThree
    rot_stiffness: OneOrThree
    damping: OneOrThree = 0
    rot_damping: OneOrThree = 0


class ConstantTorque(Between, kw_only=True, frozen=True):
    """Constant, in global axes or the body's."""

    vector: Triple
    frame: Frame = "global"


class ConstantForce(ConstantTorque, kw_only=True, frozen=True):
    """Constant, in global axes or the body's."""

    point: Triple | None = None


class Push(BetweenPoints, kw_only=True, frozen=True):
    direction: Triple | Literal["line_of_sight"] = "line_of_sight"
    frame: Frame = "global"


class Twist(Between, kw_only=True, frozen=True):
    axis: Triple
    frame: Frame = "global"


class ExpressionForce(Push, kw_only=True, frozen=True):
    """A law, on body1 along `direction` or toward P2, and back on body2."""

    force: Law


class ExpressionTorque(Twist, kw_only=True, frozen=True):
    """A law, about `axis` on body1, and back on body2."""

    torque: Law


class CurveForce(Push, kw_only=True, frozen=True):
    """Along `direction`, of size scale × curve(argument_scale × measure + argument_offset)."""

    measure: str
    curve: str
    scale: Number = 1
    argument_scale: Number = 1
    argument_offset: Number = 0


class CurveTorque(Twist, kw_only=True, frozen=True):
    """A torque about `axis`, sized as a `curve_force` is."""

    measure: str
    curve: str
    scale: Number = 1
    argument_scale: Number = 1
    argument_offset: Number = 0


class Contact(BetweenPoints, kw_only=True, frozen=True):
    """A sphere at P1 on a plane or sphere at P2: δ^exponent (k + d dδ/dt), with friction."""

    geometry: Literal["sphere_plane", "sphere_sphere"] = "sphere_plane"
    radius: NotNegative
    radius2: NotNegative | None = None
    normal: Triple = (0, 0, 1)
    stiffness: NotNegative
    damping: NotNegative = 0
    exponent: Positive = 1.5
    friction: NotNegative = 0
    static_friction: NotNegative | None = None
    stribeck_velocity: Positive = 0.01
    slip_velocity: Positive = 0.001

    def faults(self) -> Faults:
        if self.geometry == "sphere_sphere" and self.radius2 is None:
            yield "radius2", "this key is needed with sphere_sphere"


class PlainTire(Section, frozen=True):
    """The format's own tire: a short Magic Formula."""

    r0: Positive = 0.3
    kz: Positive = 250_000
    cz: NotNegative = 300
    Fz0: Positive = 4000
    Cx: Positive = 1.65
    pDx1: Positive = 1.2
    pDx2: Number = -0.08
    pEx1: Number = 0.3
    pKx1: Number = 22
    pKx3: Number = 0.2
    Cy: Positive = 1.3
    pDy1: Positive = 1.1
    pDy2: Number = -0.1
    pEy1: Number = -0.8
    pKy1: Number = 18
    pKy2: Positive = 1.8
    rBx1: Number = 10
    rBy1: Number = 8
    t0: Number = 0.03
    qBz: Number = 8
    qsy1: Number = 0.012
    v_eps: Positive = 0.5
    w_eps: Positive = 0.5
    eps_z: NotNegative = 20


class TireForce(Between, kw_only=True, frozen=True):
    """A wheel on the road. It spins about its own y."""

    radius: Positive | None = None  # the tire's own, unless given
    tire: PlainTire | str = PlainTire()  # or one of our tires, by name or file


FORCES = {
    "spring_damper": SpringDamper,
    "torsion_spring": TorsionSpring,
    "bushing": Bushing,
    "force": ConstantForce,
    "torque": ConstantTorque,
    "expression_force": ExpressionForce,
    "expression_torque": ExpressionTorque,
    "curve_force": CurveForce,
    "curve_torque": CurveTorque,
    "contact": Contact,
    "tire": TireForce,
}
