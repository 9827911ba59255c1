"""racer run"""

import argparse
import sys
from pathlib import Path

from racer.cli.options import (
    add_force_option,
    add_json_option,
    add_setup_options,
    add_what_options,
    read_sources,
)
from racer.cli.printing import announce_compiling, print_json
from racer.config.errors import InputError
from racer.display import plain, show
from racer.formats.output import check_output
from racer.formats.overwriting import refuse_input_table
from racer.lab.plots.figures import check_figure_path
from racer.lab.runs import find_maneuver, perform_into, take_options, usual_settings, with_options
from racer.sim.simulation import Simulation
from racer.sim.stopping import Interrupted, NotFiniteError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_what_options(parser)
    parser.add_argument("--out", metavar="FILE", type=Path, help=".racer, .csv, .parquet or .mf4")
    parser.add_argument("--plot", metavar="FILE", type=Path, help=".png, .svg or .pdf")
    add_force_option(parser)
    add_json_option(parser)
    add_setup_options(parser, with_logs=True)


def execute(arguments: argparse.Namespace) -> int:
    maneuver = with_options(find_maneuver(arguments.what), take_options(vars(arguments)))
    sources = read_sources(arguments, under_flags=usual_settings(maneuver))
    sources.resolve()
    if arguments.out:
        inputs = [arguments.what, *(reference for _, reference in sources.files)]
        check_output(arguments.out, *map(Path, inputs))
        if not arguments.force:
            refuse_input_table(arguments.out)
    if arguments.plot:
        check_figure_path(arguments.plot)
    announce_compiling()
    try:
        result = perform_into(
            arguments.out, maneuver, Simulation(config=sources), arguments.controller
        )
    except (NotFiniteError, Interrupted) as error:
        if error.kept and isinstance(error, NotFiniteError):
            raise InputError(f"{error}. The drive up to there is in {error.kept}") from None
        if error.kept:
            rows = f"first {error.log['t'][-1]:g} s" if error.log else "rows so far"
            print(plain(f"racer: note: the {rows} are in {error.kept}"), file=sys.stderr)
        raise
    if arguments.plot:
        result.plot(arguments.plot)
    if arguments.json:
        judged = {"metrics": result.metrics, "invalid": result.invalid, "notes": result.notes}
        laps = {"laps": result.laps} if maneuver.by_lap else {}
        race = {"results": result.results} if result.results else {}
        print_json({"what": maneuver.name, "setup": result.setup, **judged, **laps, **race})
    else:
        show(result.shown())
    return int(result.failed)
