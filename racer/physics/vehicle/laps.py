"""The lap timer. Only whole forward laps count, in simulated time, interpolated at the line."""

from racer.physics.compile import Array, Record, stage
from racer.physics.maths import nearest_whole
from racer.physics.road import GRASS, along_segment, locate

# Why a lap is invalid, by the value of the `lap_fault` channel.
LAP_FAULTS = ("", "all four wheels left the track", "the car was recovered")
NO_FAULT, OFF_TRACK, RECOVERED = range(len(LAP_FAULTS))


@stage
def time_lap(
    spec: Record, state: Record, work: Record, road: Record, nodes: Array, cells: Array
) -> None:
    if not road.nodes:
        return
    lap, x, y = state.lap, state.position[0], state.position[1]
    lap.node = locate(road, nodes, cells, lap.node, x, y)
    station = (lap.node + along_segment(road, nodes, lap.node, x, y)[0]) * road.spacing
    moved = station - lap.station
    moved -= road.length * nearest_whole(moved / road.length)
    lap.station = station
    lap.progress += moved

    surface = work.surface
    if min(min(surface[0], surface[1]), min(surface[2], surface[3])) == GRASS and not lap.fault:
        lap.fault = OFF_TRACK
    # Lap 0 is the way to the line. Driving backwards only leaves further to go.
    past_line = lap.progress - lap.number * road.length
    if past_line >= 0.0 and moved > 0.0:
        now = (state.tick - min(past_line / moved, 1.0)) * spec.step
        if lap.number > 0:
            lap.last_time, lap.last_fault = now - lap.start_time, lap.fault
            if not lap.fault and (lap.best_time == 0.0 or lap.last_time < lap.best_time):
                lap.best_time = lap.last_time
        lap.number, lap.start_time, lap.fault = lap.number + 1, now, NO_FAULT
