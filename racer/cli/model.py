"""racer model"""

import argparse
import contextlib
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from racer.cli import model_rig, model_view
from racer.cli.model_options import (
    add_input_options,
    add_model_options,
    inputs_of,
    read_with_changes,
    start_model,
)
from racer.cli.options import add_force_option, add_json_option
from racer.cli.printing import print_json, print_table
from racer.cli.window_options import add_window_options
from racer.config.errors import InputError, warn
from racer.display import plain
from racer.formats.multibody import describe_model
from racer.formats.output import check_output, for_unfinished, replacing
from racer.formats.overwriting import refuse_input_table, refuse_other_table
from racer.lab.plots.figures import check_figure_path
from racer.lab.plots.multibody import plot_run, usual_panels
from racer.multibody import lint
from racer.multibody.multibody import Stopped
from racer.multibody.own_checks import check
from racer.multibody.results import Results, csv_writer, missing_channel

_PLOTTED_ROWS = 50_000


class _UnfinishedError(Exception):
    """Leaves the output of an earlier, whole run as it is."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, summary: str, function: Any) -> argparse.ArgumentParser:
        own = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        own.set_defaults(function=function)
        add_model_options(own)
        if name != "rig":
            add_input_options(own)
        return own

    run = action("run", "Run a model, and write its channels", _run)
    run.add_argument("--out", metavar="FILE", type=Path, help="a CSV; by default MODEL.csv")
    run.add_argument("--duration", type=float, help="[s], in place of solver.end_time")
    run.add_argument("--plot", metavar="FILE", type=Path, help=".png, .svg or .pdf")
    run.add_argument("--channel", action="append", default=[], help="to plot; may be repeated")
    add_force_option(run)
    add_json_option(run)
    add_json_option(action("check", "List findings, and run the model's own checks", _check))
    add_window_options(action("view", "Watch a model move, with sliders", model_view.execute))
    model_rig.add_arguments(action("rig", "Measure a suspension's curves", model_rig.execute))


def execute(arguments: argparse.Namespace) -> int:
    return int(arguments.function(arguments))


def _run(arguments: argparse.Namespace) -> int:
    model = describe_model(*read_with_changes(arguments))
    out = arguments.out or Path(f"{model.name}.csv")
    check_output(out, *inputs_of(model, arguments), endings=[".csv"])
    if arguments.plot:
        check_figure_path(arguments.plot)
    for finding in lint.as_written(model):
        if finding.grade != "information":
            warn(finding.message)
    started = start_model(arguments, model)
    for name in set(arguments.channel) - set(started.channels):
        raise InputError(f"--channel: {missing_channel(name, started.channels)}")
    panels = {name: [name] for name in arguments.channel} or usual_panels(model, started.channels)
    plotted = ["t", *{name for names in panels.values() for name in names} - {"t"}]
    places = [started.channels.index(name) for name in plotted]
    stride = 1 + started.steps_in(arguments.duration) // model.solver.steps_a_row // _PLOTTED_ROWS
    if not (arguments.force or arguments.out):
        refuse_other_table(out, started.channels)
    elif not arguments.force:
        refuse_input_table(out)

    count, kept, stop = 0, [np.zeros((0, len(places)))], None
    with contextlib.suppress(_UnfinishedError), replacing(out) as draft:
        with csv_writer(draft, started.channels) as write:
            try:
                for rows in started.stream(arguments.duration):
                    write(rows)
                    kept.append(rows[-count % stride :: stride, places])
                    count += len(rows)
            except (Stopped, KeyboardInterrupt) as error:
                stop = error
        if stop:
            draft.replace(out := for_unfinished(out))
            raise _UnfinishedError
    if isinstance(stop, KeyboardInterrupt):
        print(plain(f"racer: interrupted. The rows so far are in {out}"), file=sys.stderr)
        raise stop
    if arguments.plot:
        plot_run(arguments.plot, model.name, Results(plotted, np.concatenate(kept)), panels)
    if stop:
        raise InputError(f"{stop}. The {count} rows so far are in {out}")
    summary = {
        "model": model.name,
        "freedoms": started.freedoms,
        "redundant": started.redundant,
        "end_time": started.time,
        "rows": count,
        "channels": len(started.channels),
        "out": str(out),
    }
    if arguments.json:
        print_json(summary)
    else:
        summary["redundant"] = ", ".join(started.redundant) or "none"
        print_table(model.name, ("", ""), list(summary.items())[1:])
    return 0


def _check(arguments: argparse.Namespace) -> int:
    model = describe_model(*read_with_changes(arguments))
    report = check(model, partial(start_model, arguments))
    if arguments.json:
        found = [finding._asdict() for finding in report.findings]
        about = {"model": model.name, "passed": report.passed}
        print_json(about | {"findings": found, "references": [*map(asdict, report.references)]})
    else:
        print_table("Findings", ("", ""), report.findings)
        rows = [
            (r.name, "passed" if r.passed else "FAILED", r.deviation, r.tolerance, r.note)
            for r in report.references
        ]
        if rows:
            print_table("Checks", ("Name", "Result", "Off by", "Tolerance", ""), rows)
        print(f"{model.name}: {'passed' if report.passed else 'FAILED'}")
    return int(not report.passed)
