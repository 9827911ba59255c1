"""racer run"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from racer.cli.options import (
    add_force_option,
    add_json_option,
    add_setup_options,
    add_what_options,
    read_sources,
)
from racer.cli.printing import announce_compiling, plain, print_json, print_table
from racer.config.errors import InputError
from racer.formats.output import check_output, for_unfinished
from racer.formats.overwriting import refuse_input_table
from racer.lab.metrics import METRICS
from racer.lab.plots.figures import check_figure_path
from racer.lab.runs import find_maneuver, perform, take_options, usual_settings, with_options
from racer.physics.channels import WHEELS
from racer.physics.tire.condition import KELVIN
from racer.sim.results import SETUP_KEYS, Result
from racer.sim.simulation import Simulation
from racer.sim.stopping import Interrupted, NotFiniteError
from racer.telemetry.log import LOG_SUFFIXES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_what_options(parser)
    parser.add_argument("--out", metavar="FILE", type=Path, help=".racer, .csv, .parquet or .mf4")
    parser.add_argument("--plot", metavar="FILE", type=Path, help=".png, .svg or .pdf")
    add_force_option(parser)
    add_json_option(parser)
    add_setup_options(parser, with_logs=True)


def _print_laps(laps: list[dict[str, float]]) -> None:
    def four(lap: dict[str, float], name: str, scale: float, zero: float = 0) -> str:
        return " ".join(f"{scale * (lap[f'{name}_{wheel}'] - zero):3.0f}" for wheel in WHEELS)

    rows = (
        (
            lap["lap"],
            f"{lap['lap_time']:.3f}" + " invalid" * (not lap["lap_valid"]),
            four(lap, "tread_temperature", 1, KELVIN),
            four(lap, "pressure", 0.001),
            four(lap, "wear", 100),
        )
        for lap in laps
    )
    headings = "Lap", "Time [s]", "Tread [°C]", "Pressure [kPa]", "Wear [%]"
    print_table("By lap, for the wheels fl, fr, rl and rr", headings, rows, range(5))


def _print_results(results: Sequence[Result]) -> None:
    def seconds(value: float | None, sign: str = "") -> str | None:
        return None if value is None else f"{value:{sign}.3f}"

    setups = [*dict.fromkeys(tuple(row[key] for key in SETUP_KEYS) for row in results)]
    rows = (
        (
            row["position"],
            f"{row['number']} {row['name']}",
            ascii_uppercase[setups.index(tuple(row[key] for key in SETUP_KEYS))],
            f"{row['skill']:.3f}",
            row["grid"],
            seconds(row["time"]) or row["status"],
            seconds(row["gap"] or None, "+"),
            seconds(row["best_lap"]),
            seconds(row["penalty"] or None),
        )
        for row in results
    )
    headings = "", "Driver", "Setup", "Skill", "Grid", "Time [s]", "Gap", "Best", "Penalty"
    print_table("Results", headings, rows, [0, *range(3, 9)])
    named = ((letter, *setup) for letter, setup in zip(ascii_uppercase, setups, strict=False))
    print_table("Setups", ("", "Car", "Tire", "Model", "Method"), named)


def execute(arguments: argparse.Namespace) -> int:
    maneuver = with_options(find_maneuver(arguments.what), take_options(vars(arguments)))
    sources = read_sources(arguments, under_flags=usual_settings(maneuver))
    sources.resolve()
    if arguments.out:
        inputs = [arguments.what, *(reference for _, reference in sources.files)]
        endings = LOG_SUFFIXES if maneuver.is_driven else (".csv", ".parquet")
        check_output(arguments.out, *map(Path, inputs), endings=endings)
        if not arguments.force:
            refuse_input_table(arguments.out)
    if arguments.plot:
        check_figure_path(arguments.plot)
    announce_compiling()
    try:
        result = perform(maneuver, Simulation(config=sources), arguments.controller)
    except (NotFiniteError, Interrupted) as error:
        if not (arguments.out and error.log):
            raise
        error.log.save(kept := for_unfinished(arguments.out))
        if isinstance(error, NotFiniteError):
            raise InputError(f"{error}. The drive up to there is in {kept}") from None
        print(
            plain(f"racer: note: the first {error.log['t'][-1]:g} s are in {kept}"), file=sys.stderr
        )
        raise
    if arguments.out:
        result.log.save(arguments.out)
    if arguments.plot:
        result.plot(arguments.plot)
    if arguments.json:
        judged = {"metrics": result.metrics, "invalid": result.invalid, "notes": result.notes}
        laps = {"laps": result.laps} if maneuver.by_lap else {}
        race = {"results": result.results} if result.results else {}
        print_json({"what": maneuver.name, "setup": result.setup, **judged, **laps, **race})
    else:
        print_table("Setup", ("", ""), result.setup.items())
        rows = (
            (METRICS[name].label, METRICS[name].digits(value), METRICS[name].shown_unit, name)
            for name, value in result.metrics.items()
        )
        print_table(maneuver.name, ("", "", "", ""), rows, numbers=[1])
        if maneuver.by_lap:
            _print_laps(result.laps)
        if result.results:
            _print_results(result.results)
        for remark in result.remarks:
            print(plain(remark))
    return int(result.failed)
