import numpy as np
import pytest

import racer
from racer.driver import paths
from racer.driver.pilot import Pilot
from racer.lab.comparison.subjects import driven
from racer.roads.road import Pose

WEAVE = {"t": [0, 1, 2, 3, 4, 6], "steer": [0, 0.06, -0.06, 0.06, 0, 0], "throttle": 0.3}
SLIPPERY = {"tire.LMUX": 0.6, "tire.LMUY": 0.6}
DRIVES = {
    "brake_in_turn": {},
    "braking": {"settings": {"aids.auto_shift": False, "aids.auto_clutch": False}},
    "step_steer": {"tire_model": "brush", "duration": 2},
    "skidpad": {"duration": 12},
    "lane_change": {"speed": 14},
    "coastdown": {"speed": 8},
}


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """A drive by hand and by the computer, with a rewind, a change, a reset and a recovery."""
    path, sim = tmp_path_factory.mktemp("drives") / "drive.racer", racer.Simulation(track="flat")
    sim.reset(15)
    sim.record(path)
    sim.step(racer.Controls(steer=0.05, throttle=0.3), 1503)
    saved = sim.snapshot()
    sim.step(racer.Controls(steer=0.1, brake=0.3), 1000)
    sim.restore(saved)
    sim.step(racer.Controls(steer=-0.05, throttle=0.3), 1000)
    sim.apply({"car.body.mass": 1200})
    sim.step(racer.Controls(steer=-0.05), 1000)
    sim.reset(10, position=(0, 50))
    sim.step(Pilot(sim.build).plan(paths.circle(Pose(0, 50, 0), 40), 12, closed=True), 2000)
    sim.recover()
    sim.step(racer.Controls(throttle=1), 3000)
    sim.stop_recording()
    return path


def assert_same(result):
    assert result.first_divergence is None and result.differences == []
    for channel in ("x", "y", "steer", "brake", "fy_fl", "fx_rr"):
        assert np.array_equal(result.a.log[channel][1:], result.b.log[channel][1:]), channel
    assert result.b.metrics == pytest.approx(result.a.metrics)


@pytest.mark.parametrize("mode", ["inputs", "slip"])
@pytest.mark.parametrize("name", DRIVES)
def test_a_maneuver_against_itself_is_the_same_to_the_last_bit(name, mode):
    assert_same(racer.compare(name, {"method": 3}, {"method": 3}, mode, **DRIVES[name]))


@pytest.mark.parametrize("mode", ["inputs", "slip"])
def test_controls_and_recordings_are_the_same_as_themselves_and_show_a_method(mode, recording):
    for what, options in ((WEAVE, {"speed": 20, "track": "flat"}), (recording, {})):
        assert_same(racer.compare(what, mode=mode, **options))
        assert_same(racer.compare(what, {"method": 3}, {"method": 3}, mode, **options))
        assert racer.compare(what, {"method": 8}, {"method": 3}, mode, **options).first_divergence


def test_b_gets_the_controls_that_the_driver_gave_a_and_not_its_plan():
    result = racer.compare("brake_in_turn", a={"method": 8}, b={"method": 3})
    rows = slice(1, len(result.a.log["t"]))
    for control in ("steer", "throttle", "brake", "gear"):
        assert np.array_equal(result.a.log[control][rows], result.b.log[control][rows])
    assert result.first_divergence and result.a.metrics != result.b.metrics
    assert result.a.metrics == racer.run("brake_in_turn", friction_circle_method=8).metrics
    assert result.differences == [("physics.friction_circle_method", 8, 3)]


def test_a_change_to_a_alone_does_not_reach_b(recording):
    result = racer.compare("braking", a=SLIPPERY)
    own = racer.run("braking").metrics["stopping_distance"]
    assert result.b.metrics["stopping_distance"] == pytest.approx(own, rel=1e-3)
    result = racer.compare(recording, a=SLIPPERY)
    assert np.array_equal(result.b.log["y"][:450], racer.Log.load(recording)["y"][:450])  # by hand


def test_b_goes_on_alone_until_it_has_stopped():
    result = racer.compare("braking", b=SLIPPERY)
    own = racer.run("braking", settings=SLIPPERY).metrics
    assert result.b.log["t"][-1] > result.a.log["t"][-1]
    assert result.b.metrics == pytest.approx(own, rel=1e-4)
    assert abs(result.b.log["steer"]).max() < 0.01


def test_a_heavier_car_coasts_as_the_closed_form_says():
    """m dv/dt = -(c m g + k v²), whose solution is a tangent."""
    masses, start, lasting = (1000, 1400), 40.0, 5.0
    result = racer.compare(
        {"t": [0, lasting], "gear": 0},
        *({"car.body.mass": mass} for mass in masses),
        speed=start,
        track="flat",
    )
    lost = []
    for side in (result.a, result.b):
        spec = side.build.spec[0]
        tire, k = spec["tire"], side.log["drag"][0] / start**2
        inertia = spec["mass"] + (spec["wheel_inertia"] / tire["radius"] ** 2).sum()
        mean = side.log["speed"].mean()
        c = tire["rolling"] + tire["rolling_speed"] * mean + tire["rolling_speed4"] * mean**4
        scale = np.sqrt(c.mean() * spec["mass"] * spec["gravity"] / k)
        final = scale * np.tan(np.arctan(start / scale) - k * scale * lasting / inertia)
        lost.append(start - final)
        assert start - side.metrics["final_speed"] == pytest.approx(lost[-1], rel=0.02)
    gained = result.b.metrics["final_speed"] - result.a.metrics["final_speed"]
    assert gained == pytest.approx(lost[0] - lost[1], rel=0.03) and gained > 0.3


def test_the_shadow_tire_has_the_forces_of_its_own_law_at_the_slips_of_a():
    result = racer.compare("step_steer", b=SLIPPERY, mode="slip")
    a, b = result.a.log, result.b.log
    assert np.array_equal(a["y"], b["y"]) and np.array_equal(a["fz_fl"], b["fz_fl"])
    slips = (a[f"{name}_fl"][-1] for name in ("fz", "kappa", "alpha", "gamma"))
    steady = result.b.build.tires[0].forces(*slips, method=8)
    assert b["fy_fl"][-1] == pytest.approx(steady.fy, rel=0.01)
    found = result.disagreement
    row, wheel = round(found["max_gap_t"] * 100), found["max_gap_wheel"]
    gap = np.hypot(*(b[f"{f}_{wheel}"][row] - a[f"{f}_{wheel}"][row] for f in ("fx", "fy")))
    assert found["max_force_gap"] == pytest.approx(gap) and gap > 50


@pytest.mark.usefixtures("hasty_driver")
def test_an_open_loop_lap_has_no_time_and_a_driven_one_is_slower_on_less_grip():
    less = {"environment.grip": 0.85}
    loose = racer.compare("lap", b=less, mode="inputs")
    assert loose.b.metrics["lap_time"] is None and not loose.b.metrics["lap_valid"]
    assert any("line mode" in note for note in loose.notes)
    held = racer.compare("lap", b=less, mode="line")
    assert held.b.metrics["lap_valid"] and abs(held.b.log["path_offset"]).max() < 1.5
    # Where only grip limits it, time goes as 1 / sqrt(grip).
    assert 1.01 < held.b.metrics["lap_time"] / held.a.metrics["lap_time"] < 1.02 / np.sqrt(0.85)


def test_a_recorded_lap_is_lapped_on_its_own_line(tmp_path):
    racer.run("lap").log.save(tmp_path / "lap.racer")
    result = racer.compare(tmp_path / "lap.racer", mode="line")
    assert result.b.metrics["lap_valid"]
    assert result.b.metrics["lap_time"] == pytest.approx(result.a.metrics["lap_time"], rel=0.03)
    assert result.a.log["t"][-1] == pytest.approx(result.a.metrics["lap_time"], abs=0.02)


def test_a_nose_heavy_car_needs_more_steering_on_the_same_path():
    turn = {"t": [0, 1, 8], "steer": [0, 0.07, 0.07], "throttle": 0.2}
    nose_heavy = {"car.body.front_share": 0.62}
    result = racer.compare(turn, b=nose_heavy, mode="line", speed=18, track="flat")
    a, b = result.a.log, result.b.log
    along = np.linspace(0, driven(a)[-1] - 2, 50)
    gaps = (np.interp(along, driven(a), a[n]) - np.interp(along, driven(b), b[n]) for n in "xy")
    assert np.hypot(*gaps).max() < 0.5
    assert b["steer"][400:700].mean() > 1.03 * a["steer"][400:700].mean()


def test_the_driver_follows_a_recording_through_its_rewind_and_reset(recording):
    result = racer.compare(recording, b={"method": 3}, mode="line")
    a, b = result.a.log, result.b.log
    assert (np.diff(b["t"]) > 0).all() and abs(b["path_offset"]).max() < 1
    assert driven(b)[-1] == pytest.approx(driven(a)[-1], rel=0.03)
    assert np.hypot(a["x"][-1] - b["x"][-1], a["y"][-1] - b["y"][-1]) < 1.5


def test_a_maneuver_done_afresh_diverges_only_in_how_the_car_is_driven():
    assert racer.compare("step_steer", mode="line").first_divergence is None
    found = racer.compare("step_steer", b=SLIPPERY, mode="line").first_divergence
    assert found.channel in ("steer", "yaw_rate", "sideslip") and found.t > 1  # after the step
    icy = racer.compare("step_steer", b={"environment.grip": 0.1}, mode="line")
    assert icy.invalid.startswith("B: the car cannot hold")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"mode": "slips"}, "Did you mean 'slip'"),
        ({"b": {"metod": 3}}, "b: unknown key 'metod'"),
        ({"a": "method=3"}, "must map keys to values"),
        ({"b": {"physics.step": 0.0005}, "mode": "inputs"}, "physics.step cannot differ"),
        ({"b": {"track": "club"}, "mode": "line"}, "the same circuit"),
    ],
)
def test_bad_input_is_refused_before_any_driving(arguments, message, monkeypatch):
    monkeypatch.delattr(racer.Simulation, "reset")
    with pytest.raises(racer.InputError, match=message):
        racer.compare("skidpad", **arguments)
