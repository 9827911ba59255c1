"""The report: one HTML file, with its data and its plotting library inside it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from racer.display import Table
from racer.folders import ASSETS
from racer.formats.output import check_output, replacing
from racer.lab.comparison.charts import chart_data
from racer.lab.comparison.force_laws import where_laws_part
from racer.lab.comparison.result import MODES, Result, notes_on, remarks_on
from racer.lab.comparison.tables import tables_of

REPORT_SUFFIXES = (".html", ".htm")
_FOLDER = ASSETS / "report"
_SCRIPTS = "data.js", "figures.js", "views.js", "page.js"


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from taking pasted text for a formula, by an unseen word joiner."""
    is_number = cell.lstrip("+-").replace(".", "", 1).isdigit()
    return "\u2060" * (cell.lstrip().startswith(tuple("=+-@")) and not is_number) + cell


class Page(NamedTuple):
    what: str
    kind: str
    about: str
    verdict: str
    remarks: Sequence[str]  # that stand out
    notes: Sequence[str]
    tables: Sequence[Table]
    data: dict[str, Any]  # for the plots
    partings: Sequence[str] = ()  # of the force laws
    divergences: Sequence[str] = ()


def write_page(page: Page, path: Path) -> None:
    import jinja2
    from plotly.offline import get_plotlyjs

    check_output(path, endings=REPORT_SUFFIXES)
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.filters["as_text"] = _as_text
    text = pages.get_template("report.html").render(
        page=page,
        data=page.data,
        LAST=("differences", "setups"),
        plotly=get_plotlyjs(),
        style=(_FOLDER / "report.css").read_text("utf-8"),
        script="\n".join((_FOLDER / name).read_text("utf-8") for name in _SCRIPTS),
    )
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", errors="replace")


def write_report(result: Result, path: Path) -> None:
    check_output(path, endings=REPORT_SUFFIXES)
    first = result.pairs[0]
    driven = result.pairs if first.a.is_driven else []
    partings = [where_laws_part(pair.a, pair.b) for pair in driven]
    summary = first.a.maneuver.summary if first.a.maneuver else ""
    none = "none, within the tolerances of a replay test"
    page = Page(
        first.what,
        f"{first.mode} mode" * bool(driven),
        f"{summary}. " * bool(summary) + MODES[first.mode] * bool(driven),
        result.verdict.text,
        remarks_on(result),
        notes_on(result),
        [*tables_of(result).values()],
        chart_data(result, partings),
        [parting.text for parting in partings],
        [f"{pair.b.name} against A: {pair.first_divergence or none}." for pair in driven],
    )
    write_page(page, path)
