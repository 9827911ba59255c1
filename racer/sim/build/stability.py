"""Refusing a car that the step cannot carry.

An explicit spring k and damper c on a mass m are stable while h (h k / 2 + c) < 2 m. Each check
allows half of that.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from racer.config.errors import InputError
from racer.formats.library import AXLES
from racer.sim.build.chassis import hull_mobility

_DEEPEST_DENT = 0.2  # m, of the body in the ground
_FASTEST_AIR = 200.0  # m/s


def check_step(spec: Any, car_name: str) -> None:
    """Raise InputError, naming the key to change, if a SPEC record is too stiff or too light."""
    for problem in _too_fast(spec):
        raise InputError(f"{car_name}: {problem}, or shorten physics.step")
    # The body feels each wheel's spin-up one step late, which no shorter step mends.
    if (wheels := spec["wheel_inertia"].sum()) > spec["inertia"][1] / 2:
        raise InputError(
            f"{car_name}: the four wheel_inertia values add up to {wheels:.3g} kg m², more than "
            "half of the body's own pitch inertia. Lower them, or raise body.inertia"
        )


def _too_fast(spec: Any) -> Iterator[str]:
    h, tire = spec["step"], spec["tire"]
    springs = np.gradient(spec["linkage"]["spring_force"], axis=1).max(1) * spec["linkage_density"]
    struts = springs + np.maximum(2 * spec["roll_bar"], spec["heave_rate"])
    least_mass = h * (0.5 * h * (tire["vertical_stiffness"] + struts) + tire["vertical_damping"])
    for axle, wheel in zip(AXLES, (0, 2), strict=True):
        if spec["wheel_mass"][wheel] < least_mass[wheel]:
            yield (
                f"{axle}.wheel_mass must be at least {least_mass[wheel]:.1f} kg for so stiff a "
                "tire and spring. Raise it"
            )
        if 0.5 * h * h * struts[wheel] * spec["mount_mobility"][wheel] > 1:
            yield (
                f"{axle}.spring and {axle}.anti_roll_bar are too stiff for so light a body. Lower "
                "them, raise body.inertia"
            )

    dent_stiffness = 1.5 * spec["sphere_stiffness"] * math.sqrt(_DEEPEST_DENT)
    if (excess := 0.5 * h * h * dent_stiffness * hull_mobility(spec)) > 1:
        yield f"so heavy and large a body needs {excess:.3g} times its body.inertia. Raise it"

    motors = spec["motors"]
    if (h * motors["drag"] > motors["inertia"]).any():
        yield "the drag of [motors] would stop a wheel within a step. Lower it"

    shape = spec["shape"]
    area = spec["cd"] * (shape["fixed"] + shape["faces"].sum() + shape["end"] + shape["side"])
    by_speed = spec["air_density"] * _FASTEST_AIR  # drag's slope, for each m² of drag area
    drag = (
        by_speed * (area + spec["wing_drag_area"]) + spec["linear_drag"] + spec["linear_body"].max()
    )
    if h * drag > spec["sprung_mass"]:
        yield "the drag of [aero] would stop the car within a step. Lower it, raise body.mass"
