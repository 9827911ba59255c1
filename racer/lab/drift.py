"""How a replay test has drifted from its recording: which keys, channels and metrics."""

from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.differences import Difference, differences, value_text
from racer.lab.comparison.subjects import recording_metrics
from racer.lab.metrics import METRICS
from racer.physics.channels import CHANNELS, WHEELS
from racer.recording.reader import Recording
from racer.recording.replay import Rebuilder
from racer.telemetry.container import as_stored
from racer.telemetry.log import Log

_MOST_KEYS, _MOST_GAPS = 8, 5
_MOTION = "x", "y", "speed", "yaw_rate", "sideslip", "roll", "pitch", "ax", "ay"
_NAMES_ONLY = "name", "description"


class Gap(NamedTuple):
    channel: str
    t: float  # s
    recorded: float
    today: float
    unit: str


class Drift(NamedTuple):
    keys: list[Difference]
    gaps: list[Gap]
    metrics: dict[str, tuple[Any, Any]]  # recorded and today's, of those that moved

    def __str__(self) -> str:
        keys = [f"{key}: {value_text(a)} -> {value_text(b)}" for key, a, b in self.keys]
        keys[_MOST_KEYS:] = [f"and {len(keys) - _MOST_KEYS} more"] * (len(keys) > _MOST_KEYS)
        gaps = [
            f"{name}: {today - was:+.3g}{f' {unit}' * (unit != '1')} at {t:.2f} s "
            f"({was:.5g} -> {today:.5g})"
            for name, t, was, today, unit in self.gaps
        ]
        metrics = [
            f"{METRICS[name].label}: {METRICS[name].digits(a)} -> {METRICS[name].words(b)}"
            + (f" ({100 * (b / a - 1):+.1f} %)" if a and b is not None else "")
            for name, (a, b) in self.metrics.items()
        ]
        parts = (
            (
                "Keys that differ",
                keys or ["none, so the physics or a derived tire set has changed"],
            ),
            ("Largest gaps", gaps or ["none in the stored rows"]),
            ("Metrics that moved", metrics or ["none"]),
        )
        return "\n".join(f"  {title}:\n    " + "\n    ".join(lines) for title, lines in parts)

    def as_json(self) -> dict[str, Any]:
        return {
            "differences": {key: {"recorded": a, "today": b} for key, a, b in self.keys},
            "largest_gaps": [gap._asdict() for gap in self.gaps],
            "metrics": {key: {"recorded": a, "today": b} for key, (a, b) in self.metrics.items()},
        }


def drift_of(
    recording: Recording, today: Log, rebuilder: Rebuilder | None, limits: Numbers
) -> Drift:
    keys: dict[str, Difference] = {}
    for change in recording.changes if rebuilder else ():
        assert rebuilder
        found = differences(change.build.setup, rebuilder(change)[1].setup)
        keys = {each.key: each for each in found if not each.key.endswith(_NAMES_ONLY)} | keys
    tables, today = recording.build_at(0), Log(as_stored(today.rows))
    with np.errstate(all="ignore"):
        was, now = (recording_metrics(log, tables) for log in (recording.log, today))
        gaps = _largest_gaps(recording.log.rows[1:], today.rows[1:], limits)
    moved = {name: (was[name], now[name]) for name in was if _has_moved(name, was[name], now[name])}
    return Drift([*keys.values()], gaps, moved)


def _has_moved(name: str, was: Any, now: Any) -> bool:
    if was is None or now is None:
        return was is not now
    return not abs(now - was) < max(METRICS[name].resolution, 0.001 * abs(was))


def _largest_gaps(was: Numbers, now: Numbers, limits: Numbers) -> list[Gap]:
    """Return the body's motion before the rest, each by its share of the channel's own range."""
    found: dict[str, tuple[tuple[bool, float], Gap]] = {}
    for place, (name, unit, _) in enumerate(CHANNELS):
        gaps = np.where(np.isnan(was[:, place]), 0, abs(now[:, place] - was[:, place]))
        gaps = np.nan_to_num(gaps, nan=np.inf, posinf=np.inf)
        if len(gaps) and gaps[row := gaps.argmax()] > limits[place] and "spin_angle" not in name:
            rank = (
                name in _MOTION,
                gaps[row] / max(np.ptp(was[:, place]), 10 * limits[place], 1e-30),
            )
            gap = Gap(
                name, was[row, 0].item(), was[row, place].item(), now[row, place].item(), unit
            )
            kind = name[:-3] if name.endswith(tuple(f"_{wheel}" for wheel in WHEELS)) else name
            found[kind] = max(found.get(kind, (rank, gap)), (rank, gap))
    return [gap for _, gap in sorted(found.values(), reverse=True)[:_MOST_GAPS]]
