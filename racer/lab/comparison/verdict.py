"""Which setup is better, by how much, where, and through what."""

from typing import Literal, NamedTuple

import numpy as np

from racer.lab.comparison.causes import cause_of
from racer.lab.comparison.sides import Side
from racer.lab.metrics import METRICS

# The share of a metric past which the driver's scatter is not looked into, where it is not 5 %.
_PLAIN_GAP = {"lap_time": 0.01, "stint_time": 0.01, "race_time": 0.1}
_WORTH_TELLING = 0.02  # share by which another metric has moved
_GAPS = {  # how B's gap is put, where it is better and where it is worse
    "stopping_distance": ("stops {} sooner", "stops {} later"),
    "lap_time": ("is {} quicker", "is {} slower"),
    "stint_time": ("ends the stint {} sooner", "ends the stint {} later"),
    "race_time": ("finishes {} sooner", "finishes {} later"),
    "best_lap_time": ("laps {} quicker at best", "laps {} slower at best"),
    "time_0_100_kmh": ("reaches 100 km/h {} sooner", "reaches 100 km/h {} later"),
    "max_lateral_g": ("holds {} more", "holds {} less"),
    "trim_lateral_g": ("holds {} more", "holds {} less"),
    "max_entry_speed": ("gets through {} faster", "gets through {} slower"),
    "yaw_response_time": ("answers the steering {} sooner", "answers the steering {} later"),
    "yaw_rate_deviation": ("yaws {} nearer the circle", "yaws {} further off the circle"),
}  # fmt: skip


class Verdict(NamedTuple):
    metric: str
    a: float | None
    b: float | None
    better: Literal["a", "b"] | None
    text: str
    scatter: float | None = None  # of the metric, where that was measured

    def __str__(self) -> str:
        return self.text


def deciding_metric(*sides: Side) -> str:
    """Return the first that answers the question, or that any side has at all."""
    maneuver, names = sides[0].maneuver, list(sides[0].metrics)
    wanted = [*(maneuver.deciding if maneuver else ()), "best_lap_time", "max_force", "distance"]
    had = [name for name in names if any(side.metrics.get(name) is not None for side in sides)]
    if maneuver and maneuver.main in names and all(side.judgement.failed for side in sides):
        return str(maneuver.main)
    return next(name for name in (*(n for n in wanted if n in had), *had, *names))


def better_of(name: str, a: Side, b: Side) -> tuple[Side | None, float | None]:
    """Return the better side if they can be told apart, and the scatter if that was measured."""
    metric, first, second = METRICS[name], a.metrics.get(name), b.metrics.get(name)
    if first is None or second is None or not metric.better:
        return None, None
    gain = metric.better.merit(second) - metric.better.merit(first)
    scatter = None
    if a.with_mass and metric.resolution <= abs(gain) < _PLAIN_GAP.get(name, 0.05) * abs(first):
        scatter = a.scatter(name)
        scatter = scatter if abs(gain) <= scatter else max(scatter, b.scatter(name))
    if abs(gain) < metric.resolution or abs(gain) <= (scatter or 0):
        return None, scatter
    return b if gain > 0 else a, scatter


def judge_pair(a: Side, b: Side, is_same: bool, disagreement: dict[str, float]) -> Verdict:
    name = deciding_metric(a, b)
    metric, first, second = METRICS[name], a.metrics[name], b.metrics.get(name)
    better, scatter = better_of(name, a, b)
    both = f"{metric.words(second)} against {metric.words(first)}"
    if first is None or second is None:
        text = _lacking(name, a, b)
    elif is_same and metric.digits(first) == metric.digits(second):
        text = (
            f"No difference: {b.name} {'drives' if a.is_driven else 'does'} just as {a.name} does."
        )
    elif disagreement:
        text = _laws_apart(b, disagreement)
    elif not metric.better:
        text = f"Neither is better, as this drive has no goal. {_paths_apart(a, b)}"
    elif better:
        gap = metric.words(abs(metric.gap(*map(metric.better.merit, (first, second)))))
        usual = f"has {{}} {'more' if second > first else 'less'} {metric.label.lower()}"
        phrase = _GAPS.get(name, (usual, usual))[better is a].format(gap)
        who = "it" if better is b else b.name
        text = f"{better.name} is better: {who} {phrase}, {both}. {cause_of(name, a, b)}"
    else:
        why = f"within the driver's own scatter of {metric.words(scatter)}" if scatter else ""
        text = f"No difference in {metric.label.lower()}: {both}{', ' * bool(why)}{why}."
    if not (disagreement or is_same or first is None or second is None):
        own = abs(second - first) / max(abs(first), abs(second)) if better else 0.0
        text = text.strip() + _also_moved(name, a, b, max(_WORTH_TELLING, 3 * own)) * (
            not a.stretch.is_lap
        )
    if not is_same:
        text = text.strip() + _optimal_gap(a, b)
    side: Literal["a", "b"] | None = None if not better else "a" if better is a else "b"
    return Verdict(name, first, second, side, text.strip(), scatter)


def _optimal_gap(a: Side, b: Side) -> str:
    metric, (first, second) = (
        METRICS[name := "optimal_lap_time"],
        (s.metrics.get(name) for s in (a, b)),
    )
    if first is None or second is None:
        return ""
    gap = metric.gap(first, second)
    size = f"{metric.words(abs(gap))} {'slower' if gap > 0 else 'quicker'}" if gap else "the same"
    both = f"{metric.words(second)} against {metric.words(first)}"
    blind = ", which knows no controller," * ("controller" in {*a.changes, *b.changes})
    return f" On the optimal lap{blind} {b.name} is {size}, {both}."


def _lacking(name: str, a: Side, b: Side) -> str:
    label, parts = METRICS[name].label.lower(), []
    for side in (a, b):
        if (value := side.metrics.get(name)) is not None:
            parts.append(f"{side.name} has {METRICS[name].words(value)}")
        else:
            why = side.invalid or "it takes a driver who answers to the car. Use the line mode"
            parts.append(f"{side.name} has none: {why}")
    return f"No verdict on {label}. {'. '.join(parts)}."


def _laws_apart(b: Side, found: dict[str, float]) -> str:
    if found["max_force_gap"] < 1:
        return "No difference: the two force laws agree within 1 N all along this drive."
    gap, kappa, alpha, load = (
        METRICS[f"max_{name}"].words(found[f"max_{name}"])
        for name in ("force_gap", "gap_kappa", "gap_alpha", "gap_fz")
    )
    rms = (
        f"{METRICS[key].words(found[key])} while {state}"
        for state in ("gripping", "sliding")
        if found[key := f"rms_force_gap_{state}"] is not None
    )
    return (
        f"{b.name}'s tire force is up to {gap} from A's, at κ {kappa}, α {alpha} and a load of "
        f"{load}. The RMS gap is {' and '.join(rms)}."
    )


def _paths_apart(a: Side, b: Side) -> str:
    apart = np.hypot(*(b.stretch.log[axis][-1] - a.stretch.log[axis][-1] for axis in "xy"))
    turned = np.degrees(b.stretch.log["yaw"][-1] - a.stretch.log["yaw"][-1])
    heading = f", turned {abs(turned):.1f} deg further {'left' if turned > 0 else 'right'}"
    return f"{b.name} ends {apart:.2f} m from {a.name}{heading * bool(abs(turned) >= 0.05)}."


def _also_moved(deciding: str, a: Side, b: Side, least: float) -> str:
    moves = {}
    for name, first in a.metrics.items():
        second = b.metrics.get(name)
        is_number = isinstance(first, float) and isinstance(second, float)
        if name != deciding and is_number and first and second is not None:
            is_seen = abs(second - first) >= 5 * METRICS[name].resolution
            moves[name] = is_seen * abs(second - first) / max(abs(first), abs(second))
    if not moves or moves[name := max(moves, key=moves.__getitem__)] < least:
        return ""
    metric = METRICS[name]
    both = f"{metric.words(b.metrics[name])} against {metric.words(a.metrics[name])}"
    return f" What moves most is {metric.label[0].lower()}{metric.label[1:]}: {both}."
