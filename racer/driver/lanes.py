"""What a driver practises for a race: its line, and a lane on each side of that."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.driver import paths
from racer.driver.laps import CONE_MARGIN, practised
from racer.driver.optimum import lap_inputs, optimal_lap
from racer.driver.optimum.car import course_for, point_car
from racer.driver.practice import RACING, blurred, felt_grip, line_through, nodes_beside
from racer.formats.cache import Arrays, disk_cached
from racer.physics.race.tables import MARK
from racer.roads.road import Road
from racer.sim.controls import Plan
from racer.sim.simulation import Simulation

_BESIDE = 0.45  # m from the body to the middle between the two lanes
_BRAKING_USED, _BRAKING_SPEED = 0.75, 15.0  # of the envelope, at this speed [m/s]


class Lanes(NamedTuple):
    plans: list[Plan]  # in the order of LANES
    marks: NDArray[np.void]  # by lane, and then by the road's node
    braking: float  # m/s² that it can count on
    grip: float  # its tires' grip_left, which is under 1 in the wet


def _marks(road: Road, path: paths.Path) -> NDArray[np.void]:
    points, count = path["x"] + 1j * path["y"], len(road.nodes)
    near = road.nodes[beside := nodes_beside(road, points)]
    seen = (points - near["x"] - 1j * near["y"]) / (near["tangent_x"] + 1j * near["tangent_y"])
    places = np.maximum.accumulate(np.unwrap(beside + seen.real / road.spacing, period=count))
    nodes, marks = places[0] + (np.arange(count) - places[0]) % count, np.zeros(count, MARK)
    marks["waypoint"] = (places.searchsorted(nodes) - 2) % len(path)
    marks["left"] = np.interp(nodes, places, seen.imag, period=count)
    marks["speed"] = np.interp(nodes, places, path["speed"], period=count)
    marks["slope"] = (np.roll(marks["left"], -1) - np.roll(marks["left"], 1)) / (2 * road.spacing)
    return marks


def _side_lines(sim: Simulation) -> list[paths.Path | None]:
    """Squeeze the racing line into each side of the road. Too narrow a road has only the line."""
    course, apart = course_for(sim.build), sim.setup.car.body.width / 2 + _BESIDE
    middle, half = (blurred((course.most + way * course.least) / 2, 2, True) for way in (1, -1))
    if np.median(half) < 0.8 * apart:
        return [None, None]
    line = optimal_lap(sim.build, CONE_MARGIN).offsets - middle
    between = middle + line * (1 - apart / half.clip(apart))
    sides = (between + way * np.minimum(apart, half) for way in (1, -1))
    return [line_through(course.centre + offsets * course.left, True) for offsets in sides]


def race_lanes(sim: Simulation) -> Lanes:
    """It takes seconds, and is then kept. The driver learns on tires at their best."""
    if sim.setup.settings.physics.tire_condition:
        (sim := sim.twin()).apply({"physics.tire_condition": False})
    plans = [practised(sim, RACING, line)[0] for line in (None, *_side_lines(sim))]

    def measure() -> Arrays:
        braking = point_car(sim.build).limits.extents(np.array([_BRAKING_SPEED]))[0]
        grip = felt_grip(sim.twin().run(plans[0], 5.0, 20.0))
        return {"found": np.array([_BRAKING_USED * abs(braking[0]), grip])}

    braking, grip = disk_cached("driver", ("lanes", lap_inputs(sim.build)), measure)["found"]
    return Lanes(plans, np.array([_marks(sim.road, plan.path) for plan in plans]), braking, grip)
