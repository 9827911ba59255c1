"""The proving ground: standard maneuvers, each with its metrics and its plots."""

from racer.lab.maneuvers import cornering, lane_change, lap, steering, straight_line

MANEUVERS = {
    maneuver.name: maneuver
    for maneuver in (
        straight_line.ACCELERATION,
        straight_line.BRAKING,
        straight_line.COASTDOWN,
        cornering.SKIDPAD,
        steering.STEP_STEER,
        steering.SINE_SWEEP,
        lane_change.LANE_CHANGE,
        cornering.BRAKE_IN_TURN,
        lap.LAP,
    )
}
