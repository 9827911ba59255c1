"""The results that medals are set from, on the very setup that the challenge is driven on."""

import itertools
import math
from collections.abc import Callable
from functools import partial

import numpy as np

from racer.config.challenge import MEDALS, Challenge
from racer.config.errors import InputError
from racer.driver.laps import flying_lap
from racer.driver.optimum import lap_inputs, optimal_lap
from racer.formats.cache import Arrays, disk_cached
from racer.lab.challenges.scoring import INTERVAL, Row, Scorer
from racer.sim.controls import Controls
from racer.sim.simulation import Simulation

Way = Callable[[Row], Controls]
_LONGEST_STOP = 300.0  # s
_BRAKES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1.0)
_DRIFTS = list(itertools.product((0.35, 0.5, 0.65), (0.3, 0.5, 0.7), (1.0, 3.0)))


def _tried(challenge: Challenge, sim: Simulation, way: Way, longest: float) -> float | None:
    """Drive from the start with a decision for each row. A car that has stopped is done."""
    sim.reset()
    scorer, steps = Scorer(challenge, sim.build), round(INTERVAL / sim.setup.settings.physics.step)
    while (now := sim.channels())["t"] < longest:
        if score := scorer.add(now):
            return score.value
        if now["brake"] and now["speed"] < 0.01:
            break
        sim.step(way(now), steps)
    return None


def stopping(braking_point: float, brake: float, now: Row) -> Controls:
    """Go flat out along the x axis, and from a place [m] brake with a steady pedal."""
    steer = min(max(-0.01 * now["y"] - 0.3 * now["yaw"], -1), 1)
    share = (braking_point - now["x"]) / max(now["speed"] * INTERVAL, 1e-9)  # of this row
    return Controls(steer, float(share > 1), brake * min(max(1 - share, 0.0), 1.0))


def best_stop(challenge: Challenge, sim: Simulation) -> tuple[float, Way] | None:
    """For each pedal, find by bisection where to brake so as to stop in the box's middle."""
    found, middle = [], sum(challenge.box[:2]) / 2
    for brake in _BRAKES:
        early, late = 0.0, middle
        for _ in range(14):
            way = partial(stopping, point := (early + late) / 2, brake)
            if (time := _tried(challenge, sim, way, _LONGEST_STOP)) is not None:
                found.append((time, way))
                break
            early, late = (point, late) if sim["x"] < middle else (early, point)
    return min(found, key=lambda each: each[0], default=None)


def drifting(lock: float, angle: float, throttle: float, gain: float, now: Row) -> Controls:
    """Circle to the left: flick the car in, then hold a sideslip [rad] by wheel and throttle."""
    slide = -now["sideslip"]
    if now["speed"] < 9 and slide < 0.1:
        return Controls(0.0, 0.6)
    if slide < 0.15:
        return Controls(0.5, 1.0, handbrake=float(now["yaw_rate"] < 0.5 or now["speed"] > 12))
    wheels = -slide + 0.9 * (angle - slide) + 0.25 * (0.7 - now["yaw_rate"]) + 0.12
    return Controls(
        min(max(wheels / lock, -1), 1), min(max(throttle + gain * (angle - slide), 0), 1)
    )


def best_drift(challenge: Challenge, sim: Simulation) -> tuple[float, Way] | None:
    lock = math.radians(sim.setup.car.steering.lock_deg)
    ways = (partial(drifting, lock, *values) for values in _DRIFTS)
    tries = ((_tried(challenge, sim, way, challenge.duration + 10), way) for way in ways)
    return max(((s, way) for s, way in tries if s), key=lambda each: each[0], default=None)


def _reference(challenge: Challenge, sim: Simulation) -> float | None:
    if challenge.goal != "laps":
        best = (best_stop if challenge.goal == "stop" else best_drift)(challenge, sim)
        return best and best[0]
    if challenge.reference == "optimal":
        lap = optimal_lap(sim.build)
        return None if str(lap.flaw) else challenge.laps * lap.lap_time
    flying_lap(sim)
    is_clean = sim["lap"] > 1 and not (sim["last_lap_fault"] or sim["cones_hit"])
    return challenge.laps * sim["last_lap_time"] if is_clean else None


def medal_scores(challenge: Challenge, sim: Simulation) -> dict[str, float]:
    """Return what each medal asks for. It takes seconds, and is then kept."""

    def find() -> Arrays:
        if not (score := _reference(challenge, sim.twin())):
            raise InputError(
                f"{challenge.name} has no medals: the computer cannot do it on this setup"
            )
        return {"score": np.array(score)}

    kept = disk_cached("lab/challenges", (challenge, lap_inputs(sim.build)), find)["score"]
    scores = (round(factor * float(kept), 2) for factor in challenge.medals)
    return dict(zip(MEDALS, scores, strict=True))


def is_better(challenge: Challenge, score: float, than: float) -> bool:
    return score > than if challenge.goal == "drift" else score < than


def medal_for(challenge: Challenge, score: float, scores: dict[str, float]) -> str:
    """Return the best that it earns, or nothing."""
    won = [medal for medal, needed in scores.items() if not is_better(challenge, needed, score)]
    return won[-1] if won else ""
