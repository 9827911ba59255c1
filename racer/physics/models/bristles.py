"""The discretised brush patch: bristles on a ring that rolls through the contact.

`rows` of them span the patch at nominal load, at pitch p, and the ring holds half as many again.
Each has a deflection u, a spring k with a damper, and its own share of the load. In each substep
the road drags it by Δ, for the part φ of the substep that it is in contact:

    f = shrink(k (u + (1 + c) φ Δ))        u' = (f / k + c u) / (1 + c)        δ = u + φ Δ - u'

c is the damper's time over the substep, and δ is how far the tip slid. With Q = k (u' - u)², the
loss f·δ + (c + ½) Q + (1 - φ) f·Δ is never negative, and work = change in stored + loss.
"""

import math

from racer.physics.compile import Array, Record, leaf, stage
from racer.physics.fields import numbers, record, wheels
from racer.physics.maths import clamp, hypot, sign
from racer.physics.tire.ellipse import shrink
from racer.physics.tire.parts import Coefficients
from racer.physics.tire.utilisation import tread_slips

# Of the last substep, but for the loss [J], which is the whole step's.
READOUTS = ("x", "y", "fx", "fy", "fz", "slid_x", "slid_y", "moved_x", "moved_y", "loss")
BRISTLE = record(numbers("ux", "uy", *READOUTS))  # by wheel, and then row × columns + column
SCRATCH = wheels("bristle_kx", "bristle_ky", "pitch", "substep", "damper")

_LONGEST_DAMPING = 0.03  # s
_FASTEST_TREAD = 400.0  # m/s; the ring turns no faster, which bounds the substeps


def count(c: Coefficients) -> int:
    return (3 * int(c["rows"]) + 1) // 2 * int(c["columns"])


@stage
def _lay_out(tire: Record, patch: Record, i: int, h: float) -> int:
    """Write this step's geometry, rates and damping, and return its number of substeps."""
    c, a0 = tire.set, tire.half_length[i]
    p = patch.pitch[i] = 2.0 * a0 / c.rows[i]
    a = patch.half_length[i] = clamp(patch.half_length[i], 2.0 * p, (0.75 * c.rows[i] - 1.0) * p)
    per_slip = p / (2.0 * a0 * a0 * c.columns[i] * (1.0 + c.damping[i]))
    patch.bristle_kx[i], patch.bristle_ky[i] = c.kx[i] * per_slip, c.ky[i] * per_slip
    speed = min(abs(patch.tread_speed[i]), _FASTEST_TREAD)
    substeps = max(1, math.ceil(speed * h / p)) if speed > 0.0 else 1
    whole_rate = patch.bristle_kx[i] * c.columns[i] * 2.0 * a / p
    tau = min(_LONGEST_DAMPING, 0.5 * tire.spin_mass[i] / (h * whole_rate))
    tau = min(tau, c.damping[i] * a / speed) if speed > 0.0 else tau
    patch.substep[i], patch.damper[i] = h / substeps, tau * substeps / h
    return substeps


@leaf
def _row_place(phase: float, row: int, pitch: float, ring: float) -> float:
    x = phase + (row + 0.5) * pitch
    return (x - ring if x >= ring else x) - 0.5 * ring


@stage
def _substep(tire: Record, tread: Record, bristles: Array, patch: Record, i: int) -> None:
    columns, p, a = int(tire.set.columns[i]), patch.pitch[i], patch.half_length[i]
    rows, dt, c = tire.bristles[i] // columns, patch.substep[i], patch.damper[i]
    kx, ky, ring = patch.bristle_kx[i], patch.bristle_ky[i], rows * p
    rolled = clamp(patch.tread_speed[i], -_FASTEST_TREAD, _FASTEST_TREAD) * dt
    phase = tread.phase[i] - rolled
    phase = tread.phase[i] = phase - ring * math.floor(phase / ring)
    shares = 0.0
    for row in range(rows):
        x = _row_place(phase, row, p, ring)
        shares += max(0.0, a * a - x * x)
    per_share = patch.touching[i] * patch.load[i] / (shares * columns)
    mu, spacing = patch.peak_x[i] / max(patch.load[i], 1.0), tire.width[i] / columns
    keep, per_kx, per_ky = 1.0 / (1.0 + c), 1.0 / kx, 1.0 / ky
    per_rolled, ahead = (
        1.0 / max(abs(rolled), 1e-30),
        sign(rolled if rolled else patch.direction[i]),
    )
    drag_x, drag_y, twist = -dt * patch.sliding_x[i], -dt * patch.sliding_y[i], dt * patch.spin[i]
    seeds = tread_slips(patch.kappa[i], patch.tan_alpha[i], patch.direction[i])
    sum_x = sum_y = moment = energy = work = loss = 0.0
    for row in range(rows):
        x = _row_place(phase, row, p, ring)
        fz, behind = per_share * max(0.0, a * a - x * x), a - x * ahead
        limit, phi = mu * fz, clamp(behind * per_rolled, 0.0, 1.0)
        for column in range(columns):
            b, y = bristles[i, row * columns + column], (column + 0.5 - 0.5 * columns) * spacing
            ux, uy = b.ux, b.uy
            fx = fy = new_x = new_y = slid_x = slid_y = 0.0
            lost = 0.5 * (kx * ux * ux + ky * uy * uy)  # if it has left the road
            if fz > 0.0:
                if not tread.seeded:  # as if it had rolled in at the present slips
                    ux, uy = seeds[0] * behind, seeds[1] * behind
                    within = min(1.0, limit / max(hypot(kx * ux, ky * uy), 1e-30))
                    ux, uy = ux * within, uy * within
                dx, dy = drag_x + twist * y, drag_y - twist * x
                new_x, new_y = ux + phi * dx, uy + phi * dy
                fx, fy = kx * (new_x + c * phi * dx), ky * (new_y + c * phi * dy)
                if fx * fx + fy * fy > limit * limit:
                    fx, fy = shrink((fx, fy), (kx, ky), (limit, limit))
                    slid_x = new_x - (fx * per_kx + c * ux) * keep
                    slid_y = new_y - (fy * per_ky + c * uy) * keep
                    new_x, new_y = new_x - slid_x, new_y - slid_y
                pull = fx * dx + fy * dy
                strain = kx * (new_x - ux) * (new_x - ux) + ky * (new_y - uy) * (new_y - uy)
                lost = fx * slid_x + fy * slid_y + (c + 0.5) * strain + (1.0 - phi) * pull
                sum_x, sum_y, moment = sum_x + fx, sum_y + fy, moment + (x * fy - y * fx)
                energy, work = energy + kx * new_x * new_x + ky * new_y * new_y, work + pull
            b.ux, b.uy, b.moved_x, b.moved_y = new_x, new_y, new_x - ux, new_y - uy
            b.x, b.y, b.fx, b.fy, b.fz, b.slid_x, b.slid_y = x, y, fx, fy, fz, slid_x, slid_y
            b.loss += lost
            loss += lost
    # The last substep's forces, not the mean: with the mean the wheel rings near 8 m/s.
    patch.fx[i], patch.fy[i], patch.mz[i], patch.tread_energy[i] = sum_x, sum_y, moment, energy / 2
    patch.tread_work[i] += work
    patch.tread_loss[i] += loss


@stage
def roll(tire: Record, tread: Record, bristles: Array, patch: Record, h: float) -> None:
    seeded = tread.seeded
    for i in range(tire.wheels):
        patch.tread_work[i] = patch.tread_loss[i] = 0.0
        for n in range(tire.bristles[i]):
            bristles[i, n].loss = 0.0
        tread.seeded = seeded
        for _ in range(_lay_out(tire, patch, i, h)):
            _substep(tire, tread, bristles, patch, i)
            tread.seeded = 1
