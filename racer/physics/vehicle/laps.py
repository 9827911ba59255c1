"""The lap timer. Only whole forward laps count, in simulated time, interpolated at each line."""

from racer.physics.compile import Array, Record, stage
from racer.physics.maths import nearest_whole
from racer.physics.road import GRASS, SECTORS, along_segment, locate

# Why a lap is invalid, by the value of the `lap_fault` channel.
LAP_FAULTS = (
    "",
    "all four wheels left the track",
    "the car was recovered",
    "part of the track was cut",
    "it was driven backwards",
)
NO_FAULT, OFF_TRACK, RECOVERED, SHORTCUT, BACKWARDS = range(len(LAP_FAULTS))
_LONGEST_STRIDE = 5.0  # m along the centre line in a step; more is a jump to another leg
_ROCKING = 25.0  # m back over the line, within which a lap still stands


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

    surface, fault = work.surface, NO_FAULT
    if lap.progress < -_ROCKING:  # the next crossing ends this lap, so the one after it can count
        lap.progress, lap.sector, fault = lap.progress + road.length, SECTORS - 1, BACKWARDS
    if abs(moved) > _LONGEST_STRIDE:
        fault = SHORTCUT
    if min(min(surface[0], surface[1]), min(surface[2], surface[3])) == GRASS:
        fault = OFF_TRACK
    lap.fault = lap.fault if lap.fault else fault

    past_line = lap.progress - road.sector_end[lap.sector]
    if past_line >= 0.0 and moved > 0.0:
        now = (state.tick - min(past_line / moved, 1.0)) * spec.step
        if lap.number > 0:  # lap 0 is the way to the line
            lap.sector_time[lap.sector] = now - lap.sector_start_time
        lap.sector, lap.sector_start_time = (lap.sector + 1) % SECTORS, now
        if lap.sector == 0:
            if lap.number > 0:
                lap.last_time, lap.last_fault = now - lap.start_time, lap.fault
                if not lap.fault and (lap.best_time == 0.0 or lap.last_time < lap.best_time):
                    lap.best_time = lap.last_time
            lap.number, lap.start_time, lap.fault = lap.number + 1, now, NO_FAULT
            lap.progress -= road.length
