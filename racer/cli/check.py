"""racer check"""

import argparse
from pathlib import Path

from racer.cli.options import add_json_option, add_table_options
from racer.cli.printing import plain, print_json
from racer.config.errors import InputError
from racer.lab.checking import check_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
    add_table_options(parser)
    add_json_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    results, errors = [], []
    for path in arguments.files:
        try:
            kind = check_file(path)
        except InputError as error:
            results.append({"file": str(path), "ok": False, "error": str(error)})
            errors.append(str(error))
            continue
        results.append({"file": str(path), "ok": True, "kind": kind})
        if not arguments.json:
            print(plain(f"{path}: a good {kind}"))
    if arguments.json:
        print_json({"files": results})
    if errors:
        raise InputError("\n".join(errors))
    return 0
