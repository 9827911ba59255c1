"""The schema of a car file."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, field

from racer.config.aero import Aero
from racer.config.motors import Battery, Motors
from racer.config.powertrain import Brakes, Curve, Differential, Engine, Motor, Transmission
from racer.config.schema import File, Section, about, about_list, rises
from racer.config.sensors import Sensors
from racer.physics.layout import MOST_DAMPER_KNOTS

Damper = (
    Annotated[float, Meta(ge=0, le=1e6)]
    | Annotated[Curve, Meta(min_length=1, max_length=MOST_DAMPER_KNOTS)]
)
Inertia = Annotated[float, Meta(ge=1, le=1e7)]
Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$", description='Paint, as "#rrggbb"')]

USUAL_TRAIL = 0.025  # m
MEASURED_STEERING = "ackermann", "caster_trail", "caster_deg", "kingpin_deg"  # each may be "corner"


class Body(Section, kw_only=True, frozen=True):
    mass: Annotated[float, about("Total mass, with wheels and driver [kg]", 20, 60_000)]
    wheelbase: Annotated[float, about("Wheelbase [m]", 0.5, 12)]
    front_share: Annotated[
        float, about("Weight distribution: the share on the front axle", 0.1, 0.9)
    ] = 0.5
    cg_height: Annotated[float, about("Height of the centre of gravity, at rest [m]", 0.05, 3)]
    inertia: Annotated[
        tuple[Inertia, Inertia, Inertia],
        about("Roll, pitch and yaw inertia of the whole car about its centre of mass [kg m²]"),
    ]
    length: Annotated[float, about("Overall length [m]", 0.6, 20)]
    width: Annotated[float, about("Overall width [m]", 0.4, 4)]
    height: Annotated[float, about("Overall height [m]", 0.3, 5)]
    ride_height: Annotated[
        float, about("Static ride height: the floor's ground clearance [m]", 0.01, 1)
    ] = 0.14
    style: Annotated[
        Literal["roadster", "hatch", "formula", "gt", "rally"], about("Body shape that is drawn")
    ] = "roadster"
    color: Colour = "#c8281e"
    mesh: Annotated[str, about("A .glb, .gltf or .obj file to draw instead of the style")] = ""
    mesh_turn_deg: Annotated[
        float, about("Turns the mesh to the left, if its nose is not along +Z [deg]", -360, 360)
    ] = 0

    def faults(self) -> Iterator[tuple[str, str]]:
        if self.height < self.ride_height + 0.2:
            yield "height", "must be at least 0.2 m more than ride_height"


class Linkage(Section, kw_only=True, frozen=True):
    """Curves against wheel travel. Each that is given replaces the plain gain, or the corner's."""

    travel: Annotated[
        tuple[float, ...],
        about_list(
            "Wheel travels at which the curves are given, rising; positive in bump [m]", 2, 1000
        ),
    ]
    camber_deg: Annotated[tuple[float, ...], about("Camber change at each travel [deg]")] = ()
    toe_deg: Annotated[
        tuple[float, ...], about("Toe change (bump steer) at each travel [deg]")
    ] = ()
    motion_ratio: Annotated[
        tuple[float, ...], about("Motion ratio at each travel: spring travel over wheel travel")
    ] = ()
    shift_forward: Annotated[
        tuple[float, ...], about("Forward shift of the contact point at each travel [m]")
    ] = ()
    shift_outward: Annotated[
        tuple[float, ...], about("Outward shift of the contact point (scrub) at each travel [m]")
    ] = ()

    def faults(self) -> Iterator[tuple[str, str]]:
        if not rises(self.travel):
            yield "travel", "must rise from each value to the next"
        for key, least, most in (
            ("travel", -1, 1), ("camber_deg", -30, 30), ("toe_deg", -30, 30),
            ("motion_ratio", 0.1, 5), ("shift_forward", -0.5, 0.5), ("shift_outward", -0.5, 0.5),
        ):  # fmt: skip
            values = getattr(self, key)
            if values and len(values) != len(self.travel):
                yield key, f"has {len(values)} values, but travel has {len(self.travel)}"
            if not all(least <= value <= most for value in values):
                yield key, f"must stay from {least} to {most}"


class CornerParts(Section, kw_only=True, frozen=True):
    """What the rig takes for each part of a model. It looks for those that are not named."""

    upright: Annotated[str, about("Name of the body that carries the wheel")] = ""
    rack: Annotated[
        str, about("Name of the steering rack's body, or of the tie rod's inner joint")
    ] = ""
    wheel: Annotated[str, about("Name of the wheel's body, or of a point at its centre")] = ""
    spring: Annotated[str, about("Name of the spring whose motion ratio is measured")] = ""
    chassis: Annotated[
        str, about("Name of the body to hold still, if the ground is not the chassis")
    ] = ""
    radius: Annotated[float, about("Loaded tire radius; 0 puts the road at z = 0 [m]", 0, 2)] = 0


class CornerFile(CornerParts, kw_only=True, frozen=True):
    """A model of the axle's corner, whose curves replace the plain gains."""

    model: Annotated[
        str, about('Multibody model of the corner: a bundled name or a path; "" for none')
    ]
    hardpoints: Annotated[
        str, about("CSV of hardpoints (name, x, y, z) that override the model's")
    ] = ""
    points: Annotated[
        dict[str, tuple[float, float, float]],
        about("Hardpoints that override the model's and the CSV's [m]"),
    ] = field(default_factory=dict)
    parameters: Annotated[dict[str, float], about("Parameters that override the model's")] = field(
        default_factory=dict
    )


class Compliance(Section, frozen=True):
    """Of one wheel, by its tire's loads: a force inward or rearward, or a moment that toes in."""

    toe_by_side_force: Annotated[
        float, about("Lateral force compliance steer: toe-in for an inward force [deg/kN]", -2, 2)
    ] = 0
    toe_by_braking: Annotated[
        float, about("Braking compliance steer: toe-in for a rearward force [deg/kN]", -2, 2)
    ] = 0
    toe_by_moment: Annotated[
        float,
        about("Aligning torque compliance steer, in the torque's direction [deg/kN m]", 0, 50),
    ] = 0
    camber_by_side_force: Annotated[
        float, about("Camber compliance: top outward for an inward force [deg/kN]", -2, 2)
    ] = 0
    camber_by_braking: Annotated[
        float, about("Camber compliance: top outward for a rearward force [deg/kN]", -2, 2)
    ] = 0
    camber_by_moment: Annotated[
        float, about("Camber compliance: top outward for a toe-in torque [deg/kN m]", -50, 50)
    ] = 0


class Axle(Section, kw_only=True, frozen=True):
    tire: Annotated[str, about("The axle's tire: a bundled name, or a path relative to this file")]
    track: Annotated[float, about("Track width, between the contact points [m]", 0.3, 4)]
    wheel_mass: Annotated[float, about("Unsprung mass of one corner [kg]", 1, 2000)]
    wheel_inertia: Annotated[float, about("Spin inertia of one wheel [kg m²]", 0.01, 200)]
    spring: Annotated[float, about("Spring rate, at the spring [N/m]", 100, 5e6)]
    motion_ratio: Annotated[
        float, about("Motion ratio: spring and damper travel over wheel travel", 0.1, 5)
    ] = 1
    bump_damping: Annotated[
        Damper, about("Damper in compression: a rate [N s/m], or points [m/s, N] after [0, 0]")
    ]
    rebound_damping: Annotated[
        Damper, about("Damper in extension: a rate [N s/m], or positive points [m/s, N]")
    ]
    anti_roll_bar: Annotated[
        float,
        about("Anti-roll bar rate: force at each wheel per difference in travel [N/m]", 0, 5e6),
    ] = 0
    heave_spring: Annotated[
        float, about("Heave (third) spring rate: force at each wheel per mean travel [N/m]", 0, 5e6)
    ] = 0
    heave_gap: (
        Annotated[
            float,
            about(
                "Bump travel before the heave spring engages; by default it always acts [m]", 0, 0.8
            ),
        ]
        | None
    ) = None
    ride_height: (
        Annotated[
            float,
            about("Static ride height for the aero map; by default body.ride_height [m]", 0, 1),
        ]
        | None
    ) = None
    bump_travel: Annotated[float, about("Wheel travel from rest to the bump stop [m]", 0, 0.8)] = (
        0.08
    )
    droop_travel: Annotated[
        float, about("Wheel travel from rest to the droop stop [m]", 0, 0.8)
    ] = 0.1
    stop_stiffness: Annotated[
        float, about("Rate of the bump and droop stops, at the wheel [N/m]", 1e3, 1e8)
    ] = 3e5
    camber_deg: Annotated[
        float, about("Static camber; negative leans the tops in [deg]", -15, 15)
    ] = 0
    camber_gain_deg_per_m: Annotated[float, about("Camber gain in bump [deg/m]", -200, 200)] = 0
    toe_deg: Annotated[
        float, about("Static toe of each wheel; positive is toe-in [deg]", -10, 10)
    ] = 0
    toe_gain_deg_per_m: Annotated[
        float, about("Bump steer: toe-in gained in bump [deg/m]", -100, 100)
    ] = 0
    roll_center_height: Annotated[
        float, about("Height of the roll centre above the road [m]", -0.5, 1.5)
    ] = 0
    anti_pitch_deg: Annotated[
        float,
        about("Anti-dive or anti-squat angle, from contact point to pitch centre [deg]", -30, 30),
    ] = 0
    corner: CornerFile | None = None
    linkage: Linkage | None = None
    compliance: Compliance = Compliance()
    differential: Differential = Differential()

    def faults(self) -> Iterator[tuple[str, str]]:
        for key in ("bump_damping", "rebound_damping"):
            if isinstance(points := getattr(self, key), tuple):
                speeds, forces = zip((0.0, 0.0), *damper_points(points), strict=True)
                if len(speeds) < 2 or not rises(speeds) or list(forces) != sorted(forces):
                    yield key, "speeds must rise from above 0, and forces must not fall"


def damper_points(damper: float | Curve) -> Curve:
    """Return a damper's (speed, force) points after the origin."""
    if isinstance(damper, tuple):
        return tuple(point for point in damper if point != (0, 0))
    return ((1.0, damper),)


class Steering(Section, frozen=True):
    lock_deg: Annotated[float, about("Steering lock of the road wheels, each way [deg]", 1, 50)] = (
        35
    )
    ratio: Annotated[
        float, about("Steering ratio: steering-wheel angle over road-wheel angle", 0.5, 50)
    ] = 15
    ackermann: (
        Annotated[
            float,
            about('Ackermann: 0 is parallel and 1 is full; or "corner" to measure it', -1, 1.5),
        ]
        | Literal["corner"]
    ) = 0.7
    caster_trail: (
        Annotated[
            float, about('Mechanical (caster) trail [m]; or "corner" to measure it', -0.1, 0.3)
        ]
        | Literal["corner"]
    ) = USUAL_TRAIL
    kingpin_offset: Annotated[
        float, about("Kingpin offset at the hub, through which bumps kick back [m]", -0.1, 0.3)
    ] = 0.06
    caster_deg: (
        Annotated[float, about('Caster angle, for camber from steering; or "corner"', -20, 30)]
        | Literal["corner"]
    ) = 0
    kingpin_deg: (
        Annotated[
            float, about('Kingpin inclination, for camber from steering; or "corner"', -20, 30)
        ]
        | Literal["corner"]
    ) = 0
    column_compliance: Annotated[
        float, about("Steering column compliance, at the steering wheel [deg/N m]", 0, 5)
    ] = 0


class AidTargets(Section, frozen=True):
    abs_slip: Annotated[float, about("The slip ratio that ABS allows", 0.01, 0.9)] = 0.11
    abs_rear_share: Annotated[
        float, about("Rear ABS slip as a share of abs_slip; less is more stable", 0.1, 1)
    ] = 0.5
    traction_slip: Annotated[
        float, about("Traction control holds 1.4 times this slip ratio", 0.01, 2)
    ] = 0.08


class Car(File, kw_only=True, frozen=True):
    body: Body
    front: Axle
    rear: Axle
    steering: Steering = Steering()
    engine: Engine | None = None
    motor: Motor | None = None  # takes the engine's place
    motors: Motors | None = None  # take the place of both, and of the gearbox
    battery: Battery | None = None
    transmission: Transmission = Transmission()
    brakes: Brakes
    aids: AidTargets = AidTargets()
    aero: Aero = Aero()
    sensors: Sensors | None = None

    @property
    def limit_rpm(self) -> float:
        units = self.motors and self.motors.leading, self.motor, self.engine
        return next(unit.limit_rpm for unit in units if unit)

    @property
    def top_gear(self) -> int:
        return 1 if self.motors else len(self.transmission.gears)

    @property
    def is_electric(self) -> bool:
        return bool(self.motor or self.motors)

    @property
    def has_wheel_motors(self) -> bool:
        axles = (self.motors.front, self.motors.rear) if self.motors else ()
        return any(motor and motor.per_wheel for motor in axles)

    @property
    def bends(self) -> bool:
        """Say whether anything but its linkages and its rack turns a wheel."""
        steering = self.steering
        turned = steering.caster_deg, steering.kingpin_deg, steering.column_compliance
        return any(turned) or {self.front.compliance, self.rear.compliance} != {Compliance()}

    def faults(self) -> Iterator[tuple[str, str]]:
        if 2 * (self.front.wheel_mass + self.rear.wheel_mass) > 0.6 * self.body.mass:
            yield "body.mass", "is the whole car's, and the four wheels may be at most 0.6 of it"
        for key in MEASURED_STEERING:
            is_modelled = self.front.corner and self.front.corner.model
            if getattr(self.steering, key) == "corner" and not is_modelled:
                yield f"steering.{key}", "must be a number, since [front.corner] names no model"
        if self.motors:
            return
        if self.battery:
            yield "battery", "goes with [motors]. A plain [motor] has none"
        engine = None if self.motor else self.engine
        if not (self.engine or self.motor):
            yield "engine", "the car needs an [engine], a [motor] or [motors]"
        for key in ("gears", "final_drive"):
            if not getattr(self.transmission, key):
                yield f"transmission.{key}", "this key is needed, but is missing"
        if self.motor and len(self.transmission.gears) > 1:
            yield "transmission.gears", "a motor has one ratio"
        for key in ("launch_rpm", "upshift_rpm"):
            rpm = getattr(self.transmission, key)
            if engine and rpm and not 1.5 * engine.idle_rpm <= rpm < engine.limit_rpm:
                yield f"transmission.{key}", "must be from 1.5 times idle_rpm to below limit_rpm"
