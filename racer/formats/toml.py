"""Reading TOML, from a file or from a --set value."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli

from racer.config.document import Document
from racer.config.errors import DEEPEST_NESTING, InputError, quoted
from racer.formats.text import read_text

_TOO_DEEP = f"tables and lists may nest at most {DEEPEST_NESTING} deep"
_SLIPS = (  # what people often type, and the mend
    (r'=\s*"[^"]*\\', "In a path, write / for each backslash"),
    (r"=\s*[-+]?\d+,\d", "Use a decimal point, and no thousands separator"),
    (r"=\s*[-+]?(\.\d|\d+\.(?!\d))", "Put a digit on each side of the point"),
    (r"=\s*[-+]?[\d.]+\s+[^\s#]", "Give the number alone, in the key's unit, or a quoted formula"),
    (r"=\s*(True|False|TRUE|FALSE|yes|no|on|off)\b", "Write true or false"),
    (r"=\s*[^\W\d]|[“”‘’]", 'Put text between plain quotes, "like this"'),
    ("\N{NO-BREAK SPACE}", "Replace the no-break space with a plain one"),
)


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
        advice = next((f". {text}" for slip, text in _SLIPS if re.search(slip, line[:500])), "")
        problem = f"{error.msg}, in {quoted(line)}{advice}"
        raise InputError(f"{path}, line {error.lineno}: {problem}") from None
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
