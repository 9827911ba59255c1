"""The engine, the transmission, the differentials and the brakes of a car file."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from racer.config.schema import Section, about, about_list, rises
from racer.physics.layout import MOST_GEARS, MOST_TORQUE_POINTS

Curve = tuple[tuple[float, float], ...]
Ratio = Annotated[float, Meta(ge=0.05, le=50)]


class Differential(Section, frozen=True):
    type: Annotated[
        Literal["open", "viscous", "clutch_pack", "locked"],
        about("Kind of differential; clutch_pack is a limited-slip differential"),
    ] = "open"
    viscosity: Annotated[
        float,
        about("Viscous coupling's torque per unit of speed difference [N m s/rad]", 0.001, 1e5),
    ] = 20.0
    preload: Annotated[
        float, about("Limited-slip locking torque with no drive torque [N m]", 0, 1e5)
    ] = 40.0
    power_ramp: Annotated[
        float, about("Limited-slip locking torque per unit of drive torque", 0, 1)
    ] = 0.3
    coast_ramp: Annotated[
        float, about("Limited-slip locking torque per unit of overrun torque", 0, 1)
    ] = 0.15


class Engine(Section, kw_only=True, frozen=True):
    torque: Annotated[
        Curve,
        about_list(
            "Full-throttle torque curve at the flywheel: points [rpm, N m]", 2, MOST_TORQUE_POINTS
        ),
    ]
    inertia: Annotated[float, about("Engine inertia, with the flywheel [kg m²]", 0.002, 20)] = 0.15
    friction: Annotated[float, about("Engine braking torque at zero speed [N m]", 0.01, 2000)] = 12
    friction_per_1000_rpm: Annotated[
        float, about("Engine braking torque added per 1000 rpm [N m]", 0, 1000)
    ] = 5
    idle_rpm: Annotated[
        float, about("Idle speed; the engine stalls below half of it", 200, 10_000)
    ] = 850
    limit_rpm: Annotated[float, about("Rev limit", 500, 30_000)]
    cylinders: Annotated[
        int, about("Number of cylinders; it only sets the sound's pitch", 1, 16)
    ] = 4

    def faults(self) -> Iterator[tuple[str, str]]:
        if not rises(rpm for rpm, _ in self.torque):
            yield "torque", "rpm must rise from each point to the next"
        if not all(0 <= torque <= 20_000 for _, torque in self.torque):
            yield "torque", "must stay from 0 to 20000 N m"
        if self.limit_rpm < 2.5 * self.idle_rpm:
            yield "limit_rpm", "must be at least 2.5 times idle_rpm"


class Motor(Section, kw_only=True, frozen=True):
    """An electric motor: full torque up to its power, with no clutch to work and no idle."""

    torque: Annotated[float, about("Peak motor torque [N m]", 1, 20_000)]
    power: Annotated[float, about("Peak motor power [W]", 100, 5e6)]
    limit_rpm: Annotated[float, about("Maximum motor speed", 500, 50_000)]
    inertia: Annotated[float, about("Rotor inertia [kg m²]", 0.002, 20)] = 0.04
    friction: Annotated[float, about("Motor friction torque [N m]", 0.01, 2000)] = 1.5


class Transmission(Section, kw_only=True, frozen=True):
    drive: Annotated[Literal["front", "rear", "all"], about("Front-, rear- or all-wheel drive")] = (
        "rear"
    )
    front_share: Annotated[
        float, about("Torque split in all-wheel drive: the front axle's share", 0.05, 0.95)
    ] = 0.4
    center_differential: Differential = Differential()
    gears: Annotated[
        tuple[Ratio, ...],
        about_list(
            "Forward gear ratios, first gear first. Required without [motors]", 1, MOST_GEARS
        ),
    ] = ()
    reverse: Annotated[float, about("Reverse gear ratio, positive", 0.05, 50)] = 3.5
    final_drive: Annotated[
        float, about("Final drive ratio. Required without [motors]", 0.05, 50)
    ] = 0
    efficiency: Annotated[float, about("Driveline efficiency, from flywheel to wheels", 0.5, 1)] = (
        0.9
    )
    shift_time: Annotated[float, about("Time without drive in a gear shift [s]", 0, 3)] = 0.25
    clutch_torque: (
        Annotated[
            float, about("Clutch torque capacity; by default 1.5 times the engine's [N m]", 1, 1e5)
        ]
        | None
    ) = None
    launch_rpm: (
        Annotated[
            float,
            about(
                "Launch speed of the automatic clutch; by default 0.6 of the rev limit", 400, 30_000
            ),
        ]
        | None
    ) = None
    upshift_rpm: (
        Annotated[
            float, about("Automatic upshift point; by default 0.97 of the rev limit", 400, 30_000)
        ]
        | None
    ) = None

    def faults(self) -> Iterator[tuple[str, str]]:
        if not rises(reversed(self.gears)):
            yield "gears", "each ratio must be smaller than the one before"


class Brakes(Section, kw_only=True, frozen=True):
    torque: Annotated[
        float, about("Brake torque of all four wheels together, at full pedal [N m]", 0, 1e6)
    ]
    front_share: Annotated[
        float, about("Brake bias: the front axle's share of the torque", 0, 1)
    ] = 0.68
    handbrake_torque: Annotated[
        float, about("Handbrake torque of both rear wheels together [N m]", 0, 1e6)
    ] = 2000
