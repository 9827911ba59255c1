"""racer fit"""

import argparse
from pathlib import Path

from racer.cli.options import (
    add_force_option,
    add_json_option,
    add_setup_options,
    read_sources,
    varied,
)
from racer.cli.overlay import errors_as_json
from racer.cli.printing import announce_compiling, print_json
from racer.display import plain, show
from racer.lab.maneuvers.parts import OPTIONS
from racer.lab.measured.fit import drives_of, fit_drives
from racer.lab.measured.fit_files import check_fit_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "logs", metavar="LOG", nargs="+", type=Path, help="loggers' files of one car"
    )
    parser.add_argument(
        "--out", metavar="FILE", type=Path, help="the car, as .toml; its tires go beside it"
    )
    parser.add_argument(
        "--vary",
        metavar="KEY=LOW:HIGH",
        action="append",
        default=[],
        help="fit these, in place of the usual values of car and tires; may be repeated",
    )
    for name in ("start", "duration"):
        parser.add_argument(f"--{name}", type=float, help=OPTIONS[name].meaning.partition(";")[0])
    parser.add_argument(
        "--by", choices=("pedals", "speed"), help="speed leaves the log's pedals out"
    )
    add_force_option(parser)
    add_json_option(parser)
    add_setup_options(parser, with_logs=True)


def execute(arguments: argparse.Namespace) -> int:
    sources, vary = read_sources(arguments, under_flags={"track": "flat"}), varied(arguments.vary)
    if arguments.out:
        check_fit_path(arguments.out, sources, arguments.force, *arguments.logs)
    options = {name: getattr(arguments, name) for name in ("start", "duration", "by")}
    drives = drives_of(arguments.logs, **options)
    announce_compiling()
    fit = fit_drives(drives, sources, vary, progress=not arguments.json)
    files = fit.save(arguments.out, arguments.force) if arguments.out else []
    if not arguments.json:
        show(fit.shown())
        print(
            plain(f"Wrote {', '.join(map(str, files))}")
            if files
            else "Give --out FILE to keep the car."
        )
        return 0
    held_out = None
    if score := fit.held_out:
        held_out = score._asdict() | {
            n: errors_as_json(getattr(score, n)) for n in ("before", "after")
        }
    values = {v.key: v._asdict() | {"determined": v.status == "determined"} for v in fit.values}
    print_json({"values": values, "held_out": held_out, "files": files, "notes": fit.notes})
    return 0
