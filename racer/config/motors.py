"""The [motors] and [battery] tables of a car file."""

from collections.abc import Iterator
from typing import Annotated

from racer.config.schema import Section, about, about_list, rises
from racer.physics.layout import MOST_MOTOR_POINTS

Points = Annotated[tuple[tuple[float, float], ...], about_list("", 2, MOST_MOTOR_POINTS)]


class DriveMotor(Section, kw_only=True, frozen=True):
    """An electric motor with its inverter and its one gear."""

    torque: Annotated[
        Annotated[float, about("", 0.1, 20_000)] | Points,
        about("Peak torque of one motor [N m], or its curve as points [rpm, N m]"),
    ]
    power: (
        Annotated[float, about("Shaft power limit of one motor; by default none [W]", 10, 5e6)]
        | None
    ) = None
    limit_rpm: Annotated[
        float, about("Maximum motor speed; torque fades over the last 2 %", 100, 100_000)
    ]
    ratio: Annotated[float, about("Gear ratio: motor speed over wheel speed", 0.5, 50)]
    per_wheel: Annotated[
        bool, about("One motor for each wheel (hub motors), with no differential")
    ] = False
    inertia: Annotated[float, about("Inertia of one rotor [kg m²]", 0, 20)] = 0
    efficiency: Annotated[
        float, about("Efficiency between battery and wheel, driving or regenerating", 0.3, 1)
    ] = 0.9
    stall_loss: Annotated[
        float, about("Copper loss at peak torque; it goes with torque squared [W]", 0, 1e6)
    ] = 0
    drag: Annotated[
        float, about("Motor drag torque at limit_rpm; it goes with speed [N m]", 0, 100)
    ] = 0
    regen: Annotated[
        float, about("Regenerative braking torque, as a share of the drive torque", 0, 1)
    ] = 1

    @property
    def curve(self) -> tuple[tuple[float, float], ...]:
        return self.torque if isinstance(self.torque, tuple) else ((0.0, self.torque),)

    def faults(self) -> Iterator[tuple[str, str]]:
        rpm, torque = zip(*self.curve, strict=True)
        if rpm[0] < 0 or not rises(rpm):
            yield "torque", "rpm must rise from each point to the next, from 0 or more"
        if not 0 <= min(torque) <= max(torque) <= 20_000 or torque[0] < 0.1:
            yield "torque", "must stay from 0 to 20000 N m, and start above 0"


class Motors(Section, frozen=True):
    car: DriveMotor | None = None  # through the differentials of transmission.drive
    front: DriveMotor | None = None
    rear: DriveMotor | None = None
    front_share: (
        Annotated[
            float,
            about("Front axle's share of the drive torque; by default as the motors' peaks", 0, 1),
        ]
        | None
    ) = None
    vectoring_gain: Annotated[
        float, about("Torque vectoring gain: yaw acceleration per yaw rate error [1/s]", 0, 50)
    ] = 8

    @property
    def leading(self) -> DriveMotor:
        """Return the one whose speed the rev counter shows."""
        return next(motor for motor in (self.car, self.rear, self.front) if motor)

    def faults(self) -> Iterator[tuple[str, str]]:
        if bool(self.car) == bool(self.front or self.rear):
            yield (
                "car",
                "give either [motors.car], or one or both of [motors.front] and [motors.rear]",
            )
        if self.car and self.car.per_wheel:
            yield "car.per_wheel", "is for [motors.front] and [motors.rear]"
        if self.front_share is not None and not (self.front and self.rear):
            yield "front_share", "needs motors on both axles. For [motors.car], see [transmission]"


class Battery(Section, kw_only=True, frozen=True):
    energy_kwh: Annotated[float, about("Usable battery capacity [kWh]", 0.001, 5000)]
    power: Annotated[float, about("Discharge power limit [W]", 1000, 2e7)]
    charging_power: (
        Annotated[float, about("Charging power limit; by default the discharge limit [W]", 0, 2e7)]
        | None
    ) = None
    charge: Annotated[float, about("State of charge at a reset, from 0 to 1", 0, 1)] = 0.95
