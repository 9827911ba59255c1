"""Reading a contact patch's elements out of the kernel's records."""

from typing import Any

import numpy as np

from racer.common import Numbers
from racer.physics.channels import WHEELS
from racer.physics.jit.vectors import cross
from racer.physics.tire.dispatch import coefficients_in
from racer.physics.tire.models import brush
from racer.sim.car_data import KernelCar
from racer.sim.initial_state import to_world
from racer.telemetry.contact_patch import ContactPatch
from racer.telemetry.log import CHANNEL_PLACES


def read_patch(car: KernelCar, wheel: int, readings: Numbers) -> ContactPatch:
    work = car.work
    if car.spec["tire"]["bristles"][wheel]:
        parts = _bristles(car, wheel)
    else:
        shown = ("psi", "sliding_share", "power_loss")
        parts = _regions(
            car, wheel, *(readings[CHANNEL_PLACES[f"{n}_{WHEELS[wheel]}"]] for n in shown)
        )
    position, force, count = parts["position"], parts["force"], len(parts["force"])
    area = 4 * parts["patch_half_dimensions"].prod(axis=1)

    # The tread is pressed in as a parabola, along which it moves at the tread's speed.
    x, a = position[:, 0], _half_length(car, wheel)
    depth, pressed = max(work["deflection"][wheel], 0.0), force[:, 2] > 0
    shape = pressed * (1 - x * x / (a * a))
    sinking = work["deflection_rate"][wheel] * shape
    sinking += pressed * depth * 2 * x / (a * a) * work["tread_speed"][wheel]
    parts["deformation"] = np.column_stack([parts["deformation"], depth * shape])
    parts["deformation_rate"] = np.column_stack([parts["deformation_rate"], sinking])
    parts["slip_velocity"] = np.column_stack([parts["slip_velocity"], np.zeros(count)])
    return ContactPatch(
        which_surface=np.ones(count, np.intp),
        element_id=np.arange(count),
        patch_frame=_frames(car, wheel, position),
        patch_area=area,
        slip_spin=parts["slip_velocity"].any(axis=1) * work["spin"][wheel],
        peak_pressure=force[:, 2] / np.maximum(area, 1e-30),
        **parts,
    )


def _half_length(car: KernelCar, wheel: int) -> float:
    tire = car.spec["tire"]
    if tire["bristles"][wheel]:
        return float(car.patch["half_length"][wheel])
    share_of_nominal = max(car.work["fz"][wheel] / tire["nominal_load"][wheel], 0.01)
    return float(tire["half_length"][wheel] * share_of_nominal**0.5)


def _frames(car: KernelCar, wheel: int, position: Numbers) -> Numbers:
    heading, normal, contact = (car.work[key][:, wheel] for key in ("heading", "normal", "contact"))
    in_body = np.array([heading, cross(normal, heading), normal, contact])
    *axes, middle = to_world(car.state["attitude"], in_body)
    frames = np.tile(np.eye(4), (len(position), 1, 1))
    frames[:, :3, :3] = np.column_stack(axes)
    frames[:, :3, 3] = car.state["position"] + middle + position @ np.array(axes[:2])
    return frames


def _bristles(car: KernelCar, wheel: int) -> dict[str, Any]:
    tire, ring = car.spec["tire"], car.rings[wheel]
    count, dt = ring["count"], ring["substep"]

    def columns(*names: str) -> Numbers:
        return np.column_stack([ring[name][:count] for name in names])

    across = coefficients_in(car.records["spec"]["tire"], brush.MODEL)["columns"][0, wheel]
    size = ring["pitch"], tire["width"][wheel] / across
    return {
        "position": columns("x", "y"),
        "patch_half_dimensions": np.tile(size, (count, 1)) / 2,
        "deformation": columns("ux", "uy"),
        "deformation_rate": columns("moved_x", "moved_y") / dt,
        "slip_velocity": -columns("slid_x", "slid_y") / dt,
        "force": columns("fx", "fy", "fz"),
        "moment": np.zeros(count),
        "potential_energy": columns("ux", "uy") ** 2 @ np.array([ring["kx"], ring["ky"]]) / 2,
        "power_loss": ring["loss"][:count] * car.spec["step_rate"],
    }


def _regions(
    car: KernelCar, wheel: int, psi: float, load_share: float, power_loss: float
) -> dict[str, Any]:
    """Split the tire's totals as a brush would, into a gripping and a trailing, sliding region."""
    tire, work, patch = car.spec["tire"], car.work, car.patch
    p, a = min(psi, 1.0), _half_length(car, wheel)
    force_share = p * (3 - 2 * p) / (3 - 3 * p + p * p)
    shares, totals = (
        np.array([1 - force_share, force_share]),
        [work[f][wheel] for f in ("fx", "fy")],
    )
    tangential = np.outer(shares, totals)
    x = np.copysign(a, work["forward_speed"][wheel]) * np.array([p, p - 1])
    # The tread is a spring of rate K / L, whose deflection both regions share.
    rates = np.array(
        [patch[f"stiffness_{n}"][wheel] / patch[f"relaxation_{n}"][wheel] for n in "xy"]
    )
    deflection = totals / rates
    sliding = work["forward_speed"][wheel] - work["tread_speed"][wheel], work["side_speed"][wheel]
    return {
        "position": np.column_stack([x, [0, 0]]),
        "patch_half_dimensions": np.column_stack(
            [[a * (1 - p), a * p], [tire["width"][wheel] / 2] * 2]
        ),
        "deformation": np.array([deflection, deflection]),
        "deformation_rate": np.zeros((2, 2)),
        "slip_velocity": np.outer([0, p > 0], sliding),
        "force": np.column_stack(
            [tangential, work["fz"][wheel] * np.array([1 - load_share, load_share])]
        ),
        "moment": shares * (work["mz"][wheel] - x @ tangential[:, 1]),
        "potential_energy": tangential @ deflection / 2,
        "power_loss": np.array([0, power_loss]),
    }
