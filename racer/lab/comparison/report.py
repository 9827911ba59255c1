"""The report: one HTML file, with its data and its plotting library inside it."""

from pathlib import Path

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


def write_report(result: Result, path: Path) -> None:
    import jinja2
    from plotly.offline import get_plotlyjs

    check_output(path, endings=REPORT_SUFFIXES)
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.filters["as_text"] = _as_text
    first = result.pairs[0]
    partings = [where_laws_part(pair.a, pair.b) for pair in result.pairs if first.a.is_driven]
    page = pages.get_template("report.html").render(
        result=result,
        first=first,
        summary=first.a.maneuver.summary if first.a.maneuver else "",
        question=MODES[first.mode] * first.a.is_driven,
        remarks=remarks_on(result),
        notes=notes_on(result),
        tables=tables_of(result),
        partings=partings,
        data=chart_data(result, partings),
        plotly=get_plotlyjs(),
        style=(_FOLDER / "report.css").read_text("utf-8"),
        script="\n".join((_FOLDER / name).read_text("utf-8") for name in _SCRIPTS),
    )
    with replacing(path) as draft:
        draft.write_text(page, "utf-8", errors="replace")
