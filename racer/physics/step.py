"""The one step, which serves the game, the lab and the tests. It calls each stage as a unit.

It is semi-implicit Euler: the forces of this state give the new velocities, and those the new
positions. Treads, dampers and the driveline's friction are implicit, so they advance their own
states as they work out their forces.
"""

from racer.physics.channels import READINGS
from racer.physics.driver.controls import read_controls
from racer.physics.driver.path_following import PILOT, WAYPOINT, decide, take_controls
from racer.physics.jit.entries import entry_point
from racer.physics.jit.kernels import Array, Record, leaf
from racer.physics.jit.records import FETCHED_PARTS, fetch_ahead, opened, reference
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import total
from racer.physics.layout import CAR, RING
from racer.physics.outputs.channels import read_tires, take_readings
from racer.physics.outputs.ledger import keep_ledger
from racer.physics.road.tables import TABLE_TYPES, TABLES, RoadTables
from racer.physics.timing.laps import time_lap
from racer.physics.tire.condition import condition_tires
from racer.physics.tire.shadow import lend_motion, lend_rolling
from racer.physics.tire.transient import tire_forces
from racer.physics.vehicle.aero import aero_forces
from racer.physics.vehicle.aero_map import map_forces
from racer.physics.vehicle.aids.stability_control import control_stability
from racer.physics.vehicle.aids.traction_control import control_traction
from racer.physics.vehicle.body import move_body
from racer.physics.vehicle.brakes import apply_brakes
from racer.physics.vehicle.collision.barriers import barrier_contact
from racer.physics.vehicle.collision.cones import CONE, knock_cones
from racer.physics.vehicle.collision.hull import body_contact
from racer.physics.vehicle.compliance import bend_wheels, load_bushes
from racer.physics.vehicle.contact import find_road, shake_posts, tire_contact
from racer.physics.vehicle.holding import HOLD, hold_body, work_treadmill
from racer.physics.vehicle.kinematics import place_wheels
from racer.physics.vehicle.powertrain.driveline import spin_driveline
from racer.physics.vehicle.powertrain.engine import run_engine
from racer.physics.vehicle.powertrain.gearbox import shift_gears
from racer.physics.vehicle.powertrain.motor_control import command_motors
from racer.physics.vehicle.powertrain.motor_drive import spin_motors
from racer.physics.vehicle.suspension import gather_tire_loads, suspension_forces

_RUNAWAY = 1e30  # well short of overflow, so that the channels of a car under it are finite


@unit(CAR, ArrayOf(RING), TABLES)
def forces(car: Record, rings: Array, tables: RoadTables) -> None:
    """Write all the loads on the body and the wheels. Nothing yet moves but the driveline."""
    spec, state, work, road = car.spec, car.state, car.work, tables.table[0]
    place_wheels(spec, state, work)
    if spec.bushes.fitted:
        bend_wheels(spec, state, work)
    find_road(spec, state, work, tables)
    if spec.post_frequency:
        shake_posts(spec, state, work)
    tire_contact(spec, state, work)
    tire_forces(spec.tire, state.tread, rings, work, car.patch, spec.step)
    if spec.bushes.fitted:
        load_bushes(spec, state, work)
    work.stability_moment = work.stability_cut = 0.0
    if spec.stability_control:
        control_stability(spec, state, work, car.patch)
    if spec.motors.fitted:
        command_motors(spec, state, work, car.patch)
        apply_brakes(spec, state, work)
        spin_motors(spec, state, work)
    else:
        shift_gears(spec, state, work, car.patch)
        control_traction(spec, state, work, car.patch)
        run_engine(spec, state, work)
        apply_brakes(spec, state, work)
        spin_driveline(spec, state, work)
    gather_tire_loads(spec, state, work)
    suspension_forces(spec, state, work)
    aero_forces(spec, state, work)
    if spec.aero_map.counts[0]:
        map_forces(spec, state, work)
    body_contact(spec, state, work, tables)
    if road.nodes:
        barrier_contact(spec, state, work, road, tables.nodes)


@leaf
def _integrate(car: Record, tables: RoadTables) -> None:
    spec, state, work = car.spec, car.state, car.work
    move_body(spec, state, work)
    keep_ledger(spec, state, work)
    state.tick += 1
    if tables.table[0].nodes:
        time_lap(spec, state, work, tables)


@leaf
def _condition(car: Record, shadows: Array, tables: RoadTables, ageing: float) -> None:
    h = ageing * car.spec.decision_steps * car.spec.step
    if car.spec.tire.varies:
        condition_tires(car.spec, car.state, car.work, opened(tables.table[0]), h)
    if len(shadows) and shadows[0].spec.tire.varies:
        on = opened(shadows[0])
        lend_rolling(car.work, on.work)
        condition_tires(on.spec, on.state, on.work, opened(tables.table[0]), h)


@leaf
def step_car(
    car: Record,
    rings: Array,
    tables: RoadTables,
    shadows: Array,
    shadow_rings: Array,
    ageing: float,
) -> None:
    """Take one step, with any shadow's tires. `ageing` is 0 where tires must stay as they are."""
    forces(car, rings, tables)
    if len(shadows):
        on = opened(shadows[0])
        lend_motion(car.work, on.work)
        tire_forces(on.spec.tire, on.state.tread, shadow_rings, on.work, on.patch, car.spec.step)
    _integrate(car, tables)
    if (car.spec.tire.varies or len(shadows)) and car.state.tick % car.spec.decision_steps == 0:
        _condition(car, shadows, tables, ageing)


@leaf
def has_failed(state: Record) -> bool:
    """Say whether any speed has run away. Whatever else does so reaches one in the next step."""
    size = total(abs(state.omega) + abs(state.travel_rate) + abs(state.attitude))
    return not size + abs(state.engine_speed) + state.distance < _RUNAWAY


@entry_point(
    *map(ArrayOf, (CAR, RING)), TABLE_TYPES, *map(ArrayOf, (CONE, PILOT, WAYPOINT)),
    ArrayOf(float, 2), int, int, *map(ArrayOf, (int, READINGS, CAR, RING, READINGS, HOLD)),
)  # fmt: skip
def advance(
    cars: Array,
    all_rings: Array,
    road: RoadTables,
    all_cones: Array,
    pilots: Array,
    path: Array,
    controls: Array,
    elapsed: int,
    steps: int,
    marks: Array,
    rows: Array,
    shadows: Array,
    shadow_rings: Array,
    shadow_rows: Array,
    holds: Array,
) -> bool:
    """Step cars that cannot meet, and fill `rows` after each count of steps in `marks`.

    Each car takes an equal share of the cones, the controls and the rows, and the next four rings
    if it has bristles. `controls` is a table whose clock already stands at `elapsed` steps; each
    step takes the values at its end. An empty table keeps the controls as they are. If there is
    a pilot, the computer driver takes over some of them, along `path`. If there is a shadow, its
    tires follow the car's wheels. If there is a hold, the car is kept to it.

    A car whose state is not finite steps no further. Returns whether all are finite.
    """
    control_count, cone_count = len(controls) // len(cars), len(all_cones) // len(cars)
    tables, next_ring, failures = reference(road), 0, 0
    for n in range(len(cars)):
        car = opened(cars[n])
        spec, state, work = car.spec, car.state, car.work
        rings = all_rings[next_ring : next_ring + (4 if spec.tire.bristles[0] else 0)]
        next_ring += len(rings)
        cones = all_cones[n * cone_count : (n + 1) * cone_count]
        control_row, last_control, written = n * control_count, (n + 1) * control_count - 1, 0
        work.failed = has_failed(state)
        for done in range(steps + 1):
            if done < FETCHED_PARTS and n + 1 < len(cars):
                fetch_ahead(cars[n + 1], done)
            if control_count and not work.failed:
                time = (elapsed + done) / spec.step_rate
                control_row = read_controls(controls, control_row, last_control, time, work)
            if len(pilots) and not work.failed:
                if done and state.tick % spec.decision_steps == 0:
                    decide(spec, state, work, opened(pilots[0]), path)
                take_controls(state, work, pilots[0])
            if done and not work.failed:
                step_car(car, rings, tables, shadows, shadow_rings, 0.0 if len(holds) else 1.0)
                if len(holds):
                    if holds[0].trim.mode:
                        work_treadmill(spec, state, work, car.patch, opened(holds[0]))
                    hold_body(spec, state, opened(holds[0]))
                elif cone_count:
                    knock_cones(spec, state, cones)
                work.failed = has_failed(state)
            while written < len(marks) and marks[written] == done:
                take_readings(spec, state, work, car.patch, opened(rows[n * len(marks) + written]))
                if len(shadow_rows):
                    on = opened(shadows[0])
                    read_tires(on.spec, on.state, on.work, on.patch, opened(shadow_rows[written]))
                written += 1
        failures += work.failed
    return failures == 0
