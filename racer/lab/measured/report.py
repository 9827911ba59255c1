"""The tables and the plots of a measured drive against simulated ones."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers
from racer.display import Table
from racer.lab.comparison.charts import CAR_TRACES, MOST_ROWS, SCALES, as_base64
from racer.lab.comparison.report import Page, write_page
from racer.lab.measured.logged_drive import BEAT, blurred
from racer.lab.measured.overlay import Overlay, name_of
from racer.lab.measured.places import places_of
from racer.lab.measured.replay import MOVING
from racer.lab.metrics import ERRORS, METRICS
from racer.lab.plots.figures import colour
from racer.lab.runs import listed

_BANDS = 21  # of lateral acceleration
_FEWEST = 0.5  # s in a band


def _errors(result: Overlay) -> Table:
    rows, names = [], [car.name for car in result.cars]
    for channel, first in result.errors.items():
        metric, cells = ERRORS[channel], []
        for replayed in result.replays:
            error = replayed.errors.get(channel)
            cells += [metric.digits(error.rms), f"{100 * error.share:.1f}"] if error else ["–"] * 2
        rows.append(
            [name_of(channel).capitalize(), metric.shown_unit, metric.digits(first.peak), *cells]
        )
    own = [f"{name}, {what}" for name in names for what in ("RMS", "% of peak")]
    about = "The simulated car's sensors less the measured channels, over the whole of one run."
    about += " Speed and its change are only followed." * (result.replays[0].drive.by != "pedals")
    headings = ["Channel", "Unit", "A's peak", *own]
    return Table("errors", "Errors", headings, rows, range(2, len(headings)), about)


def _metrics(result: Overlay) -> Table:
    sides = result.a, *result.cars
    rows = [
        [
            metric.label,
            metric.shown_unit,
            *(metric.digits(side.metrics.get(name)) for side in sides),
        ]
        for name in result.a.metrics
        for metric in [METRICS[name]]
    ]
    about = "A stop starts from the measured speed." * ("stopping_distance" in result.a.metrics)
    headings = ["Metric", "Unit", *(side.name for side in sides)]
    return Table("totals", "Metrics", headings, rows, range(2, len(headings)), about)


def _partings(result: Overlay) -> Table:
    rows = [
        [
            f"{time:.1f}",
            f"{3.6 * speed:.0f}",
            "–" if ay is None else f"{ay / STANDARD_GRAVITY:.2f}",
            f"{name_of(name).capitalize()} [{ERRORS[name].shown_unit}]",
            *map(ERRORS[name].digits, (a, b)),
        ]
        for time, speed, ay, name, a, b in result.partings
    ]
    headings = "Time [s]", "Speed [km/h]", "Lateral [g]", "Channel", "A", "B"
    about = "The largest gaps for their channels' peaks, the largest first."
    return Table("partings", "Where they part", headings, rows, range(4, 6), about)


def _ranking(result: Overlay) -> Table:
    rows = [
        [str(n), side.name, side.label, f"{100 * misfit:.1f}"] for n, side, misfit in result.places
    ]
    about = (
        "The misfit is each channel's RMS error over its own RMS. Those that a paired test over "
        "stretches of the log cannot tell apart, at 5 %, share a rank."
    )
    return Table(
        "ranking", "Ranking", ("Rank", "Side", "Setup", "Misfit [%]"), rows, range(3, 4), about
    )


def tables_of(result: Overlay) -> list[Table]:
    setups = [replayed.build.summary for replayed in result.replays]
    keys = dict.fromkeys(key for setup in setups for key in setup)
    rows = [[key.replace("_", " "), *(setup.get(key, "–") for setup in setups)] for key in keys]
    rows += [["changes", *[listed(result.common)] * len(setups)]] * bool(result.common)
    ran = Table("setups", "What ran", ["Part", *(car.name for car in result.cars)], rows)
    if len(result.cars) > 1:
        return [_ranking(result), _errors(result), _metrics(result), ran]
    return [_errors(result), _metrics(result), _partings(result), ran]


def _by_band(ay: Numbers, values: Numbers, edges: Numbers) -> list[str]:
    """Return the mean of each band of lateral acceleration that was driven for long enough."""
    known = np.isfinite(ay + values)
    bands = np.digitize(ay[known], edges)
    counts = np.bincount(bands)
    with np.errstate(all="ignore"):
        means = [np.bincount(bands, own[known]) / counts for own in (ay, values)]
    return [
        as_base64(own[counts > _FEWEST / BEAT], 1)
        for own in (means[0] / STANDARD_GRAVITY, means[1])
    ]


def _handling(result: Overlay) -> list[dict[str, Any]]:
    """Each car's steering and sideslip against its own lateral acceleration, as v r."""
    drive, car = result.replays[0].drive, result.replays[0].build.setup.car
    if not (drive.corners and drive.has("yaw_rate")):
        return []
    steering, t = drive.steer(car) * math.radians(car.steering.lock_deg), drive.log["t"]
    understeer, sideslip = [], []
    for side in (drive.log, *(replayed.readings for replayed in result.replays)):
        speed, yaw_rate = (
            blurred(np.interp(drive.t, t, side[n]), 0.15) for n in ("speed", "yaw_rate")
        )
        speed[speed < 2 * MOVING] = np.nan
        ay = speed * yaw_rate
        edges = np.linspace(-1, 1, _BANDS) * np.fmax.reduce(abs(ay), initial=1)
        beyond = blurred(steering, 0.15) - car.body.wheelbase * yaw_rate / speed
        understeer.append(_by_band(ay, np.degrees(beyond), edges))
        if drive.has("sideslip"):
            sideslip.append(
                _by_band(ay, np.degrees(np.interp(drive.t, t, side["sideslip"])), edges)
            )
    plots = {"Steering beyond the circle's: rising is understeer": understeer, "Sideslip": sideslip}
    axes = {
        "x": "Lateral acceleration, as speed × yaw rate [g]",
        "y": "Mean [deg]",
        "toScale": False,
    }
    return [{"title": title, "lines": lines} | axes for title, lines in plots.items() if lines]


def _chart_data(result: Overlay) -> dict[str, Any]:
    a, first, sides = result.a.log, result.replays[0], (result.a, *result.cars)
    drive, car, t = first.drive, first.build.setup.car, result.a.log["t"]
    measured = {name: a[name] for name in SCALES if drive.has(name)}
    if drive.by != "pedals":  # those of a motor that stands in mean nothing
        measured = {n: values for n, values in measured.items() if n not in ("throttle", "brake")}
    if drive.steering and "steer_angle" not in measured:
        lock = math.radians(car.steering.lock_deg)
        measured["steer_angle"] = np.interp(t, drive.t, drive.steer(car) * lock)
    if "sideslip" in measured:
        measured["sideslip"] = np.where(a["speed"] > MOVING, a["sideslip"], np.nan)
    every, places = math.ceil(len(t) * len(sides) / (2 * MOST_ROWS)), places_of(drive, car)
    packed = []
    for channels in (measured, *(replayed.readings for replayed in result.replays)):
        series = {name: SCALES[name] * channels[name] for name in measured}
        # An open loop drifts off the road within a lap, however good the car, so only A has a path.
        path = np.interp(t, drive.t, places.points) * (1 if channels is measured else np.nan)
        series |= {"along": t, "x": path.real, "y": path.imag}
        packed.append({name: as_base64(values, every) for name, values in series.items()})
    return {
        "names": [side.name for side in sides],
        "labels": [side.label for side in sides],
        "colours": [colour(n) for n in range(len(sides))],
        "axis": ["Time", "s"],
        "every": every,
        "traces": [trace for trace in CAR_TRACES if trace.series in measured],
        "sides": packed,
        "jumps": [[]] * len(sides),
        "own": _handling(result),
        "cones": ["", ""],
        "shadowed": False,
        "gap": None,
        **{name: [] for name in ("wheels", "marks", "edges", "laws")},
    }


def write_overlay(result: Overlay, path: Path) -> None:
    drive, notes = result.replays[0].drive, result.notes
    if not (drive.has("x") and drive.has("y")):
        notes.append("The log has no places, so its path is added up from its turning, and drifts.")
    about = "A is the measured car, and B the simulated one. Where do they part?"
    told = result.verdict.text, result.remarks, notes
    write_page(
        Page(result.what, "measured drive", about, *told, tables_of(result), _chart_data(result)),
        path,
    )
