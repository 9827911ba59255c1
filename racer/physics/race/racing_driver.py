"""The computer driver in a race: its practised lanes, as far as the traffic allows.

It has a person's controls and no others. After a spin it stops, turns round, and backs away from
whatever is in its way.
"""

import math

from racer.physics.driver.path_following import (
    DECISION_TIME,
    change_gear,
    find_waypoint,
    planned_speed,
    steer,
    work_pedals,
)
from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.maths import TINY, clamp, hypot
from racer.physics.jit.records import opened
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import total
from racer.physics.layout import CAR_PARTS
from racer.physics.race.tables import FINISHED, RACE, RACER, RETIRED, RaceTables

_SIDLING, _SWERVING = 0.1, 3.5  # of the speed, and m/s², at which it moves across
_CAUTION = 0.02, 0.1  # share of its speed given up for each m off its lane, and at most
_GETTING_AWAY = 1.5  # s from the lights, for which it keeps straight
_SLIDE, _CATCHING = 1.3, 1.5  # of the rear tires' best slip; rad of steering for each rad past it
_COOLING_DOWN = 0.9  # of its pace
_MEMORY = 8.0  # s over which it feels its tires' grip
_TURNING_ROUND, _BACKING = 4.0, 2.5  # m/s
_QUEUEING = 0.4  # of a second, that a second of waiting for another car counts as being stuck
_STUCK, _REVERSING = 1.5, 2.5  # s


@leaf
def _move_across(me: Record) -> None:
    if abs(me.speed) < _TURNING_ROUND and me.time > _GETTING_AWAY:  # it just steers for the place
        me.aside, me.aside_rate = me.wanted_aside, 0.0
        return
    distance, most = me.wanted_aside - me.aside, abs(me.speed)
    most = min(0.25 * most, 1.5 + _SIDLING * most) * (me.time > _GETTING_AWAY)
    rate = min(2.5 * abs(distance), math.sqrt(_SWERVING * abs(distance)), most)
    change = math.copysign(rate, distance) - me.aside_rate
    me.aside_rate += clamp(change, -_SWERVING * DECISION_TIME, _SWERVING * DECISION_TIME)
    me.aside += DECISION_TIME * me.aside_rate


@leaf
def _catch_slide(spec: Record, state: Record, work: Record, pilot: Record) -> None:
    """Give up the line before the tail, and steer towards where the car is going."""
    forward, sideways, _ = work.velocity
    if forward > 5.0:
        slip = (sideways + spec.hub_x[2] * state.angular_velocity[2]) / forward
        most, driver = _SLIDE * pilot.best_tan_alpha[1], state.driver
        more = clamp(_CATCHING * (slip - clamp(slip, -most, most)), -0.2, 0.2)
        driver.steer = clamp(driver.steer + more / spec.steering_lock, -1.0, 1.0)


@stage
def _pace(spec: Record, state: Record, work: Record, me: Record, entry: Record) -> float:
    """Return the share of its practised speeds that it dares, on these tires and in this air."""
    if spec.rubber.heats:
        held = work.fz * (1.0 + state.tread.more_grip)
        front = (held[0] + held[1] + 1.0) / (work.fz[0] + work.fz[1] + 1.0)
        rear = (held[2] + held[3] + 1.0) / (work.fz[2] + work.fz[3] + 1.0)
        feeling = 1.0 if me.time < 0.0 else DECISION_TIME / _MEMORY
        me.grip += feeling * (min(front, rear) / entry.grip - me.grip)
    lost = 2.0 * me.tow * work.downforce / max(total(work.fz), work.downforce, TINY)
    pace = entry.skill * math.sqrt(max(me.grip * (1.0 - lost), 0.0))
    pace *= 1.0 - min(_CAUTION[0] * abs(me.aside), _CAUTION[1])
    return pace * (_COOLING_DOWN if me.status == FINISHED else 1.0)


@stage
def _get_unstuck(state: Record, work: Record, me: Record) -> None:
    driver, forward = state.driver, work.velocity[0]
    is_trying = driver.throttle > 0.0 or me.reversing > 0.0
    me.stuck += DECISION_TIME * (1.0 if is_trying else _QUEUEING)
    me.stuck *= hypot(forward, work.velocity[1]) < 0.4
    if me.stuck > _STUCK:
        me.stuck, me.reversing = 0.0, 0.0 if me.reversing else _REVERSING
    me.reversing *= me.can_reverse
    if me.reversing:
        me.reversing = max(me.reversing - DECISION_TIME, 0.0)
        driver.steer, driver.gear = -driver.steer, -1.0
        driver.throttle, driver.brake = clamp(0.4 * (_BACKING + forward), 0.0, 0.6), 0.0
    elif forward < -0.5:
        driver.throttle, driver.brake = 0.0, 0.7


@unit(*CAR_PARTS, RACER, RACE, int)
def drive_race(
    spec: Record, state: Record, work: Record, me: Record, race: RaceTables, k: int
) -> None:
    """Decide anew. It is called at each DECISION_TIME."""
    driver, entry = state.driver, race.entries[k]
    lane = entry.lane + me.lane
    first, pilot = race.lanes[lane].first, opened(race.pilots[lane])
    path = race.waypoints[first : first + race.lanes[lane].count]
    driver.node = race.marks[lane, max(state.lap.node, 0)].waypoint
    find_waypoint(state, pilot, path)
    is_waiting = me.time < entry.reaction or me.status == RETIRED
    if is_waiting:
        me.aside, me.aside_rate = me.aside + driver.offset * (me.time < 0.0), 0.0
    else:
        _move_across(me)
    steer(spec, state, work, pilot, path, me.aside, me.aside_rate)
    _catch_slide(spec, state, work, pilot)

    target, effort = planned_speed(state, work, pilot, path)
    pace = _pace(spec, state, work, me, entry)
    target, effort = pace * target, pace * pace * effort
    if me.facing < 0.5:
        target, effort = min(target, _TURNING_ROUND), 0.0
    work_pedals(spec, state, work, pilot, (target, effort), (me.most_speed, me.most_effort))
    change_gear(spec, state, work, pilot)
    is_spinning = abs(work.velocity[1]) > 2.0 + 1.2 * max(work.velocity[0], 0.0)
    if is_waiting or is_spinning or me.most_speed < 0.3:
        driver.throttle, driver.brake = 0.0, max(driver.brake, 1.0 if is_spinning else 0.5)
    if is_waiting:
        driver.steer = 0.0
    else:
        _get_unstuck(state, work, me)
