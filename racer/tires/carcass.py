"""A tire's spring, radii, patch and cams in the kernel's terms, and what they give as it rolls."""

import math
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.tire import TireDescription
from racer.physics.road.cams import CAM_STEPS
from racer.physics.tire import carcass

_FLEXING = (
    "oversize", "growth", "spin_stiffening", "fx_softening", "fy_softening", "rolling_camber",
    "rolling_camber_load",
)  # fmt: skip
_LEAST_FIRST_RATE = 0.1  # of the rate at nominal load


@dataclass(frozen=True)
class Rolling:
    """A tire that rolls forward, steadily."""

    my: Numbers  # N m of rolling resistance, which is negative
    loaded_radius: Numbers  # m from the hub to the road
    rolling_radius: Numbers  # m rolled for each radian
    patch_length: Numbers  # m


def carcass_values(tire: TireDescription) -> dict[str, float]:
    """Return the fields of a TIRE record that no model has a say in."""
    radius, load = tire.radius, tire.nominal_load
    squash, spin = load / tire.vertical_rate, tire.reference_speed / radius
    progression = tire.vertical_progression * load / (radius**2 * tire.vertical_stiffness)
    first_squared = 1 - 4 * progression * load / tire.vertical_stiffness
    linear = tire.patch_linear * squash
    by_deflection = tire.patch_root * math.sqrt(radius * squash) + linear
    half_length = tire.half_length or min(max(by_deflection or radius / 4, 0.005), 1.0)
    values = {
        "radius": radius,
        "width": tire.width,
        "nominal_load": load,
        "half_length": half_length,
        "patch_linear": linear and linear * half_length / by_deflection,
        "vertical_stiffness": tire.vertical_rate,
        "vertical_damping": tire.vertical_damping,
        "first_rate": math.sqrt(max(first_squared, _LEAST_FIRST_RATE**2)),
        "progression": progression,
        "oversize": radius * (tire.free_radius - 1),
        "growth": radius * tire.radius_growth / spin**2,
        "spin_stiffening": tire.vertical_speed_rise / spin,
        "fx_softening": (tire.vertical_fx_drop / load) ** 2,
        "fy_softening": (tire.vertical_fy_drop / load) ** 2,
        "squash": squash,
        "rolling_power": tire.rolling_load_power - 1,
        "parking": tire.parking_torque * tire.parking_scale * radius,
        "twist_stiffness": tire.twist_stiffness or 4 * load * radius,
    }
    rolling = "", "_fx", "_speed", "_speed4", "_camber", "_camber_load"
    values.update(zip((f"rolling{end}" for end in rolling), tire.rolling_terms, strict=True))
    values.update(zip(("squash_b", "squash_d", "squash_f"), tire.rolling_radius, strict=True))
    return values


def lay_carcass(table: Any, wheels: slice, tire: TireDescription) -> None:
    """Fill in a TIRE record for some wheels."""
    for name, value in carcass_values(tire).items():
        table[name][wheels] = value
    table["flexes"] = any(table[name].any() for name in _FLEXING)


def lay_cams(cams: Any, *axles: TireDescription) -> None:
    """Fill in a CAMS record from the front and the rear tire."""
    along = np.linspace(0, 1, CAM_STEPS + 1)
    for axle, tire in enumerate(axles):
        wheels, order = slice(2 * axle, 2 * axle + 2), tire.cam_order
        cams["length"][wheels], cams["shift"][wheels] = (
            tire.cam_length * tire.radius,
            tire.cam_shift,
        )
        cams["sag"][axle] = tire.cam_height * tire.radius * (1 - (1 - along**order) ** (1 / order))
        cams["pairs"][axle] = tire.cam_pairs


def rolling(
    tire: TireDescription, fz: Numbers, speed: Numbers, fx: Numbers, fy: Numbers, gamma: Numbers
) -> Rolling:
    """Work it out by the step's own functions, a point at a time."""
    own = SimpleNamespace(flexes=True, **carcass_values(tire))

    def at(fz: float, speed: float, fx: float, fy: float, gamma: float) -> tuple[float, ...]:
        radius = standing = carcass.rolling_radius(own, fz)
        for _ in range(4):  # the growth goes by the spin, and that by the grown radius
            radius = standing + carcass.growth(own, speed / radius)
        stiffer = carcass.stiffness_factor(own, speed / radius, carcass.softening(own, fx, fy))
        loaded = tire.radius + radius - standing - carcass.deflection_under(own, fz / stiffer)
        resistance = max(carcass.rolling_resistance(own, fz, speed, fx, math.sin(gamma)), 0)
        return (
            -resistance * tire.radius * fz,
            loaded,
            radius,
            2 * carcass.patch_half_length(own, fz),
        )

    results = np.vectorize(at, [float] * 4)(fz, speed, fx, fy, gamma)
    return Rolling(*(result[()] for result in results))
