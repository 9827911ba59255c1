"""The discretised brush patch: bristles on a ring that rolls through the contact.

`rows` of them span the patch at nominal load, at pitch p, and the ring holds half as many again.
Each has a deflection u, a spring k with a damper, and its own share of the load. In each substep
the road drags it by Δ, for the part φ of the substep that it is in contact:

    f = shrink(k (u + (1 + c) φ Δ))        u' = (f / k + c u) / (1 + c)        δ = u + φ Δ - u'

c is the damper's time over the substep, and δ is how far the tip slid. With Q = k (u' - u)², the
loss f·δ + (c + ½) Q + (1 - φ) f·Δ is never negative, and work = change in stored + loss.
"""

import math

from racer.physics.jit.kernels import Array, Record, leaf, stage
from racer.physics.jit.lanes import with_lane
from racer.physics.jit.maths import clamp, hypot, sign
from racer.physics.tire.ellipse import onto_ellipse
from racer.physics.tire.interface import Coefficients
from racer.physics.tire.models.elastic import stiffness_shares
from racer.physics.tire.utilisation import tread_slips

_LONGEST_DAMPING = 0.03  # s
_FASTEST_TREAD = 400.0  # m/s; the ring turns no faster, which bounds the substeps


def count(c: Coefficients) -> int:
    return (3 * int(c["rows"]) + 1) // 2 * int(c["columns"])


@stage
def _lay_out(tire: Record, patch: Record, ring: Record, i: int, h: float) -> int:
    """Write this step's geometry, rates and damping, and return its number of substeps."""
    c, a0, columns = tire.set, tire.half_length[i], int(tire.set.columns[i])
    ring.count, p = tire.bristles[i], 2.0 * a0 / c.rows[i]
    a = clamp(patch.half_length[i], 2.0 * p, (0.75 * c.rows[i] - 1.0) * p)
    patch.half_length = with_lane(patch.half_length, i, a)
    per_slip = p / (2.0 * a0 * a0 * columns * (1.0 + c.damping[i]))
    per_slip *= 1.0 + patch.stiffening[i]
    along, across = stiffness_shares(tire, patch)
    ring.pitch, ring.kx, ring.ky = p, c.kx[i] * along[i] * per_slip, c.ky[i] * across[i] * per_slip
    speed = min(abs(patch.tread_speed[i]), _FASTEST_TREAD)
    substeps = max(1, math.ceil(speed * h / p)) if speed > 0.0 else 1
    tau = min(_LONGEST_DAMPING, 0.5 * tire.spin_mass[i] / (h * ring.kx * columns * 2.0 * a / p))
    tau = min(tau, c.damping[i] * a / speed) if speed > 0.0 else tau
    ring.substep, ring.damper = h / substeps, tau * substeps / h
    row = column = 0
    for n in range(ring.count):
        ring.home[n] = (row + 0.5) * p
        ring.y[n] = (column + 0.5 - 0.5 * columns) * (tire.width[i] / columns)
        ring.work[n] = ring.loss[n] = 0.0
        row, column = (row, column + 1) if column + 1 < columns else (row + 1, 0)
    return substeps


@stage
def _turn_ring(tire: Record, tread: Record, patch: Record, ring: Record, i: int) -> None:
    """Move the rows back, and share the load out among them as a parabola."""
    a, columns = patch.half_length[i], int(tire.set.columns[i])
    around = ring.pitch * ring.count / columns
    rolled = clamp(patch.tread_speed[i], -_FASTEST_TREAD, _FASTEST_TREAD) * ring.substep
    phase = tread.phase[i] - rolled
    phase -= around * math.floor(phase / around)
    tread.phase = with_lane(tread.phase, i, phase)
    ahead, per_rolled = sign(rolled), 1.0 / max(abs(rolled), 1e-30)
    for n in range(ring.count):
        x = phase + ring.home[n]
        x = ring.x[n] = (x - around if x >= around else x) - 0.5 * around
        ring.fz[n] = max(0.0, a * a - x * x)
        ring.contact[n] = clamp((a - x * ahead) * per_rolled, 0.0, 1.0)
    shares = 0.0
    for n in range(0, ring.count, columns):
        shares += ring.fz[n]
    per_share = patch.touching[i] * patch.load[i] / (shares * columns)
    for n in range(ring.count):
        ring.fz[n] *= per_share


@leaf
def _friction(patch: Record, i: int) -> tuple[float, float]:
    """Return μx, and μy over μx."""
    return patch.peak_x[i] / max(patch.load[i], 1.0), patch.peak_y[i] / patch.peak_x[i]


@stage
def _seed(patch: Record, ring: Record, i: int) -> None:
    """Deflect the bristles as if they had rolled in at the present slips and spin."""
    slips = tread_slips(patch.kappa[i], patch.tan_alpha[i], patch.direction[i])
    a, way, (mu, aspect) = patch.half_length[i], sign(patch.direction[i]), _friction(patch, i)
    bend = patch.spin[i] * abs(patch.direction[i]) / max(abs(patch.tread_speed[i]), 1.0)
    for n in range(ring.count):
        ahead = way * ring.x[n]
        ux = (slips[0] + bend * ring.y[n]) * (a - ahead)
        uy = (slips[1] - 0.5 * way * bend * (a + ahead)) * (a - ahead)
        held = mu * ring.fz[n] / max(hypot(ring.kx * ux, ring.ky * uy / aspect), 1e-30)
        ring.ux[n], ring.uy[n] = ux * min(held, 1.0), uy * min(held, 1.0)


@stage
def _drag(patch: Record, ring: Record, i: int) -> None:
    """Let the road drag each bristle for one substep."""
    kx, ky, c, dt = ring.kx, ring.ky, ring.damper, ring.substep
    mu, aspect = _friction(patch, i)
    rounding = 1.0 / (aspect * aspect)  # turns the friction ellipse into a circle
    drag_x, drag_y, twist = -dt * patch.sliding_x[i], -dt * patch.sliding_y[i], dt * patch.spin[i]
    for n in range(ring.count):
        on, pull = 1.0 if ring.fz[n] > 0.0 else 0.0, (1.0 + c) * ring.contact[n]
        ring.slid_x[n] = ring.fx[n] = on * kx * (ring.ux[n] + pull * (drag_x + twist * ring.y[n]))
        ring.slid_y[n] = ring.fy[n] = on * ky * (ring.uy[n] + pull * (drag_y - twist * ring.x[n]))

    sliding = 0
    for n in range(ring.count):
        fx, fy, limit = ring.fx[n], ring.fy[n], mu * ring.fz[n]
        ring.sliding[sliding], ring.sliding_limit[sliding] = n, limit
        ring.sliding_fx[sliding], ring.sliding_fy[sliding] = fx, fy
        sliding += fx * fx + fy * fy * rounding > limit * limit
    for s in range((sliding + 3) // 4 * 4):
        trial, limit = (ring.sliding_fx[s], ring.sliding_fy[s]), ring.sliding_limit[s]
        held = onto_ellipse(trial, (kx, ky), (limit, limit * aspect))
        ring.sliding_fx[s], ring.sliding_fy[s] = held
    for s in range(sliding):
        ring.fx[ring.sliding[s]], ring.fy[ring.sliding[s]] = ring.sliding_fx[s], ring.sliding_fy[s]

    give_x, give_y = 1.0 / (kx * (1.0 + c)), 1.0 / (ky * (1.0 + c))
    for n in range(ring.count):
        fx, fy, ux, uy, phi = ring.fx[n], ring.fy[n], ring.ux[n], ring.uy[n], ring.contact[n]
        dx, dy, on = drag_x + twist * ring.y[n], drag_y - twist * ring.x[n], ring.fz[n] > 0.0
        # The force that friction could not hold, over the rate, is how far the tip slid.
        slid_x, slid_y = (ring.slid_x[n] - fx) * give_x, (ring.slid_y[n] - fy) * give_y
        moved_x, moved_y = phi * dx - slid_x if on else -ux, phi * dy - slid_y if on else -uy
        work, strain = fx * dx + fy * dy, kx * moved_x * moved_x + ky * moved_y * moved_y
        ring.loss[n] += (
            fx * slid_x + fy * slid_y + (c + 0.5 if on else 0.5) * strain + (1.0 - phi) * work
        )
        ring.work[n] += work
        ring.ux[n], ring.uy[n], ring.slid_x[n], ring.slid_y[n] = (
            ux + moved_x,
            uy + moved_y,
            slid_x,
            slid_y,
        )
        ring.moved_x[n], ring.moved_y[n] = moved_x, moved_y


@stage
def roll(tire: Record, tread: Record, rings: Array, patch: Record, h: float) -> None:
    for i in range(len(rings)):
        ring = rings[i]
        for substep in range(_lay_out(tire, patch, ring, i, h)):
            _turn_ring(tire, tread, patch, ring, i)
            if substep == 0 and not tread.seeded:
                _seed(patch, ring, i)
            _drag(patch, ring, i)
        # The last substep's forces, not the mean: with the mean the wheel rings near 8 m/s.
        fx = fy = mz = energy = work = loss = 0.0
        for n in range(ring.count):
            fx, fy, work, loss = (
                fx + ring.fx[n],
                fy + ring.fy[n],
                work + ring.work[n],
                loss + ring.loss[n],
            )
            mz += ring.x[n] * ring.fy[n] - ring.y[n] * ring.fx[n]
            energy += ring.kx * ring.ux[n] * ring.ux[n] + ring.ky * ring.uy[n] * ring.uy[n]
        patch.fx, patch.fy = with_lane(patch.fx, i, fx), with_lane(patch.fy, i, fy)
        patch.mz = with_lane(patch.mz, i, mz)
        patch.tread_energy = with_lane(patch.tread_energy, i, 0.5 * energy)
        patch.tread_work = with_lane(patch.tread_work, i, work)
        patch.tread_loss = with_lane(patch.tread_loss, i, loss)
