"""The conformance suite: what every tire model and combined-slip method must keep to on the rig.

Each check returns its worst point. The limits leave room for a real tire's small offsets.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.physics.tire.combined_slip import uncombined
from racer.tires.tire import Tire, TireForces

_SPREAD = np.sinh(np.linspace(-4, 4, 31)) / np.sinh(4)  # closest near zero
_KAPPA, _ALPHA = np.meshgrid(_SPREAD, 1.2 * _SPREAD)
_LOADS = np.array([0.1, 1, 2])[:, None, None]  # of the nominal load
_PATHS = 40


class Worst(NamedTuple):
    size: float
    fz: float  # N
    kappa: float
    alpha: float  # rad


class Law(NamedTuple):
    tire: Tire
    method: Any

    def at(self, fz: Any, kappa: Any, alpha: Any, gamma: Any = 0.0) -> TireForces:
        return self.tire.forces(fz, kappa, alpha, gamma, self.method)

    @property
    def load(self) -> float:
        return self.tire.nominal_load


def _worst(size: Numbers, *point: Any) -> Worst:
    columns = np.broadcast_arrays(np.nan_to_num(size, nan=np.inf, posinf=np.inf), *point)
    return Worst(*(float(column.flat[columns[0].argmax()]) for column in columns))


def _all(law: Law, forces: TireForces) -> Numbers:
    """Return Fx, Fy, and Mz over a third of the radius, all in N."""
    return np.array([forces.fx, forces.fy, 3 * forces.mz / law.tire.description.radius])


def pushing(law: Law) -> Worst:
    f = law.at(fz := law.load * _LOADS, _KAPPA, _ALPHA)
    wrong = np.maximum(-f.fx * np.sign(_KAPPA), f.fy * np.sign(_ALPHA))
    return _worst(wrong / fz, fz, _KAPPA, _ALPHA)


def unaligning(law: Law) -> Worst:
    f = law.at(law.load, 0, alpha := np.linspace(-0.04, 0.04, 17))
    return _worst(-_all(law, f)[2] * np.sign(alpha) / law.load, law.load, 0, alpha)


def asymmetry(law: Law) -> Worst:
    fz, alpha = law.load * _LOADS, _ALPHA + 1e-4  # the sign of zero is +1, on both sides
    left, right = (_all(law, law.at(fz, _KAPPA, s * alpha, s * 0.05)) for s in (1, -1))
    right[1:] *= -1
    return _worst(abs(left - right).max(axis=0) / fz, fz, _KAPPA, alpha)


def off_the_pure_curves(law: Law) -> Worst:
    slip, pure = np.linspace(-0.9, 0.9, 61), Law(law.tire, uncombined.METHOD)
    kappa, alpha = np.outer((1, 0), slip), np.outer((0, 1), slip)
    gap = abs(
        _all(law, law.at(law.load, kappa, alpha)) - _all(law, pure.at(law.load, kappa, alpha))
    )
    return _worst(np.array([gap[0, 0], gap[1:, 1].max(axis=0)]) / law.load, law.load, kappa, alpha)


def off_the_stiffnesses(law: Law) -> Worst:
    f = law.at(law.load, [1e-4, -1e-4], [-2e-4, 2e-4])
    slopes = np.array([f.fx[0] - f.fx[1], (f.fy[0] - f.fy[1]) / 2]) / 2e-4
    gaps = abs(slopes / (f.stiffness_x[0], f.stiffness_y[0]) - 1)
    return _worst(gaps, law.load, 1e-4, -2e-4)


def ellipse_used(law: Law) -> Worst:
    f = law.at(law.load, _KAPPA, _ALPHA)
    return _worst(np.hypot(f.fx / f.peak_x, f.fy / f.peak_y), law.load, _KAPPA, _ALPHA)


def jump(law: Law) -> Worst:
    """Narrow down the widest step along seeded paths, which vanishes unless it is a jump."""
    least, most = (1, -1, -1.5), (5 * law.load, 3, 1.5)
    ends = np.random.default_rng(0).uniform(least, most, (2, _PATHS, 3))
    ends[:, ::2, 1:] = np.random.default_rng(1).uniform(-0.2, 0.2, (2, _PATHS // 2, 2))
    paths = np.arange(_PATHS)
    for _ in range(8):
        points = np.linspace(ends[0], ends[1], 33)
        steps = abs(np.diff(_all(law, law.at(*points.T)))).max(axis=0)
        widest = steps.argmax(axis=1)
        ends = np.array([points[widest, paths], points[widest + 1, paths]])
    return _worst(steps.max(axis=1) / np.maximum(ends[0, :, 0], law.load), *ends[0].T)


def greatest_force(law: Law) -> Worst:
    kappa, alpha = np.meshgrid(
        [-1e6, -2, -1, 0, 0.1, 50, 1e6], [-np.pi / 2, 0, 0.1, 1.57, np.pi / 2]
    )
    fz = np.array([1, law.load, 5 * law.load])[:, None, None]
    fx, fy, mz = _all(law, law.at(fz, kappa, alpha, 0.5))
    return _worst(np.maximum(np.hypot(fx, fy), 2.5 * abs(mz)) / fz, fz, kappa, alpha)


class Check(NamedTuple):
    promise: str
    measure: Callable[[Law], Worst]
    limit: float
    unit: str  # what the size is a share of


CHECKS = (
    Check("Fx has the sign of κ, and Fy opposes α", pushing, 0.05, "the load"),
    Check("Mz has the sign of a small α", unaligning, 0.01, "the load"),
    Check("Left mirrors right", asymmetry, 0.1, "the load"),
    Check("Pure slip gives the pure curves", off_the_pure_curves, 0.02, "the load"),
    Check(
        "Both stiffnesses hold at small combined slip", off_the_stiffnesses, 0.05, "the stiffness"
    ),
    Check("No more than both pure peaks at once", ellipse_used, 1.42, "the friction ellipse"),
    Check("No jump in load or slip", jump, 0.005, "the load"),
    Check("Finite and bounded when locked, spinning or sideways", greatest_force, 4.0, "the load"),
)
