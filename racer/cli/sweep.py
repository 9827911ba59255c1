"""racer sweep"""

import argparse
import sys
from pathlib import Path

from racer.cli.options import (
    add_force_option,
    add_json_option,
    add_setup_options,
    add_what_options,
    read_sources,
    varied,
)
from racer.cli.printing import announce_compiling, print_json
from racer.config.errors import InputError
from racer.display import plain, show
from racer.formats.overwriting import refuse_input_table
from racer.lab.plots.figures import check_figure_path
from racer.lab.runs import find_maneuver, take_options, usual_settings
from racer.lab.sweeps.design import Design
from racer.lab.sweeps.own_metric import own_metrics
from racer.lab.sweeps.result import MOST_METRICS, MOST_ROWS, Sweep
from racer.lab.sweeps.sweeper import Sweeper

_MOST_JSON_ROWS = 10_000  # if there is a file with all of them


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_what_options(parser)
    parser.add_argument(
        "--vary",
        action="append",
        required=True,
        metavar="KEY=V1,V2,...",
        help="any key of --set, an option of the maneuver, or controller. Also "
        "KEY=LOW:HIGH:COUNT, and with --samples KEY=LOW:HIGH",
    )
    parser.add_argument("--samples", type=int, metavar="N", help="random runs, in place of a grid")
    parser.add_argument("--seed", type=int, default=0, help="of the samples; by default 0")
    parser.add_argument("--out", metavar="FILE", type=Path, help="the table: .csv or .parquet")
    parser.add_argument("--plot", metavar="FILE", type=Path, help=".png, .svg or .pdf")
    parser.add_argument(
        "--metric",
        action="append",
        default=[],
        help="one to plot and print; the table has all. FILE.py:FUNCTION adds your own, f(log)",
    )
    parser.add_argument("--jobs", type=int, metavar="N", help="local processes; one for each core")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="of Dask, in place of local cores")
    add_force_option(parser)
    add_json_option(parser)
    add_setup_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    design = Design(varied(arguments.vary), arguments.samples, arguments.seed)
    sources = read_sources(arguments, under_flags=usual_settings(find_maneuver(arguments.what)))
    if arguments.plot:
        check_figure_path(arguments.plot)
    if arguments.out and not arguments.force:
        refuse_input_table(arguments.out, '"run"')
    options = take_options(vars(arguments))
    own = own_metrics([name for name in arguments.metric if ":" in name])
    wanted = [name.rpartition(":")[2] for name in arguments.metric]
    sweeper = Sweeper(arguments.what, design, sources, options, arguments.controller, own)
    if not arguments.scheduler:
        announce_compiling()
    try:
        result = sweeper.run(arguments.out, arguments.jobs, arguments.scheduler, progress=True)
    except (KeyboardInterrupt, InputError):
        if done := sweeper.outcomes.done.sum():
            kept = f"{done:,} of {design.runs:,} runs are kept. The same command goes on from there"
            where = f" Their table is {sweeper.unfinished}." if sweeper.unfinished else ""
            print(plain(f"racer: note: {kept}.{where}"), file=sys.stderr)
        raise
    if arguments.json:
        _print_json(result, arguments.out)
    else:
        _print_tables(result, wanted, arguments.out)
    result.check_metrics(wanted)  # only now are they known, and the table is safe
    if arguments.plot and result.metrics:
        result.plot(arguments.plot, wanted)
    return int(result.failed == design.runs)


def _print_json(result: Sweep, out: Path | None) -> None:
    runs = len(result.table)
    rows = None if out and runs > _MOST_JSON_ROWS else result.table.to_pylist()
    counts = {"runs": runs, "failed": result.failed, "resumed": result.resumed}
    print_json({"what": result.what, "setup": result.setup, **counts, "rows": rows})


def _print_tables(result: Sweep, wanted: list[str], out: Path | None) -> None:
    metrics = [*dict.fromkeys(name for name in wanted if name in result.metrics)]
    show(result.shown(metrics))
    runs = len(result.table)
    resumed = f", {result.resumed:,} from before" if result.resumed else ""
    cut = runs > MOST_ROWS or (len(metrics) or MOST_METRICS) < len(result.metrics)
    rest = f" All of it is in {out}." if out else " --out saves every row and metric." * cut
    print(plain(f"{runs:,} runs{resumed}, {result.failed:,} failed.{rest}"))
