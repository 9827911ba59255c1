"""The numbers behind the report's plots."""

import base64
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers
from racer.lab.comparison.causes import AXLES, axle_sum
from racer.lab.comparison.force_laws import Parting
from racer.lab.comparison.result import Result
from racer.lab.comparison.sides import Side
from racer.lab.comparison.stretch import Stretch
from racer.lab.maneuvers.parts import DEGREES
from racer.lab.plots.figures import colour
from racer.physics.channels import WHEELS
from racer.roads.corners import turns_of
from racer.roads.road import Road
from racer.telemetry.log import Log

MOST_ROWS = 12_000  # of all sides together; a longer drive is thinned evenly
_MOST_POINTS = 3000  # of an edge, or a curve of a maneuver's own
_TOP_SPEED = 200.0  # m/s; a quicker change of place is a reset or a rewind
_LIGHT_LOAD = 50.0  # N, under which force over load is noise


class Trace(NamedTuple):
    series: str
    title: str
    unit: str
    least_span: float  # of its axis, so that rounding is not drawn as a signal


SCALES = {
    "speed": 3.6, "steer_angle": DEGREES, "yaw_rate": DEGREES, "sideslip": DEGREES,
    "ax": 1 / STANDARD_GRAVITY, "ay": 1 / STANDARD_GRAVITY, "throttle": 100, "brake": 100,
}  # fmt: skip
_WAYS = {"fx": "forward", "fy": "lateral"}
CAR_TRACES = (
    Trace("speed", "Speed", "km/h", 2),
    Trace("steer_angle", "Road-wheel angle", "deg", 0.2),
    Trace("throttle", "Throttle", "%", 10),
    Trace("brake", "Brake", "%", 10),
    Trace("yaw_rate", "Yaw rate", "deg/s", 1),
    Trace("sideslip", "Sideslip", "deg", 0.2),
    Trace("ay", "Lateral acceleration", "g", 0.05),
    Trace("ax", "Forward acceleration", "g", 0.05),
    Trace("psi", "Largest ψ of the four tires", "", 0.1),
    *(
        Trace(f"{force}_{axle}", f"{axle.title()} tires' {way} force", "N", 100)
        for force, way in _WAYS.items()
        for axle in AXLES
    ),
)
_WHEEL_NAMES = dict(
    zip(WHEELS, ("Front left", "Front right", "Rear left", "Rear right"), strict=True)
)
_TIRE_TRACES = (
    CAR_TRACES[0],
    *(
        Trace(f"{force}_{wheel}", f"{name}: {way} force", "N", 50)
        for wheel, name in _WHEEL_NAMES.items()
        for force, way in _WAYS.items()
    ),
)
_GAPS = {
    "lost": Trace("gap", "Time lost to A", "s", 0.02),
    "ahead": Trace("gap", "Distance further than A", "m", 0.05),
    "apart": Trace("gap", "Distance from A", "m", 0.05),
}


def chart_data(result: Result, partings: Sequence[Parting]) -> dict[str, Any]:
    first, sides = result.pairs[0], result.sides
    a, road = first.a, first.a.build.road
    is_lap = all(side.stretch.is_lap for side in sides)
    is_free = not (a.maneuver and a.maneuver.summary)
    by_distance = is_lap or (first.mode == "line" and (is_free or len(road.cones) > 0))
    gap = "lost" if by_distance else "ahead" if a.maneuver and a.maneuver.is_straight else "apart"
    has_gap = first.mode == "inputs" or (first.mode == "line" and (by_distance or gap == "ahead"))
    traces = [t for t in CAR_TRACES if a.is_driven or (is_lap and t.series in a.log)]
    every = math.ceil(sum(len(side.stretch.time) for side in sides) / MOST_ROWS)
    packed = []
    for side in sides:
        log = side.stretch.log
        scaled = (name for name in (*SCALES, "x", "y") if name in log)
        series = _series(log) if a.is_driven else {n: SCALES.get(n, 1) * log[n] for n in scaled}
        series["along"] = side.stretch.distance if by_distance else side.stretch.time
        if traces:
            series["gap_along"], series["gap"] = _gap(gap, a.stretch, side.stretch)
        packed.append({name: as_base64(values, every) for name, values in series.items()})
    return {
        "names": [side.name for side in sides],
        "labels": [side.label for side in sides],
        "colours": [colour(n) for n in range(len(sides))],
        "axis": ["Distance", "m"] if by_distance else ["Time", "s"],
        "every": every,
        "shadowed": first.mode == "slip",
        "gap": _GAPS[gap] if has_gap else None,
        "traces": _TIRE_TRACES if first.mode == "slip" else traces,
        "wheels": list(_WHEEL_NAMES.items()) * a.is_driven,
        "sides": packed,
        "marks": _marks(road) if is_lap else [],
        "edges": [
            [_thinned(axis) for axis in edge] for edge in (road.edges() if road.length else [])
        ],
        "cones": [as_base64(road.cones[axis], 1) for axis in "xy"],
        "jumps": [(_jumps(side.stretch.log) // every + 1).tolist() for side in sides if traces],
        "own": _own_charts(sides) if first.mode != "slip" else [],
        "laws": [
            [title, label, *map(_thinned, (alphas, ys, gaps.ravel(), *visited))]
            for parting in partings
            for label, alphas, ys, gaps, visited, title in parting.maps
        ],
    }


def _gap(kind: str, a: Stretch, b: Stretch) -> tuple[Numbers, Numbers]:
    """Return the axis and the values. A car that has finished stays where it is."""
    if kind == "lost":
        along = a.distance[np.diff(a.distance, prepend=-np.inf) > 0]
        return along, b.time_at(along) - a.time_at(along)
    time = max(a.time, b.time, key=lambda time: time[-1])
    if kind == "ahead":
        return time, np.interp(time, b.time, b.distance) - np.interp(time, a.time, a.distance)
    apart = (np.interp(time, b.time, b.log[n]) - np.interp(time, a.time, a.log[n]) for n in "xy")
    return time, np.hypot(*apart)


def _marks(road: Road) -> list[dict[str, Any]]:
    """Return the line, the sectors and the turns, each with its place and the way of the road."""
    ends = road.table["sector_end"][0].tolist()
    named = [
        ("line", "Start", 0.0),
        *(("line", f"S{n}", end) for n, end in enumerate(ends[:-1], 2)),
    ]
    named += [("line", "Finish", road.length)] * road.is_open
    turns = turns_of(road)
    named += [("turn", str(turn.number), turn.apex) for turn in turns]
    outside = {turn.apex: -math.copysign(1, turn.angle) for turn in turns}
    return [
        {"kind": kind, "text": text, "along": at, "side": outside.get(at, 1)}
        | road.pose_at(at)._asdict()
        for kind, text, at in named
    ]


def _own_charts(sides: Sequence[Side]) -> list[dict[str, Any]]:
    """Return a plot for each curve of the maneuver's own charts that is no plain trace."""
    plots = []
    if maneuver := sides[0].maneuver:
        for chart in (*maneuver.report_charts, *(c for c in maneuver.charts if c.in_reports)):
            with np.errstate(all="ignore"):  # the log of a crash may hold anything
                curves = [chart.curves(side.log) for side in sides]
            axes = {"x": chart.x_label, "y": chart.y_label, "toScale": chart.style == "to scale"}
            axes["logX"] = chart.style == "by frequency"
            for name in curves[0]:
                title = chart.title + f": {name}" * (len(curves[0]) > 1)
                lines = [[*map(_thinned, each[name])] for each in curves]
                plots.append({"title": title, "lines": lines} | axes)
    return plots


def _jumps(log: Log) -> Any:
    """Return the rows after which the car is put somewhere else."""
    moves = np.hypot(np.diff(log["x"]), np.diff(log["y"]))
    return np.flatnonzero(moves > _TOP_SPEED * np.diff(log["t"]))


def _series(log: Log) -> dict[str, Numbers]:
    series = {name: scale * log[name] for name, scale in SCALES.items()}
    for name in ("ax", "ay"):  # a knock is no grip, and would flatten the plot
        series[name] = np.where(log["barrier_force"] > 0, np.nan, series[name])
    series["sideslip"] = np.where(log["speed"] > 1, series["sideslip"], np.nan)
    series |= {axis: log[axis] for axis in "xy"}
    series["psi"] = np.max([log[f"psi_{wheel}"] for wheel in WHEELS], axis=0)
    series |= {f"{force}_{axle}": axle_sum(log, force, axle) for force in _WAYS for axle in AXLES}
    for wheel in WHEELS:
        series |= {f"{n}_{wheel}": log[f"{n}_{wheel}"] for n in ("fx", "fy", "kappa", "psi")}
        series[f"alpha_{wheel}"] = DEGREES * log[f"alpha_{wheel}"]
        load = np.where(log[f"fz_{wheel}"] > _LIGHT_LOAD, log[f"fz_{wheel}"], np.nan)
        series[f"mu_{wheel}"] = np.hypot(log[f"fx_{wheel}"], log[f"fy_{wheel}"]) / load
    return series


def _thinned(values: Numbers) -> str:
    return as_base64(values, math.ceil(len(values) / _MOST_POINTS) or 1)


def as_base64(values: Numbers, every: int) -> str:
    """Return every so many values and the last, as little-endian float32 in base 64."""
    kept = np.concatenate([values[:-1:every], values[-1:]])
    return base64.b64encode(kept.astype("<f4").tobytes()).decode()
