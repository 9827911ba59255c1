"""A controller's own torque at each wheel."""

import numpy as np
import pytest

import racer
from racer.cli.main import main
from racer.physics.channels import WHEELS

NO_LOSSES = {"car.aero.cd": 0, "tire.rolling_resistance": 0}


def rolling(speed, **settings):
    sim = racer.Simulation(track="flat", settings=NO_LOSSES | settings)
    sim.reset(speed, gear=0)
    return sim


@pytest.mark.parametrize(("control", "way"), [("drive_torque", 1), ("brake_torque", -1)])
def test_torque_accelerates_the_mass_and_the_wheels_inertia(control, way):
    sim = rolling(20)
    log = sim.run(racer.Controls(gear=0, **{control: [100, 100, 150, 150]}), 3)
    radius = np.mean([log["vx"][0] / log[f"omega_{wheel}"][0] for wheel in WHEELS])
    expected = way * 500 / radius / (1090 + 4 * 0.95 / radius**2)
    assert log["ax"][150:].mean() == pytest.approx(expected, rel=0.01)
    assert abs(log["energy_error"][-1]) < 1e-3 * abs(500 / radius * log["distance"][-1])


def test_drive_on_the_right_wheels_turns_the_car_left():
    log = rolling(15).run(racer.Controls(gear=0, drive_torque=[-200, 200, -200, 200]), 2)
    assert log["yaw_rate"][-1] > 0.02 and log["speed"][-1] == pytest.approx(15, rel=0.02)


def test_a_brake_locks_its_own_wheel_in_spite_of_abs_and_never_drives_it():
    log = rolling(20).run(racer.Controls(gear=0, brake_torque=[3000, 0, 0, 0]), 0.5)
    assert log["omega_fl"].min() == 0 == log["omega_fl"][-1] and log["omega_fr"][-1] > 50


def test_a_motor_stops_at_its_top_speed():
    sim = rolling(0, **{"environment.grip": 0.05})
    log = sim.run(racer.Controls(gear=0, drive_torque=[3000, 3000, -3000, -3000]), 5)
    radius = sim.setup.front_tire.radius
    assert 140 < log["omega_fl"].max() * radius < 156 > -log["omega_rl"].min() * radius > 140


def own_abs(sim):
    torques = [np.clip(12000 * (0.2 + sim[f"kappa_{wheel}"]), 0, 2000) for wheel in WHEELS]
    return racer.Controls(gear=0, brake_torque=torques)


def test_a_controllers_drive_replays_and_its_export_drives_again(tmp_path, capsys):
    sim = racer.Simulation(track="flat")
    sim.reset(25)
    with_recorder = sim.record(tmp_path / "live.racer").path
    sim.run(own_abs, 1.5, control_rate=500)
    sim.stop_recording()
    assert racer.verify(with_recorder, exact=True)["brake_torque_rl"].max() > 300

    sim.reset(25)
    log = sim.run({"t": [0, 1, 2], "brake_torque_fl": [0, 600, 0], "drive_torque_rr": 200})
    assert log["brake_torque_fl"][50] == pytest.approx(300)
    log.save(tmp_path / "drive.csv")
    again = ["run", tmp_path / "drive.csv", "--track", "flat", "--speed", 25]
    assert main([*map(str, again), "--out", str(tmp_path / "again.racer")]) == 0
    assert racer.Log.load(tmp_path / "again.racer")["yaw"] == pytest.approx(log["yaw"], abs=1e-6)
    assert log["yaw"][-1] > 0.02


@pytest.mark.parametrize(
    "wrong",
    [
        {"drive_torque": 100},
        {"drive_torque": [1, 2, 3]},
        {"drive_torque": [0, 0, 0, 1e9]},
        {"brake_torque": [0, 0, -1, 0]},
        {"brake_torque": "1234"},
    ],
)
def test_bad_torques_are_refused(wrong):
    with pytest.raises(racer.InputError, match=next(iter(wrong))):
        racer.Controls(**wrong)
