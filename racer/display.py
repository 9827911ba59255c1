"""Results as tables: in a terminal, at a prompt and in a notebook."""

import html
import io
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple


class Table(NamedTuple):
    id: str
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Any]]
    numbers: Sequence[int] = ()  # the columns that hold them
    about: str = ""
    in_terminal: int | None = None  # so many columns, or all


def plain(value: object) -> str:
    """Return a cell's text, with no control characters."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.5g}"
    return "-" if value is None else "".join(c if c.isprintable() else " " for c in str(value))


def show(parts: Iterable[str | Table], **console_options: Any) -> None:
    """Print sentences and tables."""
    from rich import box, console, table

    # Without markup, emoji and highlighting, a name such as [bold] stays text.
    out = console.Console(markup=False, emoji=False, highlight=False, **console_options)
    for each in parts:
        if isinstance(each, str):
            print(plain(each), file=out.file)
            continue
        if each.in_terminal == 0:
            continue
        headings = each.headings[: each.in_terminal]
        grid = table.Table(*headings, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        grid.show_header = any(headings)
        for place, column in enumerate(grid.columns):
            column.overflow = "fold"  # a narrow terminal must not cut a name or a number short
            column.justify = "right" if place in each.numbers else "left"
        firsts = [plain(row[0]) for row in each.rows]  # keys stay whole, to be copied
        grid.columns[0].no_wrap = all(" " not in key and len(key) < out.width / 2 for key in firsts)
        for row in each.rows:
            grid.add_row(*map(plain, row[: each.in_terminal]))
        out.print(plain(each.title), style="bold")
        out.print(grid)
        out.print()


def as_html(table: str | Table) -> str:
    if isinstance(table, str):
        return f"<p>{html.escape(plain(table))}</p>" * bool(table)

    def line(tag: str, cells: Sequence[Any]) -> str:
        sides = ("right" if n in table.numbers else "left" for n in range(len(cells)))
        return "<tr>{}</tr>".format("".join(
            f'<{tag} style="text-align: {side}">{html.escape(plain(cell))}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        ))  # fmt: skip

    head = f"<thead>{line('th', table.headings)}</thead>" * any(table.headings)
    body = "".join(line("td", row) for row in table.rows)
    title = f"<p><b>{html.escape(plain(table.title))}</b></p>"
    return f"{title}<table>{head}<tbody>{body}</tbody></table>" * bool(table.rows)


class Shown:
    """A result that prints as its sentences and tables."""

    def shown(self) -> Sequence[str | Table]:
        raise NotImplementedError

    def __repr__(self) -> str:
        show(
            self.shown(),
            file=(text := io.StringIO()),
            width=120,
            force_jupyter=False,
            color_system=None,
        )
        return "\n".join(map(str.rstrip, text.getvalue().splitlines())).rstrip()

    def _repr_html_(self) -> str:
        return "".join(map(as_html, self.shown()))
