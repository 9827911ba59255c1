"""racer model"""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np

from racer.cli.options import add_json_option, assignments
from racer.cli.printing import plain, print_json, print_table
from racer.config.document import Document
from racer.config.errors import InputError, warn
from racer.config.model import Model
from racer.formats.models import describe_model, files_of, with_hardpoints
from racer.formats.text import check_output
from racer.formats.yaml import read_yaml
from racer.lab.figures import check_figure_path
from racer.lab.model_plots import plot_run, usual_panels
from racer.multibody import findings
from racer.multibody.checking import check
from racer.multibody.kernel.stepping import perform
from racer.multibody.multibody import Multibody, Stopped
from racer.multibody.results import Results, csv_writer, missing_channel

_PLOTTED_ROWS = 50_000
_SETTABLE = ("parameters", "points", "solver")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, summary: str, function: Any) -> argparse.ArgumentParser:
        own = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        own.set_defaults(function=function)
        own.add_argument("file", metavar="FILE", help="a model, in FreeDyn2's YAML format")
        repeated: Any = {"action": "append", "default": [], "metavar": "NAME=VALUE"}
        own.add_argument("--set", **repeated, help="a parameter, points.NAME or solver.KEY")
        own.add_argument("--hardpoints", metavar="FILE", type=Path, help="a CSV: name, x, y, z")
        if name != "rig":
            own.add_argument("--input", **repeated, help="hold an input at a value")
            own.add_argument("--inputs", metavar="FILE", type=Path, help="a CSV: t, and inputs")
        return own

    run = action("run", "Run a model, and write its channels", _run)
    run.add_argument("--out", metavar="FILE", type=Path, help="a CSV; MODEL.csv unless given")
    run.add_argument("--duration", type=float, help="[s], in place of solver.end_time")
    run.add_argument("--plot", metavar="FILE", type=Path, help=".png, .svg or .pdf")
    run.add_argument("--channel", action="append", default=[], help="to plot; may be repeated")
    add_json_option(run)
    add_json_option(action("check", "List findings, and run the model's own checks", _check))


def execute(arguments: argparse.Namespace) -> int:
    return int(arguments.function(arguments))


def _read(arguments: argparse.Namespace) -> tuple[Document, Document]:
    """Return the model's file, and the changes to lay over it."""
    file = read_yaml(Path(arguments.file))
    changes = with_hardpoints(file, arguments.hardpoints)
    for name, value in assignments(arguments.set).items():
        section, _, key = name.partition(".") if "." in name else ("parameters", "", name)
        if section not in _SETTABLE:
            raise InputError(f"--set takes a parameter, points.NAME or solver.KEY, not {name!r}")
        changes = changes.with_value((section, key), value, "--set")
    return file, changes


def _announce() -> None:
    if not perform.is_cached():
        print("racer: compiling the solver, once. It takes under a minute.", file=sys.stderr)


def _start(model: Model, arguments: argparse.Namespace) -> Multibody:
    _announce()
    return Multibody(model, inputs=assignments(arguments.input), input_table=arguments.inputs)


def _check_outputs(model: Model, arguments: argparse.Namespace, out: Path | None) -> None:
    given = (getattr(arguments, name, None) for name in ("inputs", "hardpoints"))
    if out:
        check_output(out, *files_of(model), *filter(None, given))
    if arguments.plot:
        check_figure_path(arguments.plot)


def _run(arguments: argparse.Namespace) -> int:
    model = describe_model(*_read(arguments))
    out = arguments.out or Path(f"{model.name}.csv")
    if out.suffix.lower() != ".csv":
        raise InputError(f"{out}: the name of a model's results must end in .csv")
    _check_outputs(model, arguments, out)
    for finding in findings.as_written(model):
        if finding.grade != "information":
            warn(finding.message)
    started = _start(model, arguments)
    for name in set(arguments.channel) - set(started.channels):
        raise InputError(f"--channel: {missing_channel(name, started.channels)}")
    panels = {name: [name] for name in arguments.channel} or usual_panels(model, started.channels)
    plotted = ["t", *{name for names in panels.values() for name in names} - {"t"}]
    places = [started.channels.index(name) for name in plotted]
    stride = 1 + started.steps_in(arguments.duration) // model.solver.steps_a_row // _PLOTTED_ROWS

    count, kept, stop = 0, [np.zeros((0, len(places)))], None
    with csv_writer(out, started.channels) as write:
        try:
            for rows in started.stream(arguments.duration):
                write(rows)
                kept.append(rows[-count % stride :: stride, places])
                count += len(rows)
        except (Stopped, KeyboardInterrupt) as error:
            stop = error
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
    model = describe_model(*_read(arguments))
    report = check(model, lambda model: _start(model, arguments))
    if arguments.json:
        found = [finding._asdict() for finding in report.findings]
        about = {"model": model.name, "passed": report.passed}
        print_json(about | {"findings": found, "references": report.references})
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
