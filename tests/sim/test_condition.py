"""Heat, pressure, wear and water, against a prototype, rules of thumb and closed forms."""

import csv

import numba
import numpy as np
import pytest

import racer
from racer import Controls, Simulation
from racer.cli.main import main
from racer.physics.channels import WHEELS
from racer.physics.jit.records import opened
from racer.physics.registry import MODELS
from racer.physics.tire.condition import KELVIN, condition_tires
from tests.support import shared_file

ON = {"physics.tire_condition": True}
WARM = ON | {"physics.tires_start": "warm"}
DONUT = Controls(throttle=1, steer=0.7)


def car(name="gt", *changes, **more):
    settings = {key: value for change in changes for key, value in change.items()}
    return Simulation(car=name, **{"track": "flat"} | more, settings=settings)


def cruise(sim, speed, seconds):
    """Return the channels at the end of each second."""
    sim.reset(speed)
    seen = []
    for _ in range(seconds):
        sim.step(Controls(throttle=np.clip(0.2 + 0.15 * (speed - sim["vx"]), 0, 1)), 1000)
        seen.append(sim.channels())
    return {name: np.array([row[name] for row in seen]) for name in seen[0]}


def zones(sim, wheel):
    return [sim[f"tread_{zone}_{wheel}"] for zone in ("left", "centre", "right")]


@numba.njit
def feed(cars, roads, rows, first, steps):
    """Work the tires by rows of 0.1 s: speed, fz, fy, sin camber, slip and rolling power."""
    car = opened(cars[0])
    for n in range(first, first + steps):
        speed, fz, fy, camber, slip, rolling = rows[n // 10 % len(rows)]
        work, tread = car.work, car.state.tread
        work.tread_speed, work.forward_speed, work.side_speed = speed, speed - 1.0, 0.0
        work.fz, work.fy, work.sin_camber, work.fx = fz, fy, camber, slip
        work.deflection_rate = work.road_drag = 0.0
        work.rolling_torque = (1.0 + tread.more_rolling) * car.spec.tire.radius * (rolling / speed)
        condition_tires(car.spec, car.state, work, opened(roads[0]), 0.01)


@pytest.mark.parametrize(
    "case", ["roadster_club_fr", "gt_club_fr", "gt_speedway_rl", "formula_autocross_rr"]
)
def test_it_follows_the_prototype_through_twenty_minutes_of_laps(case):
    rows = np.loadtxt(shared_file(f"references/inputs_{case}.csv"), delimiter=",", skiprows=1)
    with shared_file("references/condition_results.csv").open() as file:
        table = [row for row in csv.DictReader(file) if row["case"] == case]
    sim, seen = car(case.split("_")[0], ON), []
    kernel, names = sim._car, ("carcass", "gas", "left", "centre", "right", "wear")
    c = kernel.state["condition"]
    for step in range(0, 120_000, 100):
        feed(kernel.records, sim.road.tables.table, rows, step, 100)
        seen.append([c["carcass"][0], c["gas"][0], *c["bulk"][:, 0], 1e3 * c["worn"][:, 0].mean()])
    assert len(table) == 4
    for row in table:
        last_lap = np.mean(seen[: 60 * int(row["minutes"])][-round(len(rows) / 10) :], axis=0)
        assert last_lap == pytest.approx([float(row[name]) for name in names], rel=0.03)


def test_a_road_tire_gains_about_a_psi_in_five_minutes_and_rolls_harder_cold():
    log = cruise(car("roadster", ON), 80 / 3.6, 1200)
    pressure, lost = log["pressure_fl"], log["lost_rolling"]
    assert pressure[-1] - pressure[0] == pytest.approx(4 * 6895, rel=0.3)
    assert (lost[15] - lost[5]) / (lost[-1] - lost[-11]) - 1 == pytest.approx(0.3, rel=0.3)


@pytest.mark.parametrize("model", MODELS)
def test_a_drift_cooks_the_rears_and_both_ledgers_close(model):
    sim = car("gt", WARM, {"aids.traction_control": False}, tire_model=model)
    log = sim.run(DONUT, 8)
    assert sim["tread_temperature_rr"] > sim["tread_temperature_fr"] + 20
    assert sim["wear_rr"] > 3 * sim["wear_fr"] > 0 and sim["grip_left_rr"] < 0.95
    assert all(abs(sim[f"heat_error_{w}"]) < 1e-9 * sim[f"heat_in_{w}"] for w in WHEELS)
    assert abs(log["energy_error"]).max() < 1e-3 * sim["energy_in"]
    heat = sum(sim[f"heat_in_{wheel}"] for wheel in WHEELS)
    assert heat == pytest.approx(sim["lost_tire_slip"] + sim["lost_rolling"], rel=0.03)


def test_camber_cooks_the_inner_edges_and_pressure_the_middle():
    cruise(sim := car("gt", ON, {"car.front.camber_deg": -5}), 50, 120)
    assert np.argmax(zones(sim, "fl")) == 2 and np.argmax(zones(sim, "fr")) == 0
    for cold, sign in ((260_000, 1), (90_000, -1)):
        filled = {"car.front.camber_deg": 0, "tire.condition.cold_pressure": cold}
        cruise(sim := car("gt", ON, filled), 50, 120)
        left, centre, right = zones(sim, "fl")
        assert min(sign * (centre - left), sign * (centre - right)) > 2


@pytest.mark.parametrize("model", MODELS)
def test_a_wet_road_takes_its_share_of_any_models_grip(model):
    def sliding(wetness):
        sim = car("roadster", {"environment.wetness": wetness, "aids.abs": False}, tire_model=model)
        sim.reset(15)
        sim.run(Controls(brake=1, handbrake=1, gear=0), 0.8)
        return sim["ax"]

    assert sliding(1) / sliding(0) == pytest.approx(0.8, abs=0.04)


def test_speed_low_pressure_and_a_lack_of_grooves_each_lift_a_tire():
    def grip(speed, tire="wet_300", **condition):
        values = {f"tire.condition.{name}": value for name, value in condition.items()}
        sim = car("gt", {"environment.water_depth": 0.002}, values, tire=tire)
        sim.reset(speed)
        sim.step(steps=20)
        return sim["grip_left_fl"]

    assert grip(1) == pytest.approx(0.88, abs=0.01) and grip(40) < 0.1
    assert grip(20, pressure=120e3) < 0.7 * grip(20) and grip(20, fill=1) < 0.9 * grip(20)


def test_a_puddle_takes_the_grip_of_the_wheels_that_are_in_it():
    puddle = {"x": 20, "y": 2, "top": 10, "width": 4, "water_depth": 0.005}
    (sim := car("roadster", {"track.features": [puddle]})).reset(30)
    log = sim.run(Controls(), 2)
    assert log["grip_left_fl"].min() < 0.1 and log["grip_left_fl"][-1] == 1
    assert log["water_depth_fl"].max() == 0.005 and log["grip_left_fr"].min() == 1


def test_it_starts_cold_rewinds_exactly_and_outlasts_a_recovery(tmp_path):
    sim = car("gt", ON, {"aids.traction_control": False}, track="club")
    assert zones(sim, "rr") == [20 + KELVIN] * 3 and sim["pressure_rr"] == pytest.approx(140e3)
    sim.record(tmp_path / "hot.racer")
    sim.run(DONUT, 2.005)
    saved = sim.snapshot()
    sim.run(DONUT, 1)
    after, hot = sim.state_hash(), zones(sim, "rr")
    sim.restore(saved)
    sim.run(DONUT, 1)
    assert sim.state_hash() == after
    sim.recover()
    assert zones(sim, "rr") == hot and min(hot) > 25 + KELVIN
    sim.run(DONUT, 1)
    sim.stop_recording()
    assert main(["verify", str(tmp_path / "hot.racer"), "--exact"]) == 0
    sim.reset()
    assert sim["wear_rr"] == 0


def test_the_shadow_tire_has_a_condition_of_its_own():
    sim = car("gt", {"aids.traction_control": False})
    sim.set_shadow(ON)
    sim.run(DONUT, 3)
    assert sim["wear_rr"] == 0 < sim.shadow_channels()["wear_rr"]


def test_over_a_stint_lap_times_fall_and_then_rise():
    laps = racer.run("stint", car="gt", laps=12).laps
    times = np.array([lap["lap_time"] for lap in laps])
    best = times.argmin()
    assert all(lap["lap_valid"] for lap in laps) and 2 < best < 9
    assert (np.diff(times[: best + 1]) < 0).all() and (np.diff(times[best:]) > 0).all()
