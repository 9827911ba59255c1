"""Results for a terminal, or as JSON."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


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


def plain(value: object) -> str:
    """Return a cell's text, with no control characters."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.5g}"
    return "-" if value is None else "".join(c if c.isprintable() else " " for c in str(value))


def print_table(
    title: str,
    headings: Sequence[str],
    rows: Iterable[Sequence[object]],
    numbers: Iterable[int] = (),
) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.show_header = any(headings)
    for column in table.columns:
        column.overflow = "fold"  # a narrow terminal must not cut a name or a number short
    for place in numbers:
        table.columns[place].justify = "right"
    for row in rows:
        table.add_row(*map(plain, row))
    # Without markup, emoji and highlighting, a name such as [bold] stays text.
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(plain(title), style="bold")
    console.print(table)
    console.print()


def announce_compiling() -> None:
    from racer.physics.jit.units import KERNEL_CACHE

    if not any(KERNEL_CACHE.glob("*.o")):
        print("racer: compiling the physics, once. It takes some seconds.", file=sys.stderr)
