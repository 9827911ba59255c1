import math

import numpy as np
import pandas as pd
import pytest

import racer
from racer import Controls, InputError, Simulation
from racer.physics.channels import CHANNEL_NAMES
from racer.recording.journal import Change, Driving
from racer.sim.car_data import KernelCar
from tests.support import run_python

TURN = Controls(steer=0.1, throttle=0.4)


@pytest.fixture
def sim():
    sim = Simulation(track="flat")
    sim.reset(speed=20)
    return sim


def test_importing_racer_loads_no_window_or_plotting_library():
    code = "import racer, sys; racer.Simulation; print({'pygame', 'matplotlib'} & set(sys.modules))"
    assert run_python("-c", code).stdout.strip() == "set()"


@pytest.mark.parametrize(("speed", "gear"), [(0, 1), (5, 1), (25, 3), (55, 6), (-4, -1)])
def test_a_reset_rolls_straight_in_a_fitting_gear(speed, gear):
    sim = Simulation(track="flat", settings={"track.road.slope": [0.05, 0.02]})
    sim.reset(speed, position=(30, -40), yaw=7)
    found = [sim[name] for name in ("t", "x", "y", "yaw", "vx", "gear_engaged", "distance")]
    assert found == pytest.approx([0, 30, -40, 7, speed, gear, 0], abs=1e-3)
    log = sim.run(Controls(gear=0), 0.5)
    assert np.ptp(log["fz_fl"] + log["fz_fr"] + log["fz_rl"] + log["fz_rr"]) < 60


def test_a_run_has_both_ends_and_is_linear_between_rows(sim):
    sim.step(TURN, 500)
    log = sim.run({"t": [0, 1, 1.005], "steer": [0, 0.1, 0.1], "gear": [3, 4, None]}, rate=10)
    assert log["t"] == pytest.approx([*np.linspace(0.5, 1.5, 11), 1.505])
    assert log["steer"][:11] == pytest.approx(np.linspace(0, 0.1, 11))
    assert list(log["gear"]) == [3] * 10 + [4, -2]
    assert sim.channels() == {name: log[name][-1] for name in CHANNEL_NAMES}
    assert (log.units["speed"], log.to_arrow().num_rows) == ("m/s", 12)


def test_the_state_does_not_depend_on_how_steps_are_grouped_or_logged(sim):
    start, hashes = sim.snapshot(), set()
    for drive in (
        lambda: sim.step(TURN, 120_300),
        lambda: [sim.step(TURN, 300) for _ in range(401)],
        lambda: sim.run(TURN, 120.3, rate=7),
        lambda: sim.run({"t": [0], "steer": [0.1], "throttle": [0.4]}, 120.3),
        lambda: sim.run(lambda _: TURN, 120.3, rate=3, control_rate=8),
    ):
        sim.restore(start)
        drive()
        hashes.add(sim.state_hash())
    sim.step(TURN)
    assert len(hashes) == 1 and sim.state_hash() not in hashes


def test_a_function_logs_the_same_rows_as_held_controls(sim):
    start = sim.snapshot()
    held = sim.run(TURN, 1.004, rate=50)
    sim.restore(start)
    assert np.array_equal(sim.run(lambda _: TURN, 1.004, rate=50).rows[1:], held.rows[1:])


@pytest.mark.parametrize("model", ["mf52", "brush"])
def test_restore_brings_back_setup_state_and_journal(sim, model):
    sim.apply({"tire_model": model})
    sim.step(TURN, 700)
    saved, journal, first = sim.snapshot(), sim.journal, sim.run(TURN, 1)
    sim.apply({"car.body.mass": 1400, "tire_model": "spring3d", "track": "club"})
    sim.step(Controls(brake=1), 300)
    sim.restore(saved)
    assert sim.setup.car.body.mass == 1090 and len(sim.journal) == len(journal)
    assert sim.run(TURN, 1) == first


def test_the_journal_alone_reproduces_a_drive(sim):
    sim.step(TURN, 300)
    sim.step(TURN, 200)
    sim.apply({"method": 3, "car.body.mass": 1200})
    sim.run({"t": [0, 1], "brake": [0, 1]})
    sim.recover()
    sim.step(TURN, 100)
    kinds = [(type(entry), entry.step) for entry in sim.journal]
    assert kinds == [
        (Change, 0),
        (Driving, 0),
        (Change, 500),
        (Driving, 500),
        (Change, 1500),
        (Driving, 1500),
    ]
    for entry, end in zip(sim.journal, [*(step for _, step in kinds[1:]), sim.steps], strict=True):
        if isinstance(entry, Change):
            car = entry.car.copy()
        else:
            car.advance(entry.controls, end - entry.step)
    assert car.state_hash() == sim.state_hash()


@pytest.mark.parametrize(
    "change",
    [
        {"car.body.mass": 1300},
        {"tire.radius": 0.35},
        {"car.body.cg_height": 0.6},
        {"track.road.friction": 0.5},
    ],
)
def test_a_change_while_moving_keeps_the_car_on_the_road(sim, change):
    sim.step(Controls(throttle=0.2), 1000)
    before = sim["speed"]
    sim.apply(change)
    log = sim.run(Controls(gear=0), 1)
    assert log["speed"][0] == pytest.approx(before) and abs(log["vz"]).max() < 0.02
    assert abs(log["kappa_fl"]).max() < 0.005


def test_a_failed_change_changes_nothing_and_files_are_not_read_again(tmp_path):
    (tmp_path / "car.toml").write_text('extends = "roadster"\nbody.mass = 1000')
    sim = Simulation(tmp_path / "car.toml", "flat")
    before = sim.setup, sim.state_hash(), len(sim.journal)
    for change in (
        {"method": 3, "car.body.mass": -1},
        {"physics.step": 0.002},
        {"car.body.inertia": [2, 2, 2]},
    ):
        with pytest.raises(InputError):
            sim.apply(change)
    assert (sim.setup, sim.state_hash(), len(sim.journal)) == before
    (tmp_path / "car.toml").write_text('extends = "roadster"\nbody.mass = 1234')
    sim.apply({"method": np.int64(3)})
    assert sim.setup.car.body.mass == 1000
    sim.apply({"car": tmp_path / "car.toml"})
    assert (sim.setup.car.body.mass, sim.build.method.number) == (1234, 3)


def test_native_falls_back_visibly():
    sim = Simulation(tire_model="pacejka89", friction_circle_method="native")
    assert sim.build.summary["method"] == "8 gafvert (no native)"
    sim.apply({"tire_model": "brush", "method": "auto"})
    assert sim.build.summary["method"] == "101 native"
    assert sim.build.summary["tire_set"].startswith("derived from mf52; RMS error Fx")


def test_a_car_on_its_roof_settles_and_is_recovered():
    sim = Simulation(settings={"car.body.cg_height": 0.95, "environment.grip": 1.6})
    sim.reset(25)
    log = sim.run(Controls(steer=0.7), 20)
    assert abs(log["roll"]).max() > 1.5 and log["speed"][-100:].max() < 0.001
    sim.recover()
    assert abs(sim["roll"]) < 0.02 and sim["speed"] < 1e-3 and sim["t"] == 20
    assert (sim["surface_fl"], sim["lap_fault"], sim["steer"]) == (0, 2, 0)


def test_yaw_is_unwrapped(sim):
    log = sim.run(Controls(steer=-0.6, throttle=0.2), 40)
    assert log["yaw"][-1] == pytest.approx(np.trapezoid(log["yaw_rate"], log["t"]), rel=0.005)
    assert log["yaw"][-1] < -3 * math.pi


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_saved_log_reads_back_exactly(sim, tmp_path, suffix):
    log, path = sim.run(TURN, 2), tmp_path / f"log.{suffix}"
    log.save(path)
    frame = (
        pd.read_csv(path, float_precision="round_trip")
        if suffix == "csv"
        else pd.read_parquet(path)
    )
    assert list(frame) == list(log) and np.array_equal(frame.to_numpy(float), log.rows)
    assert np.trapezoid(frame.speed, frame.t) == pytest.approx(frame.distance.iloc[-1], rel=1e-3)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda sim: sim["yawrate"], "Did you mean 'yaw_rate'"),
        (lambda sim: Controls(throttle=100), "throttle must be from 0 to 1"),
        (lambda sim: Controls(steer=math.nan), "finite"),
        (lambda sim: Controls(gear=1.5), "whole number"),
        (lambda sim: sim.step(Controls(gear=7)), "from -1 to 6"),
        (lambda sim: sim.step({"steer": 1}), "racer.Controls"),
        (lambda sim: sim.step(TURN, -1), "steps must be"),
        (lambda sim: sim.run(TURN), "give a duration"),
        (lambda sim: sim.run(TURN, 1e6), "24 hours"),
        (lambda sim: sim.run(TURN, 1, rate=0), "rate must be"),
        (lambda sim: sim.run({"t": [0, 1], "stear": [0, 1]}), "Did you mean 'steer'"),
        (lambda sim: sim.run({"t": [0, 0], "steer": [0, 1]}), "row 1: t must be later"),
        (lambda sim: sim.run({"t": [0, 1], "steer": [0, 1, 2]}), "2 numbers"),
        (lambda sim: sim.run(lambda _: None, 1), "racer.Controls"),
        (lambda sim: sim.reset(position=3), r"\(x, y\)"),
        (lambda sim: sim.reset(speed=math.inf), "finite"),
        (lambda sim: sim.contact_patch("front"), "fl, fr, rl, rr"),
        (lambda sim: sim.run(TURN, 0).save("log.xlsx"), "must end in"),
        (
            lambda sim: sim.apply({"car.front.wheel_mass": 1, "tire.vertical_damping": 2000}),
            "wheel_mass must be",
        ),
    ],
)
def test_bad_arguments(sim, call, complaint):
    with pytest.raises(racer.InputError, match=complaint):
        call(sim)


def test_after_ctrl_c_the_drive_goes_on_and_still_replays(monkeypatch, tmp_path):
    def interrupted(*arguments):
        advance(*arguments)
        raise KeyboardInterrupt

    sim, advance = racer.Simulation(track="flat"), KernelCar.advance
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(KernelCar, "advance", interrupted)
        sim.step(racer.Controls(throttle=1), 1500)
    sim.run(TURN, 1).save(tmp_path / "on.racer")
    assert racer.verify(tmp_path / "on.racer", exact=True)["t"][-1] == 2.5
