"""A run's figure: its maneuver's charts, and its metrics."""

import math
import textwrap
from collections.abc import Mapping
from typing import Any

from racer.lab.maneuvers.parts import Chart, Maneuver
from racer.lab.metrics import METRICS
from racer.lab.plots.figures import Where, colour, figure
from racer.lab.validity import Judgement
from racer.roads.road import Road
from racer.telemetry.log import Log

_CONE_SHADES = ("#d55e00", "#1f4fd8", "#e0b400")  # in the order of CONE_COLOURS
_HERTZ = 0.5, 1, 2, 5, 10, 20
_LOOKS: Any = {"dots": {"ls": "", "marker": "o", "ms": 3}, "net": {"lw": 0.6}}


def plot_run(
    path: Where,
    maneuver: Maneuver,
    setup: Mapping[str, str],
    log: Log,
    road: Road,
    judgement: Judgement,
) -> Any:
    title = (
        f"{maneuver.name}: {setup['car']} on {setup['track']}, {setup['tire']} as "
        f"{setup['tire_model']}, method {setup['method']}"
    )
    columns = 2 if len(maneuver.charts) == 3 else 3
    rows = math.ceil((len(maneuver.charts) + 1) / columns)
    with figure(path, title, 14.7, (3.7 if maneuver.is_driven else 4.6) * rows + 0.5) as sheet:
        if remarks := [setup[key] for key in ("changes", "tire_set") if key in setup]:
            footnote = textwrap.shorten(". ".join(remarks), 200)
            sheet.supxlabel(footnote, x=0.01, ha="left", fontsize=9, color="#555555")
        for n, chart in enumerate(maneuver.charts, 1):
            _draw_chart(sheet.add_subplot(rows, columns, n), chart, log, road)
        _draw_metrics(sheet.add_subplot(rows, columns, len(maneuver.charts) + 1), judgement)
    return sheet


def _draw_chart(axes: Any, chart: Chart, log: Log, road: Road) -> None:
    curves = chart.curves(log)
    if chart.style == "map":
        for edge in road.edges():
            axes.plot(*edge, color="#999999", linewidth=0.6)
        shades = [_CONE_SHADES[kind] for kind in road.cones["colour"]]
        axes.scatter(road.cones["x"], road.cones["y"], s=12, marker="^", color=shades or None)
        if road.length or not len(road.cones):  # to scale, a lane of cones is too thin to read
            axes.set_aspect("equal", "datalim")
    for n, (label, (x, y)) in enumerate(curves.items()):
        axes.plot(x, y, color=colour(n), label=label, **_LOOKS.get(chart.style, {"lw": 1.2}))
    if chart.style in ("to scale", "dots"):
        axes.set_aspect("equal", "datalim")
        axes.margins(y=0.18)
    if chart.style == "by frequency":
        axes.set(xscale="log", ylim=(0, None))
        axes.set_xticks(_HERTZ, map(str, _HERTZ))
    if len(curves) > 1:
        if axes.get_aspect() == "auto":
            bottom, top = axes.get_ylim()
            axes.set_ylim(bottom, top + 0.1 * (top - bottom))  # room for the legend
        axes.legend(fontsize=8.5, ncols=4, loc="upper left", columnspacing=1, borderaxespad=0.2)
    axes.set(title=chart.title, xlabel=chart.x_label, ylabel=chart.y_label)


def _draw_metrics(axes: Any, judgement: Judgement) -> None:
    axes.set_title("Metrics")
    axes.set_axis_off()
    lines = [line for remark in judgement.remarks for line in textwrap.wrap(remark, 58)][:5]
    shade = "#b3261e" if judgement.invalid else "#555555"
    axes.text(0, 0.98, "\n".join(lines), va="top", fontsize=9.5, color=shade)
    top = 0.92 - 0.07 * len(lines)
    for n, (name, value) in enumerate(judgement.metrics.items()):
        height = top - min(0.1, top / len(judgement.metrics)) * n
        metric = METRICS[name]
        axes.text(0, height, metric.label)
        axes.text(0.82, height, metric.digits(value), ha="right")
        axes.text(0.84, height, "" if value is None else metric.shown_unit, color="#555555")
