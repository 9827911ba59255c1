"""Checks on tables that come from a file. Kernels check no index, so these must."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.physics import layout
from racer.physics.models import bristles
from racer.physics.registry import METHODS, MODELS, NATIVE
from racer.physics.road import MOST_FEATURES, MOST_HARMONICS, SECTORS, SURFACES
from racer.physics.vehicle.cones import CONE_COLOURS
from racer.physics.vehicle.laps import LAP_FAULTS
from racer.roads.road import Road
from racer.sim.controls import Plan
from racer.sim.kernel import KernelCar, named_values


def _within(name: str, values: Any, least: Any, most: Any) -> None:
    if not np.all((least <= values) & (values <= most)):
        raise ValueError(f"{name} is out of range")


def _finite(records: NDArray[np.void]) -> None:
    for name, values in named_values(records).items():
        _within(name, values, -1e100, 1e100)


def check_spec(spec: NDArray[np.void]) -> None:
    _within("the number of cars", np.array(spec.shape), 1, 1)
    _finite(spec)
    (car,) = spec
    tire, model = car["tire"], MODELS[car["tire"]["model"]]
    _within("step", np.array([car["step"], 1 / max(car["step_rate"], 1)]), 0.99e-5, 0.00201)
    _within("decision_steps", car["decision_steps"], 1, 1e6)
    _within("gears", car["gears"], 1, layout.MOST_GEARS)
    _within("torque_points", car["torque_points"], 2, layout.MOST_TORQUE_POINTS)
    _within("damper_knots", car["damper_knots"], 0, layout.MOST_DAMPER_KNOTS)
    _within("half_length", tire["half_length"], 0.005, 1)
    for name, (least, most) in model.ranges.items():
        _within(name, tire["set"][name], least, most)
    rolls = METHODS[tire["method"]] is NATIVE and model.roll is not None
    _within("rolls", tire["rolls"], rolls, rolls)
    for wheel in range(4):
        count = rolls * model.bristles({name: tire["set"][name][wheel] for name in model.defaults})
        _within(
            "bristles", tire["bristles"][wheel], count, min(count, bristles.RING["ux"].shape[0] - 4)
        )


def check_road(road: Road) -> None:
    tables = road.tables
    dimensions = [part.ndim for part in (*tables, road.cones)]
    if road.table.shape != (1,) or dimensions != [1, 1, 2, 1, 1, 3, 1]:
        raise ValueError("a table of the road has the wrong shape")
    for records in (*tables, road.cones):
        _finite(records)
    _within("harmonics", road.table["harmonics"], 0, MOST_HARMONICS)
    _within("features", road.table["features"], 0, MOST_FEATURES)
    _within("open", road.table["open"], 0, 1)
    _within("a cone's colour", road.cones["colour"], 0, len(CONE_COLOURS) - 1)
    _within("surface", road.table["surface_kind"], 0, len(SURFACES) - 1)
    if road.table["measured"][0]:
        size = np.array([len(tables.sections), len(tables.offsets)])
        _within("the grid", np.array(tables.grid.shape[1:]), np.maximum(size, 2), size)
        for layer in ("tread_layer", "grip_layer"):
            _within(layer, road.table[layer], 0, len(tables.grid) - 1)
    _within("nodes", road.table["nodes"], len(road.nodes), len(road.nodes))
    if len(road.nodes):
        _within("cells", np.array([len(road.nodes), *road.cells.shape]), 3, np.inf)
        _within("a cell's node", road.cells["node"], 0, len(road.nodes) - 1)
        _within("length", np.array([road.length, road.table["cell_size"][0]]), 1, np.inf)


def check_state(car: KernelCar) -> None:
    state, last_node = car.state, max(len(car.road.nodes) - 1, 0)
    _within("tick", state["tick"], 0, 2**40)
    _within("gear", state["gear"], -1, car.spec["gears"])
    _within("node", np.append(state["node"], state["lap"]["node"]), -1, last_node)
    _within("sector", state["lap"]["sector"], 0, SECTORS - 1)
    _within(
        "fault",
        np.array([state["lap"]["fault"], state["lap"]["last_fault"]]),
        0,
        len(LAP_FAULTS) - 1,
    )


def check_plan(plan: Plan) -> None:
    if plan.pilot.shape != (1,) or plan.path.ndim != 1 or not len(plan.path):
        raise ValueError("a plan has the wrong shape")
    _finite(plan.pilot)
    _finite(plan.path)
    _within("spacing", plan.pilot["spacing"], 1e-3, 1e6)
