"""Which units a setup runs, so that they can be compiled side by side before it starts.

One that is missing here is still compiled, by itself, when it is first called.
"""

from typing import Any

from racer.physics import road, step
from racer.physics.driver.path_following import decide
from racer.physics.jit.digests import names_in
from racer.physics.jit.units import Compilable, Unit
from racer.physics.outputs.channels import read_motors, read_tires, take_readings
from racer.physics.race.racing_driver import drive_race
from racer.physics.race.slipstream import find_wakes
from racer.physics.race.standings import keep_standings
from racer.physics.race.step import advance_race
from racer.physics.race.traffic import look_round
from racer.physics.road.measured import measured_at
from racer.physics.road.shapes import shapes_at
from racer.physics.timing.laps import time_lap
from racer.physics.tire.condition import condition_tires
from racer.physics.tire.rig import measure_tire
from racer.physics.vehicle.aids.stability_control import control_stability
from racer.physics.vehicle.collision.barriers import press_barrier
from racer.physics.vehicle.collision.cars import collide
from racer.physics.vehicle.collision.cones import knock_cones
from racer.physics.vehicle.collision.hull import press_hull
from racer.physics.vehicle.contact import find_uneven_road
from racer.physics.vehicle.enveloping import envelop
from racer.physics.vehicle.holding import hold_body

_FORCES: Any = step.forces
_STAGES = [vars(step).get(name) for name in names_in(_FORCES.function.__code__)]
WITH_MOTORS: list[Any] = [step.command_motors, step.spin_motors, read_motors]
WITH_BUSHES: list[Any] = [step.bend_wheels, step.load_bushes]
WITH_A_MAP: list[Any] = [step.map_forces]
_OF_SOME = [control_stability, step.shake_posts, *WITH_MOTORS, *WITH_BUSHES, *WITH_A_MAP]
EVERY_CAR: list[Any] = [
    step.advance, step.forces, step.move_body, step.keep_ledger, hold_body, take_readings,
    read_tires, road.survey_road, decide,
    *(each for each in _STAGES if isinstance(each, Unit) and each not in _OF_SOME),
]  # fmt: skip
ON_A_CIRCUIT: list[Any] = [road.on_circuit, time_lap, find_uneven_road, envelop]
# What a drive may come to need at any moment, and should not then have to wait for.
IN_RESERVE: list[Any] = [
    *ON_A_CIRCUIT, press_hull, press_barrier, knock_cones, control_stability, shapes_at,
    measured_at, measure_tire, condition_tires,
]  # fmt: skip
IN_A_RACE: list[Any] = [
    advance_race, collide, drive_race, look_round, keep_standings, find_wakes, press_hull,
    press_barrier, knock_cones,
]  # fmt: skip


def road_units(is_circuit: bool, is_measured: bool, has_shapes: bool) -> list[Compilable]:
    shaped: list[Any] = [shapes_at, find_uneven_road, envelop] * has_shapes
    measured: list[Any] = [measured_at] * is_measured
    return [*ON_A_CIRCUIT * is_circuit, *shaped, *measured]
