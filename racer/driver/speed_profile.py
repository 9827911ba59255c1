"""The computer driver's plan for a circuit: a racing line, a speed profile, and practice."""

import math
from collections.abc import Iterator

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.driver import paths
from racer.driver.limits import Abilities, Pilot, measure_abilities, strides, whole
from racer.formats.cache import Arrays, disk_cached
from racer.physics.driver.path_following import PILOT, WAYPOINT
from racer.sim.controls import Plan
from racer.sim.simulation import Interrupted, Simulation
from racer.telemetry.log import Log

_CORNERING_SHARE = 0.99  # of the measured grip, that the plan uses
_BRAKING_SHARE = 0.88
_BRAKING_ROUNDNESS = 1.3  # braking unloads the rear, which cornering needs most
_SLOWEST, _FASTEST = 2.0, 120.0  # m/s
_APEX_ROUNDING = 3.5  # m over which the car, in following the line, rounds its sharpest points
_RUN_UP = 250.0  # m before the line, for a flying lap
_PARKING = 25.0  # m before the end of a stage's run-off, where the car stops
_PRACTICE_LAPS = 16
_WIDE, _SIDEWAYS = 0.9, 0.3  # m off the line, and rad of sideslip, that count as a mistake
_EASING, _EASED_BEFORE, _EASED_AFTER = 0.96, 90, 30  # of the grip; m round a mistake


def lap_plan(sim: Simulation, line: paths.Path | None = None) -> Plan:
    """Return the plan for lapping the simulation's circuit. It takes seconds, and is then kept.

    `line` is a closed path from the start line, to take in place of the driver's own.
    """
    if not sim.road.length:
        raise InputError(
            f"the computer driver needs a circuit, and {sim.setup.track.name} is not one"
        )

    def practise() -> Arrays:
        try:
            return dict(_practised(sim.twin(), line)._asdict())
        except Interrupted:  # a practice lap is no part of the run
            raise KeyboardInterrupt from None

    setup = sim.setup
    settings = setup.settings
    inputs = setup.car, setup.track, settings.physics, settings.environment, settings.aids
    given = b"" if line is None else line.tobytes()
    kept = disk_cached(
        "driver", (inputs, sim.build.spec.tobytes() + sim.road.nodes.tobytes() + given), practise
    )
    return Plan(kept["pilot"].view(PILOT), kept["path"].view(WAYPOINT), kept["table"])


def flying_lap(sim: Simulation, plan: Plan) -> Log:
    """Drive until one lap is done: from a run-up at speed, or on a stage from rest."""
    return whole(_lap_in_strides(sim, plan, give_up=False))


def _lap_in_strides(sim: Simulation, plan: Plan, give_up: bool) -> Iterator[Log]:
    if sim.road.is_open:
        sim.reset()
    else:
        start = plan.path[-round(min(_RUN_UP, sim.road.length / 2) / plan.pilot["spacing"][0])]
        speed = min(float(start["speed"]), math.sqrt(2 / max(abs(start["curvature"]), 1e-9)), 20)
        yaw = math.atan2(start["tangent_y"], start["tangent_x"])
        sim.reset(speed, (start["x"], start["y"]), yaw)

    def done(log: Log) -> bool:
        stuck = log["t"][-1] > 5 and log["speed"].max() < 0.3
        return log["lap"][-1] > 1 or stuck or (give_up and abs(log["path_offset"]).max() > 6)

    return strides(sim, plan, done, 120 + sim.road.length / _SLOWEST)


def _mistakes(lap: Iterator[Log]) -> list[tuple[float, float]]:
    """Return where the car began to run wide or hit a cone. A long lap's rows are not kept."""
    places: list[tuple[float, float]] = []
    was_wrong = False
    for log in lap:
        wrong = (abs(log["path_offset"]) > _WIDE) | (abs(log["sideslip"]) > _SIDEWAYS)
        wrong[1:] |= np.diff(log["cones_hit"]) > 0
        wrong[0], was_wrong = was_wrong, wrong[-1]  # the first row is the last of the stride before
        begins = np.append(False, wrong[1:] & ~wrong[:-1]) & (log["t"] > 2)
        places += zip(log["x"][begins], log["y"][begins], strict=True)
    return places


def _practised(sim: Simulation, given: paths.Path | None) -> Plan:
    """Drive the plan, and ease off before each place where the car ran wide or hit a cone."""
    from scipy.spatial import KDTree

    line = paths.racing_line(sim.road, sim.setup.car.body.width) if given is None else given.copy()
    abilities, pilot, grip_margin = measure_abilities(sim), Pilot(sim.build), np.ones(len(line))
    finder = KDTree(np.column_stack([line["x"], line["y"]]))
    for _ in range(_PRACTICE_LAPS):
        speed, line["effort"] = _speed_profile(sim, line, abilities, grip_margin)
        plan = pilot.plan(line, speed, closed=not sim.road.is_open)
        if not (mistakes := _mistakes(_lap_in_strides(sim, plan, give_up=True))):
            break
        _, places = finder.query(mistakes)
        stretch = np.arange(-_EASED_BEFORE, _EASED_AFTER)
        if sim.road.table["skid_pad"][0]:  # its laps lie on one another, and are not to be spoilt
            places, stretch = (
                np.concatenate(finder.query_ball_point(mistakes, 1.5)),
                np.arange(-4, 3),
            )
        eased = np.unique(np.add.outer(places.astype(int), stretch) % len(line))
        crashed = sim["lap"] < 2
        grip_margin[eased] *= _EASING ** (1 + crashed)
        grip_margin *= 0.98 if crashed else 1
    return plan


def _speed_profile(
    sim: Simulation, line: paths.Path, abilities: Abilities, grip_margin: Numbers
) -> tuple[Numbers, Numbers]:
    """Return the speed [m/s] and the effort [m/s²] at each waypoint."""
    from scipy.ndimage import gaussian_filter1d

    ds, gravity = paths.spacing_of(line), max(sim.setup.settings.environment.gravity, 0.1)
    ground, mode = sim.road.survey(line["x"], line["y"]), "nearest" if sim.road.is_open else "wrap"
    climb = ground["slope_x"] * line["tangent_x"] + ground["slope_y"] * line["tangent_y"]
    bank = ground["slope_x"] * line["tangent_y"] - ground["slope_y"] * line["tangent_x"]  # right up
    # Running wide mostly comes of the pedals, so caution costs them more than it costs cornering.
    grip = ground["grip"] * np.sqrt(grip_margin)
    pedal_grip = ground["grip"] * grip_margin**3
    curvature = gaussian_filter1d(line["curvature"], _APEX_ROUNDING / ds, mode=mode)
    if sim.road.table["skid_pad"][0]:  # there is no time to gain between its circles
        curvature = np.copysign(
            np.maximum(abs(curvature), np.quantile(abs(curvature), 0.75)), curvature
        )
    dip = gaussian_filter1d(climb, 6, order=1, mode=mode) / ds
    # Banking and dips press the car down in proportion to v², as wings do; crests lift it.
    pressing = (dip + curvature * bank) / gravity
    base, by_air = abilities.cornering
    at_rest, with_speed = (
        _CORNERING_SHARE * grip * part for part in (base, by_air + base * pressing)
    )
    helping = gravity * bank * np.sign(curvature)
    squared = np.maximum(at_rest + helping, 0.1 * at_rest) / np.maximum(
        abs(curvature) - with_speed, 1e-9
    )
    squared = np.clip(squared, _SLOWEST**2, _FASTEST**2).tolist()
    if sim.road.is_open:
        parked = round(_PARKING / ds)
        squared[-parked:] = [0.0] * parked

    def spare(n: int, v2: float, roundness: float) -> float:
        """Return the grip that cornering leaves: roundness 2 is an ellipse, 1 a diamond."""
        used = (v2 * abs(curvature[n]) - helping[n]) / max(at_rest[n] + with_speed[n] * v2, 1e-3)
        left = max(1 - abs(used) ** roundness, 0.0) ** (1 / roundness)
        return max(left, 0.05) * pedal_grip[n] * min(max(1 + pressing[n] * v2, 0.2), 1)

    count, links = len(line), len(line) - sim.road.is_open
    slowest = count - 1 if sim.road.is_open else int(np.argmin(squared))
    for n in ((slowest - k) % count for k in range(links)):
        v2 = squared[n]
        braking = (
            _BRAKING_SHARE
            * (abilities.braking[0] + abilities.braking[1] * v2)
            * spare(n, v2, _BRAKING_ROUNDNESS)
        )
        squared[n - 1] = min(squared[n - 1], v2 + 2 * ds * max(braking + gravity * climb[n], 0.05))
    for n in ((slowest + sim.road.is_open + k) % count for k in range(links)):
        v2, after = squared[n], (n + 1) % count
        squared[after] = min(
            squared[after], v2 + 2 * ds * 1.2 * abilities.traction * spare(n, v2, 2)
        )
    profile = np.array(squared)
    gaining = np.diff(profile, append=0 if sim.road.is_open else profile[0]) / (2 * ds)
    return np.sqrt(profile), gaining + gravity * climb
