"""A comparison's tables, as the text that both the terminal and the report show."""

import math

from racer.config.differences import differences, key_meaning, value_text
from racer.display import Table
from racer.lab.comparison.causes import has_corners
from racer.lab.comparison.result import Comparison, Ranking, Result
from racer.lab.comparison.stretch import least_speed, sections_of, time_lost
from racer.lab.metrics import METRICS
from racer.lab.runs import listed


def _metrics(result: Result) -> Table:
    names, rows = [side.name for side in result.sides], []
    for name in result.sides[0].metrics:
        metric, values = METRICS[name], [side.metrics.get(name) for side in result.sides]
        cells = [metric.digits(value) for value in values]
        if isinstance(result, Comparison):
            a, b = values
            gap = None if a is None or b is None or isinstance(a, bool) else metric.gap(a, b)
            is_sizeable = a and gap is not None and abs(a) >= 10 * metric.resolution
            share = f"{round(100 * (gap or 0) / abs(a or 1), 1) + 0.0:+.1f}" if is_sizeable else "–"
            cells += [metric.digits(gap, signed=True), share.replace("+0.0", "0.0")]
        better = metric.better.words if metric.better else ""
        rows.append([metric.label, metric.shown_unit, *cells, better, metric.meaning])
    names += ["B − A", "%"] * isinstance(result, Comparison)
    return Table(
        "metrics",
        "Metrics",
        ["Metric", "Unit", *names, "Better", "Meaning"],
        rows,
        range(2, 2 + len(names)),
        "Worked out the same way for each. A dash was not earned, or has no meaning here.",
        3 + len(names),
    )


def _ranking(result: Ranking) -> Table:
    name, rows = result.verdict.metric, []
    metric, best = METRICS[name], result.places[0].side.metrics.get(name)
    for rank, side in result.places:
        value = side.metrics.get(name)
        gap = None if value is None or best is None else metric.gap(best, value)
        numbers = metric.digits(value), metric.digits(gap, signed=True)
        rows.append([str(rank or "–"), side.name, side.label, *numbers])
    unit = f" [{metric.shown_unit}]" * bool(metric.shown_unit)
    headings = "Rank", "Side", "Setup", metric.label + unit, f"From the best{unit}"
    about = "Those whose gap is within the driver's own scatter share a rank."
    return Table("ranking", "Ranking", headings, rows, range(3, 5), about)


def _corners(result: Result) -> Table:
    (a, *others), time, speed = result.sides, METRICS["lap_time"], METRICS["top_speed"]

    def lost(start: float, end: float) -> list[str]:
        gaps = (time_lost(a.stretch, side.stretch, start, end) for side in others)
        return [time.digits(gap if math.isfinite(gap) else None, signed=True) for gap in gaps]

    rows, is_pair = [], len(others) == 1
    for section in sections_of(a.build.road, a.stretch):
        _, start, apex, end = section
        speeds = [speed.digits(least_speed(side.stretch, section)) for side in result.sides]
        halves = [*speeds, *lost(start, apex), *lost(apex, end)] * is_pair
        rows.append([section.name, f"{start:.0f}", f"{end:.0f}", *halves, *lost(start, end)])
    length, own = a.build.road.length, a.metrics["lap_time"]
    laps = (side.metrics["lap_time"] for side in others)
    totals = [time.digits(time.gap(own, lap) if own and lap else None, signed=True) for lap in laps]
    rows.append(["Lap", "0", f"{length:.0f}", *[""] * (4 * is_pair), *totals])
    halves = ["A, slowest [km/h]", "B, slowest [km/h]", "Way in [s]", "Way out [s]"] * is_pair
    headings = ["Section", "From [m]", "To [m]", *halves, *(f"{s.name} − A [s]" for s in others)]
    about = "Time lost to A, so a negative one is a gain. A section begins where A starts to slow."
    return Table("corners", "By corner", headings, rows, range(1, len(headings)), about)


def _disagreement(result: Result) -> Table:
    rows = [
        [metric.label, metric.shown_unit, *cells, metric.meaning]
        for name in result.pairs[0].disagreement
        for metric in [METRICS[name]]
        for cells in [[metric.digits(pair.disagreement[name]) for pair in result.pairs]]
    ]
    names = [pair.b.name for pair in result.pairs]
    headings, numbers = ["Against A", "Unit", *names, "Meaning"], range(2, 2 + len(names))
    return Table(
        "disagreement", "The shadow tire's gaps", headings, rows, numbers, "", numbers.stop
    )


def _differences(result: Result) -> Table:
    found = [
        {key: (a, b) for key, a, b in differences(pair.a.build.setup, pair.b.build.setup)}
        for pair in result.pairs
    ]
    first = {key: a for each in found for key, (a, _) in each.items()}
    rows = [
        [
            key,
            *map(value_text, (a, *(each.get(key, (a, a))[1] for each in found))),
            key_meaning(key),
        ]
        for key, a in first.items()
    ]
    about = "Every value of the car, tires, track and settings that is not the same in all."
    headings = ["Key", *(side.name for side in result.sides), "Meaning and unit"]
    about = about if rows else "Nothing: the setups are the same."
    return Table("differences", "What differs", headings, rows, about=about, in_terminal=0)


def _setups(result: Result) -> Table:
    sides, common = result.sides, result.pairs[0].common
    keys = dict.fromkeys(key for side in sides for key in side.setup)
    rows = [["changes", *(side.label for side in sides)]]
    rows += [[key.replace("_", " "), *(side.setup.get(key, "–") for side in sides)] for key in keys]
    rows += [["under all", *[listed(common)] * len(sides)]] * bool(common)
    about = "A tire with no set for its model runs a derived one, shown with its error."
    return Table("setups", "What ran", ["Part", *(s.name for s in sides)], rows, about=about)


def tables_of(result: Result) -> dict[str, Table]:
    tables = [_ranking(result)] if isinstance(result, Ranking) else []
    tables.append(_metrics(result))
    if result.pairs[0].disagreement:
        tables.append(_disagreement(result))
    elif has_corners(*result.sides):
        tables.append(_corners(result))
    return {table.id: table for table in (*tables, _setups(result), _differences(result))}
