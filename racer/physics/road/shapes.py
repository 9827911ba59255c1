"""What is laid over any ground: waves, a patch of other grip, and features such as ramps."""

from racer.physics.jit.kernels import Array, Record, leaf
from racer.physics.jit.maths import between, clamp, cos, exp, sin, smoothstep
from racer.physics.jit.units import unit
from racer.physics.road.line import ahead_of, left_of
from racer.physics.road.tables import EDGE_BLEND, ROAD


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


@unit(ROAD, float, float, result=(float,) * 4)
def shapes_at(road: Record, x: float, y: float) -> tuple[float, float, float, float]:
    """Return height, dh/dx, dh/dy and friction."""
    height = slope_x = slope_y = 0.0
    for n in range(road.harmonics):
        angle = road.wave_x[n] * x + road.wave_y[n] * y + road.phase[n]
        height += road.amplitude[n] * sin(angle)
        steepness = road.amplitude[n] * cos(angle)
        slope_x += steepness * road.wave_x[n]
        slope_y += steepness * road.wave_y[n]
    friction = road.friction
    if road.has_patch:
        edge = road.patch_edge
        inside = _within(road.patch_x, x, edge) * _within(road.patch_y, y, edge)
        friction = between(friction, road.patch_friction, inside)
    for n in range(road.features):
        feature = road.feature[n]
        along, left = ahead_of(feature, x, y), left_of(feature, x, y)
        inset = feature.half_width - abs(left)
        if not (0.0 < along < feature.length and inset > -feature.skirt):
            continue
        inside = clamp(min(inset, min(along, feature.length - along)) / EDGE_BLEND, 0.0, 1.0)
        friction *= between(1.0, feature.grip, inside)
        along -= feature.period * int(along / feature.period)
        up, up_slope = _ramp(along, feature.rise, feature.rounding)
        down, down_slope = _ramp(along - feature.rise - feature.top, feature.fall, feature.rounding)
        share, share_slope = smoothstep(1.0 + inset / feature.skirt)
        climb = feature.height * (up_slope - down_slope) * share
        bank = feature.height * (up - down) * share_slope / feature.skirt
        bank = -bank if left > 0.0 else bank
        height += feature.height * (up - down) * share
        slope_x += climb * feature.tangent_x - bank * feature.tangent_y
        slope_y += climb * feature.tangent_y + bank * feature.tangent_x
    return height, slope_x, slope_y, friction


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
