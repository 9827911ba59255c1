"""A user's controller beside the computer driver, and the maneuvers' own options."""

from dataclasses import replace

import numpy as np
import pytest

import racer
from racer.cli.main import main

SOURCE = """
import racer

def motors(sim):
    return racer.Controls(drive_torque=(100, 100, 100, 100))

def broken(sim, controls):
    return 1 / (sim["t"] < 0.5) and controls
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    return tmp_path / "mine.py"


@pytest.mark.parametrize("what", ["braking", "step_steer", "brake_in_turn"])
def test_one_that_changes_nothing_gives_the_same_bits(what):
    alone, beside = racer.run(what), racer.run(what, controller=lambda sim, controls: controls)
    assert alone.log.rows.tobytes() == beside.log.rows.tobytes()


def test_it_may_change_the_drivers_controls():
    def gentle(sim, controls):
        return replace(controls, brake=0.25 * controls.brake)

    run = racer.run("braking", controller=gentle)
    assert run.log["brake"].max() == 0.25
    assert (
        run.metrics["stopping_distance"] > 1.5 * racer.run("braking").metrics["stopping_distance"]
    )


def test_its_torques_add_to_the_drivers(file):
    alone, helped = (
        racer.run("coastdown", duration=2, controller=given) for given in (None, f"{file}:motors")
    )
    setup = alone.build.setup
    gained = (helped.log["ax"] - alone.log["ax"])[100:].mean()
    assert gained == pytest.approx(400 / setup.front_tire.radius / setup.car.body.mass, rel=0.06)


@pytest.mark.usefixtures("hasty_driver")
def test_it_rides_through_the_practice_and_the_lap():
    def governor(sim, controls):
        return replace(controls, throttle=controls.throttle * float(sim["speed"] < 12))

    ring = [[12 * z.real, 20 * z.imag, 0, 5, 0] for z in np.exp(1j * np.arange(12) * np.pi / 6)]
    setup = {"car": "formula", "settings": {"track.circuit.points": ring}}
    lap = racer.run("lap", controller=governor, **setup).metrics
    assert (
        lap["lap_valid"]
        and lap["top_speed"] < 12.5 < racer.run("lap", **setup).metrics["top_speed"]
    )


def test_its_recording_verifies_without_it(file, tmp_path):
    kept = tmp_path / "stop.racer"
    assert main(["run", "braking", "--controller", f"{file}:motors", "--out", str(kept)]) == 0
    file.unlink()
    racer.verify(kept, exact=True)
    assert racer.Log.load(kept)["drive_torque_rl"][-1] == 100


def test_it_is_a_key_of_a_comparison_and_of_a_sweep(file):
    result = racer.compare("coastdown", b={"controller": f"{file}:motors"}, duration=2)
    assert result.mode == "line" and result.b.log["speed"][-1] > result.a.log["speed"][-1] + 1
    weak = {"car.brakes.torque": 2000}
    table = racer.sweep("braking", {"controller": ["none", f"{file}:motors"]}, settings=weak)
    alone, helped = table["stopping_distance"]
    assert helped / alone == pytest.approx(2000 / 1600, rel=0.03)


@pytest.mark.parametrize(
    ("what", "name", "said"),
    [
        ("braking", "broken", r"mine.py.*line 8.*ZeroDivisionError.*at 0.50 s"),
        ("braking", "motor", "Did you mean 'motors'"),
        ("envelope", "motors", "nobody drives envelope"),
    ],
)
def test_a_mistake_gets_a_clear_error(file, what, name, said):
    with pytest.raises(racer.InputError, match=said):
        racer.run(what, controller=f"{file}:{name}")


def test_a_maneuver_takes_its_own_options_and_no_others():
    circle = racer.run("skidpad", radius=12).metrics
    assert circle["speed_at_max"] ** 2 / 12 == pytest.approx(9.81 * circle["max_lateral_g"], 0.04)
    assert racer.run("step_steer", ay=6).log["ay"][-1] == pytest.approx(6, rel=0.03)
    with pytest.raises(racer.InputError, match="braking takes no radius"):
        racer.run("braking", radius=12)
    with pytest.raises(racer.InputError, match="radius belongs to the maneuver"):
        racer.compare("skidpad", b={"radius": 12})
