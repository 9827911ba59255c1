"""Where in slip and load two setups' steady force laws part, over what A's drive visits."""

import math
from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.lab.comparison.sides import Side
from racer.physics.channels import WHEELS
from racer.sim.build import Build
from racer.tires.rig import Rig

_MOST_ROWS, _GRID = 500, 41
_ROLLING = 2.0  # m/s; slower than this, the tire is a spring and not a steady law


class GapMap(NamedTuple):
    y_label: str
    alphas: Numbers  # deg
    ys: Numbers
    gaps: Numbers  # N, by y and α
    visited: tuple[Numbers, Numbers]
    title: str


class Parting(NamedTuple):
    text: str
    maps: list[GapMap]


def _gap(a: Build, b: Build, axle: int, load: Numbers, kappa: Numbers, alpha: Numbers) -> Numbers:
    """Return the size of the difference in force [N], upright and on each one's own grip."""
    forces = []
    for tables in (a, b):
        grip = max(tables.setup.settings.environment.grip, 1e-4)
        rig = Rig(tables.tires[axle].set, tables.method)
        points = rig.measure(load, kappa, np.tan(alpha), 0.0, grip)
        forces.append(points["fx"] + 1j * points["fy"])
    return abs(forces[1] - forces[0])


def where_laws_part(a: Side, b: Side) -> Parting:
    log = a.stretch.log
    rows = np.flatnonzero(log["vx"] > _ROLLING)
    rows = rows[:: math.ceil(len(rows) / _MOST_ROWS) or 1]
    if not len(rows):
        return Parting("The car hardly moved, so its tires had no steady slip.", [])
    load, kappa, alpha = (
        np.array([log[f"{name}_{wheel}"][rows] for wheel in WHEELS]).reshape(2, -1)
        for name in ("fz", "kappa", "alpha")
    )
    gaps = np.array([_gap(a.build, b.build, n, load[n], kappa[n], alpha[n]) for n in (0, 1)])
    axle, worst = map(int, np.unravel_index(gaps.argmax(), gaps.shape))
    fz, k, angle = load[axle, worst], kappa[axle, worst], alpha[axle, worst]
    most_alpha = np.clip(1.2 * abs(alpha[axle]).max(), 0.2, 1.5)
    most_kappa = np.clip(1.2 * abs(kappa[axle]).max(), 0.2, max(1.0, abs(k)))
    alphas, kappas = (most * np.linspace(-1, 1, _GRID) for most in (most_alpha, most_kappa))
    loads = np.linspace(0, 1.2 * load[axle].max(), _GRID)
    by_slip = _gap(a.build, b.build, axle, fz, kappas[:, None], alphas)
    by_load = _gap(a.build, b.build, axle, loads[:, None], k, alphas)
    if max(by_slip.max(), by_load.max(), gaps.max()) < 1:
        return Parting(f"A and {b.name} have the same steady force law.", [])
    where = ("front", "rear")[axle]
    text = (
        f"On A's slips and loads, {b.name}'s steady force is {np.median(gaps):.0f} N from A's at "
        f"the median. They part most at the {where}, by {gaps.max():.0f} N, at κ {k:.3f}, "
        f"α {np.degrees(angle):.1f} deg and a load of {fz:.0f} N."
    )
    seen, across = np.degrees(alpha[axle]), np.degrees(alphas)
    name = f"{b.name} against A, {where} tire, at"
    return Parting(text, [
        GapMap("Slip ratio κ", across, kappas, by_slip, (seen, kappa[axle]), f"{name} {fz:.0f} N"),
        GapMap("Load [N]", across, loads, by_load, (seen, load[axle]), f"{name} κ {k:.3f}"),
    ])  # fmt: skip
