"""A tire wraps round what is shorter than itself. These are Schmeitz's tandem cams.

Pairs of cams, side by side across the tread, ride on the road's relief. Their mean height, the
slope between those in front and those behind, and the slope across give the plane that the wheel
meets. docs/tires.md has the equations.
"""

import math

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, lanes, maximum, with_lane
from racer.physics.jit.records import opened
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import add, add_scaled, rotation_of, scale, subtract, to_world
from racer.physics.layout import CAR_PARTS
from racer.physics.road.cams import (
    Cam,
    Pair,
    Relief,
    reach_of,
    relief_near,
    ride_on_grid,
    ride_on_shapes,
    shapes_of,
)
from racer.physics.road.circuit import detail_shares, section_near, smooth_plane
from racer.physics.road.measured import measured_at, place_in_grid
from racer.physics.road.tables import RIB_PITCH, TABLES, Plane, RoadTables
from racer.physics.tire.carcass import patch_half_length
from racer.physics.vehicle.suspension import twist

_TREAD_SHARE = 0.8  # of the tire's width that touches the road
_LEAST_LOAD = 0.2  # of the nominal one, for the cams' spacing

# The cam; a wheel's place and heading; half the cams' spacing; the tread's width; how many pairs.
Tandem = tuple[Cam, Pair, Pair, float, float, int]
Ridden = tuple[float, float, float]  # height; slope along the wheel; slope to its left


@leaf
def _to_left(tandem: Tandem, pair: int) -> float:
    return tandem[4] * ((pair + 0.5) / tandem[5] - 0.5)


@leaf
def _share_of_pair(tandem: Tandem, left: float, front: float, rear: float) -> Ridden:
    """Return its part of the plane that fits all the pairs best."""
    half, width, pairs = tandem[3:]
    spread = width * width * (1.0 - 1.0 / (pairs * pairs)) / 12.0
    mean = 0.5 * (front + rear)
    bank = mean * left / spread if pairs > 1 else 0.0
    return scale((mean, (front - rear) / (2.0 * half), bank), 1.0 / pairs)


@stage
def _over_shapes(road: Record, relief: Relief, tandem: Tandem, tallest: float) -> Ridden:
    cam, (x, y), way, half = tandem[:4]
    ridden, reach = (0.0, 0.0, 0.0), reach_of(cam, tallest)
    for pair in range(tandem[5]):
        left = _to_left(tandem, pair)
        at_x, at_y = x - left * way[1], y + left * way[0]
        ahead = at_x + half * way[0], at_y + half * way[1]
        behind = at_x - half * way[0], at_y - half * way[1]
        front = ride_on_shapes(road, relief, cam, ahead, way, reach)
        rear = ride_on_shapes(road, relief, cam, behind, way, reach)
        ridden = add(ridden, _share_of_pair(tandem, left, front, rear))
    return ridden


@stage
def _over_grid(tables: RoadTables, guess: float, smooth: Plane, tandem: Tandem) -> Ridden:
    """The cams stand on the smooth plane, so that a hill is not taken for relief."""
    cam, (x, y), (dx, dy), half = tandem[:4]
    i, along, left, onward, leftward = place_in_grid(tables, guess, x, y)
    rates = onward[0] * dx + onward[1] * dy, leftward[0] * dx + leftward[1] * dy
    sideways = onward[1] * dx - onward[0] * dy, leftward[1] * dx - leftward[0] * dy
    climb, bank = smooth[1] * dx + smooth[2] * dy, smooth[2] * dx - smooth[1] * dy
    ridden, reach = (0.0, 0.0, 0.0), reach_of(cam, tables.table[0].tallest_step)
    for pair in range(tandem[5]):
        aside = _to_left(tandem, pair)
        at = i + along + aside * sideways[0], left + aside * sideways[1]
        front, rear = ride_on_grid(tables, cam, at, rates, climb, reach, half)
        below = smooth[0] + bank * aside
        ridden = add(ridden, _share_of_pair(tandem, aside, front - below, rear - below))
    return ridden


@leaf
def _as_plane(ridden: Ridden, way: Pair) -> Plane:
    height, climb, bank = ridden
    return height, climb * way[0] - bank * way[1], climb * way[1] + bank * way[0]


@stage
def _felt(tables: RoadTables, k: int, tandem: Tandem) -> tuple[Plane, float, bool]:
    """Return what the cams add to a point's plane, their slope, and whether they met anything."""
    road, cam, (x, y), way = opened(tables.table[0]), tandem[0], tandem[1], tandem[2]
    change, climb, ribs, met = (0.0, 0.0, 0.0), 0.0, (0.0, 0.0, 0.0, 0.0), False
    if road.nodes:
        smooth, place = smooth_plane(tables, k, x, y)
        measured, ribbed = detail_shares(tables, k, place, x, y)
        if road.measured and measured > 0.0:
            guess = section_near(tables, k, place[0])
            ridden = _over_grid(tables, guess, smooth, tandem)
            at_point = subtract(measured_at(tables, guess, x, y)[:3], smooth)
            change = scale(subtract(_as_plane(ridden, way), at_point), measured)
            climb, met = measured * ridden[1], True
        u, _, tx, ty, per_span = place
        turns = math.tau / RIB_PITCH  # along one segment
        wave_x, wave_y = turns * per_span * tx, turns * per_span * ty
        ribs = 0.5 * road.rib_height * ribbed, wave_x, wave_y, turns * u - wave_x * x - wave_y * y
    waves, features, tallest = relief_near(road, x, y, cam[1] + tandem[3] + tandem[4])
    if tallest + ribs[0] > 0.0:
        relief = waves, features, ribs
        ridden = _over_shapes(road, relief, tandem, tallest + 2.0 * ribs[0])
        change = add_scaled(
            add(change, _as_plane(ridden, way)), shapes_of(road, relief, x, y), -1.0
        )
        climb, met = climb + ridden[1], True
    return change, climb, met


@leaf
def _half_spacing(spec: Record, state: Record, work: Record) -> Lanes:
    """It goes by the load on the springs: the tire's own load depends on it, and would chatter."""
    load = work.spring_force + spec.roll_bar * twist(state) + spec.wheel_mass * spec.gravity
    load = maximum(load, _LEAST_LOAD * spec.tire.nominal_load)
    return spec.cams.shift * patch_half_length(spec.tire, load)


@unit(*CAR_PARTS, TABLES)
def envelop(spec: Record, state: Record, work: Record, tables: RoadTables) -> None:
    """Turn the road's plane at each wheel's lowest point into the one that its tire feels."""
    cams, (x, y, _) = spec.cams, work.bottom_in_world
    ax, ay, _ = to_world(rotation_of(state.attitude), work.axle)
    level = maximum(math.sqrt(ax * ax + ay * ay), 1e-6)
    dx, dy, half = ay / level, -ax / level, _half_spacing(spec, state, work)
    height = slope_x = slope_y = climb = met = lanes(0.0, 0.0, 0.0, 0.0)
    for i in range(4):
        cam, width = (cams.sag[i // 2], cams.length[i]), _TREAD_SHARE * spec.tire.width[i]
        tandem = cam, (x[i], y[i]), (dx[i], dy[i]), half[i], width, cams.pairs[i // 2]
        change, slope, has_met = _felt(tables, state.node[i], tandem)
        height, climb = with_lane(height, i, change[0]), with_lane(climb, i, slope)
        slope_x, slope_y = with_lane(slope_x, i, change[1]), with_lane(slope_y, i, change[2])
        met = with_lane(met, i, 1.0 if has_met else 0.0)
    # The cams give the hub's rise, and a disc on their slope would rise by this much more.
    work.road_height += height - spec.tire.radius * (math.sqrt(1.0 + climb * climb) - 1.0)
    work.road_slope_x += slope_x
    work.road_slope_y += slope_y
    work.relief_slope, work.enveloping = climb, met
