"""The one step function, which serves the game, the lab and the tests."""

from racer.physics.compile import Array, Entry, Record, outline, stage
from racer.physics.readings import read_tires, take_readings
from racer.physics.road import RoadTables
from racer.physics.tire.shadow import lend_motion
from racer.physics.tire.transient import tire_forces
from racer.physics.vectors import Vector, add_scaled, dot, load, rotation_of, store, subtract
from racer.physics.vehicle.aero import meet_air
from racer.physics.vehicle.aids import apply_brakes, control_traction
from racer.physics.vehicle.barriers import meet_barriers
from racer.physics.vehicle.body import move_body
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
from racer.physics.vehicle.suspension import gather_tire_loads, press_struts

_SETTLING_RATE = 8.0  # 1/s at which the treadmill takes motion out of the body


@outline
def _step(
    cars: Array,
    rings: Array,
    shadows: Array,
    shadow_rings: Array,
    tables: RoadTables,
) -> None:
    car, road = cars[0], tables.table[0]
    spec, state, work = car.spec, car.state, car.work
    place_wheels(spec, state, work)
    find_road(spec, state, work, tables)
    touch_road(spec, state, work)
    for shadowing in range(1 + len(shadows)):  # one call for both, so that it compiles once
        on = shadows[0] if shadowing else car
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
    shift_gears(spec, state, work)
    control_traction(spec, state, work)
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
    rise = dot(up, subtract(load(state.position), place))
    rising = dot(up, subtract(load(state.velocity), velocity))
    store(state.position, add_scaled(place, up, rise))
    store(state.velocity, add_scaled(velocity, up, keep * rising))
    turning = state.angular_velocity
    store(turning, (keep * turning[0], keep * turning[1], 0.0))


@Entry
def advance(
    cars: Array,
    rings: Array,
    tables: RoadTables,
    cones: Array,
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
) -> None:
    """Step cars[0], and fill `rows` with readings after each count of steps in `marks`.

    `controls` is a table whose clock already stands at `elapsed` steps; each step takes the
    values at its end. An empty table keeps the controls as they are. If there is a pilot, the
    computer driver takes over some of them, along `path`. If there is a shadow, its tires follow
    the car's wheels.
    """
    car = cars[0]
    place, velocity = load(car.state.position), load(car.state.velocity)
    up = rotation_of(car.state.attitude)[2]
    control_row = written = 0 * steps  # a literal 0 would compile read_controls twice
    for done in range(steps + 1):
        if len(controls):
            time = (elapsed + done) / car.spec.step_rate
            control_row = read_controls(controls, control_row, time, car.work)
        if len(pilots):
            if done:
                drive(car.spec, car.state, car.work, pilots[0], path)
            take_controls(car.state, car.work, pilots[0])
        if done:
            _step(cars, rings, shadows, shadow_rings, tables)
            if settling:
                _hold_on_treadmill(car.state, place, velocity, up, car.spec.step)
            elif len(cones):
                knock_cones(car.spec, car.state, cones)
        while written < len(marks) and marks[written] == done:
            take_readings(car.spec, car.state, car.work, car.patch, rows[written])
            if len(shadow_rows):
                read_tires(shadows[0].spec, shadows[0].work, shadows[0].patch, shadow_rows[written])
            written += 1
