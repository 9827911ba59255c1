"""TMeasy, after Rill, in Project Chrono's variant, which does not normalise the slips.

Each axis has a slope k, a peak fm at the slip sm, and a sliding force fs from ss on. The trail has
its share of the patch's length, the slip at which it is zero, and that at which it ends. All are
given at one and at two nominal loads, as `_1` and `_2`. In between, forces and slopes follow a
parabola through zero, and the others a line. Slips are the tread's: σx = κ / (1 + κ), and σy alike.
"""

import math

from racer.physics.jit.fields import record, wheels
from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, maximum, minimum, where
from racer.physics.jit.maths import TINY, between, clamp, hypot, smoothstep
from racer.physics.tire.fit_plan import FitStage, Guess, Traits
from racer.physics.tire.interface import (
    X1,
    Y1,
    Z1,
    Coefficients,
    TireModel,
    load_of_greatest_peak,
    main_coefficients,
)
from racer.physics.tire.utilisation import tread_slips

_CURVE = record(wheels("k", "fm", "sm", "fs", "ss"))
_FORCES = [name.format(axis) for axis in "xy" for name in ("k{}", "f{}m", "f{}s")]
_OTHERS = {"sxm": 0.12, "sxs": 0.6, "sym": 0.18, "sys": 0.8, "trail": 0.17, "sy0": 0.2, "sye": 0.8}
_LEAST_SLIP = 1e-3


@leaf
def _force_at(q: Lanes, one: Lanes, two: Lanes) -> Lanes:
    return q * maximum(2.0 * one - 0.5 * two - (one - 0.5 * two) * q, 0.05 * one)


@leaf
def _slip_at(q: Lanes, one: Lanes, two: Lanes, grip: Lanes) -> Lanes:
    return grip * maximum(between(one, two, q - 1.0), _LEAST_SLIP)


@stage
def prepare(tire: Record, patch: Record) -> None:
    c, x, y, q, grip = tire.set, patch.x, patch.y, patch.fz / tire.nominal_load, patch.grip
    x.k, y.k = _force_at(q, c.kx_1, c.kx_2), _force_at(q, c.ky_1, c.ky_2)
    x.fm, y.fm = grip * _force_at(q, c.fxm_1, c.fxm_2), grip * _force_at(q, c.fym_1, c.fym_2)
    x.fs = minimum(grip * _force_at(q, c.fxs_1, c.fxs_2), x.fm)
    y.fs = minimum(grip * _force_at(q, c.fys_1, c.fys_2), y.fm)
    x.sm, y.sm = _slip_at(q, c.sxm_1, c.sxm_2, grip), _slip_at(q, c.sym_1, c.sym_2, grip)
    x.ss = maximum(_slip_at(q, c.sxs_1, c.sxs_2, grip), 1.1 * x.sm)
    y.ss = maximum(_slip_at(q, c.sys_1, c.sys_2, grip), 1.1 * y.sm)
    patch.peak_x, patch.peak_y = x.fm, y.fm
    patch.stiffness_x = maximum(x.k, 2.0 * x.fm / x.sm)
    patch.stiffness_y = maximum(y.k, 2.0 * y.fm / y.sm)
    patch.half_length = tire.half_length * math.sqrt(q)
    patch.trail = 2.0 * patch.half_length * between(c.trail_1, c.trail_2, minimum(q, 3.0) - 1.0)
    patch.trail_zero = _slip_at(q, c.sy0_1, c.sy0_2, grip)
    patch.trail_end = maximum(_slip_at(q, c.sye_1, c.sye_2, grip), 1.001 * patch.trail_zero)


@stage
def _secant(s: Lanes, k: Lanes, fm: Lanes, sm: Lanes, fs: Lanes, ss: Lanes) -> Lanes:
    """Return the force over the slip s ≥ 0."""
    k, n = maximum(k, 2.0 * fm / sm), s / sm
    bend = fm * fm / (k * sm * sm * sm)
    joint = sm + (fm - fs) / (bend * (ss - sm))
    past, left = s - sm, maximum(ss - s, 0.0)
    second = fs + bend * (joint - sm) / maximum(ss - joint, TINY) * left * left
    parabolas = where(s <= joint, fm - bend * past * past, second)
    falling = where(joint <= ss, parabolas, between(fm, fs, smoothstep(past / (ss - sm))[0]))
    return where(s < sm, k / (1.0 + n * (n + k * sm / fm - 2.0)), falling / maximum(s, TINY))


@leaf
def _pure(curve: Record, s: Lanes) -> Lanes:
    return s * _secant(abs(s), curve.k, curve.fm, curve.sm, curve.fs, curve.ss)


@stage
def _trail(patch: Record, sy: Lanes) -> Lanes:
    zero, end = patch.trail_zero, patch.trail_end
    n, weight = abs(sy) / zero, zero / end
    ahead = between(1.0 - n, 1.0 - smoothstep(n)[0], weight)
    left = clamp((end - abs(sy)) / (end - zero), 0.0, 1.0)
    return patch.trail * where(n <= 1.0, ahead, (1.0 - weight) * (1.0 - n) * left * left)


@stage
def curves(tire: Record, patch: Record) -> None:
    for k in range(2):
        t = patch.slip[Z1 + k]
        patch.value[X1 + k] = _pure(patch.x, tread_slips(patch.slip[X1 + k], 0.0, 1.0)[0])
        patch.value[Y1 + k] = -_pure(patch.y, patch.slip[Y1 + k])
        patch.value[Z1 + k] = _pure(patch.y, t) * _trail(patch, t)


@stage
def combine(tire: Record, patch: Record) -> None:
    x, y = patch.x, patch.y
    sx, sy = tread_slips(patch.kappa, patch.tan_alpha, 1.0)
    s = hypot(sx, sy)
    cos, sin = where(s > TINY, sx / s, 1.0), where(s > TINY, sy / s, 0.0)
    secant = _secant(
        s,
        hypot(x.k * cos, y.k * sin),
        hypot(x.fm * cos, y.fm * sin),
        hypot(x.sm * cos, y.sm * sin),
        hypot(x.fs * cos, y.fs * sin),
        hypot(x.ss * cos, y.ss * sin),
    )
    patch.fx, patch.fy = secant * sx, secant * sy
    patch.mz = -patch.fy * _trail(patch, sy)


def _peak_load(c: Coefficients, nominal_load: float) -> float:
    pairs = ((c[f"f{axis}m_1"], c[f"f{axis}m_2"]) for axis in "xy")
    return nominal_load * load_of_greatest_peak(*((2 * a - b / 2, b / 2 - a) for a, b in pairs))


def _fit_plan(tire: Traits) -> list[FitStage]:
    def both(
        name: str, one: float, doubled: float = 1.0, most: float = math.inf
    ) -> dict[str, Guess]:
        values = {f"{name}_1": one, f"{name}_2": doubled * one}
        return {key: Guess(min(v, most), v, 0.05 * v, most) for key, v in values.items()}

    stages = []
    for axis, mu, k in (("x", tire.mu_x, tire.stiffness_x), ("y", tire.mu_y, tire.stiffness_y)):
        peak, doubled = mu * tire.load, max(2 * (1 + tire.mu_slope / mu), 1.0)
        guesses = both(f"k{axis}", k, 1.8 if axis == "x" else 1.4) | both(
            f"f{axis}m", peak, doubled
        )
        guesses |= both(f"f{axis}s", 0.85 * peak, doubled)
        guesses |= both(f"s{axis}m", 3 * peak / k, 1.3, 0.45 if axis == "x" else 0.9)
        stages.append(FitStage((f"f{axis}",), guesses | both(f"s{axis}s", 1.0, most=5.0)))
    trail = both("trail", 0.17) | both("sy0", 0.2) | both("sye", 0.8)
    return [*stages, FitStage(("mz",), trail)]


_REQUIRED = tuple(f"{name}_{n}" for name in _FORCES for n in (1, 2))
_USUAL = {f"{name}_{n}": value for name, value in _OTHERS.items() for n in (1, 2)}
MODEL = TireModel(
    name="tmeasy",
    title="TMeasy",
    summary="TMeasy: a slope, a peak and a sliding force for each axis, at two loads",
    defaults=dict.fromkeys(_REQUIRED, 0.0) | _USUAL,
    required=_REQUIRED,
    ranges=dict.fromkeys(_REQUIRED, (0.01, 1e9)) | dict.fromkeys(_USUAL, (0.0, 100.0)),
    sliders=main_coefficients("fxm_1", "fym_1", "kx_1", "ky_1"),
    prepare=prepare,
    curves=curves,
    fit_plan=_fit_plan,
    scratch=[("x", _CURVE), ("y", _CURVE), *wheels("trail", "trail_zero", "trail_end")],
    combine=combine,
    peak_load=_peak_load,
)
