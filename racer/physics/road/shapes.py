"""What is laid over any ground: waves, a patch of other grip, and features such as ramps."""

from racer.physics.jit.kernels import Array, Record, leaf
from racer.physics.jit.maths import between, clamp, cos, exp, sin, smoothstep
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import add
from racer.physics.road.line import ahead_of, left_of
from racer.physics.road.tables import EDGE_BLEND, ROAD, Plane


@leaf
def _within(span: Array, position: float, edge: float) -> float:
    """Return (1 + tanh((s - from) / w)) (1 - tanh((s - to) / w)) / 4."""
    rising, falling = exp(2.0 * (span[0] - position) / edge), exp(2.0 * (position - span[1]) / edge)
    return 1.0 / ((1.0 + rising) * (1.0 + falling))


@leaf
def _ramp(along: float, length: float, rounding: float) -> tuple[float, float]:
    """Return a rise from 0 to 1, straight between two parabolic ends, and its slope."""
    bend = min(rounding, 0.5 * length)
    held, steepness = clamp(along, 0.0, length), 1.0 / (length - bend)
    foot, crest = max(bend - held, 0.0), max(held - length + bend, 0.0)
    rise = held - 0.5 * bend + 0.5 * (foot * foot - crest * crest) / bend
    return steepness * rise, steepness * (1.0 - (foot + crest) / bend)


@leaf
def wave_at(road: Record, n: int, x: float, y: float) -> Plane:
    angle = road.wave_x[n] * x + road.wave_y[n] * y + road.phase[n]
    steepness = road.amplitude[n] * cos(angle)
    return road.amplitude[n] * sin(angle), steepness * road.wave_x[n], steepness * road.wave_y[n]


@leaf
def lies_on(feature: Record, along: float, left: float, margin: float) -> bool:
    beside = abs(left) - feature.half_width < feature.skirt + margin
    return -margin < along < feature.length + margin and beside


@leaf
def hump_at(feature: Record, along: float, left: float) -> Plane:
    """Return the plane at a point that `lies_on` the feature."""
    along -= feature.period * int(along / feature.period)
    up, up_slope = _ramp(along, feature.rise, feature.rounding)
    down, down_slope = _ramp(along - feature.rise - feature.top, feature.fall, feature.rounding)
    share, share_slope = smoothstep(1.0 + (feature.half_width - abs(left)) / feature.skirt)
    climb = feature.height * (up_slope - down_slope) * share
    bank = feature.height * (up - down) * share_slope / feature.skirt
    bank = -bank if left > 0.0 else bank
    return (
        feature.height * (up - down) * share,
        climb * feature.tangent_x - bank * feature.tangent_y,
        climb * feature.tangent_y + bank * feature.tangent_x,
    )


@unit(ROAD, float, float, result=(float,) * 4)
def shapes_at(road: Record, x: float, y: float) -> tuple[float, float, float, float]:
    """Return height, dh/dx, dh/dy and friction."""
    plane = 0.0, 0.0, 0.0
    for n in range(road.harmonics):
        plane = add(plane, wave_at(road, n, x, y))
    friction = road.friction
    if road.has_patch:
        edge = road.patch_edge
        inside = _within(road.patch_x, x, edge) * _within(road.patch_y, y, edge)
        friction = between(friction, road.patch_friction, inside)
    for n in range(road.features):
        feature = road.feature[n]
        along, left = ahead_of(feature, x, y), left_of(feature, x, y)
        if lies_on(feature, along, left, 0.0):
            inset = min(feature.half_width - abs(left), min(along, feature.length - along))
            friction *= between(1.0, feature.grip, clamp(inset / EDGE_BLEND, 0.0, 1.0))
            plane = add(plane, hump_at(feature, along, left))
    return plane[0], plane[1], plane[2], friction


@leaf
def water_at(road: Record, x: float, y: float) -> float:
    """Return the depth [m] of any puddles. Each shelves over its last half metre."""
    depth = 0.0
    for n in range(road.features):
        feature = road.feature[n]
        along, inset = ahead_of(feature, x, y), feature.half_width - abs(left_of(feature, x, y))
        depth += feature.water * clamp(
            2.0 * min(inset, min(along, feature.length - along)), 0.0, 1.0
        )
    return depth
