"""Reading TOML, from a file or from a --set value."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli

from racer.config.document import Document
from racer.config.errors import DEEPEST_NESTING, InputError, quoted
from racer.formats.text import read_text

_TOO_DEEP = f"tables and lists may nest at most {DEEPEST_NESTING} deep"


def _parse(text: str) -> dict[str, Any]:
    try:
        values = tomli.loads(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    level: list[Any] = [values]
    for _ in range(DEEPEST_NESTING + 1):
        items = (item for v in level for item in (v.values() if isinstance(v, Mapping) else v))
        level = [item for item in items if isinstance(item, Mapping | list)]
    if level:
        raise InputError(_TOO_DEEP)
    return values


def read_toml(path: Path) -> Document:
    text = read_text(path)
    try:
        return Document(_parse(text), str(path))
    except tomli.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1].strip()
        raise InputError(f"{path}, line {error.lineno}: {error.msg}, in {quoted(line)}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def parse_assignment(text: str) -> tuple[str, Any]:
    """Split KEY=VALUE. The value is TOML, or else a bare word or formula."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise InputError(f"{quoted(text)} must be KEY=VALUE, such as car.body.mass=1100")
    return key, parse_value(key, value)


def parse_value(key: str, value: str) -> Any:
    try:
        return _parse(f"value = {value}")["value"]
    except tomli.TOMLDecodeError as error:
        if value.startswith(("[", "{", '"', "'")):
            raise InputError(f"{key}: {error.msg}, in {quoted(value)}") from None
        return value
    except ValueError as error:
        raise InputError(f"{key}: {error}") from None
