"""Cars that the step cannot carry, and a state that runs away all the same."""

import math

import numpy as np
import pytest

import racer
from racer.cli.main import main
from tests.sim import soak

KART = {"car.body.mass": 40, "car.body.inertia": [8, 14, 18]} | {
    f"car.{axle}.{key}": value
    for axle in ("front", "rear")
    for key, value in {"wheel_mass": 1.5, "wheel_inertia": 0.05}.items()
}
pytestmark = pytest.mark.filterwarnings("ignore:.*is made for a load")


@pytest.mark.parametrize("seeds", np.arange(60).reshape(6, -1), ids=str)
def test_random_cars_stay_finite_and_make_no_energy(seeds):
    assert any([soak.drive(seed) for seed in seeds])  # noqa: C419


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"car.rear.wheel_mass": 1, "tire.vertical_stiffness": 3e6}, "rear.wheel_mass"),
        (
            {"car.front.anti_roll_bar": 5e6, "car.front.wheel_mass": 22}
            | {"car.body.inertia": [85, 1280, 1450]},
            "front.anti_roll_bar",
        ),
        ({"car.body.mass": 50_000, "car.body.length": 20}, "body.inertia"),
        (KART | {"environment.air_density": 100, "car.aero.cd": 5}, r"\[aero\]"),
    ],
)
def test_a_car_too_stiff_or_light_is_refused_by_key_and_a_shorter_step_carries_it(changes, key):
    changes |= {"physics.step": 0.002}
    with pytest.raises(racer.InputError, match=f"{key}.*shorten physics.step"):
        racer.Simulation(track="flat", settings=changes)
    sim = racer.Simulation(track="flat", settings=changes | {"physics.step": 0.0001})
    sim.reset(10, height=0.3)
    assert sim.run(racer.Controls(steer=0.3, gear=0), 3)["speed"].max() < 11


def test_wheels_that_outweigh_the_body_in_pitch_are_refused():
    with pytest.raises(racer.InputError, match="wheel_inertia"):
        racer.Simulation(car="formula", track="flat", settings={"car.front.wheel_inertia": 100})


@pytest.mark.parametrize("changes", [{"car.body.mass": 15_000}, {"car.body.length": 18}])
def test_a_body_with_little_inertia_for_its_size_lands_and_comes_to_rest(changes):
    sim = racer.Simulation(track="flat", settings=changes)
    sim.reset(5, height=1.5)
    sim._car.state["attitude"] = 0.1, math.sqrt(0.98), 0.1, 0  # nearly on its roof
    log = sim.run(racer.Controls(gear=0), 20)
    assert log["impact_force"][-1] > 0 and log["speed"][-1] < 0.01


def test_a_car_that_jacks_itself_up_on_a_wavy_road_starts_on_the_ground():
    jacking = {f"car.{axle}.roll_center_height": 1.5 for axle in ("front", "rear")}
    jacking |= {
        "car.rear.toe_deg": 10,
        "car.body.cg_height": 1,
        "car.body.inertia": [600, 2e3, 2e3],
    }
    wave = {"amplitude": 1.2, "wavelength": 80, "heading": 1.2}
    sim = racer.Simulation(track="flat", settings=jacking | {"track.road.harmonics": [wave]})
    for speed in range(5, 30):
        sim.reset(speed)
        assert 0.3 < sim["z"] < 1.6 and sim.run(duration=0.3)["speed"].max() < speed + 1


@pytest.mark.parametrize(
    ("car", "settings"),
    [
        ("gt", {"track.road.patch": {"friction": 0.1, "x": [-99, 999], "y": [0, 99]}}),
        ("hatch", {"environment.wind": [0, 30, 0]}),
    ],
    ids=["split grip", "crosswind"],
)
def test_reset_holds_the_heading(car, settings):
    sim = racer.Simulation(car=car, track="flat", settings=settings)
    sim.reset(30)
    assert abs(sim["yaw"]) < 1e-4 and abs(sim["yaw_rate"]) < 0.01


@pytest.fixture
def runaway_engine(monkeypatch):
    """Let in an engine that has a torque of 1e90 N m past 6000 rpm."""

    def spoil(spec, name):
        spec["torque_value"][7:9] = 1e90

    monkeypatch.setattr("racer.sim.build.check_step", spoil)


@pytest.mark.parametrize("controls", [racer.Controls(throttle=1), lambda _: racer.Controls(0, 1)])
def test_a_run_stops_with_the_time_and_keeps_its_rows_and_its_recording(
    runaway_engine, controls, tmp_path
):
    sim = racer.Simulation(track="flat", settings={"aids.traction_control": False})
    sim.record(tmp_path / "live.racer")
    with pytest.raises(racer.NotFiniteError) as stop:
        sim.run(controls, 10)
    log, end = stop.value.log, sim.steps / 1000
    assert f"at t = {end:.3f} s" in str(stop.value) and 0 < end - log["t"][-1] < 0.0101
    assert np.isfinite(log.rows).all() and 5900 < log["rpm"][-1] < 6010
    with pytest.raises(racer.NotFiniteError):
        sim.step()
    sim.recover()
    sim.step(steps=500)
    sim.stop_recording()
    assert racer.verify(tmp_path / "live.racer", exact=True)["t"][-1] > end + 0.49


def test_the_command_saves_the_drive_so_far(runaway_engine, tmp_path, capsys):
    out = tmp_path / "drive.racer"
    assert (
        main(["run", "acceleration", "--set", "aids.traction_control=false", "--out", str(out)])
        == 2
    )
    assert "stopped being finite at t = " in capsys.readouterr().err
    log = racer.verify(out, exact=True)
    assert log["t"][0] == 0 and log["rpm"][-1] > 5900


def test_a_long_overhang_meets_a_wavy_road_without_a_jump_in_energy():
    wave = {"amplitude": 0.3, "wavelength": 25}
    settings = {"car.body.length": 20, "track.road.harmonics": [wave]}
    sim = racer.Simulation(track="flat", settings=settings)
    sim.reset(30, height=1)
    log = sim.run(racer.Controls(gear=0), 5)
    assert log["impact_force"].any()
    assert abs(log["energy_error"]).max() < 0.02 * log["energy_lost"][-1]
