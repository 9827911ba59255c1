"""The kernels of a user's own model or method, round a function of plain numbers.

A model is f(c, fz, kappa, alpha, gamma) -> (fx, fy, mz). It knows nothing of the road, so grip g
acts by similarity: F(σ) = g f(σ / g), in the tread's slips. That scales the peaks and leaves the
stiffnesses. Its peaks and stiffnesses are read off its curves at load time, into tables by load.

A method is f(c, tire, kappa, alpha) -> (fx, fy, mz), where `tire` is a PureCurves.
"""

import math
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload_method

from racer.physics.jit.digests import is_own, names_in
from racer.physics.jit.fields import numbers
from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import maximum, with_lane
from racer.physics.jit.maths import TINY, asin, atan, between, cos, sin
from racer.physics.jit.records import of_wheel
from racer.physics.tire import dispatch
from racer.physics.tire.interface import X1, Y1, Z1

_KNOTS, _SPACING = 16, 0.14  # the loads' square roots are evenly spaced
LOAD_SHARES = (_SPACING * np.arange(_KNOTS)) ** 2  # of the nominal load
MEASURED = "_peak_x", "_peak_y", "_stiffness_x", "_stiffness_y"
TABLES = numbers(*MEASURED, shape=(_KNOTS, 4))
NEARLY_LOCKED, NEARLY_ZERO = -1.0 + 1e-9, 1e-12  # a formula may divide by 1 + κ, or by the slip
_MOST_SPIN = 20.0  # times the true κ, that similarity may make of it


def as_kernel(function: Any, made: dict[Any, Any] | None = None) -> Any:
    """Return a user's function as a kernel, with the plain functions that it calls."""
    made = {} if made is None else made
    if function not in made:
        names = dict(function.__globals__)
        twin = FunctionType(
            function.__code__, names, function.__name__, function.__defaults__, function.__closure__
        )
        made[function] = stage(twin)
        for name in {*names_in(function.__code__)} & names.keys():
            called = getattr(names[name], "code", names[name])  # as another model is
            if isinstance(called, FunctionType) and is_own(called):
                names[name] = as_kernel(called, made)
    return made[function]


@stage
def prepare(tire: Record, patch: Record) -> None:
    c = tire.set
    for i in range(4):
        share = patch.fz[i] / tire.nominal_load[i]
        k = int(min(max(0.0, math.sqrt(share) / _SPACING), _KNOTS - 2.0))
        u = (share / (_SPACING * _SPACING) - k * k) / (2 * k + 1)
        patch.peak_x = with_lane(patch.peak_x, i, between(c._peak_x[k], c._peak_x[k + 1], u)[i])
        patch.peak_y = with_lane(patch.peak_y, i, between(c._peak_y[k], c._peak_y[k + 1], u)[i])
        along = between(c._stiffness_x[k], c._stiffness_x[k + 1], u)
        across = between(c._stiffness_y[k], c._stiffness_y[k + 1], u)
        patch.stiffness_x = with_lane(patch.stiffness_x, i, along[i])
        patch.stiffness_y = with_lane(patch.stiffness_y, i, across[i])
    patch.peak_x, patch.peak_y = patch.grip * patch.peak_x, patch.grip * patch.peak_y
    patch.stiffness_x = maximum(patch.stiffness_x, TINY)
    patch.stiffness_y = maximum(patch.stiffness_y, TINY)


def model_kernels(function: Any) -> dict[str, Callable[..., None]]:
    law = as_kernel(function)

    @stage
    def forces(tire: Record, patch: Record, kappa: Any, t: Any) -> tuple[Any, Any, Any]:
        grip, kappa = patch.grip, maximum(kappa, NEARLY_LOCKED)
        similar = 1.0 / maximum(grip + kappa * (grip - 1.0), grip / _MOST_SPIN)
        kappa, alpha, gamma = kappa * similar, atan(t * similar), asin(patch.sin_camber)
        fx = fy = mz = 0.0 * grip
        for i in range(4):
            slip = kappa[i] if abs(kappa[i]) + abs(alpha[i]) > NEARLY_ZERO else NEARLY_ZERO
            x, y, z = law(of_wheel(tire.set, i), patch.fz[i], slip, alpha[i], gamma[i])
            fx, fy, mz = with_lane(fx, i, x), with_lane(fy, i, y), with_lane(mz, i, z)
        return grip * fx, grip * fy, grip * mz

    def curves(tire: Record, patch: Record) -> None:
        zero = 0.0 * patch.grip
        for k in range(0 if tire.native else 2):
            patch.value[X1 + k] = forces(tire, patch, patch.slip[X1 + k], zero)[0]
            patch.value[Y1 + k] = forces(tire, patch, zero, patch.slip[Y1 + k])[1]
            patch.value[Z1 + k] = forces(tire, patch, zero, patch.slip[Z1 + k])[2]

    def combine(tire: Record, patch: Record) -> None:
        patch.fx, patch.fy, patch.mz = forces(tire, patch, patch.kappa, patch.tan_alpha)

    return {"prepare": prepare, "curves": curves, "combine": combine}


class PureCurves(NamedTuple):
    """One wheel's tire at its present load. It also has fx(kappa), fy(alpha) and mz(alpha)."""

    fz: float
    peak_x: float
    peak_y: float
    stiffness_x: float
    stiffness_y: float
    records: Any  # tire, patch and the wheel's number


@leaf
def _read_curve(curves: PureCurves, row: int, slip: float) -> float:
    tire, patch, wheel = curves.records
    patch.slip[row] = slip
    dispatch.curves(tire.model, tire, patch)
    return patch.value[row][wheel]


@leaf
def _tangent(angle: float) -> float:
    return sin(angle) / max(abs(cos(angle)), 1e-9)


@overload_method(types.BaseNamedTuple, "fx", strict=False)
def _fx(curves: Any, kappa: Any) -> Any:
    return lambda curves, kappa: _read_curve(curves, X1, kappa)


@overload_method(types.BaseNamedTuple, "fy", strict=False)
def _fy(curves: Any, alpha: Any) -> Any:
    return lambda curves, alpha: _read_curve(curves, Y1, _tangent(alpha))


@overload_method(types.BaseNamedTuple, "mz", strict=False)
def _mz(curves: Any, alpha: Any) -> Any:
    return lambda curves, alpha: _read_curve(curves, Z1, _tangent(alpha))


def method_kernel(function: Any) -> Callable[..., None]:
    law = as_kernel(function)

    def mix(tire: Record, patch: Record) -> None:
        kappa, alpha = maximum(patch.kappa, NEARLY_LOCKED), atan(patch.tan_alpha)
        fx = fy = mz = 0.0 * kappa
        for i in range(4):
            curves = PureCurves(
                patch.fz[i],
                patch.peak_x[i],
                patch.peak_y[i],
                patch.stiffness_x[i],
                patch.stiffness_y[i],
                (tire, patch, i),
            )
            slip = kappa[i] if abs(kappa[i]) + abs(alpha[i]) > NEARLY_ZERO else NEARLY_ZERO
            x, y, z = law(of_wheel(tire.method_set, i), curves, slip, alpha[i])
            fx, fy, mz = with_lane(fx, i, x), with_lane(fy, i, y), with_lane(mz, i, z)
        patch.fx, patch.fy, patch.mz = fx, fy, mz

    return mix
