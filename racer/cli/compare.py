"""racer compare"""

import argparse
from pathlib import Path
from typing import Any

from racer.cli.options import (
    add_json_option,
    add_setup_options,
    add_side_options,
    assignments,
    read_sources,
)
from racer.cli.printing import announce_compiling, plain, print_json, print_table
from racer.formats.output import check_output
from racer.lab.comparison import MODES, Comparison, compare
from racer.lab.comparison.report import REPORT_SUFFIXES
from racer.lab.comparison.subjects import is_recording
from racer.lab.maneuvers import MANEUVERS
from racer.lab.runs import find_maneuver, usual_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what", metavar="WHAT", help=f"a recording, a controls CSV, or {', '.join(MANEUVERS)}"
    )
    add_side_options(parser)
    parser.add_argument(
        "--mode",
        choices=MODES,
        default="inputs",
        help="B gets A's controls (the default), A's path, or A's slips on a shadow tire",
    )
    parser.add_argument("--speed", type=float, help="at the start [m/s]")
    parser.add_argument("--duration", type=float, help="[s]; a maneuver may end sooner")
    parser.add_argument("--out", metavar="FILE", type=Path, help="the report, as .html")
    parser.add_argument("--watch", action="store_true", help="show both cars in a window")
    add_json_option(parser)
    add_setup_options(parser)


def _common_setup(arguments: argparse.Namespace) -> dict[str, Any]:
    if not is_recording(arguments.what):
        usual = usual_settings(find_maneuver(arguments.what))
        return {"config": read_sources(arguments, under_flags=usual)}
    flags = {key: getattr(arguments, key) for key in ("car", "tire", "tire_model", "method")}
    chosen = {key: value for key, value in flags.items() if value is not None}
    settings = chosen | assignments(arguments.set)
    return {"settings": settings, "track": arguments.track, "config": arguments.config}


def _as_json(result: Comparison) -> dict[str, Any]:
    found = result.first_divergence
    return {
        "what": result.what,
        "mode": result.mode,
        "setup": {"a": result.a.setup, "b": result.b.setup},
        "changes": {"a": result.a.changes, "b": result.b.changes, "both": result.common},
        "differences": {key: {"a": a, "b": b} for key, a, b in result.differences},
        "a": result.a.metrics,
        "b": result.b.metrics,
        "invalid": {"a": result.a.invalid, "b": result.b.invalid} if result.invalid else None,
        "first_divergence": found._asdict() if found else None,
        "notes": [*result.remarks, *result.notes],
    } | ({"disagreement": result.disagreement} if result.disagreement else {})


def _print(result: Comparison) -> None:
    changes = "changes", result.a.label, result.b.label
    print_table("Setup", ("", "A", "B"), [changes, *result.setup_rows])
    print_table(
        f"{result.what}, {result.mode} mode",
        ("", "Unit", "A", "B", "B - A", "%"),
        [(*row[:-1], row.percent and f"{row.percent:+.1f}") for row in result.metric_rows],
    )
    if result.disagreement:
        print_table("Where the force laws disagree", ("", "", ""), result.disagreement_rows)
    for line in (*result.remarks, result.verdict, *result.notes):
        print(plain(line))


def execute(arguments: argparse.Namespace) -> int:
    a, b, common = assignments(arguments.a), assignments(arguments.b), _common_setup(arguments)
    if arguments.out:
        check_output(arguments.out, Path(arguments.what), endings=REPORT_SUFFIXES)
    announce_compiling()
    result = compare(
        arguments.what, a, b, arguments.mode, arguments.speed, arguments.duration, **common
    )
    if arguments.out:
        result.save(arguments.out)
    if arguments.json:
        print_json(_as_json(result))
    else:
        _print(result)
    if arguments.watch:
        from racer.cli.window_options import read_with_choices
        from racer.game.replay.open import watch

        sides = {"A": result.a, "B": result.b}
        drives = [(f"{name}: {side.label}", side.log, side.build) for name, side in sides.items()]
        sources, choices = read_with_choices(arguments, shown_only=True)
        watch(drives, sources.resolve().settings, choices=choices)
    return int(result.a.verdict.failed or result.b.verdict.failed)
