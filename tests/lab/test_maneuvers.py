import numpy as np
import pytest
from scipy.signal import find_peaks

import racer
from racer.driver import paths
from racer.driver.pilot import Pilot
from racer.formats.library import CAR
from racer.lab.maneuvers import MANEUVERS
from racer.lab.maneuvers.lane_change import cone_places
from racer.physics.registry import METHODS, MODELS
from tests.support import in_haste, shared_file

IMPORTED = ["Alfa_Romeo_GT_Junior", "Bugatti_Veyron"]
# Deviations may move by 5 %, or by these floors. All else must move by under 1 %.
DEVIATION_FLOORS = {
    "yaw_overshoot": 0.001,
    "yaw_rate_deviation": 0.002,
    "peak_yaw_rate_deviation": 0.002,
    "path_deviation": 0.05,
    "max_sideslip": 0.002,
}


@pytest.mark.parametrize(
    "name", [name for name in MANEUVERS if name != "race"]
)  # traffic is chaotic
def test_halving_the_step_hardly_moves_a_metric(name):
    aids = {"aids.abs": name != "brake_in_turn"}
    usual, fine = (
        racer.run(name, settings=aids | {"physics.step": h}).metrics for h in (0.001, 0.0005)
    )
    assert None not in usual.values()
    for metric, value in usual.items():
        floor = DEVIATION_FLOORS.get(metric)
        assert value == pytest.approx(fine[metric], rel=0.05 if floor else 0.01, abs=floor), metric


def assert_laps_near_the_limit(**setup):
    lap = racer.run("lap", **setup)
    grip, log = racer.run("skidpad", **setup).metrics["max_lateral_g"], lap.log
    assert lap.metrics["lap_valid"]
    assert sum(lap.metrics[f"sector_{n}_time"] for n in (1, 2, 3)) == pytest.approx(
        lap.metrics["lap_time"]
    )
    corners, _ = find_peaks(np.where(log["lap"] == 1, -log["speed"], -100), prominence=1.5)
    slowest = sorted(
        corners[np.isin(log["lap"][corners - 1] + log["lap"][corners + 1], 2)],
        key=log["speed"].__getitem__,
    )[:3]
    assert slowest  # the formula car slows much for only one
    for row in slowest:  # the best half second within two of the slowest point
        held = np.convolve(abs(log["ay"][row - 200 : row + 200]), np.ones(50) / 50, "valid")
        assert held.max() >= 0.85 * 9.81 * grip
    assert abs(log["energy_error"]).max() < 0.01 * log["energy_lost"][-1]


@pytest.mark.parametrize("car", CAR.bundled())
def test_the_driver_laps_in_every_car(car):
    assert_laps_near_the_limit(car=car)


@pytest.mark.parametrize("car", IMPORTED)
@pytest.mark.filterwarnings("ignore::racer.InputWarning")
def test_the_driver_laps_in_imported_cars(car):
    assert_laps_near_the_limit(car=shared_file(f"racer/{car}/car.ini"))


# Each model and each method once. The hard cases drive every pair.
@pytest.mark.parametrize(
    ("model", "method"),
    [(m.name, METHODS[n % len(METHODS)].number) for n, m in enumerate(MODELS)]
    + [("spring3d", 101)],
)
def test_the_driver_laps_on_every_model_and_method(model, method):
    with in_haste(12):
        assert_laps_near_the_limit(tire_model=model, friction_circle_method=method)


def test_the_driver_laps_without_aids_and_in_the_wet():
    aids = {
        f"aids.{aid}": False for aid in ("abs", "traction_control", "auto_shift", "auto_clutch")
    }
    lap = racer.run("lap", car="gt", settings=aids | {"environment.grip": 0.5})
    assert lap.metrics["lap_valid"] and set(lap.log["gear"][1:]) >= {1, 2, 3}


def test_the_lane_change_has_the_standards_lanes_and_is_clean_only_up_to_its_result():
    cones = cone_places(1.8)
    lanes = cones.reshape(3, 5, 2, 3)
    assert lanes[:, 0, 0, 1] - lanes[:, 0, 1, 1] - 0.1 == pytest.approx([2.23, 2.8, 3])
    assert np.ptp(cones[:, 0]) == 61 and lanes[1, 0, 1, 1] - lanes[
        0, 0, 0, 1
    ] + 0.1 == pytest.approx(1)
    best = racer.run("lane_change")
    assert best.metrics["cones_hit"] == 0 and 15 < best.metrics["max_entry_speed"] < 23
    assert best.log["y"].max() > 2.8 and best.log["throttle"][best.log["x"] > 28].max() == 0
    assert (
        racer.run("lane_change", speed=1.15 * best.metrics["max_entry_speed"]).metrics["cones_hit"]
        > 0
    )


def test_methods_differ_when_braking_in_a_turn_and_not_in_a_straight_line():
    def difference(name, metric):
        a, b = (racer.run(name, friction_circle_method=m).metrics[metric] for m in (8, 3))
        return abs(a / b - 1)

    assert difference("braking", "stopping_distance") < 0.002
    assert difference("brake_in_turn", "yaw_rate_deviation") > 0.02


def test_the_driver_keeps_the_wheel_straight_when_the_car_rocks_back_after_a_stop():
    sim = racer.Simulation(track="flat")
    sim.reset(20)
    log = sim.run(Pilot(sim.build).plan(paths.straight(sim.road.start), controls={"brake": 1}), 5)
    assert log["vx"].min() < -0.3 and abs(log["steer"]).max() < 1e-6


def test_maneuvers_run_on_flat_unless_a_track_is_given(tmp_path):
    (tmp_path / "racer.toml").write_text('race.track = "club"')
    assert racer.run("braking", config=tmp_path / "racer.toml").setup["track"] == "Flat"
    assert racer.run("braking", track="club").setup["track"] == "Club"


@pytest.mark.parametrize(
    ("what", "options", "complaint"),
    [
        ("skidpan", {}, "Did you mean 'skidpad'"),
        ("lap", {"track": "flat"}, "needs a circuit"),
        ("lap", {"speed": 3}, "takes no speed"),
        ("braking", {"speed": -3}, "speed must be"),
        ("acceleration", {"duration": 1e6}, "24 hours"),
    ],
)
def test_what_cannot_be_run_is_refused(what, options, complaint):
    with pytest.raises(racer.InputError, match=complaint):
        racer.run(what, **options)


@pytest.mark.parametrize(
    "name", [name for name in MANEUVERS if name not in ("lap", "step_steer", "sine_sweep")]
)
def test_a_maneuver_with_no_speed_or_time_gives_what_it_can(name):
    options = dict.fromkeys(MANEUVERS[name].options.keys() & {"speed", "duration"}, 0)
    assert all(
        value is None or np.isfinite(value) for value in racer.run(name, **options).metrics.values()
    )


@pytest.mark.parametrize(("model", "tolerance"), [("brush", 0.03), ("spring3d", 0.07)])
def test_a_change_of_model_keeps_the_skid_pads_grip(model, tolerance):
    source, other = (racer.run("skidpad", tire_model=m).metrics for m in ("mf52", model))
    assert other["max_lateral_g"] == pytest.approx(source["max_lateral_g"], rel=tolerance)
