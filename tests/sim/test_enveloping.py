"""The tandem cams, the carcass's terms and the parking torque."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest

import racer
from racer.formats.tire_files import write_tire
from racer.physics.registry import MODELS
from tests.support import shared_file, write_toml

RADIUS, HALF_LENGTH, SHEER = 0.308, 0.062, 1e-4
MF61 = "tir/MagicFormula61_Parameters.tir"
OBSTACLES = {"step10": (0.01, 5), "step25": (0.025, 5), "cleat": (0.01, 0.05), "slot": (-0.02, 0.1)}


def block(height, top, x=0.0, **more):
    return {
        "x": x,
        "y": 0,
        "height": height,
        "rise": SHEER,
        "top": top - SHEER,
        "fall": SHEER,
    } | more


def with_features(folder, *features, **setup):
    return racer.Simulation(track=write_toml(folder / "t.toml", {"features": features}), **setup)


def felt(sim, places, yaw=0.0, start=(-5, 0)):
    """Carry the front left wheel along a line, and return the cams' height and both slopes."""
    sim.reset(position=start, yaw=yaw)
    car, way, found = sim._car.copy(), np.array([np.cos(yaw), np.sin(yaw)]), []
    car.refresh()
    spec = car.spec
    load = car.work["spring_force"][0] + spec["wheel_mass"][0] * spec["gravity"]
    spec["tire"]["half_length"] = HALF_LENGTH / np.sqrt(load / spec["tire"]["nominal_load"][0])
    for place in places:
        moved = car.copy()
        moved.state["position"][:2] += place - car.work["bottom_in_world"][:2, 0]
        moved.refresh()
        work = moved.work
        slope, tilt = work["relief_slope"][0], np.array([work[f"road_slope_{n}"][0] for n in "xy"])
        height = work["road_height"][0] + RADIUS * (np.hypot(1, slope) - 1)
        found.append((height, tilt @ way, tilt @ (-way[1], way[0])))
    return np.array(found).T


def on_a_step(offset, height):
    """The closed form: a cam whose middle is `offset` past the edge."""
    reach = np.minimum(np.maximum(-offset, 0) / RADIUS, 1)
    return np.maximum(height - RADIUS * (1 - (1 - reach**1.8) ** (1 / 1.8)), 0)


def along_x(x):
    return np.column_stack([x, np.zeros_like(x)])


@pytest.mark.parametrize("name", OBSTACLES)
def test_the_cams_match_the_reference(tmp_path, name):
    table = pd.read_csv(shared_file("references/tandem_cams.csv"))
    sim = with_features(tmp_path, block(*OBSTACLES[name], x=-SHEER / 2))
    height, slope, _ = felt(sim, along_x(table.x))
    assert abs(height - table[f"{name}_height"]).max() < 5e-5
    assert abs(slope - table[f"{name}_slope"]).max() < 1e-3


@pytest.mark.parametrize("skew", [0.0, 0.3])
@pytest.mark.parametrize("step", [0.01, 0.08])
def test_the_cams_climb_a_step_as_the_closed_form_does(tmp_path, step, skew):
    sim = with_features(tmp_path, block(step, 5, x=-SHEER))
    run = np.linspace(-0.35, 0.15, 41)
    height, slope, bank = felt(sim, np.outer(run, (np.cos(skew), np.sin(skew))), skew)
    left = 0.8 * sim.setup.front_tire.width * np.array([-1, 0, 1]) / 3
    past = run[:, None] - left * np.tan(skew)
    front, rear = (on_a_step(past + way * 0.8 * HALF_LENGTH, step) for way in (1, -1))
    assert height == pytest.approx((front + rear).mean(1) / 2, abs=2e-4)
    assert slope == pytest.approx((front - rear).mean(1) / (1.6 * HALF_LENGTH), abs=3e-3)
    assert bank == pytest.approx(np.polyfit(left, (front + rear).T / 2, 1)[0], abs=3e-3)


def test_a_measured_half_round_is_ridden_as_a_search_of_its_heights_says():
    sim = racer.Simulation(track=shared_file("crg/halfround_4in.crg"))
    fine = np.arange(0, 100, 0.001)
    heights = sim.road.survey(fine, 0)["height"]
    x = fine[heights.argmax()] + np.linspace(-0.4, 0.4, 33)
    rides = [on_a_step(-abs(fine - (x[:, None] + a)), heights).max(1) for a in (0.0496, -0.0496)]
    height, *_ = felt(sim, along_x(x), start=(x[0] - 5, 0))
    assert heights.max() > 0.1 and height == pytest.approx(np.mean(rides, 0), abs=5e-4)


def test_short_waves_are_swallowed_and_long_ones_are_not(tmp_path):
    swings = []
    for wavelength in (0.06, 1.9):
        road = {"harmonics": [{"amplitude": 0.003, "wavelength": wavelength}]}
        sim = racer.Simulation(track=write_toml(tmp_path / f"{wavelength}.toml", {"road": road}))
        swings.append(np.ptp(felt(sim, along_x(np.linspace(0, wavelength, 25)))[0]) / 0.006)
    assert swings[0] < 0.25 and swings[1] == pytest.approx(
        np.cos(2 * np.pi * 0.0496 / 1.9), abs=0.02
    )


@pytest.mark.parametrize("car", ["roadster", "gt", "formula", "rally", "hatch"])
@pytest.mark.parametrize("speed", [3, 20])
def test_a_cleat_is_swallowed_and_the_ledger_closes_over_it(tmp_path, car, speed):
    sim = with_features(tmp_path, block(0.02, 0.05, x=6), car=car)
    sim.reset(speed=speed)
    log = sim.run({"t": [0, 14 / speed], "gear": 0}, rate=1000)
    for wheel in ("fl", "rr"):
        assert 1.15 < log[f"fz_{wheel}"].max() / log[f"fz_{wheel}"][0] < 3.5
    assert log["lost_impacts"][-1] == 0  # a sheer edge is no wall to the body above it
    assert log["speed"][-1] < speed
    assert abs(log["energy_error"][-1]) < max(0.002 * log["energy_lost"][-1], 3)


def test_a_car_parked_on_an_edge_stays_still(tmp_path):
    sim = with_features(tmp_path, block(0.04, 5))
    sim.reset(position=(-sim.build.spec["hub_x"][0, 0] - 0.09, 0))
    log = sim.run({"t": [0, 8], "brake": 1}, rate=1000)
    assert np.ptp(log["fz_fl"][-1000:]) < 1 and log["speed"][-1] < 1e-4


def test_the_body_does_not_hit_cobbles_that_it_clears():
    sim = racer.Simulation(car="rally", track=shared_file("crg/belgian_block.crg"))
    sim.reset(speed=8)
    log = sim.run({"t": [0, 4], "throttle": 0.15}, rate=1000)
    assert log["lost_impacts"][-1] == 0 and np.ptp(log["fz_fl"]) > 2000
    assert abs(log["energy_error"][-1]) < 0.001 * log["energy_lost"][-1]


def test_a_kerbs_ribs_shake_the_steering_at_their_own_pace(tmp_path):
    angle = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    points = [[900 * np.sin(a), 900 - 900 * np.cos(a), 0, 10, 0] for a in angle.tolist()]
    shakes = []
    for ribs in (0.008, 0.0):
        circuit = {"points": points, "kerb_radius": 1000, "rib_height": ribs}
        sim = racer.Simulation(track=write_toml(tmp_path / f"{ribs}.toml", {"circuit": circuit}))
        sim.reset(speed=10, position=(-5, 5.5 - sim.setup.car.front.track / 2), yaw=0)
        log = sim.run({"t": [0, 1], "gear": 0}, rate=1000)
        assert (log["surface_fl"] == 1).all()
        shakes.append(abs(np.fft.rfft(log["steering_torque"][:1000]))[5:] / 500)
    assert 5 + shakes[0].argmax() == 20 and shakes[0].max() > max(0.3, 20 * shakes[1][15])


def test_rolling_resistance_radii_and_patch_match_mfeval():
    table = pd.read_csv(shared_file("references/mfeval_extras.csv"))
    for pressure, rows in table.groupby("pressure"):
        tire = racer.Tire.load(shared_file(MF61), settings={"tire.INFLPRES": pressure})
        ours = vars(tire.rolling(rows.fz, rows.speed, rows.fx, rows.fy, rows.gamma))
        for name, values in ours.items():
            assert values == pytest.approx(rows[name].to_numpy(), rel=1e-5)
        mx = tire.forces(rows.fz, 0, rows.alpha, rows.gamma, raw=True).mx
        assert mx == pytest.approx(rows.mx.to_numpy(), rel=0.01)


FLEXING = {"Q_FZ2": 20, "Q_V1": 0.001, "Q_V2": 0.04, "Q_FCY": 0.3, "Q_RE0": 0.99, "QSY5": 0.5}


def test_the_car_rolls_on_those_terms_and_keeps_its_ledger():
    settings = {f"tire.{key}": value for key, value in FLEXING.items()}
    sim = racer.Simulation(track="flat", settings=settings)
    rest = sim.run({"t": [0, 0.1]})
    assert abs(rest["travel_fl"]).max() < 1e-4
    sim.reset(speed=35)
    log = sim.run({"t": [0, 1, 6], "steer": [0, 0.025, 0.025], "throttle": 0.4})
    work, tire = sim._car.work, sim.setup.front_tire
    fz, fy, spin = work["fz"][1], work["fy"][1], log["omega_fr"][-1] * RADIUS / 16.7
    pressed = work["deflection"][1] / RADIUS + 0.99 + 0.001 * spin**2 - 1
    first = np.sqrt((tire.vertical_stiffness * RADIUS / tire.nominal_load) ** 2 - 80)
    stiffer = 1 + 0.04 * spin - (0.3 * fy / tire.nominal_load) ** 2
    assert abs(fy) > 1500
    assert fz == pytest.approx(tire.nominal_load * (first + 20 * pressed) * pressed * stiffer, 1e-3)
    assert abs(log["energy_error"]).max() < 1e-3 * log["energy_lost"][-1]


def test_those_terms_survive_a_tir_file_and_filler_is_left_out(tmp_path):
    given = FLEXING | {"ELLIPS_ORDER": 2, "ELLIPS_NWIDTH": 5, "YAW_STIFFNESS": 3000, "Q_RA1": 0.7}
    tire = racer.Tire.load("sport_205", settings={f"tire.{k}": v for k, v in given.items()})
    write_tire(path := tmp_path / "t.tir", tire.description, tire.set.model, tire.coefficients, {})
    again = racer.Tire.load(path)
    point = 5000, 40, 500, 3000, 0.05
    assert astuple(again.rolling(*point))[:3] == pytest.approx(astuple(tire.rolling(*point))[:3])
    assert again.description.patch_root == 0.7
    assert (again.description.cam_pairs, again.description.twist_stiffness) == (5, 3000)
    path.write_text(path.read_text("utf-8") + "ELLIPS_SHIFT = 999\n", "utf-8")
    with pytest.warns(UserWarning, match="ELLIPS_SHIFT cannot be 999"):
        assert racer.Tire.load(path).description.cam_shift == 0.8


@pytest.mark.parametrize("model", [model.name for model in MODELS])
def test_a_parked_tire_resists_steering_in_every_model(model):
    sim = racer.Simulation(track="flat", tire_model=model)
    log = sim.run(
        {"t": [0, 2, 3, 4, 9], "steer": [0, 0.4, 0.4, 0.4, 0], "throttle": [0, 0, 0, 0.3, 0.3]}
    )
    held = np.searchsorted(log["t"], 1.9)
    load = log["fz_fl"][held] / sim.setup.front_tire.nominal_load
    peak = 0.2 * RADIUS * log["peak_fy_fl"][held] * np.sqrt(load)
    assert log["mz_fl"][held] == pytest.approx(-peak, rel=0.3 if model == "brush" else 0.06)
    assert log["steering_torque"][held] < -10
    assert log["speed"][-1] > 3 and abs(log["mz_fl"][-1]) < 0.1 * peak
