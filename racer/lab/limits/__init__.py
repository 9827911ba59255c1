"""Analyses of the car's limit. Nobody drives them, so their logs have channels of their own."""

from racer.lab.limits import envelope, optimal_lap, yaw_moment

ANALYSES = {
    analysis.name: analysis
    for analysis in (envelope.ENVELOPE, yaw_moment.YAW_MOMENT, optimal_lap.OPTIMAL_LAP)
}
