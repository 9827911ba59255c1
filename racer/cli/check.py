"""racer check"""

import argparse
from pathlib import Path
from typing import Any

from racer.cli.options import add_json_option, add_table_options
from racer.cli.printing import plain, print_json, print_table
from racer.config.errors import InputError
from racer.formats.user_code import REFERENCE
from racer.lab.code_checks import check_code
from racer.lab.file_checks import check_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="or FILE.py:NAME, for your own model or method"
    )
    add_table_options(parser)
    add_json_option(parser)


def _check(name: str, quiet: bool) -> dict[str, Any]:
    if name.endswith(".py"):
        raise InputError(f"{name}: name the model or method in it, as {name}:NAME")
    if not REFERENCE.fullmatch(name):
        return {"file": str(Path(name)), "ok": True, "kind": check_file(Path(name))}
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
