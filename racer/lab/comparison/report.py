"""The report: one HTML file, with its data and its plotting library inside it."""

from pathlib import Path

from racer.folders import ASSETS
from racer.formats.output import check_output, replacing
from racer.lab.comparison.charts import chart_data
from racer.lab.comparison.result import MODES, Comparison
from racer.lab.maneuvers import MANEUVERS

REPORT_SUFFIXES = (".html", ".htm")
_FOLDER = ASSETS / "report"
_LONGEST_VALUE = 200  # characters of a table's cell


def _shown(value: object, digits: int = 5) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e9 else f"{value:.{digits}g}"
    text = str(value)
    text = text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"
    return "–" if value is None else text


def write_report(comparison: Comparison, path: Path) -> None:
    import jinja2
    from plotly.offline import get_plotlyjs

    check_output(path, endings=REPORT_SUFFIXES)
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.filters["shown"] = _shown
    maneuver = MANEUVERS.get(comparison.what)
    page = pages.get_template("report.html").render(
        result=comparison,
        summary=maneuver.summary if maneuver else "",
        question=MODES[comparison.mode],
        data=chart_data(comparison),
        plotly=get_plotlyjs(),
        style=(_FOLDER / "report.css").read_text("utf-8"),
        script=(_FOLDER / "report.js").read_text("utf-8"),
    )
    with replacing(path) as draft:
        draft.write_text(page, "utf-8", errors="replace")
