import math

import numpy as np
import pytest

from racer import Controls, InputError, Simulation, run
from racer.physics.road import ASPHALT, GRASS, KERB
from tests.formats.tracks import convert_circuit


def road(track, **settings):
    return Simulation(
        track=track, settings={f"track.{k.replace('__', '.')}": v for k, v in settings.items()}
    ).road


def beside(circuit, left, along=0.0):
    nodes = circuit.nodes
    x = nodes["x"] + along * nodes["tangent_x"] - left * nodes["tangent_y"]
    return x, nodes["y"] + along * nodes["tangent_y"] + left * nodes["tangent_x"]


def test_an_analytic_road_follows_its_formula():
    wave = {"amplitude": 0.05, "wavelength": 7, "heading": 0.4, "phase": 1}
    patch = {"friction": 0.3, "x": [5, 20], "y": [-3, 4], "edge": 1.5}
    x, y = np.random.default_rng(0).uniform(-30, 30, (2, 500))
    ground = road(
        "flat", road={"slope": [0.1, -0.2], "harmonics": [wave], "patch": patch, "friction": 0.9}
    ).survey(x, y)
    angle = 2 * np.pi * (x * np.cos(0.4) + y * np.sin(0.4)) / 7 + 1
    assert ground["height"] == pytest.approx(0.1 * x - 0.2 * y + 0.05 * np.sin(angle))
    assert ground["slope_y"] == pytest.approx(-0.2 + 0.1 * np.pi / 7 * np.sin(0.4) * np.cos(angle))
    inside = [
        (1 + np.tanh((s - a) / 1.5)) * (1 - np.tanh((s - b) / 1.5)) / 4
        for s, (a, b) in ((x, (5, 20)), (y, (-3, 4)))
    ]
    assert ground["grip"] == pytest.approx(0.9 - 0.6 * inside[0] * inside[1])


def test_a_banked_ring_is_a_cone():
    turn = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    ring = road(
        "flat", circuit__points=[[80 * math.cos(a), 80 * math.sin(a), 3, 12, -10] for a in turn]
    )
    assert ring.length == pytest.approx(160 * np.pi, rel=1e-5)
    radius, angle = np.random.default_rng(0).uniform((74.5, 0), (85.5, 7), (500, 2)).T
    ground, bank = (
        ring.survey(radius * np.cos(angle), radius * np.sin(angle)),
        math.tan(math.radians(10)),
    )
    assert ground["height"] == pytest.approx(3 + (radius - 80) * bank, abs=2e-4)
    assert ground["slope_x"] == pytest.approx(bank * np.cos(angle), abs=1e-4)


def test_club_has_what_it_promises():
    club = road("club")
    nodes = club.nodes
    heading = np.unwrap(np.arctan2(nodes["tangent_y"], nodes["tangent_x"]))
    assert 1800 < club.length < 2200 and np.ptp(nodes["z"]) > 10
    assert abs(nodes["bank"]).max() > 0.2 and 1 / abs(np.diff(heading)).max() < 20
    assert set(club.survey(*beside(club, nodes["edge"][:, 0] - 0.1))["surface"]) == {ASPHALT}
    assert set(club.survey(*beside(club, nodes["edge"][:, 0] + 0.5))["surface"]) == {KERB, GRASS}
    verge = club.survey(*beside(club, -nodes["edge"][:, 1] - 3))
    assert set(verge["surface"]) == {GRASS} and verge["grip"] == pytest.approx(0.55)


@pytest.mark.parametrize("left", [0, 4.5, -4.5])
def test_the_wheels_feel_no_joints_round_the_lap(left):
    club = road("club")
    x, y = (
        np.column_stack(part).ravel()
        for part in zip(*(beside(club, left, s / 10) for s in range(8)), strict=True)
    )
    ground = club.survey(np.append(x, x[0]), np.append(y, y[0]))
    slope = (
        (ground["slope_x"][1:] + ground["slope_x"][:-1]) / 2,
        (ground["slope_y"][1:] + ground["slope_y"][:-1]) / 2,
    )
    rise = slope[0] * np.diff(ground["x"]) + slope[1] * np.diff(ground["y"])
    assert np.diff(ground["height"]) == pytest.approx(rise, abs=3e-4)  # 0.1 % of the longest stride
    assert abs(np.diff(ground["slope_x"])).max() < 0.004


def test_the_land_has_no_cliffs_and_no_end():
    club, rng = road("club"), np.random.default_rng(0)
    x, y = rng.uniform(-1200, 1200, (2, 200_000))
    here, next_door = club.survey(x, y), club.survey(x + 0.05, y + 0.05)
    assert abs(next_door["height"] - here["height"]).max() < 0.06
    assert np.isfinite(club.survey([1e9, -1e300], [1e7, 0])["height"]).all()


def follow_centre_line(speed):
    def drive(sim):
        aim = sim.road.pose_at(sim["lap_distance"] + 9)
        error = math.remainder(
            math.atan2(aim.y - sim["y"], aim.x - sim["x"]) - sim["yaw"], math.tau
        )
        return Controls(
            np.clip(error, -1, 1),
            np.clip(speed - sim["speed"], 0, 1),
            np.clip(0.3 * (sim["speed"] - speed), 0, 1),
        )

    return drive


def test_a_lap_of_club_is_timed_from_line_to_line():
    sim = Simulation()
    log = sim.run(follow_centre_line(10), 205, control_rate=20)
    crossings = log["t"][1:][np.diff(log["lap"]) > 0]
    assert len(crossings) == 2 and log["lap_fault"].max() == 0
    assert sim["best_lap_time"] == pytest.approx(crossings[1] - crossings[0], abs=0.01)
    assert sim["best_lap_time"] == pytest.approx(sim.road.length / 10, rel=0.03)


def test_rocking_across_the_line_counts_no_lap_and_grass_spoils_one():
    sim = Simulation()
    for gear in (1, -1) * 3:
        while (sim["x"] < 3) if gear == 1 else (sim["x"] > -3):
            sim.step(Controls(throttle=0.4, gear=gear), 50)
        sim.step(Controls(brake=1, gear=0), 2000)
    assert (sim["lap"], sim["last_lap_time"], sim["lap_fault"]) == (1, 0, 0)
    sim.step(Controls(steer=0.15, throttle=0.4), 8000)
    assert (sim["surface_fl"], sim["lap_fault"]) == (GRASS, 1)


def test_a_track_past_the_limit_is_refused():
    with pytest.raises(InputError, match="at most 300 km"):
        road(
            "flat",
            circuit__points=[[x, y, 0, 10, 0] for x, y in ((0, 0), (9e4, 0), (9e4, 9e4), (0, 9e4))],
        )


def test_a_track_is_checked_again_only_when_it_has_changed():
    sim = Simulation(track="club", settings={"track.circuit.closed": True})
    track = sim.setup.track
    sim.apply({"car.body.mass": 1200})
    assert sim.setup.track is track
    with pytest.raises(InputError, match="true or false"):
        sim.apply({"track.circuit.closed": 1})


@pytest.mark.parametrize(("aside", "up"), [(0.5, 0.6), (0, 0.6), (0.5, 0), (0, 0)])
@pytest.mark.usefixtures("hasty_driver")
def test_a_noisy_survey_is_smoothed_and_lapped_but_a_clean_one_is_left_alone(tmp_path, aside, up):
    random, around = np.random.default_rng(0), np.linspace(0, math.tau, 300, endpoint=False)
    true = np.column_stack([240 * np.cos(around), 240 * np.sin(around), 6 * np.sin(2 * around)])
    logged = true + random.normal(0, (aside, aside, up), true.shape)
    logged[:, 2] = logged[:, 2].round(0 if up else 3)
    np.savetxt(tmp_path / "log.csv", logged, delimiter=",", header="x,y,z")
    assumed = " ".join(convert_circuit(tmp_path / "log.csv").assumed)
    assert ("zigzags" in assumed, "noisy" in assumed) == (aside > 0, up > 0)
    lap = run("lap", track=tmp_path / "log.csv")
    nodes = lap.build.road.nodes
    assert lap.build.road.length == pytest.approx(240 * math.tau, rel=0.002)
    assert nodes["z"] == pytest.approx(6 * np.sin(2 * np.arctan2(nodes["y"], nodes["x"])), abs=0.6)
    assert lap.metrics["lap_valid"]
    assert abs(lap.log["az"]).max() < 3
