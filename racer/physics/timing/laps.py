"""The lap timer. Only whole forward laps count, in simulated time, interpolated at each line.

An open road is one lap, from its start line to its finish, after which the timer stops.
"""

from numba.cpython.unsafe.tuple import tuple_setitem

from racer.physics.jit.kernels import Record, stage
from racer.physics.jit.lanes import any_lane
from racer.physics.jit.maths import nearest_whole
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import rotation_of
from racer.physics.layout import CAR_PARTS
from racer.physics.road.line import along_segment, locate
from racer.physics.road.tables import SECTORS, TABLES, RoadTables

# Why a lap is invalid, by the value of the `lap_fault` channel.
LAP_FAULTS = (
    "",
    "all four wheels left the track",
    "the car was recovered",
    "part of the track was cut",
    "it was driven backwards",
    "the car rolled over",
)
NO_FAULT, OFF_TRACK, RECOVERED, SHORTCUT, BACKWARDS, ROLLED = range(len(LAP_FAULTS))
LEAST_UPRIGHT = 0.35  # cosine of the body's tilt, under which it has rolled over
_LONGEST_STRIDE = 5.0  # m along the centre line in a step; more is a jump to another leg
_ROCKING = 25.0  # m back over the line, within which a lap still stands


@stage
def _cross_line(lap: Record, road: Record, now: float) -> None:
    if lap.number > 0:  # lap 0 is the way to the line
        lap.sector_time = tuple_setitem(lap.sector_time, lap.sector, now - lap.sector_start_time)
    lap.sector, lap.sector_start_time = (lap.sector + 1) % SECTORS, now
    if lap.sector == 0:
        if lap.number > 0:
            lap.last_time, lap.last_fault = now - lap.start_time, lap.fault
            if road.skid_pad:
                lap.last_time = 0.5 * (lap.sector_time[0] + lap.sector_time[SECTORS - 1])
            if not lap.fault and (lap.best_time == 0.0 or lap.last_time < lap.best_time):
                lap.best_time = lap.last_time
            lap.finished = road.open
        lap.number, lap.start_time, lap.fault = lap.number + 1, now, NO_FAULT
        lap.progress -= road.length


@unit(*CAR_PARTS, TABLES)
def time_lap(spec: Record, state: Record, work: Record, tables: RoadTables) -> None:
    road, nodes = tables.table[0], tables.nodes
    lap, x, y = state.lap, state.position[0], state.position[1]
    lap.node = locate(road, nodes, tables.cells, lap.node, x, y)
    station = (lap.node + along_segment(nodes, lap.node, x, y)[0]) * road.spacing - road.run_up
    moved = station - lap.station
    if abs(moved) > _LONGEST_STRIDE and not road.open:
        moved -= road.length * nearest_whole(moved / road.length)
    lap.station = station
    if lap.finished:
        return
    lap.progress += moved

    surface, off, fault = work.surface, road.surface_kind[2], NO_FAULT
    if lap.progress < -_ROCKING and not road.open:
        # The next crossing ends this lap, so that the one after it can count.
        lap.progress, lap.sector, fault = lap.progress + road.length, SECTORS - 1, BACKWARDS
    if abs(moved) > _LONGEST_STRIDE:
        fault = SHORTCUT
    if not any_lane(surface != off):
        fault = OFF_TRACK
    if rotation_of(state.attitude)[2][2] < LEAST_UPRIGHT:
        fault = ROLLED
    lap.fault = lap.fault if lap.fault else fault

    past_line = lap.progress - road.sector_end[lap.sector]
    if past_line >= 0.0 and moved > 0.0:
        _cross_line(lap, road, (state.tick - min(past_line / moved, 1.0)) * spec.step)
