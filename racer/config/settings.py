"""The schema of racer.toml."""

import ipaddress
from collections.abc import Iterator
from typing import Annotated, Literal

from racer.common import STANDARD_GRAVITY
from racer.config.errors import InputError, hint, nearest, quoted
from racer.config.schema import Section, about, about_list
from racer.physics.race.tables import MOST_CARS, MOST_LAPS
from racer.physics.registry import METHOD_SLOTS, METHODS, MODEL_SLOTS, MODELS_BY_NAME
from racer.physics.tire.interface import SlipMethod, TireModel

AUTO = "auto"
_RESERVED_METHODS = ("4", "5", "6", "7")  # Racer has them, but what they do is not known to us


def find_method(choice: int | str) -> SlipMethod:
    """Return the combined-slip method with this number or name."""
    if known := METHOD_SLOTS.get(choice):
        return known
    _refuse_code(choice)
    word = str(choice).lower()
    for method in METHODS:
        if word in (str(method.number), method.name):
            return method
    problem = (
        "is reserved by Racer and not known here" if word in _RESERVED_METHODS else "is unknown"
    )
    match = nearest(word, (method.name for method in METHODS))
    listed = ", ".join(f"{method.number} {method.name}" for method in METHODS)
    advice = f"Did you mean {match!r}? " if match else ""
    raise InputError(f"method {quoted(choice)} {problem}. {advice}Choose from: {listed}, {AUTO}.")


def find_model(name: str) -> TireModel:
    if known := MODEL_SLOTS.get(name):
        return known
    _refuse_code(name)
    advice = hint(str(name), [*MODELS_BY_NAME, AUTO])
    raise InputError(f"tire model {quoted(name)} is unknown. {advice}")


def _refuse_code(choice: object) -> None:
    if ".py" in str(choice):
        raise InputError(
            f"{quoted(choice)}: code runs only as FILE.py:NAME on the command line or in Python"
        )


class Opponent(Section, frozen=True):
    """What an opponent has of its own. Whatever is left out is as yours."""

    name: Annotated[str, about("Name in the standings; by default, its colour")] = ""
    car: Annotated[str, about("Its car: a bundled name, or a path relative to this file")] = ""
    tire: Annotated[str, about("Its tire: a bundled name or a path; by default, its car's own")] = (
        ""
    )
    tire_model: Annotated[str, about("Its tire model")] = ""
    method: Annotated[int | str, about("Its combined-slip method")] = ""
    skill: (
        Annotated[float, about("Its pace, as a share of its practised speeds", 0.5, 1)] | None
    ) = None


class Race(Section, frozen=True):
    car: Annotated[str, about("The car: a bundled name, or a path relative to this file")] = (
        "roadster"
    )
    track: Annotated[str, about("The track: a bundled name, or a path relative to this file")] = (
        "club"
    )
    tire: Annotated[str, about("A tire for all four wheels; empty leaves the car's own")] = ""
    opponents: Annotated[int, about("Number of opponents; 0 for no race", 0, MOST_CARS - 1)] = 0
    laps: Annotated[int, about("Number of laps in a race", 1, MOST_LAPS)] = 3
    grid: Annotated[int, about("Your grid position; 0 is last", 0, MOST_CARS)] = 0
    skill: Annotated[
        float, about("Pace of the best opponent, as a share of its practised speeds", 0.5, 1)
    ] = 0.97
    spread: Annotated[float, about("Skill gap between the best and the worst opponent", 0, 0.3)] = (
        0.06
    )
    seed: Annotated[
        int, about("Random seed for the opponents' grid order and reaction times", 0, 2**32)
    ] = 0
    rivals: Annotated[
        tuple[Opponent, ...], about_list("Setups that the opponents take in turn", 0, MOST_CARS - 1)
    ] = ()


class Physics(Section, frozen=True):
    tire_model: Annotated[str, about("Tire model; auto uses the front tire's own")] = AUTO
    friction_circle_method: Annotated[
        int | str, about("Combined-slip method, by number or name, or auto")
    ] = AUTO
    step: Annotated[float, about("Integration time step [s]", 0.00001, 0.002)] = 0.001
    tire_condition: Annotated[bool, about("Simulate tire temperature, pressure and wear")] = False
    tires_start: Annotated[
        Literal["cold", "warm"], about("Starting tire temperature, when tire_condition is on")
    ] = "cold"
    wear_rate: Annotated[
        float, about("Multiplier on tire wear, when tire_condition is on", 0, 100)
    ] = 1.0

    def faults(self) -> Iterator[tuple[str, str]]:
        for key, find in (("tire_model", find_model), ("friction_circle_method", find_method)):
            try:
                if getattr(self, key) != AUTO:
                    find(getattr(self, key))
            except InputError as error:
                yield key, str(error)


Gust = Annotated[float, about("", -100, 100)]


class Environment(Section, frozen=True):
    gravity: Annotated[float, about("Gravitational acceleration [m/s²]", 0, 50)] = STANDARD_GRAVITY
    air_density: Annotated[float, about("Air density [kg/m³]", 0, 100)] = 1.225
    wind: Annotated[tuple[Gust, Gust, Gust], about("Wind velocity in world axes [m/s]")] = (
        0.0, 0.0, 0.0,
    )  # fmt: skip
    grip: Annotated[float, about("Multiplier on the grip of every surface", 0, 5)] = 1.0
    wetness: Annotated[float, about("Road wetness: 0 dry, 1 wet all over", 0, 1)] = 0.0
    water_depth: Annotated[float, about("Depth of standing water on the road [m]", 0, 0.02)] = 0.0
    air_celsius: Annotated[
        float, about("Air temperature, for tire cooling and cold pressure [°C]", -30, 55)
    ] = 20.0
    road_celsius: Annotated[float, about("Road surface temperature [°C]", -30, 80)] = 25.0


class Aids(Section, frozen=True):
    abs: Annotated[bool, about("Anti-lock brakes (ABS)")] = True
    traction_control: Annotated[
        bool, about("Traction control: cut the throttle when a wheel spins")
    ] = True
    stability_control: Annotated[
        bool, about("Stability control: brake single wheels to prevent a spin")
    ] = False
    torque_vectoring: Annotated[bool, about("Torque vectoring, on a car with wheel motors")] = True
    auto_shift: Annotated[bool, about("Automatic shifting, when no gear is requested")] = True
    auto_clutch: Annotated[bool, about("Automatic clutch, with rev matching")] = True


class ControlSettings(Section, frozen=True):
    steering_aid: Annotated[bool, about("Limit key and pad steering by speed")] = True
    mouse_steering: Annotated[bool, about("Steer by the mouse; its buttons are the pedals")] = False
    mouse_travel: Annotated[
        float, about("Mouse travel from lock to lock, as a share of the window's width", 0.1, 1)
    ] = 0.8
    rumble: Annotated[float, about("Strength of a pad's rumble; 0 is off", 0, 1)] = 0.5
    force_feedback: Annotated[
        bool, about("Force feedback on a steering wheel. Untested on real wheels")
    ] = False
    force_cap: Annotated[
        float, about("Force feedback limit, as a share of the wheel's maximum", 0, 1)
    ] = 0.3
    force_gain: Annotated[
        float, about("Force feedback gain; at 1, peak tire torque is 0.65 of the limit", 0.1, 3)
    ] = 1.0


SeatOffset = Annotated[float, about("", -0.5, 0.5)]


class Graphics(Section, frozen=True):
    view: Annotated[
        Literal["3d", "plan"], about("The 3D view, or the plan view, which needs no OpenGL")
    ] = "3d"
    camera: Annotated[
        Literal["chase", "bonnet", "cockpit", "trackside", "orbit"], about("Camera of the 3D view")
    ] = "chase"
    field_of_view_deg: Annotated[float, about("Vertical field of view [deg]", 20, 100)] = 50.0
    seat: Annotated[
        tuple[SeatOffset, SeatOffset], about("Moves the cockpit camera forward and up [m]")
    ] = (0.0, 0.0)
    units: Annotated[Literal["km/h", "mph"], about("Unit of speeds on screen")] = "km/h"
    racing_line: Annotated[
        bool, about("Show the optimal lap's line, its braking points, and your gap to it")
    ] = False
    force_arrows: Annotated[bool, about("Show each tire's force at its contact patch")] = False
    skid_marks: Annotated[bool, about("Sliding tires mark the road")] = True
    smoke: Annotated[bool, about("Sliding tires raise smoke or dust")] = True
    minimap: Annotated[bool, about("Show a map of the track")] = True
    fullscreen: Annotated[bool, about("Fill the screen, at the desktop's size")] = False
    width: Annotated[
        int, about("Window width [pixels, or points on a HiDPI screen]", 640, 7680)
    ] = 1280
    height: Annotated[
        int, about("Window height [pixels, or points on a HiDPI screen]", 360, 4320)
    ] = 720
    overlays: Annotated[
        Literal[
            "compact",
            "all",
            "tires",
            "traces",
            "chassis",
            "patches",
            "curves",
            "versus",
            "condition",
            "energy",
            "none",
        ],
        about("The overlay page to start on"),
    ] = "compact"
    antialiasing: Annotated[
        bool | Literal["auto"], about("Smooth edges in 3D; auto does so on a graphics card")
    ] = "auto"
    vsync: Annotated[bool, about("Wait for the screen between frames, where that works")] = True
    frame_limit: Annotated[int, about("Frame rate limit [Hz]", 10, 1000)] = 144


class Audio(Section, frozen=True):
    volume: Annotated[float, about("Master volume; 0 is silence", 0, 1)] = 0.7
    engine: Annotated[float, about("The engine's volume", 0, 1)] = 1.0
    tires: Annotated[float, about("The volume of scrub, squeal and kerbs", 0, 1)] = 1.0
    wind: Annotated[float, about("The wind's volume", 0, 1)] = 1.0
    impacts: Annotated[float, about("The volume of impacts", 0, 1)] = 1.0


class Telemetry(Section, frozen=True):
    rate: Annotated[float, about("Logging rate of the channels [Hz]", 0.001, 100_000)] = 100.0
    unkept_megabytes: Annotated[
        float, about("Disk space for unkept drives; the oldest are deleted beyond it [MB]", 0, 1e6)
    ] = 500.0
    stream: Annotated[
        Literal["off", "json", "outgauge"],
        about("Format of the live UDP telemetry, sent once a frame"),
    ] = "off"
    stream_address: Annotated[str, about("IP address that receives the live telemetry")] = (
        "127.0.0.1"
    )
    stream_port: Annotated[int, about("UDP port that receives the live telemetry", 1, 65535)] = 9870

    def faults(self) -> Iterator[tuple[str, str]]:
        try:
            ipaddress.ip_address(self.stream_address)
        except ValueError:
            yield (
                "stream_address",
                f"must be a number such as 127.0.0.1, not {quoted(self.stream_address)}",
            )


class Settings(Section, frozen=True):
    race: Race = Race()
    physics: Physics = Physics()
    environment: Environment = Environment()
    aids: Aids = Aids()
    controls: ControlSettings = ControlSettings()
    graphics: Graphics = Graphics()
    audio: Audio = Audio()
    telemetry: Telemetry = Telemetry()
