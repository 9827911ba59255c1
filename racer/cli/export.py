"""racer export"""

import argparse
from pathlib import Path

from racer.cli.printing import plain
from racer.formats.text import check_output
from racer.telemetry.exports import export
from racer.telemetry.log import Log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.racer", type=Path)
    parser.add_argument(
        "--out", metavar="FILE", type=Path, required=True, help=".csv, .parquet or .mf4"
    )


def execute(arguments: argparse.Namespace) -> int:
    check_output(arguments.out, arguments.file)
    log = Log.load(arguments.file)
    export(arguments.out, log.rows)
    print(plain(f"Wrote {len(log.rows)} rows of {len(log)} channels to {arguments.out}"))
    return 0
