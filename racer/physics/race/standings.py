"""Where each car is on the circuit and in the race.

Every car runs the whole distance. Time gained with all four wheels off the track, against the
car's own practised line, is added to its result twice.
"""

from racer.physics.driver.path_following import DECISION_TIME
from racer.physics.jit.kernels import Array, Record, leaf, stage
from racer.physics.jit.lanes import any_lane
from racer.physics.jit.records import opened
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import dot
from racer.physics.layout import CAR
from racer.physics.race.tables import (
    FINISHED,
    LOOPS,
    RACE,
    RACER,
    RETIRED,
    RUNNING,
    RaceTables,
    shortest,
)
from racer.physics.road.line import left_of
from racer.physics.road.tables import TABLES, RoadTables
from racer.physics.vehicle.collision.cars import box_of, reach_along

RETIRING_TIME = 60.0  # s without getting any further, after which an opponent gives up
_PENALTY, _PARDONED = 2.0, 0.1  # times the gain; s of gain that pass


@stage
def _place_on_road(car: Record, racer: Record, tables: RoadTables) -> float:
    """Return how far it has come along the road since the last look."""
    state, box = car.state, box_of(car.spec, car.state)
    node = tables.nodes[max(state.lap.node, 0)]
    ahead, left = (node.tangent_x, node.tangent_y, 0.0), (-node.tangent_y, node.tangent_x, 0.0)
    moved = shortest(state.lap.station - racer.station, tables.table[0].length)
    racer.station, racer.left = state.lap.station, left_of(node, box[0][0], box[0][1])
    racer.speed, racer.drift = dot(state.velocity, ahead), dot(state.velocity, left)
    racer.half_length, racer.half_width = reach_along(box, ahead), reach_along(box, left)
    racer.facing = dot(box[1], ahead)
    return moved


@leaf
def _judge_cut(racer: Record, is_on_track: bool, usual_time: float) -> None:
    if not is_on_track:
        racer.gained += usual_time - DECISION_TIME
        return
    racer.penalty += _PENALTY * racer.gained if racer.gained > _PARDONED else 0.0
    racer.gained = 0.0


@leaf
def _is_ahead(a: Record, b: Record) -> bool:
    if a.status == FINISHED and b.status == FINISHED:
        return a.time < b.time
    return a.status == FINISHED or (b.status != FINISHED and a.covered > b.covered)


@unit(ArrayOf(CAR), ArrayOf(RACER), ArrayOf(float), RACE, TABLES)
def keep_standings(
    cars: Array, racers: Array, first_passed: Array, race: RaceTables, tables: RoadTables
) -> None:
    """`first_passed` has the time at which the first car came to each loop, or 0."""
    road, first = tables.table[0], opened(cars[0])
    now = first.state.tick * first.spec.step - race.rules[0].green
    for k in range(len(cars)):
        car, racer = opened(cars[k]), opened(racers[k])
        if car.work.failed:
            racer.status = racer.status or RETIRED
            continue
        moved = _place_on_road(car, racer, tables)
        if car.state.lap.number <= race.rules[0].laps + 1:
            racer.best_lap = car.state.lap.best_time
        if racer.status != RUNNING:
            continue
        racer.covered, racer.time = racer.covered + moved, now
        usual = race.marks[race.entries[k].lane, max(car.state.lap.node, 0)].speed
        is_on_track = any_lane(car.work.surface != road.surface_kind[2])
        _judge_cut(
            racer, is_on_track or road.surface_kind[0] == road.surface_kind[2], moved / usual
        )
        if racer.covered > racer.furthest or now < 0.0:
            racer.furthest, racer.furthest_time = racer.covered + 1.0, now
        elif k and now - racer.furthest_time > RETIRING_TIME:
            racer.status = RETIRED
        while racer.loop < len(first_passed) and moved > 0.0:
            past = racer.covered - racer.loop * road.length / LOOPS
            if past < 0.0:
                break
            then = now - DECISION_TIME * min(past / moved, 1.0)
            first_passed[racer.loop] = min(first_passed[racer.loop] or then, then)
            racer.gap, racer.loop = then - first_passed[racer.loop], racer.loop + 1
            if racer.loop == len(first_passed):
                _judge_cut(racer, True, 0.0)
                racer.status, racer.time = FINISHED, then + racer.penalty

    winner = 1e30
    for k in range(len(racers)):
        racers[k].position = 1
        for j in range(len(racers)):
            tied = j < k and not _is_ahead(racers[k], racers[j])
            racers[k].position += tied or _is_ahead(racers[j], racers[k])
        winner = min(winner, racers[k].time) if racers[k].status == FINISHED else winner
    for k in range(len(racers)):
        if racers[k].status == FINISHED:
            racers[k].gap = racers[k].time - winner
