"""Skid marks, smoke, arrows and falling cones follow from the channels."""

import math

import numpy as np
import pytest

from racer import Controls, Simulation
from racer.physics.channels import CHANNEL_NAMES, WHEELS
from racer.render import skids
from racer.render.arrows import force_arrows
from racer.render.cones import LYING, ConeField
from racer.render.overlays import style
from racer.render.scene import CarLook, Effects, Scene, ShownCar
from racer.render.skids import Slides
from tests.render.seeing import SIZE, differing, shown

NO_AIDS = {"aids.abs": False, "aids.traction_control": False}


def drive(controls, seconds, speed=25, track="flat", settings=NO_AIDS):
    sim = Simulation(track=track, settings=settings)
    sim.reset(speed=speed)
    return sim, sim.run(controls, duration=seconds, rate=100).rows


def moment(sim, rows, time, **more):
    row = rows[round(100 * time)]
    car = ShownCar(CarLook.of(sim.setup), dict(zip(CHANNEL_NAMES, row.tolist(), strict=True)))
    return Scene(sim.road, [car], past=rows, **more)


def followed(*scenes):
    source = Slides()
    for scene in scenes:
        source.follow(scene)
    return source


@pytest.fixture(scope="module")
def skid():
    """A second of rolling, and then locked wheels."""
    return drive({"t": [0, 1, 1.01], "brake": [0, 0, 1]}, 8)


def test_locked_wheels_leave_four_unbroken_lines_from_where_they_locked(skid):
    sim, rows = skid
    pieces = followed(moment(sim, rows, 3)).pieces
    starts, ends = pieces[:, skids.START], pieces[:, skids.END]
    assert 1 < pieces[0, skids.TIME] < 1.2
    car = rows[np.rint(100 * pieces[:, skids.TIME]).astype(int), 1]
    for wheel in CarLook.of(sim.setup).wheels:
        own = np.hypot(ends[:, 0] - car - wheel.x, ends[:, 1] - wheel.y) < 0.05
        assert starts[own][1:, :3] == pytest.approx(ends[own][:-1, :3])
        assert starts[own][0, 0] < rows[140, 1] + wheel.x
        assert ends[own][-1, 0] == pytest.approx(rows[300, 1] + wheel.x, abs=0.01)
        assert np.hypot(*ends[own, 3:5].T) == pytest.approx(wheel.width / 2)


def test_brisk_driving_leaves_nothing():
    sim, rows = drive(Controls(steer=0.06, throttle=0.3), 3)
    assert rows[-1, CHANNEL_NAMES.index("ay")] > 5
    assert not len(followed(moment(sim, rows, 3)).pieces)


def test_smoke_follows_the_power_and_clears(skid):
    sim, rows = drive(Controls(), 1)
    rows[:, CHANNEL_NAMES.index("power_loss_rl")] = 30e3 + 40e3 * rows[:, 0]
    assert (np.diff(followed(moment(sim, rows, 1)).pieces[:, skids.SMOKE]) > 0.01).sum() == 24
    smoke = followed(moment(*skid, 8))
    assert len(followed(moment(*skid, 2)).smoking(2))
    assert not len(smoke.smoking(8))


def test_gravel_gives_dust_at_a_power_that_gives_no_smoke_on_asphalt():
    for track, dusty in (("flat", False), ("stage", True)):
        sim, rows = drive(Controls(), 0.2, track=track)
        rows[:, CHANNEL_NAMES.index("power_loss_rl")] = 5000
        assert bool(len(followed(moment(sim, rows, 0.2)).smoking(0.2))) == dusty


def test_a_moment_looks_the_same_however_it_was_reached(skid):
    direct = followed(moment(*skid, 2.5)).pieces
    for times in (np.arange(0, 2.5, 0.03), [6, 1.7], [8, 0, 5], np.arange(4, 2.5, -0.07)):
        scenes = [moment(*skid, time) for time in (*times, 2.5)]
        assert followed(*scenes).pieces == pytest.approx(direct)
    assert not len(followed(moment(*skid, 5), moment(*skid, 0.5)).pieces)


def test_marks_outlast_the_past_that_the_game_keeps_and_stay_bounded(skid, monkeypatch):
    sim, rows = skid
    scenes = [
        moment(sim, rows, n / 2)._replace(past=rows[max(50 * n - 60, 0) : 50 * n + 1])
        for n in range(17)
    ]
    whole = followed(moment(sim, rows, 8)).pieces
    assert followed(*scenes).pieces == pytest.approx(whole)
    monkeypatch.setattr(skids, "MOST_MARKS", 50)
    assert followed(*scenes).pieces == pytest.approx(whole[-50:])


def test_following_another_drive_drops_the_marks_of_the_first(skid):
    sim, rows = skid
    gentle = drive(Controls(), 4)[1]
    assert not len(followed(moment(sim, rows, 3), moment(sim, gentle, 3)).pieces)


def test_no_mark_joins_the_two_places_of_a_recovery(skid):
    sim, rows = skid[0], skid[1].copy()
    rows[200:, CHANNEL_NAMES.index("y")] += 30
    pieces = followed(moment(sim, rows, 3)).pieces
    assert abs(pieces[:, skids.END] - pieces[:, skids.START])[:, 1].max() < 0.1


def test_marks_darken_and_smoke_lightens_the_road_behind(picture, skid):
    scene = moment(*skid, 2)
    source, plain = followed(scene), picture(scene)
    marked = picture(scene, Effects(source, skid_marks=True))
    smoky = picture(scene, Effects(source, smoke=True))
    for pixels, sign in ((marked, -1), (smoky, 1)):
        x, y = differing(pixels, plain)
        assert len(x) > 100
        assert y.mean() > 0.6 * SIZE[1]
        assert sign * (pixels - plain)[x, y].mean() > 12


def test_the_arrows_sum_to_mass_times_acceleration_and_the_weight():
    sim, _ = drive(
        Controls(steer=0.1, brake=0.15), 1.5, 20, settings={"environment.air_density": 0}
    )
    arrows = np.array([arrow.vector for arrow in force_arrows(shown(sim))])
    weight = np.linalg.norm(arrows[:4].sum(0))
    assert 9.81 * arrows[4:, :2].sum(0) / weight == pytest.approx([sim["ax"], sim["ay"]], abs=0.25)
    assert weight == pytest.approx(4 * 0.3 * sim.setup.car.body.wheelbase, rel=0.02)


def test_an_arrow_is_drawn_from_its_wheel_and_turns_orange_with_psi(picture):
    sim = Simulation(track="flat", settings={"car.body.color": "#404040"})
    none = {f"f{axis}_{wheel}": 0.0 for axis in "xyz" for wheel in WHEELS}
    for psi, colour in ((0.5, style.GRIPPING), (1.2, style.SLIDING)):
        scene = Scene(sim.road, [shown(sim, **none | {"fy_rl": 5000.0, "psi_rl": psi})])
        x, y = np.nonzero((picture(scene, Effects(force_arrows=True)) == colour).all(-1))
        assert x.max() < SIZE[0] / 2 - 4
        assert np.ptp(x) > 2 * np.ptp(y)


def test_a_cone_flies_ahead_and_aside_without_a_jump_and_comes_to_lie_on_the_ground():
    sim, rows = drive(Controls(), 4, 15, settings={"track.cones": [[12, 0.5], [12, 5]]})
    hit, field = sim.cones["hit"][0], ConeField()
    scenes = [moment(sim, rows, n / 100, cones=sim.cones) for n in range(400)]
    path = np.array([field.placings(scene) for scene in scenes])
    assert (path[: math.floor(100 * hit), 0] == path[0, 0]).all()
    assert (path[:, 1] == path[0, 1]).all()
    x, y, z, _, _, _, pitch = path[:, 0].T
    assert abs(np.diff([x, y, z, pitch])).max() < 0.2
    assert (x[-1] > 17, y[-1] > 2.5, z.max() > 0.5) == (True, True, True)
    assert (z[-1], pitch[-1] % math.tau) == pytest.approx((0.15, LYING), abs=0.02)
    for row in (120, 10, 399):  # scrubbing
        assert field.placings(scenes[row]) == pytest.approx(path[row])
