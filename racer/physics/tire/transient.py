"""Transient slip, standstill and reverse, around any steady force law.

Each wheel keeps a slip z that relaxes over a length L of travel. At rest the tire is then a
damped spring of rate K / L; above REVERSAL_SPEED the steady state is exactly F(κ, t).
All of `patch` is on the tire's own side of the car: `tire.side` mirrors it in and out.
"""

from racer.physics.jit.kernels import Array, Record, leaf, stage
from racer.physics.jit.lanes import Lanes, any_lane, maximum, minimum, where
from racer.physics.jit.maths import clamp, hypot
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.units import unit
from racer.physics.layout import PATCH, RING, TIRE, TREAD, WORK
from racer.physics.tire.carcass import PARKING_SPEED, softening, twist_tread
from racer.physics.tire.ellipse import shrink
from racer.physics.tire.steady import prepare_tires, roll_treads, steady_forces

REVERSAL_SPEED = 1.0  # m/s; below it the forward and the reverse law are blended
LEAST_RELAXATION = 0.02  # m


@leaf
def damping_time(speed: Lanes) -> Lanes:
    """Return the tread's damping over its stiffness [s]: large at rest, slight when rolling."""
    return 0.002 + 0.028 * maximum(0.0, 1.0 - 0.2 * speed)


@stage
def _mirror_in(tire: Record, work: Record, patch: Record) -> None:
    patch.load = work.fz
    patch.grip = work.grip
    patch.sin_camber = tire.side * work.sin_camber
    patch.direction = clamp(work.forward_speed / REVERSAL_SPEED, -1.0, 1.0)
    patch.offsets = abs(patch.direction)  # a standing tire has no offset force


@stage
def _relax(tire: Record, tread: Record, work: Record, patch: Record, h: float) -> None:
    speed = abs(work.forward_speed)
    qx, qy = work.tread_speed - work.forward_speed, work.side_speed
    # The floors keep the wheel's spin on its tread spring within reach of the step.
    spin_length = patch.stiffness_x * (h / tire.spin_mass)
    lx = maximum(patch.relaxation_x, maximum(LEAST_RELAXATION, spin_length * h))
    ly = maximum(patch.relaxation_y, LEAST_RELAXATION)
    tau_y = damping_time(speed)
    tau_x = minimum(tau_y, 0.5 * lx / spin_length)
    patch.relaxation_x, patch.relaxation_y = lx, ly
    patch.tau_x, patch.tau_y = tau_x, tau_y
    gain_x, gain_y = 1.0 / (lx + (tau_x + h) * speed), 1.0 / (ly + (tau_y + h) * speed)
    # When L changes with load, the deflection L z is what carries over. If z did, a braked car
    # that rocks would wind its tires up against each other, and then rock for ever.
    zx = tread.slip_x * where(tread.length_x > 0.0, tread.length_x / lx, 1.0)
    zy = tread.slip_y * where(tread.length_y > 0.0, tread.length_y / ly, 1.0)
    tread.length_x, tread.length_y = lx, ly
    zx = (zx + h * (qx - speed * zx) * gain_x) * patch.touching
    zy = (zy + h * (qy - speed * zy) * gain_y) * patch.touching
    # Uncapped, z winds up in a skid and throws the car back when it stops.
    per_x, per_y = 1.0 / patch.limit_x, 1.0 / patch.limit_y
    cap = maximum(1.0, hypot(qx * per_x, qy * per_y) / maximum(speed, REVERSAL_SPEED))
    zx, zy = shrink((zx, zy), (gain_x, gain_y), (cap * patch.limit_x, cap * patch.limit_y))
    tread.slip_x, tread.slip_y = zx, zy
    kappa = (lx * zx + tau_x * qx) * (1.0 / (lx + tau_x * speed))
    tan_alpha = (ly * zy + tau_y * qy) * (1.0 / (ly + tau_y * speed))
    work.kappa = patch.kappa = kappa * patch.touching
    work.tan_alpha = tan_alpha * patch.touching
    patch.tan_alpha = tire.side * work.tan_alpha
    work.fx = work.fy = work.mx = work.mz = 0.0


@stage
def _stiffen(patch: Record, factor: Lanes) -> None:
    patch.stiffness_x, patch.stiffness_y = factor * patch.stiffness_x, factor * patch.stiffness_y
    patch.limit_x, patch.limit_y = patch.limit_x / factor, patch.limit_y / factor


@stage
def _stretch_slips(patch: Record) -> None:
    """Any model is made stiffer by giving it more slip. A locked wheel stays locked."""
    more = patch.stiffening
    _stiffen(patch, 1.0 / (1.0 + more))
    patch.kappa *= (1.0 + more) / (1.0 + more * minimum(abs(patch.kappa), 1.0))
    patch.tan_alpha *= 1.0 + more


@stage
def _blend(tire: Record, work: Record, patch: Record, travel: float) -> None:
    """Add the law for one direction of travel (±1), and turn κ round for the other."""
    share = 0.5 * (1.0 + travel * patch.direction) * patch.touching
    work.fx += share * travel * patch.fx
    work.fy += share * tire.side * patch.fy
    work.mz += share * travel * tire.side * patch.mz
    work.mx += share * tire.side * patch.mx
    patch.kappa = -patch.kappa


@stage
def _hand_over(tire: Record, work: Record, patch: Record) -> None:
    patch.sliding_x = work.forward_speed - work.tread_speed
    patch.sliding_y, patch.tread_speed = work.side_speed, work.tread_speed
    patch.spin, patch.tan_alpha = work.spin, work.tan_alpha


@unit(TIRE, TREAD, ArrayOf(RING), WORK, PATCH, float)
def tire_forces(
    tire: Record, tread: Record, rings: Array, work: Record, patch: Record, h: float
) -> None:
    """From each wheel's load, camber, grip and speeds, write work.fx, fy, mx and mz."""
    _mirror_in(tire, work, patch)
    if tire.varies:
        patch.grip *= 1.0 + tread.more_grip
        patch.stiffening, patch.pressure = tread.more_stiffness, tread.pressure
    prepare_tires(tire, patch)
    if tire.varies:
        _stiffen(patch, 1.0 + patch.stiffening)
    _relax(tire, tread, work, patch, h)
    if tire.rolls:  # the slips are then only shown, and kept for a swap to another model
        _hand_over(tire, work, patch)
        roll_treads(tire, tread, rings, patch, h)
        work.fx, work.fy, work.mz = patch.fx, patch.fy, patch.mz
    else:
        if tire.varies:
            _stretch_slips(patch)
        for backward in range(1 + any_lane(patch.direction < 1.0)):
            steady_forces(tire, patch)
            _blend(tire, work, patch, 1.0 - 2.0 * backward)
        if tire.varies:
            _stiffen(patch, 1.0 + patch.stiffening)
    if any_lane(abs(work.forward_speed) < PARKING_SPEED) and not tire.bristles[0]:
        twist_tread(tire, tread, work, patch, h)  # bristles twist by themselves
    else:
        tread.parking_torque = 0.0
    if tire.flexes:
        tread.softening = softening(tire, work.fx, work.fy)
