"""How high a cam rides on the road's relief: the greatest of the relief less the cam's sag.

That is found under the cam's own lowest part, or on one of the road's edges, so both are tried.
A cam is its sag [m] at even steps from its middle to its end, and its half-length.
"""

import math

from racer.physics.jit.kernels import Array, Record, leaf, stage
from racer.physics.jit.maths import between, clamp, sin
from racer.physics.jit.vectors import add
from racer.physics.road.line import ahead_of, following, left_of
from racer.physics.road.measured import bilinear, column_at
from racer.physics.road.shapes import hump_at, lies_on, wave_at
from racer.physics.road.tables import Plane, RoadTables

CAM_STEPS = 64
_SHORT_WAVE, _SHORT_BEND = 2.0, 1.0  # m. What is longer, a tire meets as a plane
_MOST_EDGES = 400  # that one search tries, of each kind

Pair = tuple[float, float]
Cam = tuple[Array, float]
# Bits for the harmonics and the features that are felt; then a kerb's ribs, as an amplitude, a
# wave vector and a phase.
Relief = tuple[int, int, tuple[float, float, float, float]]


@leaf
def sag_at(cam: Cam, offset: float) -> float:
    place = abs(offset) * (CAM_STEPS / cam[1])
    if not place < CAM_STEPS:
        return 1e9
    return between(cam[0][int(place)], cam[0][int(place) + 1], place - int(place))


@leaf
def reach_of(cam: Cam, step: float) -> float:
    """Return the distance [m] from which the cam feels a step of this height."""
    n = 1
    while n < CAM_STEPS and cam[0][n] < step:
        n += 1
    return n * cam[1] / CAM_STEPS


@leaf
def relief_near(road: Record, x: float, y: float, margin: float) -> tuple[int, int, float]:
    """Return the bits of a Relief, and the tallest step [m] that they can make."""
    waves, features, tallest = 0, 0, 0.0
    for n in range(road.harmonics):
        if road.wave_x[n] ** 2 + road.wave_y[n] ** 2 > (math.tau / _SHORT_WAVE) ** 2:
            waves, tallest = waves | 1 << n, tallest + 2.0 * abs(road.amplitude[n])
    for n in range(road.features):
        f = road.feature[n]
        is_sharp = min(min(f.rounding, f.skirt), 0.5 * min(f.rise, f.fall)) < _SHORT_BEND
        if f.height != 0.0 and is_sharp and lies_on(f, ahead_of(f, x, y), left_of(f, x, y), margin):
            features, tallest = features | 1 << n, tallest + abs(f.height)
    return waves, features, tallest


@leaf
def shapes_of(road: Record, relief: Relief, x: float, y: float) -> Plane:
    """Return the part of the road's plane at a point that comes from the relief's bits."""
    plane = 0.0, 0.0, 0.0
    for n in range(road.harmonics if relief[0] else 0):
        if relief[0] >> n & 1:
            plane = add(plane, wave_at(road, n, x, y))
    for n in range(road.features if relief[1] else 0):
        if relief[1] >> n & 1:
            along, left = ahead_of(road.feature[n], x, y), left_of(road.feature[n], x, y)
            if lies_on(road.feature[n], along, left, 0.0):
                plane = add(plane, hump_at(road.feature[n], along, left))
    return plane


@stage
def _lift(road: Record, relief: Relief, cam: Cam, at: Pair, way: Pair, offset: float) -> float:
    x, y = at[0] + offset * way[0], at[1] + offset * way[1]
    height, (ribs, wave_x, wave_y, phase) = shapes_of(road, relief, x, y)[0], relief[2]
    if ribs:
        height += ribs * sin(wave_x * x + wave_y * y + phase)
    return height - sag_at(cam, offset)


@stage
def ride_on_shapes(
    road: Record, relief: Relief, cam: Cam, at: Pair, way: Pair, reach: float
) -> float:
    """Return the height of a cam that stands at a point, and lies along the unit vector `way`."""
    stride, best, touch = 3.0 * cam[1] / CAM_STEPS, -1e9, 0.0
    for n in range(-int(reach / stride), int(reach / stride) + 1):
        lift = _lift(road, relief, cam, at, way, n * stride)
        if lift > best:
            best, touch = lift, n * stride
    for _ in range(3):
        middle, stride = touch, 0.5 * stride
        for offset in (middle - stride, middle + stride):
            lift = _lift(road, relief, cam, at, way, offset)
            if lift > best:
                best, touch = lift, offset
    for n in range(road.features if relief[1] else 0):
        f = road.feature[n]
        rate, along = f.tangent_x * way[0] + f.tangent_y * way[1], ahead_of(f, at[0], at[1])
        if relief[1] >> n & 1 and abs(rate) > 0.01:
            start = f.period * int(max(along - reach, 0.0) / f.period)
            for _ in range(_MOST_EDGES):
                if start > along + reach:
                    break
                for corner in (0.0, f.rise, f.rise + f.top, f.rise + f.top + f.fall):
                    offset = (start + corner - along) / rate
                    if abs(offset) < reach:
                        best = max(best, _lift(road, relief, cam, at, way, offset))
                start += f.period
    return best


@leaf
def _grid_height(tables: RoadTables, section: float, j: int, left: float) -> tuple[float, int]:
    """Return the height, and the column, which is sought from column j."""
    offsets, count = tables.offsets, len(tables.sections)
    if tables.table[0].open:
        section = clamp(section, 0.0, count - 1.0)
    elif not 0.0 <= section < count:
        section -= math.copysign(count, section)
    i = int(min(section, count - 1.0)) if section > 0.0 else 0
    while j > 0 and offsets[j] > left:
        j -= 1
    while j < len(offsets) - 2 and offsets[j + 1] <= left:
        j += 1
    v = clamp((left - offsets[j]) / (offsets[j + 1] - offsets[j]), 0.0, 1.0)
    return bilinear(tables.grid, 0, i, following(tables.sections, i), j, section - i, v)[0], j


@stage
def ride_on_grid(
    tables: RoadTables, cam: Cam, at: Pair, rates: Pair, climb: float, reach: float, half: float
) -> Pair:
    """Return the heights of two cams, `half` [m] ahead of a point and behind it.

    The point and its rates along the cams are in sections, and in m to the left. The heights are
    above a line through zero at the point, whose slope is `climb`.
    """
    offsets, far = tables.offsets, reach + half
    j = column_at(offsets, at[1])
    front, j = _grid_height(tables, at[0] + half * rates[0], j, at[1] + half * rates[1])
    rear, j = _grid_height(tables, at[0] - half * rates[0], j, at[1] - half * rates[1])
    front, rear = front - climb * half, rear + climb * half
    for across in range(2):  # the sections' lines, and then the columns'
        spread = far * abs(rates[across])
        if across:
            first = column_at(offsets, at[1] - spread)
            count = column_at(offsets, at[1] + spread) + 2 - first
        else:
            first = int(at[0] - spread + 1e6) - 1_000_000 if abs(at[0]) + spread < 1e9 else 0
            count = int(min(2.0 * spread, _MOST_EDGES)) + 2 if spread >= 0.0 else 0
        per_rate = 1.0 / rates[across] if spread > 1e-9 else 1e30
        for n in range(first, first + min(count, _MOST_EDGES)):
            offset = ((offsets[n] if across else n) - at[across]) * per_rate
            if abs(offset) < far:
                section, left = at[0] + offset * rates[0], at[1] + offset * rates[1]
                height, j = _grid_height(tables, section, j, left)
                front = max(front, height - climb * offset - sag_at(cam, offset - half))
                rear = max(rear, height - climb * offset - sag_at(cam, offset + half))
    return front, rear
