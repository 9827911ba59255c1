"""The step of a race: each car's own step, and then what they do to each other."""

from racer.physics.channels import READINGS
from racer.physics.driver.controls import read_controls
from racer.physics.driver.path_following import PILOT, take_controls
from racer.physics.jit.entries import entry_point
from racer.physics.jit.kernels import Array, Record, leaf
from racer.physics.jit.records import opened, reference
from racer.physics.jit.signatures import ArrayOf
from racer.physics.layout import AUTOMATIC, CAR, RING
from racer.physics.outputs.channels import read_tires, take_readings
from racer.physics.race.racing_driver import drive_race
from racer.physics.race.slipstream import find_wakes
from racer.physics.race.standings import keep_standings
from racer.physics.race.tables import RACE_TYPES, RACER, RaceTables
from racer.physics.race.traffic import LOOKS, look_round
from racer.physics.road.tables import TABLE_TYPES, RoadTables
from racer.physics.step import has_failed, step_car
from racer.physics.vehicle.collision.cars import collide
from racer.physics.vehicle.collision.cones import CONE, knock_cones


@leaf
def _read(car: Record, racer: Record, lap: float, out: Record) -> None:
    take_readings(car.spec, car.state, car.work, car.patch, out)
    out.race_position, out.race_status, out.race_laps = (
        racer.position,
        racer.status,
        racer.covered / lap,
    )
    out.race_time, out.race_gap, out.race_penalty = racer.time, racer.gap, racer.penalty
    out.race_best_lap, out.slipstream = racer.best_lap, racer.tow


@leaf
def _meet(cars: Array) -> None:
    for k in range(1, len(cars)):
        a = opened(cars[k])
        x, y, _ = a.state.position
        for j in range(k):
            b = opened(cars[j])
            dx, dy = b.state.position[0] - x, b.state.position[1] - y
            reach = a.spec.hull_reach + b.spec.hull_reach
            if dx * dx + dy * dy < reach * reach and not (a.work.failed or b.work.failed):
                collide(a, b)


@entry_point(
    *map(ArrayOf, (CAR, RING, RING, RACER, float)), RACE_TYPES, TABLE_TYPES,
    *map(ArrayOf, (CONE, PILOT)), ArrayOf(float, 2), int, int,
    *map(ArrayOf, (int, READINGS, int, READINGS, CAR, RING, READINGS)),
)  # fmt: skip
def advance_race(
    cars: Array,
    own_rings: Array,
    other_rings: Array,
    racers: Array,
    first_passed: Array,
    race_tables: RaceTables,
    road: RoadTables,
    cones: Array,
    pilots: Array,
    controls: Array,
    elapsed: int,
    steps: int,
    marks: Array,
    rows: Array,
    other_marks: Array,
    other_rows: Array,
    shadows: Array,
    shadow_rings: Array,
    shadow_rows: Array,
) -> bool:
    """Do as `racer.physics.step.advance` for the first car, among the others.

    If it has a pilot, the racing driver takes over what that pilot works. The others fill a row
    each after each count of steps in `other_marks`. Returns whether the first car is finite.
    """
    tables, race, lap = reference(road), reference(race_tables), road.table[0].length
    own = opened(cars[0])
    spec, state, work = own.spec, own.state, own.work
    work.failed, control_row, written, others_written = has_failed(state), 0, 0, 0
    for done in range(steps + 1):
        if len(controls) and not work.failed:
            time = (elapsed + done) / spec.step_rate
            control_row = read_controls(controls, control_row, len(controls) - 1, time, work)
        is_stepping = done > 0 and not work.failed
        if is_stepping and state.tick % spec.decision_steps == 0:
            find_wakes(cars, racers)
            for k in range(0 if len(pilots) else 1, len(cars)):
                car = opened(cars[k])
                if car.work.failed:
                    continue
                if (state.tick // spec.decision_steps + k) % LOOKS == 0:
                    look_round(cars, racers, race, tables, k)
                drive_race(car.spec, car.state, car.work, opened(racers[k]), race, k)
                if k:
                    car.work.gear, car.work.clutch = AUTOMATIC, 0.0
                    take_controls(car.state, car.work, race.pilots[0])
        if len(pilots) and not work.failed:
            take_controls(state, work, pilots[0])
        if is_stepping:
            if state.tick * spec.step < race.rules[0].green:  # so nobody can jump the start
                work.brake = work.clutch = 1.0
            next_ring = 0
            for k in range(len(cars)):
                car = opened(cars[k])
                count = 4 if k and car.spec.tire.bristles[0] else 0
                rings = other_rings[next_ring : next_ring + count] if k else own_rings
                next_ring += count
                if not car.work.failed:
                    step_car(car, rings, tables, shadows[: 0 if k else 1], shadow_rings, 1.0)
                    if len(cones):
                        knock_cones(car.spec, car.state, cones)
                    car.work.failed = has_failed(car.state)
            _meet(cars)
            if state.tick % spec.decision_steps == 0:
                keep_standings(cars, racers, first_passed, race, tables)
        while written < len(marks) and marks[written] == done:
            _read(own, racers[0], lap, opened(rows[written]))
            if len(shadow_rows):
                on = opened(shadows[0])
                read_tires(on.spec, on.state, on.work, on.patch, opened(shadow_rows[written]))
            written += 1
        while others_written < len(other_marks) and other_marks[others_written] == done:
            for k in range(1, len(cars)):
                row = other_rows[others_written * (len(cars) - 1) + k - 1]
                _read(opened(cars[k]), racers[k], lap, opened(row))
            others_written += 1
    return not work.failed
