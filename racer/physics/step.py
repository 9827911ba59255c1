"""The one step function, which serves the game, the lab and the tests."""

from racer.physics.compile import Array, Entry, Record, leaf, outline, stage
from racer.physics.readings import read_tires, take_readings
from racer.physics.records import FETCHED_PARTS, fetch_ahead, opened
from racer.physics.road import RoadTables
from racer.physics.tire.shadow import lend_motion
from racer.physics.tire.transient import tire_forces
from racer.physics.vectors import Vector, add_scaled, dot, rotation_of, subtract, total
from racer.physics.vehicle.aero import meet_air
from racer.physics.vehicle.barriers import meet_barriers
from racer.physics.vehicle.body import move_body
from racer.physics.vehicle.brakes import apply_brakes
from racer.physics.vehicle.cones import knock_cones
from racer.physics.vehicle.contact import find_road, touch_road
from racer.physics.vehicle.controls import read_controls
from racer.physics.vehicle.driveline import spin_driveline
from racer.physics.vehicle.driver import drive, take_controls
from racer.physics.vehicle.engine import run_engine
from racer.physics.vehicle.gearbox import shift_gears
from racer.physics.vehicle.hull import touch_ground
from racer.physics.vehicle.laps import time_lap
from racer.physics.vehicle.ledger import keep_ledger
from racer.physics.vehicle.linkage import place_wheels
from racer.physics.vehicle.stability_control import control_stability
from racer.physics.vehicle.suspension import gather_tire_loads, press_struts
from racer.physics.vehicle.traction_control import control_traction

_SETTLING_RATE = 8.0  # 1/s at which the treadmill takes motion out of the body
_RUNAWAY = 1e30  # well short of overflow, so that the channels of a car under it are finite


@outline
def _step(
    car: Record, rings: Array, shadows: Array, shadow_rings: Array, tables: RoadTables
) -> None:
    spec, state, work, road = car.spec, car.state, car.work, tables.table[0]
    place_wheels(spec, state, work)
    find_road(spec, state, work, tables)
    touch_road(spec, state, work)
    for shadowing in range(1 + len(shadows)):  # one call for both, so that it compiles once
        on = opened(shadows[0]) if shadowing else car
        if shadowing:
            lend_motion(work, on.work)
        tire_forces(
            on.spec.tire,
            on.state.tread,
            shadow_rings if shadowing else rings,
            on.work,
            on.patch,
            spec.step,
        )
    shift_gears(spec, state, work, car.patch)
    control_stability(spec, state, work, car.patch)
    control_traction(spec, state, work, car.patch)
    run_engine(spec, state, work)
    apply_brakes(spec, state, work)
    spin_driveline(spec, state, work)
    gather_tire_loads(spec, state, work)
    press_struts(spec, state, work)
    meet_air(spec, state, work)
    touch_ground(spec, state, work, tables)
    if road.nodes:
        meet_barriers(spec, state, work, road, tables.nodes)
    move_body(spec, state, work)
    keep_ledger(spec, state, work)
    state.tick += 1
    if road.nodes:
        time_lap(spec, state, work, tables)


@stage
def _hold_on_treadmill(
    state: Record, place: Vector, velocity: Vector, up: Vector, h: float
) -> None:
    """Leave the body free only to rise, roll and pitch, and calm those: a search for statics."""
    keep = 1.0 - _SETTLING_RATE * h
    rise = dot(up, subtract(state.position, place))
    rising = dot(up, subtract(state.velocity, velocity))
    state.position = add_scaled(place, up, rise)
    state.velocity = add_scaled(velocity, up, keep * rising)
    turning = state.angular_velocity
    state.angular_velocity = (keep * turning[0], keep * turning[1], 0.0)


@leaf
def _has_failed(state: Record) -> bool:
    """Say whether any speed has run away. Whatever else does so reaches one in the next step."""
    size = total(abs(state.omega) + abs(state.travel_rate) + abs(state.attitude))
    return not size + abs(state.engine_speed) + state.distance < _RUNAWAY


@Entry
def advance(
    cars: Array,
    all_rings: Array,
    tables: RoadTables,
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
    settling: bool,
) -> bool:
    """Step the cars, and fill `rows` with readings after each count of steps in `marks`.

    Each car takes an equal share of the cones, the controls and the rows, and the next four rings
    if it has bristles. `controls` is a table whose clock already stands at `elapsed` steps; each
    step takes the values at its end. An empty table keeps the controls as they are. If there is
    a pilot, the computer driver takes over some of them, along `path`. If there is a shadow, its
    tires follow the car's wheels.

    A car whose state is not finite steps no further. Returns whether all are finite.
    """
    control_count, cone_count = len(controls) // len(cars), len(all_cones) // len(cars)
    next_ring, failures = 0, 0
    for n in range(len(cars)):
        car = opened(cars[n])
        spec, state, work = car.spec, car.state, car.work
        rings = all_rings[next_ring : next_ring + (4 if spec.tire.bristles[0] else 0)]
        next_ring += len(rings)
        cones = all_cones[n * cone_count : (n + 1) * cone_count]
        control_row, last_control, written = n * control_count, (n + 1) * control_count - 1, 0
        place, velocity, up = state.position, state.velocity, rotation_of(state.attitude)[2]
        work.failed = _has_failed(state)
        for done in range(steps + 1):
            if done < FETCHED_PARTS and n + 1 < len(cars):
                fetch_ahead(cars[n + 1], done)
            if control_count and not work.failed:
                time = (elapsed + done) / spec.step_rate
                control_row = read_controls(controls, control_row, last_control, time, work)
            if len(pilots) and not work.failed:
                if done:
                    drive(spec, state, work, pilots[0], path)
                take_controls(state, work, pilots[0])
            if done and not work.failed:
                _step(car, rings, shadows, shadow_rings, tables)
                if settling:
                    _hold_on_treadmill(state, place, velocity, up, spec.step)
                elif cone_count:
                    knock_cones(spec, state, cones)
                work.failed = _has_failed(state)
            while written < len(marks) and marks[written] == done:
                take_readings(spec, state, work, car.patch, opened(rows[n * len(marks) + written]))
                if len(shadow_rows):
                    shadow = opened(shadows[0])
                    read_tires(shadow.spec, shadow.work, shadow.patch, opened(shadow_rows[written]))
                written += 1
        failures += work.failed
    return failures == 0
