"""The options that every command that simulates takes."""

import argparse
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from racer.config.errors import InputError, hint, quoted
from racer.folders import config_folder
from racer.formats.sources import Sources
from racer.formats.table import QUANTITIES, table_layout
from racer.formats.toml import parse_assignment


def add_setup_options(parser: argparse.ArgumentParser, with_logs: bool = False) -> None:
    group = parser.add_argument_group("setup")
    group.add_argument("--car", help="a bundled name or a file")
    group.add_argument("--track", help="a bundled name or a file")
    group.add_argument("--tire", help="for all four wheels: a name, or a .toml or .tir file")
    group.add_argument("--tire-model", metavar="MODEL", help="see `racer list`")
    group.add_argument("--method", help="friction_circle_method, by number or name")
    group.add_argument("--config", metavar="FILE", help="settings, in place of ./racer.toml")
    add_set_option(group)
    add_table_options(parser, with_logs)


def add_what_options(
    parser: argparse.ArgumentParser, others: str = "a log, a controls CSV"
) -> None:
    from racer.lab.maneuvers.parts import OPTIONS
    from racer.lab.runs import WHATS

    parser.add_argument("what", metavar="WHAT", help=f"{others}, or {', '.join(WHATS)}")
    group = parser.add_argument_group("the maneuver")
    for name, option in OPTIONS.items():
        kind: Any = {"choices": option.words} if option.words else {"type": float}
        group.add_argument(f"--{name.replace('_', '-')}", help=option.meaning, **kind)
    group.add_argument(
        "--controller",
        metavar="FILE.py:FUNCTION",
        help="rides with the driver: f(sim, controls) returns the controls to use",
    )


def add_table_options(parser: argparse.ArgumentParser, with_logs: bool = False) -> None:
    group = parser.add_argument_group("tables")
    for flag, metavar, meaning in (
        ("--column", "QUANTITY=HEADING", "such as z=Hoehe, or z=3 for the third column"),
        ("--unit", "QUANTITY=UNIT", "such as alpha=deg"),
    ):
        group.add_argument(flag, metavar=metavar, action="append", default=[], help=meaning)
    if with_logs:
        group.add_argument("--channels", metavar="MAP.toml", help="a log's columns and sensors")


def layout_of(arguments: argparse.Namespace) -> AbstractContextManager[None]:
    """Return the context in which tables are read as --column and --unit say."""

    def pairs(flag: str) -> dict[str, str]:
        found = {}
        for text in getattr(arguments, flag, ()):
            quantity, equals, value = (part.strip() for part in text.partition("="))
            if not (quantity and equals and value):
                raise InputError(f"{quoted(text)} must be QUANTITY=VALUE, as in fz=Load or x=mm")
            if quantity not in QUANTITIES and not getattr(arguments, "inputs", None):
                advice = hint(quantity, QUANTITIES)
                raise InputError(f"there is no quantity {quoted(quantity)}. {advice}".rstrip())
            found[quantity] = value
        return found

    return table_layout(pairs("column"), pairs("unit"), getattr(arguments, "channels", None))


def add_set_option(parser: Any) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="set any key by its dotted path, such as car.body.mass=1100 or tire.LMUY=0.7",
    )


def add_side_options(parser: argparse.ArgumentParser) -> None:
    for side in "ab":
        parser.add_argument(
            f"-{side}",
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help=f"as --set, for setup {side.upper()} alone; may be repeated",
        )


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object, and no more")


def add_force_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="replace a file that this command did not write"
    )


def assignments(texts: Iterable[str]) -> dict[str, Any]:
    return dict(map(parse_assignment, texts))


def varied(texts: list[str]) -> dict[str, str]:
    vary: dict[str, str] = {}
    for text in texts:
        key, equals, values = (part.strip() for part in text.partition("="))
        if not (key and equals):
            raise InputError(
                f"{quoted(text)} must be KEY=V1,V2,..., such as car.body.mass=900,1100"
            )
        if key in vary:
            raise InputError(f"{key} is varied twice. Give all its values at once")
        vary[key] = values
    return vary


def read_sources(
    arguments: argparse.Namespace,
    with_user_settings: bool = False,
    under_flags: Mapping[str, Any] | None = None,
) -> Sources:
    """Lay the settings files and then the flags over the defaults."""
    usual = [config_folder() / "racer.toml"] if with_user_settings else []
    usual += [] if arguments.config else [Path("racer.toml")]
    files = [path for path in usual if path.is_file()]
    sources = Sources.read(
        [*files, Path(arguments.config).absolute()] if arguments.config else files
    )
    sources = sources.changed(under_flags or {})
    for key in ("car", "track", "tire", "tire_model", "method"):
        if (value := getattr(arguments, key)) is not None:
            sources = sources.changed({key: value}, "--" + key.replace("_", "-"))
    return sources.changed(assignments(arguments.set), "--set")
