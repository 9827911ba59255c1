"""Where a gap arises, and which forces differ there. All is read from the plotted stretches."""

from collections.abc import Callable

import numpy as np

from racer.common import Numbers
from racer.lab.comparison.sides import Side
from racer.lab.comparison.stretch import sections_of, time_lost
from racer.lab.maneuvers.parts import first_reach
from racer.lab.metrics import METRICS
from racer.telemetry.log import Log

AXLES = {"front": ("fl", "fr"), "rear": ("rl", "rr")}
_NOTICEABLE = 0.01  # share by which a force differs
_TAKING_PART = 0.2  # of the largest force of the stretch, under which one is not named


def axle_sum(log: Log, channel: str, axle: str) -> Numbers:
    return log[f"{channel}_{AXLES[axle][0]}"] + log[f"{channel}_{AXLES[axle][1]}"]


_FORCES: dict[str, Callable[[Log, str], Numbers]] = {
    "drive": lambda log, axle: axle_sum(log, "fx", axle).clip(min=0),
    "braking force": lambda log, axle: (-axle_sum(log, "fx", axle)).clip(min=0),
}


def _share(change: float) -> str:
    return f"{100 * abs(change):.0f} % {'more' if change > 0 else 'less'}"


def _through(a: Side, b: Side, places: list[Numbers], b_gains: bool, kind: str) -> str:
    """Name the force that differs most the gap's way, as a mean over each side's places [m]."""
    masses = [side.build.setup.car.body.mass for side in (a, b)]

    def means(force: Callable[[Log], Numbers]) -> Numbers:
        along = zip((a.stretch, b.stretch), places, strict=True)
        return (
            np.array([np.interp(at, s.distance, force(s.log)).mean() for s, at in along]) / masses
        )

    found = {
        f"its {axle} tires give {{}} {kind}": means(lambda log: _FORCES[kind](log, axle))  # noqa: B023
        for axle in AXLES
    }
    if kind == "drive":
        found["it has {} drag"] = -means(lambda log: log["drag"])
    largest = max(abs(pair).max() for pair in found.values())
    gains = {
        words: (pair[1] - pair[0]) * (1 if b_gains else -1)
        for words, pair in found.items()
        if abs(pair[0]) > _TAKING_PART * largest and abs(pair[1] / pair[0] - 1) >= _NOTICEABLE
    }
    if not gains or gains[words := max(gains, key=gains.__getitem__)] <= 0:
        return ""
    for_weight = " for its weight" * (abs(masses[1] / masses[0] - 1) > 1e-3)
    return words.format(_share(found[words][1] / found[words][0] - 1)) + for_weight


def _on_a_lap(a: Side, b: Side) -> str:
    whole, parts = float(b.stretch.time[-1] - a.stretch.time[-1]), {}
    for turn, start, apex, end in sections_of(a.build.road, a.stretch):
        if turn:
            parts[f"on the way into turn {turn}"] = start, apex
        parts[f"on the way out of turn {turn}" if turn else "on the first straight"] = apex, end
    lost = {where: time_lost(a.stretch, b.stretch, *ends) for where, ends in parts.items()}
    where = max(lost, key=lambda where: lost[where] * whole)
    part = "Most of it" if lost[where] / whole > 0.5 else "The largest part"
    places, is_entry = np.linspace(*parts[where], 200), "into" in where
    # The gap in speed there is what B carried through the apex, and what its pedals added.
    speeds = [np.interp(places, s.stretch.distance, s.stretch.log["speed"]) for s in (a, b)]
    faster = speeds[1] - speeds[0]
    carried, causes = faster[-1 if is_entry else 0], []
    if carried / faster.mean() > 0.4 and "turn" in where and 3.6 * abs(carried) >= 0.05:
        way = "faster" if carried > 0 else "slower"
        causes.append(f"it is {METRICS['speed'].words(abs(carried))} {way} at the apex")
    if carried / faster.mean() < 0.8 and a.is_driven:
        kind = "braking force" if is_entry else "drive"
        causes.append(_through(a, b, [places] * 2, whole < 0, kind))
    cause = " and ".join(filter(None, causes))
    size = METRICS["lap_time"].words(abs(lost[where]))
    return f"{part}, {size}, comes {where}{', where ' * bool(cause)}{cause}."


def _in_a_stop(a: Side, b: Side) -> str:
    first, last = sorted((a, b), key=lambda side: side.metrics["stopping_distance"] or 0)
    end = first.metrics["stopping_distance"] or 0
    speed = np.interp(end, last.stretch.distance, last.stretch.log["speed"])
    places = [np.linspace(0, side.stretch.distance[-1], 200) for side in (a, b)]
    cause = _through(a, b, places, first is b, "braking force")
    still = f"Where {first.name} has stopped, {last.name} still does {3.6 * speed:.0f} km/h."
    return still + f" Over {b.name}'s stop, {cause}." * bool(cause)


def _in_a_launch(a: Side, b: Side) -> str:
    ends = (first_reach(s.stretch.log["speed"], 100 / 3.6, s.stretch.distance) for s in (a, b))
    places = [np.linspace(0, end or 0, 200) for end in ends]
    times = [side.metrics["time_0_100_kmh"] or 0 for side in (a, b)]
    cause = _through(a, b, places, times[1] < times[0], "drive")
    return f"Over that distance, {cause}." * bool(cause)


def _at_the_limit(a: Side, b: Side) -> str:
    def limiting(side: Side) -> str:
        last = Log(side.stretch.log.rows[-150:])
        return max(AXLES, key=lambda axle: last[f"psi_{AXLES[axle][1]}"].mean())

    first, second = limiting(a), limiting(b)
    if first == second:
        return f"Both run out of grip at the {first}."
    return f"{a.name} runs out of grip at the {first}, and {b.name} at the {second}."


def _in_steering(a: Side, b: Side) -> str:
    def stiffness(side: Side, axle: str) -> float:
        log = Log(side.stretch.log.rows[side.stretch.log["speed"] > 5])
        slip = axle_sum(log, "alpha", axle)
        return float(-slip @ axle_sum(log, "fy", axle) / (slip @ slip + 1e-12))

    changes = {axle: stiffness(b, axle) / (stiffness(a, axle) or np.inf) - 1 for axle in AXLES}
    told = [
        f"{_share(c)} at the {axle}" for axle, c in changes.items() if _NOTICEABLE <= abs(c) != 1
    ]
    return f"Its side force per slip angle is {' and '.join(told)}." * bool(told)


def _through_cones(a: Side, b: Side) -> str:
    first, second = (METRICS["max_lateral_g"].words(s.metrics["max_lateral_g"]) for s in (a, b))
    return f"It corners at up to {second}, against {first}."


def has_corners(*sides: Side) -> bool:
    """A skid pad's time is the mean of two circles."""
    return all(side.stretch.is_lap and not side.build.road.table["skid_pad"][0] for side in sides)


def cause_of(metric: str, a: Side, b: Side) -> str:
    """Return a sentence or two about B, or nothing where the logs show no plain cause."""
    if metric == "lap_time":
        return _on_a_lap(a, b) if has_corners(a, b) else ""
    tell = {
        "stopping_distance": _in_a_stop,
        "time_0_100_kmh": _in_a_launch,
        "speed_at_max": _at_the_limit,
        "yaw_response_time": _in_steering,
        "yaw_bandwidth_hz": _in_steering,
        "yaw_rate_deviation": _in_steering,
        "max_entry_speed": _through_cones,
    }.get("speed_at_max" if metric == "max_lateral_g" and "speed_at_max" in a.metrics else metric)
    return tell(a, b) if tell else ""
