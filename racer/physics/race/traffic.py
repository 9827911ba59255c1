"""What a racing driver makes of the other cars: a lane, a place beside it, and a speed.

It goes by what can be seen: where each car is, how it stands, and how it moves. Offsets are from
its own lane at the other car's station, so that a line that sweeps across the road is no swerve.
"""

import math

from racer.physics.driver.path_following import SPEED_RATE
from racer.physics.jit.kernels import Array, Record, leaf, stage
from racer.physics.jit.maths import clamp
from racer.physics.jit.records import opened
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import add_scaled
from racer.physics.layout import CAR
from racer.physics.race.tables import LEFT, LINE, RACE, RACER, RIGHT, RaceTables, shortest
from racer.physics.road.tables import TABLES, RoadTables
from racer.physics.vehicle.collision.cars import box_of, overlap

LOOKS = 5  # decisions from one look round to the next
LOOK_TIME = 0.05  # s
NO_LIMIT = 1000.0
_ROOM = 0.55  # m left beside another car
_GAP, _HEADWAY = 1.2, 0.14  # m and s kept behind one
_BEFORE_OBSTACLE = 6.0  # m kept behind a car that stands, to have room to drive round it
_PASSING = 15.0, 9.0  # m/s faster than such a car, if it is beside the road and if it is on it
_WARY = 0.4  # of its braking, with which it slows to that
_PATIENCE, _COMMITMENT = 0.6, 3.0  # s of being held up before a move; s for which a move stands
_OVER_EDGE, _ON_GRASS = 0.3, 3.0  # m past the edge that it may go; more, to get round an obstacle
# Share of the usual speed, of an obstacle; s by which all have left the grid.
_SLOW, _AWAY = 0.3, 1.3
_CRAWLING, _CREEPING = 4.0, 2.5  # m/s
_BUMPER = 0.9  # m, in which it can stop from a crawl
_GIVING_WAY = 3.5  # s of clear road that it wants before it rejoins


@leaf
def _safe_speed(gap: float, other_speed: float, own_braking: float, other_braking: float) -> float:
    """Return the speed from which it could stop behind a car that stops now (Gipps)."""
    speed = max(other_speed, 0.0)
    square = speed * speed * min(own_braking / other_braking, 1.0) + 2.0 * own_braking * gap
    return min(math.sqrt(max(square, 0.0)), speed + 1.5 * gap) if gap < 0.0 else math.sqrt(square)


@leaf
def _limit(me: Record, speed: float, effort: float) -> None:
    """Keep whichever asks for the harder braking."""
    if effort + SPEED_RATE[1] * speed < me.most_effort + SPEED_RATE[1] * me.most_speed:
        me.most_speed, me.most_effort = speed, effort


@stage
def _change_lane(me: Record, marks: Array, first: int, node: int, lane: int, skill: float) -> None:
    """Take a lane, keeping its present course, unless it is too fast for that lane here."""
    old, new = marks[first + me.lane, node], marks[first + lane, node]
    if me.speed < skill * new.speed + 1.0 or new.speed > old.speed:
        me.aside += old.left - new.left
        me.aside_rate += (old.slope - new.slope) * me.speed
        me.lane = lane


@stage
def _must_give_way(racers: Array, k: int, lap: float) -> bool:
    for j in range(len(racers)):
        behind = shortest(racers[k].station - racers[j].station, lap)
        if j != k and racers[j].speed > 8.0 and -3.0 < behind < _GIVING_WAY * racers[j].speed:
            return True
    return False


@stage
def _is_in_the_way(own: Record, other: Record, distance: float) -> bool:
    """Say whether the car would touch another, if it rolled this far forward [m]."""
    centre, nose, left, half = box_of(own.spec, own.state)
    moved = add_scaled(centre, nose, distance), nose, left, half
    return overlap(moved, box_of(other.spec, other.state)) > max(
        overlap((centre, nose, left, half), box_of(other.spec, other.state)), 0.0
    )


@leaf
def _way_round(spec: Record, other: Record, edges: Array, across: float, gap: float) -> float:
    """Return the side on which to pass a car that stands: 1 for its left, or -1."""
    to_left, to_right = edges[0] - other.left, edges[1] + other.left
    needed = other.half_width + 2.0 * (spec.hull_half_size[1] + spec.sphere_radius) + _ROOM
    if min(to_left, to_right) < needed and (gap > 0.0 or abs(across) < other.half_width):
        return math.copysign(1.0, to_left - to_right)
    return -math.copysign(1.0, across)


@stage
def _take_place(
    me: Record, lane: Record, edge: Array, least: float, most: float, spare: float
) -> bool:
    """Aim as near to the lane as others and the road's edges allow. Say whether there is room."""
    leftmost = edge[0] - me.half_width + _OVER_EDGE + spare - lane.left
    rightmost = -edge[1] + me.half_width - _OVER_EDGE - spare - lane.left
    wanted = clamp(0.0, least, most) if least <= most else 0.5 * (least + most)
    me.wanted_aside = clamp(wanted, min(rightmost, 0.0), max(leftmost, 0.0))
    return max(least, rightmost) < min(most, leftmost) + _ROOM


@unit(ArrayOf(CAR), ArrayOf(RACER), RACE, TABLES, int)
def look_round(cars: Array, racers: Array, race: RaceTables, tables: RoadTables, k: int) -> None:
    me, entry, lap = opened(racers[k]), race.entries[k], tables.table[0].length
    node, lane = max(cars[k].state.lap.node, 0), entry.lane + me.lane
    here, edge = race.marks[lane, node], tables.nodes[node].edge
    astray, speed = me.left - here.left, max(me.speed, 0.0)
    me.most_speed = me.most_effort = NO_LIMIT
    least, most, wish = -NO_LIMIT, NO_LIMIT, -1  # m left of its lane; the lane that it would take
    nearest = obstacle = beside_speed = NO_LIMIT
    round_it, is_held_up, is_blocked, me.can_reverse = 0.0, False, False, 1

    for j in range(len(racers)):
        other, other_node = racers[j], max(cars[j].state.lap.node, 0)
        ahead = shortest(other.station - me.station, lap)
        if j == k or not -60.0 < ahead < 40.0 + speed * speed / entry.braking:
            continue
        there, lengths = race.marks[lane, other_node], me.half_length + other.half_length
        gap, closing = abs(ahead) - lengths, math.copysign(1.0, ahead) * (me.speed - other.speed)
        offset, widths = other.left - there.left, me.half_width + other.half_width
        across, crossing = offset - astray, other.drift - there.slope * other.speed
        if gap < 3.0 and abs(me.speed) < _CRAWLING:
            is_blocked |= _is_in_the_way(opened(cars[k]), opened(cars[j]), _BUMPER)
            me.can_reverse &= not _is_in_the_way(opened(cars[k]), opened(cars[j]), -_BUMPER)
        is_obstacle = (
            other.speed < _SLOW * there.speed
            and ahead > -lengths
            and (closing > 6.0 or (other.speed < 2.0 and me.time > _AWAY))
        )

        if is_obstacle:
            if gap < 10.0 + 4.0 * max(closing, 0.0):
                side = _way_round(cars[k].spec, other, tables.nodes[other_node].edge, across, gap)
                bound = offset + side * (widths + 1.5 * _ROOM + abs(there.slope) * lengths)
                least, most = (max(least, bound), most) if side > 0.0 else (least, min(most, bound))
                if gap < obstacle and side * (bound - astray) > -_ROOM:
                    obstacle, round_it = gap, bound
            # As under a yellow flag, all slow alike, so that none passes a car that is swerving.
            edges = tables.nodes[other_node].edge
            is_on_the_road = -edges[1] < other.left < edges[0]
            if is_on_the_road or abs(across) < widths + 3.0:
                passing = max(other.speed, 0.0) + (_PASSING[1] if is_on_the_road else _PASSING[0])
                slowing = _WARY * entry.braking * (gap > 0.0)
                _limit(me, math.sqrt(passing * passing + 2.0 * slowing * gap), -slowing)
        elif gap < 2.0 + 0.2 * speed + max(closing, 0.0) and (
            gap < 0.0 or (abs(across) > 0.65 * widths and speed > _CRAWLING)
        ):  # it is alongside, or about to be
            swerve = clamp(0.4 * crossing, -1.0, 1.0)
            if across > 0.0:
                most = min(most, offset - widths - _ROOM + min(swerve, 0.0))
            else:
                least = max(least, offset + widths + _ROOM + max(swerve, 0.0))
            if ahead > 0.0 and gap < 1.0:
                beside_speed = min(beside_speed, other.speed)
            if gap < nearest and abs(across) < widths + 3.0:
                nearest, wish = gap, RIGHT if across > 0.0 else LEFT

        soon = across + clamp(gap / max(closing, 1.0), 0.2, 0.8) * (crossing - me.aside_rate)
        clearance = min(abs(across), abs(soon) if soon * across > 0.0 else 0.0) - widths
        if ahead < 0.5 * lengths or clearance > 0.1:
            continue
        kept = _BEFORE_OBSTACLE if is_obstacle else _GAP + _HEADWAY * speed
        safe = _safe_speed(gap - kept, other.speed, entry.braking, race.entries[j].braking)
        if is_obstacle and (gap < 1.0 or abs(offset - me.wanted_aside) > widths):
            safe = max(safe, _CREEPING)
        slowing = cars[j].work.outside_force[0] / cars[j].spec.mass
        is_closing = closing > 1.0 and speed > _CRAWLING
        _limit(me, safe, min(slowing, -entry.braking) if is_closing else slowing)
        if safe < speed + 0.3 and not is_obstacle:
            is_held_up = True
            if wish < 0 and me.held_up > _PATIENCE and me.committed <= 0.0:
                left, right = race.marks[entry.lane + LEFT], race.marks[entry.lane + RIGHT]
                middle = 0.5 * (left[other_node].left + right[other_node].left)
                wish = LEFT if other.left < middle else RIGHT

    me.held_up = clamp(me.held_up + (LOOK_TIME if is_held_up else -LOOK_TIME), 0.0, 2.0 * _PATIENCE)
    me.committed = max(me.committed - LOOK_TIME, 0.0)
    if wish >= 0:
        me.committed = max(me.committed, 0.7 if nearest < NO_LIMIT else _COMMITMENT)
    wish = LINE if wish < 0 and me.committed <= 0.0 else wish
    if wish >= 0 and wish != me.lane:
        _change_lane(me, race.marks, entry.lane, node, wish, entry.skill)
    there = race.marks[entry.lane + me.lane, node]
    moved, spare = here.left - there.left, _ON_GRASS if obstacle < NO_LIMIT else 0.0
    if least > most and obstacle < NO_LIMIT and speed < 2.0 * _CRAWLING:
        least = most = round_it
    if not _take_place(me, there, edge, least + moved, most + moved, spare):  # who is behind lifts
        _limit(me, max(beside_speed - 2.0, _CREEPING), 0.0)

    is_off = not -edge[1] - 1.0 < me.left < edge[0] + 1.0 and obstacle == NO_LIMIT
    if me.facing < 0.5:  # the cars along the road are not the ones in its way
        me.most_speed = me.most_effort = NO_LIMIT
    if (is_off or me.facing < 0.5) and speed < 6.0 and _must_give_way(racers, k, lap):
        me.most_speed = me.most_effort = me.stuck = 0.0
    if is_blocked:
        me.most_speed = me.most_effort = 0.0
