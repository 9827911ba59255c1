"""Results for a terminal, or as JSON."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from racer.display import Table, show
from racer.folders import is_writable


def print_json(result: Mapping[str, Any]) -> None:
    """Print it in ASCII, which no console's code page can spoil. What is not finite is null."""
    finite = json.loads(json.dumps(result, default=str), parse_constant=lambda _: None)
    print(json.dumps(finite, indent=2))


def as_typed(word: object) -> str:
    """Return a word of a command that we suggest, in the quotes that every shell takes."""
    text = str(word)
    if re.fullmatch(r"[\w./:#+-]+", text):
        return text
    return shlex.quote(text) if re.search(r'[$`"!]', text) else f'"{text}"'


def print_table(
    title: str,
    headings: Sequence[str],
    rows: Iterable[Sequence[object]],
    numbers: Iterable[int] = (),
) -> None:
    show([Table("", title, headings, [*rows], [*numbers])])


def announce_compiling() -> None:
    from racer.physics.jit.units import KERNEL_CACHE

    if not any(KERNEL_CACHE.glob("*.o")):
        when = (
            "once" if is_writable(KERNEL_CACHE) else f"as always while {KERNEL_CACHE} is read-only"
        )
        print(f"racer: compiling the physics, {when}. It takes some seconds.", file=sys.stderr)
