"""racer check"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from racer.cli.options import add_json_option, add_table_options
from racer.cli.printing import print_json, print_table
from racer.config.errors import InputError
from racer.display import plain
from racer.formats.user_code import REFERENCE
from racer.lab.car_summary import BY_AXLE, CarSummary, summary_of
from racer.lab.code_checks import check_code
from racer.lab.file_checks import check_file
from racer.lab.metrics import METRICS
from racer.physics.channels import UNKNOWN
from racer.telemetry.log import Log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="or FILE.py:NAME, for your own model or method"
    )
    add_table_options(parser, with_logs=True)
    add_json_option(parser)


def _print_summary(name: str, summary: CarSummary) -> None:
    rows = [
        (figure.label, *map(figure.digits, summary.axles[key]), figure.shown_unit)
        for key, figure in BY_AXLE.items()
    ]
    print_table(f"{name}, at ride height", ("", "Front", "Rear", ""), rows, (1, 2))
    roll, speed = METRICS["roll_gradient_deg_per_g"], METRICS["speed"]
    rows = [(roll.label, roll.digits(summary.roll_gradient_deg_per_g), roll.shown_unit)]
    rows += [
        (f"Gear {gear} at the rev limit", speed.digits(value), speed.shown_unit)
        for gear, value in enumerate(summary.gear_speeds, 1)
    ]
    print_table("The whole car", ("", "", ""), rows, (1,))


def _log_summary(log: Log, quiet: bool) -> dict[str, Any]:
    rows = [
        (
            name,
            log.headings.get(name, ""),
            unit,
            *(float(end.reduce(log[name])) for end in (np.fmin, np.fmax)),
        )
        for name, unit, meaning in log.channels
        if meaning != UNKNOWN
    ]
    others = [channel.name for channel in log.channels if channel.meaning == UNKNOWN]
    laps = [float(lap["t"][-1] - lap["t"][0]) for lap in log.laps()]
    if not quiet:
        print_table(log.name, ("Channel", "From", "Unit", "Least", "Most"), rows, (3, 4))
        print(plain(f"Kept as they are: {', '.join(others) or 'no others'}"))
        print(f"Whole laps [s]: {', '.join(f'{lap:.2f}' for lap in laps) or 'none'}")
    keys = "column", "unit", "least", "most"
    channels = {name: dict(zip(keys, own, strict=True)) for name, *own in rows}
    return {"channels": channels, "others": others, "laps": laps}


def _check(name: str, quiet: bool) -> dict[str, Any]:
    if name.endswith(".py"):
        raise InputError(f"{name}: name the model or method in it, as {name}:NAME")
    if not REFERENCE.fullmatch(name):
        kind, found = check_file(Path(name))
        result: dict[str, Any] = {"file": str(Path(name)), "ok": True, "kind": kind}
        if isinstance(found, Log):
            result |= _log_summary(found, quiet)
        elif found:
            result["summary"] = (summary := summary_of(found))._asdict()
            if not quiet:
                _print_summary(found.setup.car.name, summary)
        return result
    kind, outcomes = check_code(name)
    if not quiet:
        rows = ((check, "ok" if passed else "FAILED", found) for check, passed, found in outcomes)
        print_table(name, ("Check", "", "At worst"), rows)
    checks = [outcome._asdict() for outcome in outcomes]
    return {"file": name, "ok": all(o.passed for o in outcomes), "kind": kind, "checks": checks}


def execute(arguments: argparse.Namespace) -> int:
    results, errors = [], []
    for name in arguments.files:
        try:
            results.append(result := _check(name, arguments.json))
        except InputError as error:
            results.append({"file": name, "ok": False, "error": str(error)})
            errors.append(str(error))
            continue
        if not arguments.json:
            verdict = "a good" if result["ok"] else "FAILED as a"
            print(plain(f"{result['file']}: {verdict} {result['kind']}"))
    if arguments.json:
        print_json({"files": results})
    if errors:
        raise InputError("\n".join(errors))
    return 0 if all(result["ok"] for result in results) else 1
