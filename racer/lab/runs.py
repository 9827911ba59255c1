"""Running a maneuver or a table of controls, for its metrics, its log and its plots."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from racer.config.document import dotted
from racer.config.errors import InputError, hint, number, quoted
from racer.config.schema import all_keys, type_of
from racer.config.settings import Settings
from racer.display import Shown, Table
from racer.formats.controls import read_controls
from racer.formats.library import SETTINGS
from racer.formats.output import check_output, for_unfinished
from racer.formats.overrides import CODE_KEYS, plain_value
from racer.formats.sources import Sources
from racer.lab.controls_table import ControlsTable
from racer.lab.limits import ANALYSES
from racer.lab.long_runs import LongRun
from racer.lab.maneuvers import MANEUVERS, parts
from racer.lab.maneuvers.parts import OPTIONS, Attempt, Fault, Maneuver, Metrics
from racer.lab.measured.detection import as_log, is_measured
from racer.lab.measured.logged_drive import LoggedDrive
from racer.lab.measured.replay import replay
from racer.lab.mishaps import CRASHES
from racer.lab.plots.run import plot_run
from racer.lab.ride import RIDE
from racer.lab.run_tables import laps_table, metrics_table, race_tables
from racer.lab.validity import Judgement, judge
from racer.physics.channels import WHEELS
from racer.sim.build import Build
from racer.sim.controller import Assisted, Controller
from racer.sim.results import Result
from racer.sim.simulation import Simulation
from racer.sim.stopping import LONGEST_RUN, Interrupted, NotFiniteError
from racer.telemetry.log import LOG_SUFFIXES, Log

if TYPE_CHECKING:
    from matplotlib.figure import Figure

What = str | os.PathLike[str] | Mapping[str, Any]  # a maneuver, a log, controls, or their columns
WHATS = MANEUVERS | ANALYSES | {RIDE.name: RIDE}


@dataclass(frozen=True, kw_only=True, repr=False)
class Run(Shown, Judgement):
    maneuver: Maneuver
    build: Build
    log: Log
    changes: Mapping[str, Any]  # by dotted key: what is not as the files and defaults have it
    results: Sequence[Result] = ()  # of a race: a row for each car, from the winner on

    @property
    def setup(self) -> dict[str, str]:
        return self.build.summary | ({"changes": listed(self.changes)} if self.changes else {})

    @property
    def laps(self) -> list[dict[str, float]]:
        """Return a stint's figures, by lap."""
        return self.maneuver.by_lap(self.log) if self.maneuver.by_lap else []

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Return the maneuver's charts, and save them if given a .png, .svg or .pdf file."""
        return plot_run(path, self.maneuver, self.setup, self.log, self.build.road, self)

    def shown(self) -> list[str | Table]:
        setup = Table("setup", "Setup", ("", ""), [*self.setup.items()])
        tables = [setup, metrics_table(self.maneuver.name, self.metrics)]
        tables += [laps_table(self.laps)] if self.maneuver.by_lap else []
        return [*tables, *(race_tables(self.results) if self.results else ()), *self.remarks]


def changed_values(sources: Sources) -> dict[str, Any]:
    """Return what a report must state, beyond the names of its car, tire, track and method."""
    values = {dotted(key): value for key, (value, _) in sources.changes.items()}
    named = *CODE_KEYS, *SETTINGS.references
    for key, field in all_keys(type_of(Settings)):
        if key[0] in ("environment", "aids", "physics", "race") and key not in named:
            value = sources.settings.get(*map(str, key))
            if value is not None and value != plain_value(field.default):
                values[dotted(key)] = value
    return values


def listed(changes: Mapping[str, Any]) -> str:
    """Return changes as they would be typed after --set."""
    return ", ".join(
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in changes.items()
    )


def general_metrics(log: Log, build: Build) -> Metrics:
    return {
        "duration": float(log["t"][-1]),
        "distance": float(log["distance"][-1]),
        "top_speed": float(log["speed"].max()),
        "final_speed": float(log["speed"][-1]),
        "max_lateral_g": parts.peak_lateral_g(log),
        "max_roll": float(abs(log["roll"]).max()),
        "max_yaw_rate": float(abs(log["yaw_rate"]).max()),
        "max_psi": float(np.max([log[f"psi_{wheel}"] for wheel in WHEELS])),
    }


def free_drive(
    name: str,
    drive: Callable[..., Attempt],
    measure: Callable[[Log, Build], Metrics] = general_metrics,
) -> Maneuver:
    """Return a maneuver with no test to miss. A slide may be meant, so only a crash spoils it."""
    return Maneuver(
        name,
        "",
        drive,
        measure,
        {"speed": 0.0, "duration": None},
        (parts.MAP, parts.SPEED, parts.ACCELERATIONS, parts.STEERING, parts.PSI),
        mishaps=CRASHES,
        facts=("duration", "distance", "top_speed", "final_speed", "best_lap_time"),
    )


def find_maneuver(what: What) -> Maneuver:
    """Return a maneuver by name, or one that follows a log or plays a table of controls."""
    if isinstance(what, str) and what in WHATS:
        return WHATS[what]
    if is_measured(what):
        return _replaying(as_log(what))
    if isinstance(what, Mapping):
        return _playing("controls", ControlsTable(what))
    if not (Path(what).suffix or Path(what).is_file()):
        raise InputError(f"there is no maneuver {quoted(what)}. {hint(str(what), WHATS)}")
    table = read_controls(Path(what))
    return _playing(Path(what).name, ControlsTable(table.columns, table.error))


def _playing(name: str, table: ControlsTable) -> Maneuver:
    def play(
        sim: Simulation, speed: float, duration: float | None, long: LongRun | None = None
    ) -> Attempt:
        controls = table.for_car(sim.setup.car)
        sim.reset(speed)
        return long.play(sim, controls, duration) if long else Attempt(sim.run(controls, duration))

    options = {"speed": table.first_speed, "duration": None}
    return replace(free_drive(name, play), options=options, table=table.given, streams=True)


def _replaying(log: Log) -> Maneuver:
    def play(sim: Simulation, **options: Any) -> Attempt:
        replayed = replay(sim, LoggedDrive(log, **options))
        errors = {f"{name}_error": error.rms for name, error in replayed.errors.items()}
        return Attempt(replayed.log, errors, [Fault(said, (), True) for said in replayed.notes])

    options = dict.fromkeys(("start", "duration", "by"))
    return replace(free_drive(log.name, play), options=options, table=log, mishaps=())


def usual_settings(maneuver: Maneuver | None) -> dict[str, Any]:
    """Return the settings by which a maneuver overrides the files. Flags override them."""
    return {**maneuver.settings} if maneuver and maneuver.on_circuit else {"track": "flat"}


def with_options(maneuver: Maneuver, given: Mapping[str, Any]) -> Maneuver:
    """Return a maneuver with these values of its options, but for those that are None."""
    options = dict(maneuver.options)
    for name, value in given.items():
        if value is not None and name not in options:
            raise InputError(f"{maneuver.name} takes no {name}")
        _, least, most, words, whole = OPTIONS[name]
        if value is not None and words:
            if not isinstance(value, str) or value not in words:
                raise InputError(f"{name} cannot be {quoted(value)}. {hint(str(value), words)}")
            options[name] = value
        elif value is not None:
            options[name] = number(
                name, value, 0 if maneuver.summary and name == "speed" else least, most
            )
            if whole and options[name] % 1:
                raise InputError(f"{name} must be a whole number, not {value}")
            options[name] = int(options[name]) if whole else options[name]
    if (duration := options.get("duration") or 0) > LONGEST_RUN:
        raise InputError(f"a run may last at most 24 hours, not {duration:g} s")
    return maneuver.remade(**options) if maneuver.remade else replace(maneuver, options=options)


def take_options(arguments: dict[str, Any]) -> dict[str, Any]:
    """Take the maneuver's options out of some keyword arguments."""
    return {name: arguments.pop(name) for name in OPTIONS if name in arguments}


def with_controller(sim: Simulation, maneuver: Maneuver, controller: Any) -> Simulation:
    if not (chosen := Controller.chosen(controller)):
        return sim
    if not maneuver.is_driven:
        raise InputError(f"nobody drives {maneuver.name}, so it takes no controller. Try lap")
    return Assisted.riding(sim, chosen)


def perform(
    maneuver: Maneuver, sim: Simulation, controller: Any = None, long: LongRun | None = None
) -> Run:
    """The simulation's journal is left as that of the log."""
    changes = changed_values(sim.sources)  # before the maneuver lays out its cones
    usual = WHATS.get(maneuver.name, maneuver).options
    changes |= {name: value for name, value in maneuver.options.items() if value != usual[name]}
    sim = with_controller(sim, maneuver, controller)
    if isinstance(sim, Assisted):
        changes["controller"] = sim.controller
    attempt = maneuver.drive(sim, **maneuver.options, **{"long": long} if maneuver.streams else {})
    judgement = vars(judge(maneuver, attempt, sim.build))
    return Run(
        **judgement,
        maneuver=maneuver,
        build=sim.build,
        log=attempt.log,
        changes=changes,
        results=attempt.results,
    )


def perform_into(out: Path | None, maneuver: Maneuver, sim: Simulation, controller: Any) -> Run:
    """Save the log, if there is a file for it. A run that is cut short says where it was `kept`."""
    if out:
        check_output(out, endings=LOG_SUFFIXES if maneuver.is_driven else (".csv", ".parquet"))
    long = LongRun(out)
    try:
        result = perform(maneuver, sim, controller, long)
    except (NotFiniteError, Interrupted) as error:
        if out and error.log and not long.streamed:
            error.log.save(kept := for_unfinished(out))
            error.kept = kept
        raise
    if out and not long.streamed:
        result.log.save(out)
    return result


def run(
    what: What,
    speed: float | None = None,
    duration: float | None = None,
    controller: Any = None,
    out: str | os.PathLike[str] | None = None,
    **setup: Any,
) -> Run:
    """Run a maneuver, an analysis, or controls from a CSV file or columns.

    `speed` [m/s], `duration` [s] and any other of its options replace its own. A `controller`, a
    function or "FILE.py:FUNCTION", rides with the driver. The log is saved to `out`, to which
    a long table of controls streams. Other arguments are Simulation's.
    """
    options = {"speed": speed, "duration": duration} | take_options(setup)
    maneuver = with_options(find_maneuver(what), options)
    settings = {**usual_settings(maneuver), **(setup.pop("settings", None) or {})}
    sim = Simulation(settings=settings, **setup)
    return (
        perform_into(Path(out), maneuver, sim, controller)
        if out
        else perform(maneuver, sim, controller)
    )
