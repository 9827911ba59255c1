"""racer import"""

import argparse
from dataclasses import replace
from pathlib import Path

from racer.cli.options import add_force_option, add_json_option, add_table_options
from racer.cli.printing import as_typed, print_json
from racer.config.errors import InputError, warn
from racer.config.schema import describe
from racer.config.tire import describe_tire
from racer.display import plain
from racer.formats import kinds, library
from racer.formats.circuits import CONVERTERS
from racer.formats.conversion import Conversion, write_conversion
from racer.formats.ini import convert_ini

_CONVERTERS = {kinds.INI: convert_ini} | CONVERTERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        type=Path,
        help="a Racer car, track or settings file; a centre line, log, map or cone list",
    )
    parser.add_argument(
        "--out", metavar="FILE.toml", type=Path, help="without it, nothing is written"
    )
    add_force_option(parser)
    parser.add_argument("--scale", type=float, help="enlarge a track, such as a model's by 10")
    parser.add_argument("--width", type=float, help="of a track's road, in place of its own [m]")
    add_table_options(parser)
    add_json_option(parser)


def _convert(path: Path, circuit: dict[str, float]) -> Conversion:
    """Return a conversion whose values have passed their schemas."""
    path = library.file_in(library.find(library.CAR, str(path.absolute())))
    if (found := kinds.expect(path, "car", "track")) not in _CONVERTERS:
        raise InputError(f"{path}: is {found.name}, which needs no import")
    conversion = _CONVERTERS[found](path).given(circuit)
    for key, value in circuit.items():
        if not conversion.document.get("circuit"):
            raise InputError(f"--{key} is for tracks with a centre line, and {path} has none")
        document = conversion.document.with_value(("circuit", key), value, f"--{key}")
        conversion = replace(conversion, document=document)
    describe(conversion.document, conversion.schema)
    for tire in conversion.tires.values():
        describe_tire(tire)
    return conversion


def execute(arguments: argparse.Namespace) -> int:
    flags = {"scale": arguments.scale, "width": arguments.width}
    conversion = _convert(arguments.file, {key: v for key, v in flags.items() if v is not None})
    written = write_conversion(conversion, arguments.out, arguments.force) if arguments.out else []
    warnings = [*conversion.doubts, *conversion.warnings]
    if arguments.json:
        print_json({
            "kind": conversion.noun,
            "files": list(map(str, written)),
            "ignored": conversion.ignored,
            "assumed": conversion.assumed,
            "warnings": warnings,
        })  # fmt: skip
    else:
        for title, lines in (("Ignored", conversion.ignored), ("Assumed", conversion.assumed)):
            if lines:
                print(f"{title}:", *(f"  - {plain(line)}" for line in lines), "", sep="\n")
        if written:
            flag = (
                "--config" if conversion.noun == library.SETTINGS.noun else f"--{conversion.noun}"
            )
            files = ", ".join(map(str, written))
            print(plain(f"Wrote {files}. Use it with: racer {flag} {as_typed(arguments.out)}"))
        else:
            print(f"Nothing was written. Add --out FILE.toml to keep the {conversion.noun}.")
    for warning in warnings:
        warn(warning)
    return 0
