"""The proving ground: standard maneuvers, each with its metrics and its plots."""

from racer.lab.maneuvers import (
    brake_in_turn,
    lane_change,
    lap,
    race,
    skidpad,
    steering,
    stint,
    straight_line,
)

MANEUVERS = {
    maneuver.name: maneuver
    for maneuver in (
        straight_line.ACCELERATION,
        straight_line.BRAKING,
        straight_line.COASTDOWN,
        skidpad.SKIDPAD,
        steering.STEP_STEER,
        steering.SINE_SWEEP,
        lane_change.LANE_CHANGE,
        brake_in_turn.BRAKE_IN_TURN,
        lap.LAP,
        stint.STINT,
        race.RACE,
    )
}
