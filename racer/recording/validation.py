"""Checks on tables that come from a file. Kernels check no index, so these must."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.config.tire import MOST_CAM_PAIRS
from racer.physics import layout
from racer.physics.channels import WHEELS
from racer.physics.race import tables as race
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS, NATIVE
from racer.physics.road import MOST_FEATURES, MOST_HARMONICS, SECTORS, SURFACES
from racer.physics.timing.laps import LAP_FAULTS
from racer.physics.tire.dispatch import coefficients_in
from racer.physics.vehicle.collision.cones import CONE_COLOURS
from racer.roads.road import Road
from racer.sim.build import Build
from racer.sim.car_data import KernelCar, named_values
from racer.sim.controls import ControlTable, Plan
from racer.sim.field import Grid
from racer.sim.initial_state import Start
from racer.telemetry.log import Log

Range = tuple[float, float]
_ANY: Range = (-(2**40), 2**40)  # for a count that indexes nothing


def _within(name: str, values: Any, least: Any, most: Any) -> None:
    if not np.all((least <= values) & (values <= most)):
        raise ValueError(f"{name} is out of range")


def _in_ranges(values: Mapping[str, Any], ranges: Mapping[str, Range], finite: bool = True) -> None:
    """A whole number that has no range here must be a flag, so that a new index is never missed."""
    for name, numbers in values.items():
        if name in ranges or numbers.dtype.kind == "i":
            _within(name, numbers, *ranges.get(name, (0, 1)))
        elif finite:
            _within(name, numbers, -1e100, 1e100)


def check_spec(spec: NDArray[np.void]) -> None:
    if spec.shape != (1,):
        raise ValueError("a setup is of one car")
    (car,) = spec
    tire, model = car["tire"], MODEL_SLOTS.parts[car["tire"]["model"]]
    coefficients = named_values(coefficients_in(spec["tire"], model))
    ranges: dict[str, Range] = {
        "step": (0.99e-5, 0.00201),
        "decision_steps": (1, 1e6),
        "gears": (1, layout.MOST_GEARS),
        "torque_points": (2, layout.MOST_TORQUE_POINTS),
        "damper_knots": (0, layout.MOST_DAMPER_KNOTS),
        "motors.knots": (0, layout.MOST_MOTOR_POINTS),
        "aero_map.counts": (0, layout.MOST_MAP_STEPS),
        "tire.model": (0, len(MODEL_SLOTS.parts) - 1),
        "tire.method": (0, len(METHOD_SLOTS.parts) - 1),
        "tire.bristles": (0, layout.RING["ux"].shape[0] - 4),
        "cams.pairs": (1, MOST_CAM_PAIRS),
        "cams.length": (0.01, 10),
        "tire.half_length": (0.005, 1),  # it sets the bristles' number of substeps
    }
    _in_ranges(coefficients, model.ranges)
    _in_ranges(named_values(spec), ranges)
    counts = car["aero_map"]["counts"]
    _within("the aero map's size", counts.prod(), counts.any(), layout.MOST_MAP_ROWS)
    _within("step_rate", car["step_rate"] * car["step"], 0.999, 1.001)
    rolls = METHOD_SLOTS.parts[tire["method"]] is NATIVE and model.roll is not None
    _within("rolls", tire["rolls"], rolls, rolls)
    for wheel in range(4):
        count = rolls * model.bristles(
            {name: coefficients[name][0, wheel] for name in model.defaults}
        )
        _within("bristles", tire["bristles"][wheel], count, count)


def check_road(road: Road) -> None:
    tables, nodes = road.tables, len(road.nodes)
    dimensions = [part.ndim for part in (*tables, road.cones)]
    if road.table.shape != (1,) or dimensions != [1, 1, 2, 1, 1, 3, 1]:
        raise ValueError("a table of the road has the wrong shape")
    layers = 0, max(len(tables.grid) - 1, 0)
    ranges: dict[str, Range] = {
        "harmonics": (0, MOST_HARMONICS),
        "features": (0, MOST_FEATURES),
        "surface_kind": (0, len(SURFACES) - 1),
        "nodes": (nodes, nodes),
        "node": (0, nodes - 1),  # of a cell
        "grip_layer": layers,
        "colour": (0, len(CONE_COLOURS) - 1),
    }
    for records in (*tables, road.cones):
        _in_ranges(named_values(records), ranges)
    if road.table["measured"][0]:
        size = np.array([len(tables.grid), len(tables.sections), len(tables.offsets)])
        _within("the grid", np.array(tables.grid.shape), np.maximum(size, (1, 2, 2)), size)
    if nodes:
        _within("cells", np.array([nodes, *road.cells.shape]), 3, np.inf)
        _within("cell_size", road.table["cell_size"], 1, 1e6)
        _within("spacing", road.table["spacing"], 0.1, 10)
        _within("length", road.length, 1, (nodes + 1) * road.table["spacing"])


def check_state(car: KernelCar) -> None:
    """A car whose state had stopped being finite may have been changed, so that is no fault."""
    on_road, faults = (-1, max(len(car.road.nodes) - 1, 0)), (0, len(LAP_FAULTS) - 1)
    ranges: dict[str, Any] = {
        "tick": (0, 2**40),
        "gear": (-1, car.spec["gears"]),
        "node": on_road,
        "lap.node": on_road,
        "lap.sector": (0, SECTORS - 1),
        "lap.fault": faults,
        "lap.last_fault": faults,
        **dict.fromkeys(("work.gear", "driver.gear"), (layout.AUTOMATIC, layout.MOST_GEARS)),
        **dict.fromkeys(("turns", "cones_hit", "lap.number", "driver.node"), _ANY),
    }
    if field := car.field:
        others = {"gear": (-1, field.cars["spec"]["gears"][1:])}
        ranges |= {
            f"field.{'state.' * (not name.startswith('work.'))}{name}": limits
            for name, limits in (ranges | others).items()
        } | {
            "field.racer.position": (1, len(field.cars)),
            "field.racer.status": (0, race.RETIRED),
            "field.racer.lane": (0, len(race.LANES) - 1),
            "field.racer.loop": (0, len(field.first_passed)),
        }
    _in_ranges(car.all_values(), ranges, finite=False)


def check_grid(grid: Grid, build: Build) -> None:
    rules, entries, lanes, pilots, marks, waypoints = tables = grid.tables
    shapes: Any = (1,), (len(grid.entrants),), (len(lanes),), (len(lanes),)
    shapes += (len(lanes), len(build.road.nodes)), (len(waypoints),)
    if tuple(part.shape for part in tables) != shapes or not marks.size:
        raise ValueError("a table of the race has the wrong shape")
    ranges: dict[str, Any] = {
        "laps": (1, race.MOST_LAPS),
        "lane": (0, len(lanes) - len(race.LANES)),
        "first": (0, len(waypoints) - 1),
        "count": (1, len(waypoints) - lanes["first"]),
        "waypoint": (0, lanes["count"][:, None] - 1),
        "spacing": (1e-3, 1e6),
    }
    for records in (rules, entries, lanes, pilots, marks, waypoints):
        _in_ranges(named_values(records), ranges)
    for each in grid.entrants:
        check_start(Start(each.pose), build.road)
        _within("an opponent's step", each.build.spec["step"], *[build.spec["step"]] * 2)
        _within("an opponent's road", len(each.build.road.nodes), *[len(build.road.nodes)] * 2)


def check_start(start: Start, road: Road) -> None:
    x, y, yaw, node = start.pose
    _within("the start's place", np.array([x, y, yaw, start.height]), -2e7, 2e7)
    _within("the start's speed", start.speed, -200, 200)
    _within("the start's turn", np.array([start.yaw_rate, start.sideslip]), -10, 10)
    _within("the start's steering", start.steer, -1, 1)
    _within("the start's node", node, -1, max(len(road.nodes) - 1, 0))


def check_controls(table: ControlTable) -> None:
    """Held controls come a hundred times a second, so this is one quick look at them all."""
    if not abs(table[:, 1:]).max(initial=0) < 1e15:  # the gear is made a whole number
        raise ValueError("a control is not finite")


def check_plan(plan: Plan) -> None:
    if plan.pilot.shape != (1,) or plan.path.ndim != 1 or not len(plan.path):
        raise ValueError("a plan has the wrong shape")
    _in_ranges(named_values(plan.pilot), {"spacing": (1e-3, 1e6)})
    _in_ranges(named_values(plan.path), {})


def check_channels(log: Log) -> None:
    """Some channels are codes, which a viewer looks up. One that is newer than the file is NaN."""
    counts = dict.fromkeys(("lap_fault", "last_lap_fault"), len(LAP_FAULTS)) | {
        "sector": SECTORS + 1,
        "race_status": race.RETIRED + 1,
        "race_position": race.MOST_CARS + 1,
    }
    for name, count in (counts | {f"surface_{wheel}": len(SURFACES) for wheel in WHEELS}).items():
        _within(name, np.nan_to_num(log.get(name, 0)), 0, count - 1)
    if not (np.diff(log["t"], prepend=0) >= 0).all():
        raise ValueError("its times are out of order")
