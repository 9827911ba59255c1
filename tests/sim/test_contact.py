import numpy as np
import pytest

from racer import Controls, Simulation
from racer.physics.channels import WHEELS
from racer.physics.registry import MODELS

BRAKING_IN_A_TURN = Controls(steer=0.07, brake=0.35)


def cornering(model, speed=25, **settings):
    sim = Simulation(track="flat", tire_model=model, settings=settings)
    sim.reset(speed, yaw=1)
    sim.step(BRAKING_IN_A_TURN, 700)
    return sim


@pytest.mark.parametrize("speed", [25, -8])
@pytest.mark.parametrize("model", [model.name for model in MODELS])
def test_elements_sum_to_the_tires_totals(model, speed):
    sim = cornering(model, speed)
    for wheel in WHEELS:
        patch = sim.contact_patch(wheel)
        assert len(patch) == (90 if model == "brush" else 2)
        assert patch.total_force == pytest.approx([sim[f"{f}_{wheel}"] for f in ("fx", "fy", "fz")])
        assert patch.total_moment == pytest.approx(sim[f"mz_{wheel}"])
        assert patch.power_loss.sum() == pytest.approx(sim[f"power_loss_{wheel}"])
        assert patch.peak_pressure * patch.patch_area == pytest.approx(patch.force[:, 2])
        assert patch.power_loss.min() >= 0 and patch.potential_energy.min() >= 0
        ahead, load = np.sign(speed) * patch.position[:, 0], patch.force[:, 2]
        assert (ahead * load)[patch.sliding].sum() <= 1e-3 * load.sum()  # sliding starts behind


def test_bristles_grip_at_the_front_and_slide_at_the_friction_limit_behind():
    sim = cornering("brush")
    patch = sim.contact_patch("fr")
    loaded = patch.force[:, 2] > 0
    mu = np.array([sim["peak_fx_fr"], sim["peak_fy_fr"]]) / sim["fz_fr"]
    usage = np.hypot(*(patch.force[:, :2] / mu).T) / np.maximum(patch.force[:, 2], 1e-30)
    assert usage[patch.sliding] == pytest.approx(1) and usage.max() <= 1 + 1e-12
    assert patch.sliding.sum() / loaded.sum() == pytest.approx(sim["psi_fr"], abs=0.12)
    assert (patch.force * patch.slip_velocity).sum(axis=1)[patch.sliding].max() < 0
    assert patch.potential_energy.sum() == pytest.approx(
        sim.snapshot().car.patch["tread_energy"][1]
    )
    assert not patch.deformation[~loaded].any()
    assert patch.deformation[:, 2].max() == pytest.approx(sim["fz_fr"] / 240000, rel=0.03)


def test_an_element_knows_its_place_in_the_world():
    sim = Simulation(
        track="flat", tire_model="brush", settings={"tire.columns": 2, "tire.rows": 10}
    )
    sim.reset(position=(10, 20), yaw=np.pi / 2)
    patch = sim.contact_patch("fl")
    assert patch.patch_frame[:, :3, 3].mean(axis=0) == pytest.approx(
        [10 - 1.495 / 2, 20 + 0.48 * 2.31, 0], abs=0.01
    )
    element = patch[7]
    assert (element.which_surface, element.element_id) == (1, 7)
    assert element.patch_frame[:3, 0] == pytest.approx([0, 1, 0], abs=0.002)
    assert element.patch_half_dimensions == pytest.approx([0.062 / 10, 0.205 / 4])


def test_steering_at_rest_winds_the_bristles_up():
    sim = Simulation(track="flat", tire_model="brush")
    sim.run({"t": [0, 1], "steer": [0, 0.5]})
    radius = np.hypot(0.062, 0.205 / 2)  # no bristle is further from the middle
    assert -1.1 * sim["fz_fl"] * radius < sim["mz_fl"] < -0.3 * sim["fz_fl"] * radius
