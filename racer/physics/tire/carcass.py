"""What every tire model shares: the vertical spring, the radii, rolling resistance and parking.

The equations are those of the Magic Formula 6.1, and are in docs/tires.md.
"""

import math

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, any_lane, maximum, minimum
from racer.physics.jit.maths import atan, clamp, exp, hypot, log

PARKING_SPEED = 3.0  # m/s by which the parking torque has faded out


@leaf
def spring_force(tire: Record, rate: Lanes, deflection: Lanes) -> Lanes:
    """`rate` is the vertical stiffness at the nominal load, and at the present pressure."""
    pressed = maximum(deflection, 0.0)
    return rate * pressed * (tire.first_rate + tire.progression * pressed)


@leaf
def spring_energy(tire: Record, rate: Lanes, deflection: Lanes) -> Lanes:
    pressed = maximum(deflection, 0.0)
    return 0.5 * rate * pressed * pressed * (tire.first_rate + tire.progression * pressed / 1.5)


def deflection_under(tire: Record, load: Lanes) -> Lanes:
    """Return the inverse of `spring_force`."""
    linear, first = load / tire.vertical_stiffness, tire.first_rate
    return 2.0 * linear / (first + (first * first + 4.0 * tire.progression * linear) ** 0.5)


@leaf
def growth(tire: Record, omega: Lanes) -> Lanes:
    """Return how much larger [m] than its unloaded radius the tire spins, up to a twentieth."""
    return tire.oversize + minimum(tire.growth * omega * omega, 0.05 * tire.radius)


@leaf
def softening(tire: Record, fx: Lanes, fy: Lanes) -> Lanes:
    """Return the share of the vertical stiffness that the forces in the road's plane take."""
    return minimum(tire.fx_softening * fx * fx + tire.fy_softening * fy * fy, 0.5)


@leaf
def stiffness_factor(tire: Record, omega: Lanes, softened: Lanes) -> Lanes:
    return 1.0 + clamp(tire.spin_stiffening * abs(omega), -0.3, 0.5) - softened


@leaf
def rolling_radius(tire: Record, load: Lanes) -> Lanes:
    """Return the effective one, without `growth`."""
    relative = minimum(load * (1.0 / tire.nominal_load), 5.0)
    squash = tire.squash_d * atan(tire.squash_b * relative) + tire.squash_f * relative
    return tire.radius - tire.squash * squash


@leaf
def patch_half_length(tire: Record, load: Lanes) -> Lanes:
    relative = load / tire.nominal_load
    return (tire.half_length - tire.patch_linear) * math.sqrt(
        relative
    ) + tire.patch_linear * relative


@leaf
def rolling_resistance(
    tire: Record, load: Lanes, speed: Lanes, pull: Lanes, sin_camber: Lanes
) -> Lanes:
    """Return the torque over load and radius. `pull` is Fx along the way that the tire rolls."""
    rolling = tire.rolling + tire.rolling_fx * pull
    rolling += speed * (tire.rolling_speed + tire.rolling_speed4 * speed * speed * speed)
    if tire.flexes:
        by_camber = tire.rolling_camber + tire.rolling_camber_load * load / tire.nominal_load
        rolling += by_camber * sin_camber * sin_camber
    if any_lane(tire.rolling_power != 0.0):
        rolling *= exp(tire.rolling_power * log(clamp(load / tire.nominal_load, 0.05, 20.0)))
    return rolling


@stage
def twist_tread(tire: Record, tread: Record, work: Record, patch: Record, h: float) -> None:
    """Add the parking torque: a spring about the normal. Friction limits it; rolling eases it."""
    speed = maximum(hypot(work.forward_speed, work.side_speed), abs(work.tread_speed))
    fade = maximum(1.0 - speed * (1.0 / PARKING_SPEED), 0.0)
    most = tire.parking * patch.peak_y * math.sqrt(patch.fz / tire.nominal_load)
    most *= fade * patch.touching
    turning = work.spin - work.tread_speed / tire.radius * work.sin_camber
    torque = tread.parking_torque - h * tire.twist_stiffness * turning * fade
    tread.parking_torque = clamp(torque / (1.0 + h * speed / tire.half_length), -most, most)
    work.mz += tread.parking_torque
