"""What a maneuver provides, and what several of them share."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers, by_value
from racer.lab.mishaps import EVERY_MISHAP, Mishap
from racer.physics.channels import WHEELS
from racer.physics.race.tables import MOST_CARS, MOST_LAPS
from racer.sim.build import Build
from racer.sim.initial_state import fitting_gear
from racer.sim.results import Result
from racer.telemetry.log import Log

Metrics = dict[str, float | bool | None]  # SI unless the name says otherwise; None if not reached
Curves = Mapping[str, tuple[Numbers, Numbers]]  # x and y, by label
_LEVEL = 0.001  # of slope
SPEED_TOLERANCE = 0.03  # share of a test's speed


class Option(NamedTuple):
    meaning: str
    least: float = 0
    most: float = math.inf
    words: Sequence[str] = ()  # that it takes in place of a number
    whole: bool = False


OPTIONS = {
    "speed": Option("at the start [m/s]", -200, 200),
    "duration": Option("[s]; a maneuver may end sooner", 0, math.inf),
    "radius": Option("of the skid pad [m]", 3, 1000),
    "ax": Option("forward acceleration [m/s²] of yaw_moment or brake_in_turn", -100, 100),
    "ay": Option("lateral acceleration [m/s²] of a steering test or brake_in_turn", 0.1, 100),
    "laps": Option("of a stint or a race", 1, MOST_LAPS, whole=True),
    "opponents": Option("in a race", 1, MOST_CARS - 1, whole=True),
    "roughness": Option("of the road in ride: its class in ISO 8608", words=tuple("ABCDE")),
    "road_seed": Option("each gives ride another road", 0, 2**32, whole=True),
    "start": Option("in a measured log, by its own clock [s]", -1e5),
    "by": Option("what follows a measured log", words=("pedals", "speed", "path")),
}


class Chart(NamedTuple):
    title: str
    x_label: str
    y_label: str
    curves: Callable[[Log], Curves]
    # A map has the track's edges and cones. It and dots are to scale too. A net has fine lines.
    style: Literal["lines", "to scale", "map", "dots", "net", "by frequency"] = "lines"
    in_reports: bool = False  # it shows what an A/B report's own traces do not


class Fault(NamedTuple):
    """A way in which a run was not the test that it stands for."""

    reason: str
    spoils: Sequence[str] | None = None  # these metrics, or else all
    by_design: bool = False  # its options asked for no more, so the run is not invalid


class Attempt(NamedTuple):
    """A maneuver as it was driven, with what only its driving can tell."""

    log: Log
    metrics: Mapping[str, float | None] = MappingProxyType({})
    faults: Sequence[Fault] = ()
    results: Sequence[Result] = ()  # of a race


@dataclass(frozen=True)
class Maneuver:
    name: str
    summary: str
    # Takes the simulation and its options. The simulation's journal is left as that of the log.
    drive: Callable[..., Attempt]
    measure: Callable[[Log, Build], Metrics]  # those of the metrics that follow from the log alone
    options: Mapping[str, Any]  # those of OPTIONS that it takes, with their values
    charts: Sequence[Chart]
    main: str | None = None  # the metric without which a run has failed
    faults: Callable[[Log, Build], Iterable[Fault]] = lambda log, build: ()
    mishaps: Sequence[Mishap] = EVERY_MISHAP  # each spoils all metrics but those below
    facts: Sequence[str] = ()  # metrics that are true of any log
    milestones: Sequence[str] = ()  # metrics that stand if they were reached before the mishap
    rows_that_count: Callable[[Log], int] = lambda log: len(log.rows)
    on_circuit: bool = False
    table: Mapping[str, Any] | None = None  # the columns, if it plays a table of controls
    streams: bool = False  # its `drive` takes a LongRun
    # For one that ends with its controls held: says from the last seconds of a log if it is over.
    is_over: Callable[[Log], bool] | None = None
    on_path: Sequence[str] = ()  # metrics that mean something only while the car holds its path
    rather: Sequence[str] = ()  # metrics that decide an A/B before the main one
    has_driver: bool = False  # who closes the loop, so that B is best compared on its own drive
    is_straight: bool = False
    first_shown_row: int = 0  # those before it only set the test up
    is_driven: bool = True  # or else it is an analysis, whose log has channels of its own
    report_charts: Sequence[Chart] = ()  # for an A/B report alone
    settings: Mapping[str, Any] = field(default_factory=dict)  # its own, under the user's flags
    by_lap: Callable[[Log], list[dict[str, float]]] | None = None
    # Gives it for other values of its options, if more than `drive` depends on them.
    remade: Callable[..., "Maneuver"] | None = None

    def __reduce__(self) -> Any:
        return by_value(self)

    def __repr__(self) -> str:
        return f"<Maneuver {self.name}>"

    @property
    def deciding(self) -> list[str]:
        """Return the metrics that may decide an A/B, the most telling first."""
        return [*self.rather, *filter(None, [self.main])]

    def shown_rows(self, log: Log) -> slice:
        return slice(self.first_shown_row, self.rows_that_count(log))


def speed_faults(log: Log) -> Iterator[Fault]:
    """Yield a fault unless the car kept the speed that it began with."""
    wanted = log["speed"][0]
    worst = log["speed"][abs(log["speed"] - wanted).argmax()]
    if abs(worst - wanted) > SPEED_TOLERANCE * wanted:
        yield Fault(f"the car did not hold {wanted:.3g} m/s, but went to {worst:.3g} m/s")


def tilt_faults(log: Log, build: Build, spoils: Sequence[str]) -> Iterator[Fault]:
    """Roll is against the horizon, and a slope pulls on the car, so gradients need a level road."""
    ground = build.road.survey(log["x"], log["y"])
    if (slope := np.hypot(ground["slope_x"], ground["slope_y"]).max()) > _LEVEL:
        yield Fault(f"the road is not level, but slopes by up to {slope:.1%}", spoils)


def steady_gear(build: Build, speed: float) -> int:
    """Return the gear to hold at a speed [m/s], since a shift would upset the car."""
    spec = build.spec[0]
    return fitting_gear(spec, 1.05 * speed / spec["tire"]["radius"][2])


def peak_lateral_g(log: Log) -> float:
    """Return the most that the tires gave. A body that touches the ground jolts far harder."""
    clear = ~(log["impact_force"] > 0)  # an old recording has NaN
    return float(abs(log["ay"][clear]).max(initial=0) / STANDARD_GRAVITY)


def stopped(log: Log) -> bool:
    return bool(log["speed"].min() < 0.1)


def rows_to_stop(log: Log) -> int:
    return int(np.append(log["speed"] < 0.1, True).argmax()) + 1


def first_reach(rising: Numbers, level: float, values: Numbers) -> float | None:
    """Return `values` where `rising` first reaches a level, interpolated; None if it never does."""
    row = int(np.argmax(rising >= level))
    if rising[row] < level:
        return None
    rows = slice(max(row - 1, 0), row + 1)
    return float(np.interp(level, rising[rows], values[rows]))


def trace(title: str, unit: str, *channels: str, scale: float = 1.0, x: str = "t") -> Chart:
    x_label = "Time [s]" if x == "t" else "Distance [m]"
    return Chart(title, x_label, unit, lambda log: {c: (log[x], scale * log[c]) for c in channels})


def by_wheel(title: str, unit: str, name: str, scale: float = 1.0, x: str = "t") -> Chart:
    return trace(title, unit, *(f"{name}_{wheel}" for wheel in WHEELS), scale=scale, x=x)


DEGREES = float(np.degrees(1))
SPEED = trace("Speed", "km/h", "speed", scale=3.6)
STEERING = trace("Road-wheel angle", "deg", "steer_angle", scale=DEGREES)
YAW_RATE = trace("Yaw rate", "deg/s", "yaw_rate", scale=DEGREES)
ACCELERATIONS = trace("Acceleration", "g", "ax", "ay", scale=1 / STANDARD_GRAVITY)
PSI = by_wheel("ψ: the whole patch slides from 1", "ψ", "psi")
MAP = Chart("Path", "x [m]", "y [m]", lambda log: {"path": (log["x"], log["y"])}, style="map")
