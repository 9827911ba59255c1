"""The schema of a car file."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, field

from racer.config.aero import Aero
from racer.config.motors import Battery, Motors
from racer.config.schema import File, Section, about, about_list, rises
from racer.config.sensors import Sensors
from racer.physics.layout import MOST_DAMPER_KNOTS, MOST_GEARS, MOST_TORQUE_POINTS

Curve = tuple[tuple[float, float], ...]
Damper = (
    Annotated[float, Meta(ge=0, le=1e6)]
    | Annotated[Curve, Meta(min_length=1, max_length=MOST_DAMPER_KNOTS)]
)
Inertia = Annotated[float, Meta(ge=1, le=1e7)]
Ratio = Annotated[float, Meta(ge=0.05, le=50)]
Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$", description='Paint, as "#rrggbb"')]

USUAL_TRAIL = 0.025  # m
MEASURED_STEERING = "ackermann", "caster_trail", "caster_deg", "kingpin_deg"  # each may be "corner"


class Body(Section, kw_only=True, frozen=True):
    mass: Annotated[float, about("Of the whole car, with wheels and driver [kg]", 20, 60_000)]
    wheelbase: Annotated[float, about("[m]", 0.5, 12)]
    front_share: Annotated[float, about("Share of the weight on the front axle", 0.1, 0.9)] = 0.5
    cg_height: Annotated[float, about("Centre of mass above the road, at rest [m]", 0.05, 3)]
    inertia: Annotated[
        tuple[Inertia, Inertia, Inertia],
        about("Roll, pitch and yaw, of the whole car about its centre of mass [kg m²]"),
    ]
    length: Annotated[float, about("Overall [m]", 0.6, 20)]
    width: Annotated[float, about("Overall [m]", 0.4, 4)]
    height: Annotated[float, about("Of the roof above the road [m]", 0.3, 5)]
    ride_height: Annotated[float, about("Of the floor above the road, at rest [m]", 0.01, 1)] = 0.14
    style: Annotated[
        Literal["roadster", "hatch", "formula", "gt", "rally"], about("The shape that is drawn")
    ] = "roadster"
    color: Colour = "#c8281e"
    mesh: Annotated[str, about("A .glb, .gltf or .obj file to draw in the style's place")] = ""
    mesh_turn_deg: Annotated[
        float, about("To the left, if its nose is not along +Z", -360, 360)
    ] = 0

    def faults(self) -> Iterator[tuple[str, str]]:
        if self.height < self.ride_height + 0.2:
            yield "height", "must be at least 0.2 m more than ride_height"


class Linkage(Section, kw_only=True, frozen=True):
    """Curves against wheel travel. Each that is given replaces the plain gain, or the corner's."""

    travel: Annotated[tuple[float, ...], about_list("Rising, positive in bump [m]", 2, 1000)]
    camber_deg: Annotated[tuple[float, ...], about("Added to the static camber")] = ()
    toe_deg: Annotated[tuple[float, ...], about("Added to the static toe")] = ()
    motion_ratio: Annotated[tuple[float, ...], about("Spring travel over wheel travel")] = ()
    shift_forward: Annotated[tuple[float, ...], about("Of the contact point [m]")] = ()
    shift_outward: Annotated[tuple[float, ...], about("Of the contact point [m]")] = ()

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

    upright: Annotated[str, about("The body that carries the wheel")] = ""
    rack: Annotated[str, about("The body that steers, or else the tie rod's inner joint")] = ""
    wheel: Annotated[str, about("The wheel's body, or a point at its centre")] = ""
    spring: Annotated[str, about("The force whose motion ratio counts")] = ""
    chassis: Annotated[str, about("A body to hold still, unless the ground is the chassis")] = ""
    radius: Annotated[float, about("Of the loaded tire; 0 puts the road at z = 0 [m]", 0, 2)] = 0


class CornerFile(CornerParts, kw_only=True, frozen=True):
    """A model of the axle's corner, whose curves replace the plain gains."""

    model: Annotated[str, about('A bundled name, or a path from this file; "" for none')]
    hardpoints: Annotated[str, about("A CSV of name, x, y, z, in place of the model's")] = ""
    points: Annotated[
        dict[str, tuple[float, float, float]], about("In place of the model's and the CSV's [m]")
    ] = field(default_factory=dict)
    parameters: Annotated[dict[str, float], about("In place of the model's")] = field(
        default_factory=dict
    )


class Differential(Section, frozen=True):
    type: Annotated[
        Literal["open", "viscous", "clutch_pack", "locked"], about("How the two sides are coupled")
    ] = "open"
    viscosity: Annotated[
        float, about("viscous: torque passed per speed difference [N m s/rad]", 0.001, 1e5)
    ] = 20.0
    preload: Annotated[float, about("clutch_pack: torque difference held [N m]", 0, 1e5)] = 40.0
    power_ramp: Annotated[float, about("clutch_pack: more, per drive torque", 0, 1)] = 0.3
    coast_ramp: Annotated[float, about("clutch_pack: more, per overrun torque", 0, 1)] = 0.15


class Compliance(Section, frozen=True):
    """Of one wheel, by its tire's loads: a force inward or rearward, or a moment that toes in."""

    toe_by_side_force: Annotated[float, about("Toe-in for an inward force [deg/kN]", -2, 2)] = 0
    toe_by_braking: Annotated[float, about("Toe-in for a rearward force [deg/kN]", -2, 2)] = 0
    toe_by_moment: Annotated[
        float, about("Steer along with the aligning moment [deg/kN m]", 0, 50)
    ] = 0
    camber_by_side_force: Annotated[
        float, about("Top outward for an inward force [deg/kN]", -2, 2)
    ] = 0
    camber_by_braking: Annotated[
        float, about("Top outward for a rearward force [deg/kN]", -2, 2)
    ] = 0
    camber_by_moment: Annotated[
        float, about("Top outward for a moment that toes in [deg/kN m]", -50, 50)
    ] = 0


class Axle(Section, kw_only=True, frozen=True):
    tire: Annotated[str, about("A bundled name, or a path from this file")]
    track: Annotated[float, about("Between the contact points [m]", 0.3, 4)]
    wheel_mass: Annotated[float, about("Unsprung, of one corner [kg]", 1, 2000)]
    wheel_inertia: Annotated[float, about("Of one wheel about its axle [kg m²]", 0.01, 200)]
    spring: Annotated[float, about("Rate of one spring [N/m]", 100, 5e6)]
    motion_ratio: Annotated[float, about("Spring and damper travel over wheel travel", 0.1, 5)] = 1
    bump_damping: Annotated[Damper, about("A rate [N s/m], or points [m/s, N] after [0, 0]")]
    rebound_damping: Annotated[Damper, about("As bump_damping, with positive values")]
    anti_roll_bar: Annotated[
        float, about("Force at each wheel per difference in travel [N/m]", 0, 5e6)
    ] = 0
    heave_spring: Annotated[
        float, about("A third spring: force at each wheel per mean travel of the two [N/m]", 0, 5e6)
    ] = 0
    heave_gap: (
        Annotated[float, about("Travel before that bears; unless given, it also pulls [m]", 0, 0.8)]
        | None
    ) = None
    ride_height: (
        Annotated[
            float, about("At rest, for its channel and the map; or else the body's [m]", 0, 1)
        ]
        | None
    ) = None
    bump_travel: Annotated[float, about("From rest to the bump stop [m]", 0, 0.8)] = 0.08
    droop_travel: Annotated[float, about("From rest to the droop stop [m]", 0, 0.8)] = 0.1
    stop_stiffness: Annotated[float, about("Of both stops, at the wheel [N/m]", 1e3, 1e8)] = 3e5
    camber_deg: Annotated[float, about("At rest; negative leans the tops in", -15, 15)] = 0
    camber_gain_deg_per_m: Annotated[float, about("Change of camber in bump", -200, 200)] = 0
    toe_deg: Annotated[float, about("Of each wheel at rest; positive is toe-in", -10, 10)] = 0
    toe_gain_deg_per_m: Annotated[float, about("Change of toe in bump", -100, 100)] = 0
    roll_center_height: Annotated[float, about("Above the road [m]", -0.5, 1.5)] = 0
    anti_pitch_deg: Annotated[
        float, about("Slope from the contact point up to the pitch centre", -30, 30)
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
    lock_deg: Annotated[float, about("Of the road wheels, each way", 1, 50)] = 35
    ratio: Annotated[float, about("Steering-wheel angle over road-wheel angle", 0.5, 50)] = 15
    ackermann: (
        Annotated[float, about('0 is parallel, 1 is full Ackermann; or "corner"', -1, 1.5)]
        | Literal["corner"]
    ) = 0.7
    caster_trail: (
        Annotated[float, about('[m]; or "corner", to measure it', -0.1, 0.3)] | Literal["corner"]
    ) = USUAL_TRAIL
    kingpin_offset: Annotated[
        float, about("Of the hub from the steering axis, on which a bump pushes [m]", -0.1, 0.3)
    ] = 0.06
    caster_deg: (
        Annotated[float, about('It leans both wheels into a turn; or "corner"', -20, 30)]
        | Literal["corner"]
    ) = 0
    kingpin_deg: (
        Annotated[float, about('It leans both tops outward; or "corner"', -20, 30)]
        | Literal["corner"]
    ) = 0
    column_compliance: Annotated[
        float, about("Its twist, at the steering wheel [deg/N m]", 0, 5)
    ] = 0


class Engine(Section, kw_only=True, frozen=True):
    torque: Annotated[
        Curve, about_list("Points [rpm, N m] at the flywheel, full throttle", 2, MOST_TORQUE_POINTS)
    ]
    inertia: Annotated[float, about("With flywheel [kg m²]", 0.002, 20)] = 0.15
    friction: Annotated[float, about("Engine braking at rest [N m]", 0.01, 2000)] = 12
    friction_per_1000_rpm: Annotated[float, about("Its rise [N m]", 0, 1000)] = 5
    idle_rpm: Annotated[float, about("It stalls below half of this", 200, 10_000)] = 850
    limit_rpm: Annotated[float, about("Of the rev limiter", 500, 30_000)]
    cylinders: Annotated[int, about("Of a four-stroke; it only sets the sound's pitch", 1, 16)] = 4

    def faults(self) -> Iterator[tuple[str, str]]:
        if not rises(rpm for rpm, _ in self.torque):
            yield "torque", "rpm must rise from each point to the next"
        if not all(0 <= torque <= 20_000 for _, torque in self.torque):
            yield "torque", "must stay from 0 to 20000 N m"
        if self.limit_rpm < 2.5 * self.idle_rpm:
            yield "limit_rpm", "must be at least 2.5 times idle_rpm"


class Motor(Section, kw_only=True, frozen=True):
    """An electric motor: full torque up to its power, with no clutch to work and no idle."""

    torque: Annotated[float, about("[N m]", 1, 20_000)]
    power: Annotated[float, about("[W]", 100, 5e6)]
    limit_rpm: Annotated[float, about("Its top speed", 500, 50_000)]
    inertia: Annotated[float, about("Of the rotor [kg m²]", 0.002, 20)] = 0.04
    friction: Annotated[float, about("[N m]", 0.01, 2000)] = 1.5


class Transmission(Section, kw_only=True, frozen=True):
    drive: Annotated[Literal["front", "rear", "all"], about("The driven wheels")] = "rear"
    front_share: Annotated[float, about("all: of the drive torque", 0.05, 0.95)] = 0.4
    center_differential: Differential = Differential()
    gears: Annotated[
        tuple[Ratio, ...], about_list("Forward ratios, first gear first", 1, MOST_GEARS)
    ] = ()
    reverse: Annotated[float, about("Its ratio, positive", 0.05, 50)] = 3.5
    final_drive: Annotated[float, about("Its ratio. Only [motors] need neither", 0.05, 50)] = 0
    efficiency: Annotated[float, about("From flywheel to wheels", 0.5, 1)] = 0.9
    shift_time: Annotated[float, about("Without drive [s]", 0, 3)] = 0.25
    clutch_torque: (
        Annotated[float, about("[N m]; unless given, 1.5 times the engine's", 1, 1e5)] | None
    ) = None
    launch_rpm: (
        Annotated[
            float, about("Of the automatic clutch; unless given, 0.6 of the limit", 400, 30_000)
        ]
        | None
    ) = None
    upshift_rpm: (
        Annotated[
            float, about("Of the automatic gearbox; unless given, 0.97 of the limit", 400, 30_000)
        ]
        | None
    ) = None

    def faults(self) -> Iterator[tuple[str, str]]:
        if not rises(reversed(self.gears)):
            yield "gears", "each ratio must be smaller than the one before"


class Brakes(Section, kw_only=True, frozen=True):
    torque: Annotated[float, about("Of all four together, at full pedal [N m]", 0, 1e6)]
    front_share: Annotated[float, about("Of that torque", 0, 1)] = 0.68
    handbrake_torque: Annotated[float, about("Of both rear wheels together [N m]", 0, 1e6)] = 2000


class AidTargets(Section, frozen=True):
    abs_slip: Annotated[float, about("The slip ratio that ABS allows", 0.01, 0.9)] = 0.11
    abs_rear_share: Annotated[
        float, about("Of that slip, at the rear; less keeps the tail in line", 0.1, 1)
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
