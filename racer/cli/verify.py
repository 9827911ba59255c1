"""racer verify. It reads no settings file, so that it gives everyone the same result."""

import argparse
from pathlib import Path
from typing import Any

from racer.cli.options import add_json_option, add_set_option, assignments
from racer.cli.printing import announce_compiling, print_json
from racer.config.errors import InputError
from racer.display import plain
from racer.lab.divergence import tolerances_for
from racer.lab.plots.figures import check_figure_path
from racer.lab.verification import check, update
from racer.recording.reader import Recording

_IN_PLACE = ("car", "tire", "track", "tire_model", "method")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE.racer", nargs="+", type=Path)
    manner = parser.add_mutually_exclusive_group()
    manner.add_argument("--exact", action="store_true", help="demand the very same bits")
    manner.add_argument(
        "--tolerance",
        metavar="CHANNEL=VALUE",
        action="append",
        default=[],
        help="in the channel's unit; fz stands for all four wheels, and inf ignores one",
    )
    manner.add_argument("--update", action="store_true", help="record the same inputs again")
    parser.add_argument(
        "--plot", metavar="FILE", type=Path, help="the first failure, as .png, .svg or .pdf"
    )
    add_json_option(parser)
    group = parser.add_argument_group("today's files and values, in place of the recorded ones")
    for name in _IN_PLACE:
        group.add_argument("--" + name.replace("_", "-"))
    add_set_option(group)


def execute(arguments: argparse.Namespace) -> int:
    named = {name: getattr(arguments, name) for name in _IN_PLACE}
    changes = {name: value for name, value in named.items() if value} | assignments(arguments.set)
    tolerances = assignments(arguments.tolerance)
    tolerances_for(tolerances)
    if arguments.plot:
        check_figure_path(arguments.plot)
    if missing := [path for path in arguments.files if not path.is_file()]:
        raise InputError(f"{missing[0]}: there is no such file")
    announce_compiling()
    results: list[dict[str, Any]] = []
    for path in arguments.files:
        recording = Recording(path, arguments.track)
        if arguments.update:
            update(recording, changes)
            results.append({"file": str(path), "passed": True, "message": "recorded again"})
        else:
            verdict = check(recording, changes, arguments.exact, tolerances)
            if arguments.plot and all(result["passed"] for result in results):
                verdict.plot(arguments.plot)
            results.append({
                "file": str(path),
                "passed": not verdict.failure,
                "message": verdict.failure or f"passed{' exactly' * arguments.exact}",
                "first_divergence": verdict.divergence and verdict.divergence._asdict(),
            } | (verdict.drift.as_json() if verdict.drift else {}))  # fmt: skip
        if not arguments.json:
            failed = "" if results[-1]["passed"] else "FAILED: "
            print(*map(plain, f"{path}: {failed}{results[-1]['message']}".split("\n")), sep="\n")
    passed = all(result["passed"] for result in results)
    if arguments.json:
        print_json({"passed": passed, "files": results})
    return 0 if passed else 1
