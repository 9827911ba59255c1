"""Stages, barriers, the features of a proving ground, and hard case 14: out of the world."""

import math

import numpy as np
import pytest

import racer
from racer.driver.laps import lap_plan
from racer.formats.library import TRACK
from racer.physics.road import APRON, GRAVEL

STRAIGHT = [[x, 0, 0, 8, 0] for x in (0, 50, 100, 150, 200)]


def on_straight(car="roadster", **circuit):
    keys = {"points": STRAIGHT, "closed": False, "hills": 0} | circuit
    return racer.Simulation(car, "flat", settings={"track.circuit": keys})


@pytest.mark.parametrize(
    ("track", "car"),
    [("speedway", "gt"), ("stage", "rally"), ("stage", "roadster"), ("autocross", "formula")],
)
def test_the_driver_gets_round_each_track(track, car):
    run = racer.run("lap", track=track, car=car)
    assert run.metrics["lap_valid"]
    assert run.metrics["cones_hit"] == 0
    if track == "stage":
        assert np.median(run.log["surface_fl"]) == GRAVEL


def test_a_stage_is_timed_once_from_its_first_point_to_its_last():
    sim = on_straight()
    sim.reset(20.0)
    log = sim.run(racer.Controls(throttle=0.3), 14, rate=1000)
    start, finish = np.interp([0, 200], log["x"], log["t"])
    assert sim.road.length == pytest.approx(200)
    assert sim["best_lap_time"] == pytest.approx(finish - start, abs=2e-3)
    assert (sim["lap"], sim["lap_time"], sim["sector"]) == (2, 0, 0)
    assert log["lap_distance"] == pytest.approx(log["x"], abs=0.05)
    sim.reset(20.0, position=(100, 0))
    sim.run(racer.Controls(throttle=0.3), 8)
    assert sim["x"] > 220
    assert (sim["lap"], sim["last_lap_time"]) == (0, 0)


def test_the_driver_stops_within_a_stages_run_off():
    sim = on_straight(surface="gravel")
    sim.run(lap_plan(sim), 40)
    assert sim["best_lap_time"] > 0
    assert sim["speed"] < 0.05
    assert sim["surface_fl"] == GRAVEL


def test_the_ground_has_no_step_at_the_ends_of_a_stage():
    points = [[x, 0, x / 20, 8, 5] for x in (0, 50, 100, 150, 200)]
    road = on_straight(points=points, hills=30).road
    for x in (np.arange(-80, 0, 0.01), np.arange(330, 400, 0.01)):
        for y in (0, 3, -9):
            ground = road.survey(x, y)
            assert np.diff(ground["height"]) == pytest.approx(ground["slope_x"][1:] / 100, abs=1e-3)


def test_an_apron_grips_but_is_off_the_track():
    sim = on_straight(outside="apron", barrier=0)
    sim.reset(15.0, yaw=0.15)
    sim.run(racer.Controls(throttle=0.2), 6)
    assert (sim["surface_rr"], sim["grip_rr"], sim["lap_fault"]) == (APRON, 1, 1)


@pytest.mark.parametrize("car", ["roadster", "formula"])
@pytest.mark.parametrize("speed", [5, 30, 70])
@pytest.mark.parametrize("degrees", [90, -90, 45, -10])
def test_a_barrier_stops_the_car_without_throwing_it_back(car, speed, degrees):
    sim, wall = on_straight(car, outside="apron"), 4 + 1 + 10
    side, across = math.copysign(1, degrees), speed * abs(math.sin(math.radians(degrees)))
    sim.reset(speed, (20, side * (wall - 3)), math.radians(degrees))
    log = sim.run(racer.Controls(gear=0), 4, rate=1000)
    assert log["impact_force"].max() > 0
    assert (side * log["y"]).max() < wall
    if abs(degrees) == 90:
        assert -(side * np.diff(log["y"])).min() * 1000 < 2.5  # 1.9 m/s at the bumper, and pitch
    assert log["energy_stored"].max() < 1.001 * log["energy_stored"][0]
    assert abs(log["energy_error"]).max() < 0.005 * log["energy_lost"][-1] + across

    sim.recover()
    sim.run(racer.Controls(brake=1), 1)
    assert abs(sim["y"]) < 0.1
    assert sim["speed"] < 1e-3


def test_a_barrier_has_two_faces():
    sim = on_straight(outside="apron")
    sim.reset(20.0, (50, 40), -math.pi / 2)
    assert sim.run(racer.Controls(throttle=1), 5)["y"].min() > 15


def test_a_ramp_is_straight_between_its_curves_and_grips_as_stated():
    ramp = {"x": 10, "y": 5, "heading_deg": 90, "width": 4, "height": 2, "friction": 0.5}
    ramp |= {"rise": 25, "top": 6, "fall": 15, "rounding": 5, "count": 2, "gap": 4}
    road = racer.Simulation(track="flat", settings={"track.features": [ramp]}).road
    along = np.array([-1, 12.5, 28, 38.5, 48, 62.5, 97])
    ground = road.survey(10, 5 + along)
    assert ground["height"] == pytest.approx([0, 1, 2, 1, 0, 1, 0])
    assert ground["slope_y"] == pytest.approx([0, 0.1, 0, -0.2, 0, 0.1, 0])
    assert road.survey([10, 12.5], 30)["grip"] == pytest.approx([0.5, 1])
    x = np.arange(0, 20, 0.001)
    across = road.survey(x, 20)
    assert np.diff(across["height"]) * 1000 == pytest.approx(across["slope_x"][1:], abs=1e-3)


def test_the_proving_grounds_slopes_are_as_signed_and_its_jump_throws_the_car():
    sim = racer.Simulation("rally", "proving_ground")
    features = {feature.name: feature for feature in sim.setup.track.features}
    for percent in (10, 20, 30):
        slope = features[f"Slope {percent} %"]
        middle = sim.road.survey(slope.x + slope.rise / 2, slope.y)
        assert middle["slope_x"] == pytest.approx(percent / 100)
    sim.reset(25.0, (features["Jump"].x - 10, features["Jump"].y))
    log = sim.run(racer.Controls(throttle=0.3), 5)
    flying = sum(log[f"fz_{wheel}"] for wheel in ("fl", "fr", "rl", "rr")) == 0
    assert flying.sum() > 30
    assert abs(sim["roll"]) + abs(sim["pitch"]) < 0.1


def assert_recovers(sim):
    sim.recover()
    log = sim.run(racer.Controls(brake=1), 1)
    ground = sim.road.survey(sim["x"], sim["y"], sim.road.node_at(sim["lap_distance"]))
    slope = math.atan(math.hypot(ground["slope_x"], ground["slope_y"]))
    assert np.hypot(log["roll"], log["pitch"]) == pytest.approx(slope, abs=0.03)
    assert log["speed"].max() < 0.1
    for wheel in ("fl", "fr", "rl", "rr"):
        assert sim[f"fz_{wheel}"] > 0
        assert log[f"psi_{wheel}"].max() < 0.5
        assert sim[f"surface_{wheel}"] == sim.road.table["surface_kind"][0, 0]


@pytest.mark.parametrize("track", list(TRACK.bundled()))
def test_there_is_ground_past_every_edge_at_top_speed_and_a_way_back(track):
    sim = racer.Simulation("gt", track, settings={"environment.air_density": 0})
    road = sim.road
    corner = np.array([road.table[key][0] for key in ("grid_x", "grid_y")])
    size = road.table["cell_size"][0] * np.array(road.cells.shape[::-1])
    for yaw in np.arange(8) * math.tau / 8:
        way = np.array([math.cos(yaw), math.sin(yaw)])
        edge = corner + size * (1 + way.round()) / 2  # of the generated land
        sim.reset(85.0, position=tuple(edge - 300 * way), yaw=yaw)
        log = sim.run(racer.Controls(throttle=1), 14)
        above = log["z"] - road.survey(log["x"], log["y"])["height"]
        beyond = (np.column_stack([log["x"], log["y"]]) - edge) @ way > 0
        assert above.min() > 0
        # Off a hill it may fly and cartwheel, but it does meet the ground out there.
        assert above[beyond].min() < sim.setup.car.body.length / 2
        assert_recovers(sim)


@pytest.mark.parametrize("car", ["roadster", "formula", "rally"])
def test_a_hard_landing_stays_above_the_ground_and_is_recovered(car):
    sim = racer.Simulation(car, "club")
    sim.reset(30.0, height=15)
    log = sim.run(racer.Controls(), 4, rate=1000)
    assert sim["lost_impacts"] > 0.2 * sim.setup.car.body.mass * 9.81 * 15
    assert (log["z"] - sim.road.survey(log["x"], log["y"])["height"]).min() > 0
    assert_recovers(sim)
