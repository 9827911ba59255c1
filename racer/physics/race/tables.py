"""The tables of a race, and what each car's place in it adds to its state.

Places are in the road's own axes: a station along the centre line, and metres to the left of it.
"""

from typing import NamedTuple

from racer.physics.driver.path_following import PILOT, WAYPOINT
from racer.physics.jit.fields import integers, numbers, record
from racer.physics.jit.kernels import Array, leaf
from racer.physics.jit.maths import nearest_whole
from racer.physics.jit.signatures import ArrayOf, ReferenceTo

LANES = LINE, LEFT, RIGHT = range(3)  # the racing line, and two that leave room for each other
LOOPS = 40  # timing loops in a lap, at which gaps are measured
MOST_CARS, MOST_LAPS = 16, 200

RULES = record(integers("laps"), numbers("green"))  # s after the reset at which the lights go out
ENTRY = record(
    integers("lane"),  # the first of its three
    numbers("skill", "reaction"),  # share of the practised speeds; s after the lights
    numbers("braking", "grip"),  # m/s² that it counts on; the tires' grip_left in practice
)
LANE = record(integers("first", "count"))  # in `waypoints`
MARK = record(integers("waypoint"), numbers("left", "slope", "speed"))  # a lane at a road's node

RUNNING, FINISHED, RETIRED = range(3)
RACER = record(
    integers("position", "status", "lane", "loop"),  # `loop` is the next to be passed
    integers("can_reverse"),
    numbers("station", "left", "speed", "drift"),  # m; m/s along the road, and to its left
    numbers("facing", "half_length", "half_width"),  # cosine of the heading; m in the road's axes
    numbers("covered", "furthest", "furthest_time"),  # m past the start line, and s
    # In s; `gained` is off the track, and not yet judged.
    numbers("time", "gap", "best_lap", "penalty", "gained"),
    numbers("aside", "aside_rate", "wanted_aside"),  # m to the left of its lane
    numbers("most_speed", "most_effort", "grip"),  # what the traffic allows; what its tires have
    numbers("held_up", "committed", "stuck", "reversing"),  # s
    numbers("tow"),  # share of the airspeed that a wake takes away
)


class RaceTables(NamedTuple):
    rules: Array  # one RULES
    entries: Array  # by car
    lanes: Array
    pilots: Array  # by lane
    marks: Array  # [lane, node]
    waypoints: Array


RACE_TYPES = RaceTables(
    ArrayOf(RULES),
    ArrayOf(ENTRY),
    ArrayOf(LANE),
    ArrayOf(PILOT),
    ArrayOf(MARK, 2),
    ArrayOf(WAYPOINT),
)
RACE = ReferenceTo(RACE_TYPES)


@leaf
def shortest(distance: float, lap: float) -> float:
    """Return a difference of two stations, the shorter way round."""
    return distance - lap * nearest_whole(distance / lap)
