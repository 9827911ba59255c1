"""racer import"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from racer.cli.options import add_force_option, add_json_option
from racer.cli.printing import as_typed, plain, print_json
from racer.config.errors import InputError, warn
from racer.config.schema import describe
from racer.config.tire import describe_tire
from racer.formats import library
from racer.formats.circuits import CIRCUIT_SUFFIXES, convert_circuit
from racer.formats.conversion import Conversion, write_conversion
from racer.formats.ini import convert_ini

_CONVERTERS: dict[str, Callable[[Path], Conversion]] = {".ini": convert_ini} | dict.fromkeys(
    CIRCUIT_SUFFIXES, convert_circuit
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        type=Path,
        help="a Racer car.ini or its folder, racer.ini or debug.ini; a centre line or cone list",
    )
    parser.add_argument(
        "--out", metavar="FILE.toml", type=Path, help="unless given, nothing is written"
    )
    add_force_option(parser)
    parser.add_argument("--scale", type=float, help="enlarge a track, such as a model's by 10")
    add_json_option(parser)


def _convert(path: Path, scale: float | None) -> Conversion:
    """Return a conversion whose values have passed their schemas."""
    path = library.find(library.CAR, str(path.absolute()))
    if path.suffix.lower() not in _CONVERTERS:
        raise InputError(f"{path}: only files ending in {', '.join(_CONVERTERS)} are imported")
    conversion = _CONVERTERS[path.suffix.lower()](path)
    if scale is not None:
        if conversion.noun != library.TRACK.noun:
            raise InputError(f"--scale is for tracks, and {path} is a {conversion.noun}")
        document = conversion.document.with_value(("circuit", "scale"), scale, "--scale")
        conversion = replace(conversion, document=document, doubts=())
    describe(conversion.document, conversion.schema)
    for tire in conversion.tires.values():
        describe_tire(tire)
    return conversion


def execute(arguments: argparse.Namespace) -> int:
    conversion = _convert(arguments.file, arguments.scale)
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
