import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import racer
from racer.config.settings import Audio
from racer.formats.sources import Sources
from racer.game.sound.impacts import Impacts
from racer.game.sound.voices import voices
from racer.physics.channels import CHANNEL_NAMES, WHEELS
from racer.physics.road import SURFACES
from tests.game.sound.listening import (
    AT_REST,
    CHUNK,
    held,
    mixed,
    only,
    pitch,
    rows_of,
    sharpest_edge,
    squeal,
    strength,
)  # fmt: skip


def car_named(name, changes=None):
    return Sources.read().changed({"car": name, **(changes or {})}).resolve().car


ROADSTER, FORMULA = car_named("roadster"), car_named("formula")


def on(wheels, **values):
    return {f"{name}_{wheel}": value for name, value in values.items() for wheel in wheels}


@pytest.mark.parametrize("rpm", [1600, 2500, 3000, 4400, 6800])
def test_a_four_cylinder_engine_sounds_twice_a_turn(rpm):
    sound = held({"rpm": rpm, "throttle_applied": 1}, ROADSTER, only("engine"))
    firing = rpm / 30  # at low revs the exhaust favours its octave
    assert pitch(sound, below=1.5 * firing) == pytest.approx(firing, rel=0.01)


@pytest.mark.parametrize("cylinders", [1, 3, 8])
def test_every_cylinder_fires_once_in_two_turns(cylinders):
    car = car_named("roadster", {"car.engine.cylinders": cylinders})
    sound, firing = held({"rpm": 6000, "throttle_applied": 1}, car, only("engine")), 50 * cylinders
    assert pitch(sound, below=1.5 * firing) == pytest.approx(firing, rel=0.01)


def test_load_makes_an_engine_louder_and_brighter_and_a_stalled_one_is_silent():
    coasting, pulling = (
        held({"rpm": 4000, "throttle_applied": load}, ROADSTER, only("engine")) for load in (0, 1)
    )
    louder = pulling.std() / coasting.std()
    assert louder > 1.5
    assert strength(pulling, 1000, 4000) / strength(coasting, 1000, 4000) > 1.5 * louder
    assert not held({"rpm": 0}, ROADSTER, only("engine")).any()


@pytest.mark.parametrize("rpm", [1000, -2000, 5000])
def test_a_motor_whines_with_its_speed_either_way(rpm):
    sound = held({"rpm": rpm, "throttle_applied": 1}, FORMULA, only("engine"))
    assert pitch(sound) == pytest.approx(8 * abs(rpm) / 60, rel=0.01)


def test_the_ear_can_tell_which_tire_squeals():
    front_left, rear_right = (
        held(on([wheel], psi=1, power_loss=5000), ROADSTER, only("tires")) for wheel in ("fl", "rr")
    )
    assert pitch(front_left) > 1.2 * pitch(rear_right)
    assert front_left[:, 0].std() > 2 * front_left[:, 1].std()
    assert rear_right[:, 1].std() > 2 * rear_right[:, 0].std()


def test_squeal_needs_sliding_power_and_a_hard_surface():
    sliding = on(WHEELS, psi=1.2, power_loss=5000)
    assert squeal(held(sliding, ROADSTER, only("tires"))) > 10
    apron = on(WHEELS, surface=SURFACES.index("apron"))
    assert squeal(held(sliding | apron, ROADSTER, only("tires"))) > 10
    assert not held(on(WHEELS, psi=10), ROADSTER, only("tires")).any()  # spinning in the air
    for loose in set(SURFACES) - {"asphalt", "kerb", "apron"}:
        sound = held(sliding | on(WHEELS, surface=SURFACES.index(loose)), ROADSTER, only("tires"))
        assert sound.std() > 0.03
        assert squeal(sound) < 5


@pytest.mark.parametrize("surface", ["kerb", "grass", "gravel"])
def test_a_wheel_off_the_asphalt_is_heard_on_its_own_side(surface):
    rolling = {"speed": 20} | on(WHEELS, fz=2500)
    asphalt = held(rolling, ROADSTER, only("tires"))
    off = held(rolling | on(["fr"], surface=SURFACES.index(surface)), ROADSTER, only("tires"))
    assert off[:, 1].std() > 1.4 * off[:, 0].std()
    assert off[:, 1].std() > 2 * asphalt[:, 1].std()


def test_a_kerb_drums_once_for_each_ridge():
    for speed in (15, 30):
        kerb = {"speed": speed} | on(["fl"], fz=2500, surface=SURFACES.index("kerb"))
        ridges = pitch(held(kerb, ROADSTER, only("tires"))) / (speed / 0.5)
        assert min(abs(ridges - 1), abs(ridges - 2)) < 0.03


def test_wind_grows_with_airspeed_and_has_its_own_volume():
    still, slow, fast = (
        held({"dynamic_pressure": 0.6 * v * v}, ROADSTER, only("wind")).std() for v in (0, 20, 40)
    )
    assert still == 0 < 2 * slow < fast
    assert not held({"dynamic_pressure": 1000}, ROADSTER, only("tires")).any()


def test_sudden_changes_of_the_channels_do_not_click():
    revs = np.random.default_rng(0).uniform(500, 5000, 60)
    moments = [{"rpm": rpm, "throttle_applied": n % 2} for n, rpm in enumerate(revs)]
    sound = mixed(moments, FORMULA, only("engine"))
    assert sharpest_edge(sound) < 0.02 * sound.std()
    assert sharpest_edge(np.delete(sound, slice(9 * CHUNK, 10 * CHUNK), 0)) > 0.1 * sound.std()


def hits_in(moments):
    impacts = Impacts()
    return [hit for now in moments for hit in impacts.listen(AT_REST | now, ROADSTER.body.mass)]


def test_a_drop_is_heard_by_its_height_and_a_clean_lap_has_no_blows():
    def loudest(height):
        sim = racer.Simulation(track="flat")
        sim.reset(height=height)
        return max(loudness for _, loudness in hits_in(rows_of(sim.run(duration=2), 60)))

    assert 0 < loudest(0.5) < 0.7 * loudest(3)
    assert hits_in(rows_of(racer.run("step_steer").log, 60)) == []


def test_driving_into_a_barrier_is_a_crash():
    sim = racer.Simulation(track="club")
    sim.reset(speed=25, yaw=sim.road.start.yaw + 1.4)
    name, loudness = hits_in(rows_of(sim.run(duration=3), 30))[0]
    assert (name, loudness > 0.7) == ("crash", True)


def test_a_blow_between_two_frames_is_heard_but_a_jump_in_time_is_not():
    crash = 0.5 * ROADSTER.body.mass * 10**2
    assert hits_in([{"t": 1}, {"t": 1.02, "lost_impacts": crash}]) == [("crash", 1)]
    assert hits_in([{"t": 1}, {"t": 30, "lost_impacts": crash, "cones_hit": 3}]) == []
    assert [name for name, _ in hits_in([{"t": 1}, {"t": 1.02, "cones_hit": 1}])] == ["cone"]


def test_a_scrape_is_one_blow_and_then_a_noise():
    scraping = {"impact_force": 10_000, "speed": 15}
    frames = [scraping | {"t": n / 60, "lost_impacts": 1000 * n} for n in range(120)]
    assert len(hits_in(frames)) == 1
    assert held(scraping, ROADSTER, only("impacts")).std() > 0.05


@given(st.dictionaries(st.sampled_from(CHANNEL_NAMES), st.floats(), min_size=30), st.floats())
def test_any_channels_give_finite_voices(some, rest):
    channels = dict.fromkeys(CHANNEL_NAMES, rest) | some
    for car in (ROADSTER, FORMULA):
        assert np.isfinite([voice[2:] for voice in voices(channels, car, Audio())]).all()
        assert mixed([channels], car, Audio()).shape == (CHUNK, 2)
    assert all(0 <= size <= 1 for _, size in hits_in([{"t": 0}, channels | {"t": 0.1}]))
