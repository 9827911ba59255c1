"""racer export"""

import argparse
from pathlib import Path

from racer.cli.options import add_force_option, add_json_option, add_table_options
from racer.cli.printing import print_json
from racer.display import plain
from racer.formats.output import check_output
from racer.formats.overwriting import refuse_input_table
from racer.telemetry.exports import EXPORTS, export
from racer.telemetry.log import Log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a recording, or a logger's file")
    parser.add_argument(
        "--out", metavar="FILE", type=Path, required=True, help=".csv, .parquet or .mf4"
    )
    parser.add_argument("--number", metavar="N", type=int, help="of a car in a race; yours is 1")
    add_force_option(parser)
    add_table_options(parser, with_logs=True)
    add_json_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    check_output(arguments.out, arguments.file, endings=EXPORTS)
    if not arguments.force:
        refuse_input_table(arguments.out)
    if arguments.number is None:
        log = Log.load(arguments.file)
    else:
        from racer.recording.reader import Recording  # which needs the kernels

        log = Recording(arguments.file).log_of(arguments.number)
    export(arguments.out, log.rows, log.channels)
    if arguments.json:
        print_json({"out": str(arguments.out), "rows": len(log.rows), "channels": len(log)})
    else:
        print(plain(f"Wrote {len(log.rows)} rows of {len(log)} channels to {arguments.out}"))
    return 0
