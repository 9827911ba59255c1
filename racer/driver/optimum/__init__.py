"""The minimum-time line and speeds of a setup, on its measured envelope."""

from dataclasses import replace

from racer.driver.optimum.car import course_for, point_car
from racer.driver.optimum.lap import Optimum, minimum_time
from racer.formats.cache import Arrays, disk_cached
from racer.sim.build import Build


def lap_inputs(tables: Build) -> tuple[object, ...]:
    """Return all that a lap depends on."""
    setup, numbers = tables.setup, tables.spec.tobytes() + tables.road.nodes.tobytes()
    return setup.car, setup.track, setup.tire_model.key, tables.method.key, numbers


def optimal_lap(tables: Build, cone_margin: float = 0.0) -> Optimum:
    """It takes seconds, and is then kept. `cone_margin` [m] is left beside the body."""
    margin = cone_margin if len(tables.road.cones) else 0.0

    def solve() -> Arrays:
        car = point_car(tables)
        tail, nose, side = car.outline
        wider = replace(car, outline=(tail, nose, side + margin))
        return minimum_time(course_for(tables), wider)._asdict()

    return Optimum(**disk_cached("driver", ("optimum", lap_inputs(tables), margin), solve))
