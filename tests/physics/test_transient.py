"""Standstill, reverse and relaxation, on one wheel of 400 kg."""

import math

import numpy as np
import pytest

from racer import Tire
from tests.physics.one_wheel import RADIUS, STEP, OneWheel
from tests.support import elastic_tire, worked_tire
from tests.tires.brush import analytic_brush

WRAPPED = [0, 1, 2, 3, 8, 100]
ROLLING = ["spring3d", "brush"]


@pytest.fixture
def wheel(tmp_path):
    def make(law, **body):
        if law in ROLLING:
            return OneWheel(Tire.load(elastic_tire(tmp_path), law), "native", **body)
        return OneWheel(Tire.load(worked_tire(tmp_path)), law, **body)

    return make


@pytest.mark.parametrize("law", WRAPPED + ROLLING)
@pytest.mark.parametrize(("axis", "settles_by"), [("x", 0.0025), ("y", 0.010)])
def test_a_braked_wheel_holds_on_a_30_percent_slope(wheel, law, axis, settles_by):
    angle, weight = math.atan(0.3), 400 * 9.81
    forces = {"load": weight * math.cos(angle), f"pull_{axis}": weight * math.sin(angle)}
    place = wheel(law).run(20, brake=5000, **forces)[axis]
    assert np.ptp(place[5000:]) < 1e-4
    if law in WRAPPED:
        assert place[-1] == pytest.approx(settles_by, rel=0.1)


def test_a_locked_stop_takes_the_worked_distance_and_hardly_springs_back(wheel):
    stop = wheel(8).run(6, vx=20, omega=0, brake=1e5)
    assert stop["x"][-1] == pytest.approx(27.9, abs=0.1)
    assert stop["x"].max() - stop["x"][-1] == pytest.approx(0.025, abs=0.003)


@pytest.mark.parametrize("law", WRAPPED + ROLLING)
def test_reverse_mirrors_a_start_forward(wheel, law):
    forward, backward = (wheel(law).run(4, drive=torque)["vx"] for torque in (500, -500))
    assert forward[-1] == pytest.approx(16.21, abs=0.02)
    assert backward == pytest.approx(-forward, abs=1e-6)


@pytest.mark.parametrize("speed", [10, 20, 40])
def test_side_force_builds_up_over_the_relaxation_length(wheel, speed):
    force = wheel(8).hold(1, speed, 0, 0.002)["fy"]
    distance = speed * STEP * np.arange(1, len(force) + 1)
    reach = np.interp(1 - 1 / math.e, force[:200] / force[-1], distance[:200])
    assert reach == pytest.approx(0.5, abs=0.025)


@pytest.mark.parametrize("law", [3, 8, *ROLLING])
@pytest.mark.parametrize(("mass", "inertia"), [(400, 1), (800, 0.3), (100, 3)])
def test_wheelspin_recovers_and_free_rolling_passes_through_zero(wheel, law, mass, inertia):
    rig = wheel(law, mass=mass, inertia=inertia)
    spinning = rig.run(0.15, vx=5, omega=5 / RADIUS, drive=6 * mass + 300 * inertia)
    assert spinning["omega"][-1] * RADIUS > 1.5 * spinning["vx"][-1]
    uphill = rig.run(25, drive=0, pull_x=-0.8 * mass)[4000:]
    assert uphill["vx"][0] > 1 and uphill["vx"][-1] < -1
    spin_up = 0.8 * mass * inertia / (inertia + mass * RADIUS**2)  # the force that slows the wheel
    assert uphill["fx"] == pytest.approx(spin_up, abs=0.005 * 9.81 * mass)


@pytest.mark.parametrize("law", WRAPPED + ROLLING[:1])
@pytest.mark.parametrize("speed", [2, 30])
def test_the_transient_settles_on_the_steady_law(tmp_path, law, speed):
    tire = (
        Tire.load(elastic_tire(tmp_path), law)
        if law in ROLLING
        else Tire.load(worked_tire(tmp_path))
    )
    method = "native" if law in ROLLING else law
    for kappa, t in [(-0.01, 0.02), (-0.05, 0.07), (0.3, -0.2), (-1, 0.18)]:
        held, steady = (
            OneWheel(tire, method).hold(6, speed, kappa, t)[-1],
            tire.forces(4000, kappa, math.atan(t), method=method),
        )
        assert [held[f] for f in ("fx", "fy", "mz")] == pytest.approx(
            [steady.fx, steady.fy, steady.mz], abs=0.05
        )


def worst_patch_error(folder, rows, ky=80000, damping=0.0):
    tire = Tire.load(elastic_tire(folder, ky, rows=rows, columns=1, damping=damping), "brush")
    worst = 0
    for speed in (5.03, 20.7, 59.9, -11.3):
        for kappa, t in [(0.02, 0), (0, 0.05), (-0.05, 0.07), (0.06, -0.03), (-0.3, 0.1)]:
            steps = OneWheel(tire, "native").hold(1, speed, kappa, t)[100:]
            way = np.sign(speed)
            fx, fy, _ = analytic_brush(way * kappa, t, ky=ky)
            worst = max(worst, abs(steps["fx"].mean() - way * fx), abs(steps["fy"].mean() - fy))
    return worst


def test_the_patch_converges_to_the_analytic_brush(tmp_path):
    errors = [worst_patch_error(tmp_path, rows) for rows in (10, 20, 40)]
    assert np.all(np.array(errors) < [28, 3.4, 0.85])
    assert errors[0] > 3 * errors[1] > 9 * errors[2]
    assert worst_patch_error(tmp_path, 20, damping=0.03) < 45


def test_with_unequal_stiffnesses_the_closed_form_is_only_near_the_patch(tmp_path):
    assert 50 < worst_patch_error(tmp_path, 40, ky=60000) < 190


@pytest.mark.parametrize("law", ROLLING)
def test_work_on_the_tread_is_stored_or_lost(wheel, law):
    rig, rng = wheel(law), np.random.default_rng(0)
    parts = [rig.hold(0.01, 3, 0, 0)]
    for _ in range(200):
        parts.append(rig.hold(0.02, rng.uniform(-30, 30), rng.normal(0, 0.2), rng.normal(0, 0.1)))
    steps = np.concatenate(parts)
    assert steps["loss"].min() >= 0
    assert np.cumsum(steps["work"] - steps["loss"]) == pytest.approx(steps["stored"], abs=1e-6)
    sliding = np.array([steps["vx"] - RADIUS * steps["omega"], steps["vy"]])
    outside = -STEP * (sliding * [steps["fx"], steps["fy"]]).sum()
    assert steps["work"].sum() == pytest.approx(outside, rel=0.02)
