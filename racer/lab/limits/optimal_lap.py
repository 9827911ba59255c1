"""The optimal lap as a WHAT, and what its time is sensitive to."""

from dataclasses import replace

import numpy as np

from racer.common import STANDARD_GRAVITY
from racer.config.errors import InputError
from racer.driver.envelope import ANGLES, measure_envelope
from racer.driver.optimum import optimal_lap
from racer.driver.optimum.car import course_for, point_car
from racer.driver.optimum.lap import Optimum, PointCar, minimum_time
from racer.lab.limits.envelope import AX, AY, LIMIT, SPEED
from racer.lab.maneuvers.lap import SECTOR_TIMES
from racer.lab.maneuvers.parts import MAP, Attempt, Chart, Curves, Fault, Maneuver, Metrics, trace
from racer.physics.channels import Channel
from racer.physics.vehicle.trimming import LIMITS
from racer.sim.build import Build, build
from racer.sim.car_data import named_values
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_STEP = 0.01  # share by which each is changed
_MOST_SPEEDS = 8  # at which the envelope is measured again
_SCALED = {  # the kernel's values that stand for each
    "power": (
        "torque_value",
        *(f"motors.{n}" for n in ("first_torque", "slope", "power", "most_power")),
    ),
    "grip": ("grip",),
    "drag": ("cd", "linear_drag", "wing_drag_area", "wing_drag_moment", "aero_map.drag_scale"),
    "downforce": ("wing_lift_area", "wing_lift_moment", "aero_map.lift_scale"),
}
_ON_THE_LIMIT = 0.97  # of the envelope
_QUASI_STEADY = "it is quasi-steady, with no yaw inertia, gear changes or bumps"


def _sensitivities(sim: Simulation, car: PointCar, best: Optimum) -> Metrics:
    """Measure the envelope again with each change, and solve again from the answer so far."""
    heavier = {"car.body.mass": sim.setup.car.body.mass * (1 + _STEP)}
    others = {"mass": build(sim.sources.changed(heavier).resolve(), sim.build)}
    for name, fields in _SCALED.items():
        others[name] = replace(sim.build, spec=(spec := sim.build.spec.copy()))
        for field in fields:
            named_values(spec)[field] *= 1 + _STEP

    known, course = car.limits.envelope.speeds, course_for(sim.build)
    first, last = known.searchsorted([best.speeds.min(), best.speeds.max()])
    driven = known[max(first - 1, 0) : last + 1]
    speeds = driven[:: 1 + (len(driven) > _MOST_SPEEDS)]
    usual = measure_envelope(sim.build, speeds, car.grip)

    def lap_time(tables: Build) -> float:
        limits = car.limits.moved(usual, measure_envelope(tables, speeds, car.grip))
        return minimum_time(course, replace(car, limits=limits), best).lap_time

    unchanged = lap_time(sim.build)
    return {
        f"{name}_sensitivity": (lap_time(tables) - unchanged) * 0.01 / _STEP
        for name, tables in others.items()
    }


def _log_of(car: PointCar, best: Optimum, length: float) -> Log:
    """It has a row for each cross-section that is on the clock, and one at each end of that."""
    stations = np.array([0, *best.stations[(best.stations > 0) & (best.stations < length)], length])
    middles = (best.stations[1:] + best.stations[:-1]) / 2
    period = length if len(best.points) == len(middles) else None

    def at_sections(values: np.ndarray) -> np.ndarray:
        return np.interp(stations, best.stations[: len(values)], values, period=period)

    def in_segments(values: np.ndarray) -> np.ndarray:
        return np.interp(stations, middles, values, period=period)

    ax, ay, speed, load = best.demands
    least, most, sideways = car.limits.extents(speed, load)
    angle = np.arctan2(abs(ay) / sideways, (2 * ax - least - most) / (most - least))
    rows = abs(car.limits.envelope.speeds - speed[:, None]).argmin(axis=1)
    limit = car.limits.envelope.limit[rows, np.round(angle / ANGLES[1]).astype(int)]
    used = np.sqrt(car.limits.used(*best.demands))
    limit = np.where(used > _ON_THE_LIMIT, limit, -1)
    points = at_sections(best.points)
    along = abs(np.diff(points, prepend=points[0])).cumsum()
    return Log.of({
        Channel("t", "s", "The lap's clock"): np.interp(stations, best.stations, best.clock),
        Channel("lap_distance", "m", "Along the centre line, from the start line"): stations,
        Channel("distance", "m", "Along the line"): along,
        Channel("x", "m", "Centre of mass along world x"): points.real,
        Channel("y", "m", "Centre of mass along world y"): points.imag,
        Channel("offset", "m", "To the left of the centre line"): at_sections(best.offsets),
        SPEED: at_sections(best.speeds**2) ** 0.5,
        AX: in_segments(best.ax),
        AY: in_segments(best.ay),
        Channel("envelope_used", "1", "From its middle; 1 is its edge"): in_segments(used),
        LIMIT._replace(meaning=LIMIT.meaning + ", -1 the top gear, a crest or the line"): (
            limit[np.minimum(best.stations.searchsorted(stations, "right"), len(limit)) - 1]
        ),
    })  # fmt: skip


def _solve(sim: Simulation) -> Attempt:
    best, car, road = optimal_lap(sim.build), point_car(sim.build), sim.road
    if flaw := str(best.flaw):
        raise InputError(f"{sim.setup.car.name} on {road.track.name}: {flaw}")
    log = _log_of(car, best, road.length)
    splits = np.diff(np.interp([0, *road.table["sector_end"][0]], log["lap_distance"], log["t"]))
    metrics: Metrics = {"lap_time": best.lap_time}
    if not road.table["skid_pad"][0]:
        metrics |= dict(zip(SECTOR_TIMES, splits, strict=True))
    metrics["top_speed"] = log["speed"].max()
    metrics |= _sensitivities(sim, car, best)
    return Attempt(log, metrics, [Fault(_QUASI_STEADY, (), by_design=True)])


def _by_limit(log: Log) -> Curves:
    g = {name: log[name] / STANDARD_GRAVITY for name in ("ax", "ay")}
    names = (*LIMITS, "other")
    found = ((names[int(n)], log["limit"] == n) for n in np.unique(log["limit"]))
    return {name: (g["ay"][rows], g["ax"][rows]) for name, rows in found}


OPTIMAL_LAP = Maneuver(
    "optimal_lap",
    "The minimum-time line and speeds on the envelope",
    _solve,
    lambda log, build: {},
    {},
    (
        MAP,
        trace("Speed", "km/h", "speed", scale=3.6, x="distance"),
        trace("Acceleration", "g", "ax", "ay", scale=1 / STANDARD_GRAVITY, x="distance"),
        trace("Left of the centre line", "m", "offset", x="distance"),
        Chart("g-g, and what limits it", "Lateral [g]", "Forward [g]", _by_limit, style="dots"),
    ),
    main="lap_time",
    on_circuit=True,
    is_driven=False,
)
