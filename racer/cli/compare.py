"""racer compare"""

import argparse
from pathlib import Path
from typing import Any

from racer.cli.options import (
    add_json_option,
    add_setup_options,
    add_side_options,
    add_what_options,
    assignments,
    read_sources,
    varied,
)
from racer.cli.printing import announce_compiling, print_json
from racer.config.errors import InputError
from racer.display import show
from racer.formats.output import check_output
from racer.lab.comparison import MODES, Comparison, Ranking, compare
from racer.lab.comparison.report import REPORT_SUFFIXES
from racer.lab.comparison.result import notes_on, remarks_on
from racer.lab.comparison.subjects import is_recording
from racer.lab.runs import WHATS, take_options, usual_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_what_options(parser, "a recording, a log, a controls CSV")
    add_side_options(parser)
    parser.add_argument(
        "--mode",
        choices=MODES,
        help="B gets A's controls, A's path, or A's slips on a shadow tire; line where a driver "
        "closes the loop, and else inputs",
    )
    parser.add_argument(
        "--vary",
        metavar="KEY=V1,V2,...",
        action="append",
        default=[],
        help="in place of -a and -b: rank all these values of one key",
    )
    parser.add_argument("--out", metavar="FILE", type=Path, help="the report, as .html")
    parser.add_argument("--watch", action="store_true", help="show both cars in a window")
    add_json_option(parser)
    add_setup_options(parser, with_logs=True)


def _common_setup(arguments: argparse.Namespace) -> dict[str, Any]:
    if not is_recording(arguments.what):
        usual = usual_settings(WHATS.get(arguments.what))
        return {"config": read_sources(arguments, under_flags=usual)}
    flags = {key: getattr(arguments, key) for key in ("car", "tire", "tire_model", "method")}
    chosen = {key: value for key, value in flags.items() if value is not None}
    settings = chosen | assignments(arguments.set)
    return {"settings": settings, "track": arguments.track, "config": arguments.config}


def _pair_as_json(result: Comparison) -> dict[str, Any]:
    found = result.first_divergence
    return {
        "verdict": result.verdict._asdict(),
        "what": result.what,
        "mode": result.mode,
        "setup": {"a": result.a.setup, "b": result.b.setup},
        "changes": {"a": result.a.changes, "b": result.b.changes, "both": result.common},
        "differences": {key: {"a": a, "b": b} for key, a, b in result.differences},
        "a": result.a.metrics,
        "b": result.b.metrics,
        "invalid": {"a": result.a.invalid, "b": result.b.invalid} if result.invalid else None,
        "first_divergence": found._asdict() if found else None,
        "notes": [*remarks_on(result), *result.notes],
    } | ({"disagreement": result.disagreement} if result.disagreement else {})


def _ranking_as_json(result: Ranking) -> dict[str, Any]:
    first, gaps = result.pairs[0], {pair.b.name: pair.disagreement for pair in result.pairs}
    return {
        "verdict": result.verdict._asdict(),
        "what": first.what,
        "mode": first.mode,
        "key": result.key,
        "ranking": [
            {"rank": rank, "value": side.changes[result.key], "setup": side.setup}
            | {"metrics": side.metrics, "invalid": side.invalid}
            | ({"disagreement": gaps[side.name]} if gaps.get(side.name) else {})
            for rank, side in result.places
        ],
        "notes": [*remarks_on(result), *notes_on(result)],
    }


def execute(arguments: argparse.Namespace) -> int:
    a, b, common = assignments(arguments.a), assignments(arguments.b), _common_setup(arguments)
    common["vary"] = varied(arguments.vary) or None
    if arguments.watch and arguments.what in WHATS and not WHATS[arguments.what].is_driven:
        raise InputError(f"nobody drives {arguments.what}, so there is nothing to watch. Try lap")
    if arguments.out:
        check_output(arguments.out, Path(arguments.what), endings=REPORT_SUFFIXES)
    announce_compiling()
    common |= take_options(vars(arguments)) | {"controller": arguments.controller}
    result = compare(arguments.what, a, b, arguments.mode, progress=not arguments.json, **common)
    if arguments.out:
        result.save(arguments.out)
    if not isinstance(result, Comparison | Ranking):
        from racer.cli.overlay import show_overlay

        return show_overlay(result, arguments)
    if not arguments.json:
        show(result.shown())
    elif isinstance(result, Comparison):
        print_json(_pair_as_json(result))
    else:
        print_json(_ranking_as_json(result))
    if arguments.watch:
        from racer.cli.window_options import watch_drives

        drives = [(f"{side.name}: {side.label}", side.log, side.build) for side in result.sides]
        watch_drives(arguments, drives)
    return int(any(side.judgement.failed for side in result.sides))
