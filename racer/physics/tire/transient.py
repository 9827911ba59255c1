"""Transient slip, standstill and reverse, around any steady force law.

Each wheel keeps a slip z that relaxes over a length L of travel. At rest the tire is then a
damped spring of rate K / L; above REVERSAL_SPEED the steady state is exactly F(κ, t).
All of `patch` is on the tire's own side of the car: `tire.side` mirrors it in and out.
"""

from racer.physics.compile import Array, Record, leaf, outline, stage
from racer.physics.maths import clamp, hypot
from racer.physics.tire.ellipse import shrink
from racer.physics.tire.steady import prepare_tires, roll_treads, steady_forces

REVERSAL_SPEED = 1.0  # m/s; below it the forward and the reverse law are blended
LEAST_RELAXATION = 0.02  # m


@leaf
def damping_time(speed: float) -> float:
    """Return the tread's damping over its stiffness [s]: large at rest, slight when rolling."""
    return 0.002 + 0.028 * max(0.0, 1.0 - 0.2 * speed)


@stage
def _mirror_in(tire: Record, work: Record, patch: Record) -> None:
    for i in range(tire.wheels):
        patch.load[i] = work.fz[i]
        patch.grip[i] = work.grip[i]
        patch.sin_camber[i] = tire.side[i] * work.sin_camber[i]
        patch.direction[i] = clamp(work.forward_speed[i] / REVERSAL_SPEED, -1.0, 1.0)
        patch.offsets[i] = abs(patch.direction[i])  # a standing tire has no offset force


@stage
def _relax(tire: Record, tread: Record, work: Record, patch: Record, h: float) -> None:
    for i in range(tire.wheels):
        speed = abs(work.forward_speed[i])
        qx, qy = work.tread_speed[i] - work.forward_speed[i], work.side_speed[i]
        # The floors keep the wheel's spin on its tread spring within reach of the step.
        spin_length = patch.stiffness_x[i] * h / tire.spin_mass[i]
        lx = max(patch.relaxation_x[i], max(LEAST_RELAXATION, spin_length * h))
        ly = max(patch.relaxation_y[i], LEAST_RELAXATION)
        tau_y = damping_time(speed)
        tau_x = min(tau_y, 0.5 * lx / spin_length)
        patch.relaxation_x[i], patch.relaxation_y[i] = lx, ly
        patch.tau_x[i], patch.tau_y[i] = tau_x, tau_y
        patch.gain_x[i] = 1.0 / (lx + (tau_x + h) * speed)
        patch.gain_y[i] = 1.0 / (ly + (tau_y + h) * speed)
        # When L changes with load, the deflection L z is what carries over. If z did, a braked car
        # that rocks would wind its tires up against each other, and then rock for ever.
        zx = tread.slip_x[i] * (tread.length_x[i] / lx if tread.length_x[i] > 0.0 else 1.0)
        zy = tread.slip_y[i] * (tread.length_y[i] / ly if tread.length_y[i] > 0.0 else 1.0)
        tread.length_x[i], tread.length_y[i] = lx, ly
        zx += h * (qx - speed * zx) * patch.gain_x[i]
        zy += h * (qy - speed * zy) * patch.gain_y[i]
        tread.slip_x[i], tread.slip_y[i] = zx * patch.touching[i], zy * patch.touching[i]
        # Uncapped, z winds up in a skid and throws the car back when it stops.
        per_x, per_y = 1.0 / patch.limit_x[i], 1.0 / patch.limit_y[i]
        patch.cap[i] = max(1.0, hypot(qx * per_x, qy * per_y) / max(speed, REVERSAL_SPEED))
        patch.excess[i] = hypot(zx * per_x, zy * per_y) - patch.cap[i]
    for i in range(tire.wheels):
        if patch.excess[i] > 0.0:
            tread.slip_x[i], tread.slip_y[i] = shrink(
                (tread.slip_x[i], tread.slip_y[i]),
                (patch.gain_x[i], patch.gain_y[i]),
                (patch.cap[i] * patch.limit_x[i], patch.cap[i] * patch.limit_y[i]),
            )
    for i in range(tire.wheels):
        speed = abs(work.forward_speed[i])
        qx, qy = work.tread_speed[i] - work.forward_speed[i], work.side_speed[i]
        lx, ly = patch.relaxation_x[i], patch.relaxation_y[i]
        kappa = (lx * tread.slip_x[i] + patch.tau_x[i] * qx) / (lx + patch.tau_x[i] * speed)
        tan_alpha = (ly * tread.slip_y[i] + patch.tau_y[i] * qy) / (ly + patch.tau_y[i] * speed)
        work.kappa[i] = patch.kappa[i] = kappa * patch.touching[i]
        work.tan_alpha[i] = tan_alpha * patch.touching[i]
        patch.tan_alpha[i] = tire.side[i] * work.tan_alpha[i]
        work.fx[i] = work.fy[i] = work.mx[i] = work.mz[i] = 0.0


@stage
def _blend(tire: Record, work: Record, patch: Record, travel: float) -> None:
    """Add the law for one direction of travel (±1), and turn κ round for the other."""
    for i in range(tire.wheels):
        share = 0.5 * (1.0 + travel * patch.direction[i]) * patch.touching[i]
        work.fx[i] += share * travel * patch.fx[i]
        work.fy[i] += share * tire.side[i] * patch.fy[i]
        work.mz[i] += share * travel * tire.side[i] * patch.mz[i]
        work.mx[i] += share * tire.side[i] * patch.mx[i]
        patch.kappa[i] = -patch.kappa[i]


@leaf
def _directions_in_use(patch: Record) -> int:
    w = patch.direction
    return 1 if min(min(w[0], w[1]), min(w[2], w[3])) >= 1.0 else 2


@stage
def _hand_over(tire: Record, work: Record, patch: Record) -> None:
    for i in range(tire.wheels):
        patch.sliding_x[i] = work.forward_speed[i] - work.tread_speed[i]
        patch.sliding_y[i], patch.tread_speed[i] = work.side_speed[i], work.tread_speed[i]
        patch.spin[i], patch.tan_alpha[i] = work.spin[i], work.tan_alpha[i]


@outline
def tire_forces(
    tire: Record, tread: Record, rings: Array, work: Record, patch: Record, h: float
) -> None:
    """From each wheel's load, camber, grip and speeds, write work.fx, fy, mx and mz."""
    _mirror_in(tire, work, patch)
    prepare_tires(tire, patch)
    _relax(tire, tread, work, patch, h)
    if tire.rolls:  # the slips are then only shown, and kept for a swap to another model
        _hand_over(tire, work, patch)
        roll_treads(tire, tread, rings, patch, h)
        for i in range(tire.wheels):
            work.fx[i], work.fy[i], work.mz[i] = patch.fx[i], patch.fy[i], patch.mz[i]
    else:
        for backward in range(_directions_in_use(patch)):
            steady_forces(tire, patch)
            _blend(tire, work, patch, 1.0 - 2.0 * backward)
