import math
import pickle
import warnings

import numpy as np
import pytest

import racer

gymnasium = pytest.importorskip("gymnasium")
NAME = "racer.lab.gym:Racer-v0"
LEFT_ROOM, RIGHT_ROOM, SIN_HEADING, COS_HEADING, AHEAD_X, AHEAD_Y = 19, 20, 21, 22, 23, 31


def pursue(observation):
    """Steer at the centre line 10 m ahead, and hold 11 m/s."""
    steer, pedal = 0.9 * observation[..., AHEAD_Y + 1], 11 - 50 * observation[..., 0]
    return np.stack([steer, 0.3 * pedal], -1).clip(-1, 1)


def test_gymnasiums_own_check_passes():
    from gymnasium.utils.env_checker import check_env

    env = gymnasium.make(NAME, car="formula", render_size=(160, 90))
    with warnings.catch_warnings():
        warnings.filterwarnings("error", module="gymnasium")
        check_env(env.unwrapped)


def test_observations_are_enough_to_lap_and_the_reward_is_the_way_made():
    env = gymnasium.make(NAME, max_episode_steps=6000)
    observation, info = env.reset(options={"distance": -5, "speed": 0})
    earned = 0
    while not info["last_lap_time"]:
        observation, reward, terminated, truncated, info = env.step(pursue(observation))
        assert not (terminated or truncated)
        earned += reward
    assert earned == pytest.approx(env.unwrapped.sim.road.length + 5, abs=1.5)


def test_the_road_is_seen_from_the_car():
    env = gymnasium.make(NAME).unwrapped
    centred, _ = env.reset(options={"distance": 30, "speed": 10})
    assert centred[0] == pytest.approx(0.2, abs=1e-3)
    assert centred[[SIN_HEADING, COS_HEADING, AHEAD_X]] == pytest.approx([0, 1, 1], abs=0.01)
    x, y, yaw, _ = env.sim.road.pose_at(30)
    env.sim.reset(0, (x - 2 * math.sin(yaw), y + 2 * math.cos(yaw)), yaw + 0.5)
    aside, *_ = env.step([0, -1])
    assert (aside - centred)[[LEFT_ROOM, RIGHT_ROOM]] == pytest.approx([-0.2, 0.2], abs=0.005)
    assert aside[SIN_HEADING] == pytest.approx(math.sin(0.5), abs=0.01)
    assert aside[AHEAD_Y] == pytest.approx(-math.sin(0.5) - 0.4 * math.cos(0.5), abs=0.03)


def run_to_the_end(env, policy, **options):
    observation, _ = env.reset(seed=0, options=options)
    while True:
        observation, reward, terminated, truncated, info = env.step(policy(observation))
        if terminated or truncated:
            return reward, terminated, info


def test_leaving_the_track_costs_and_a_stages_finish_does_not():
    reward, terminated, _ = run_to_the_end(gymnasium.make(NAME), lambda _: [0.1, 1], speed=20)
    assert terminated and -21 < reward < -18
    env = gymnasium.make(NAME, track="stage", car="rally")
    length = env.unwrapped.sim.road.length
    reward, terminated, info = run_to_the_end(env, pursue, distance=length - 40)
    assert terminated and reward > 0 and info["lap_distance"] == pytest.approx(length, abs=1)


def test_a_state_that_is_not_finite_ends_the_episode_within_the_space():
    env = gymnasium.make(NAME)
    env.reset(seed=1)
    env.unwrapped.sim._car.state["velocity"] = math.nan
    observation, reward, terminated, *_ = env.step([0, 0])
    assert (terminated, reward) == (True, -20) and observation in env.observation_space


def test_the_vector_form_gives_what_separate_environments_give():
    given = {"num_envs": 5, "max_episode_steps": 70, "car": "gt", "track": "autocross"}
    fleet = gymnasium.make_vec(NAME, **given)
    separate = gymnasium.make_vec(NAME, vectorization_mode="sync", **given)
    assert isinstance(fleet.unwrapped.fleet, racer.Fleet)
    observations, _ = first = fleet.reset(seed=3)
    np.testing.assert_equal(first, separate.reset(seed=3))
    assert len({row.tobytes() for row in observations}) == 5
    ends = np.zeros(2, int)
    for _ in range(160):
        actions = pursue(observations)
        actions[:2] = 0.3, 0.7
        result = fleet.step(actions)
        np.testing.assert_equal(result, separate.step(actions))
        observations, ends = result[0], ends + np.sum(result[2:4], axis=1)
    assert ends.min() > 0
    mask = np.array([True, False, False, True, False])
    np.testing.assert_equal(*(e.reset(options={"reset_mask": mask})[0] for e in (fleet, separate)))


def test_each_car_of_a_vector_has_its_own_settings_and_picture():
    cars = [{}, {"car.body.color": "#1030e0"}]
    looks = {"render_mode": "rgb_array", "render_size": (160, 90)}
    envs = gymnasium.make_vec(NAME, 2, cars=cars, **looks)
    envs.reset(options={"distance": 0})
    red, blue = (picture.astype(int) for picture in envs.render())
    envs.close()
    assert red.shape == (90, 160, 3)
    assert ((red - blue)[..., 0] > 60).sum() > 10 < ((blue - red)[..., 2] > 60).sum()


def test_an_episode_can_be_recorded(tmp_path):
    env = gymnasium.make(NAME, max_episode_steps=40)
    env.unwrapped.sim.record(tmp_path / "agent.racer")
    run_to_the_end(env, pursue)
    env.close()
    assert racer.verify(tmp_path / "agent.racer", exact=True)["t"][-1] == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda env: gymnasium.make(NAME, track="flat"), "needs a circuit"),
        (lambda env: gymnasium.make(NAME, control_rate=0), "control_rate"),
        (lambda env: gymnasium.make_vec(NAME, 3, cars=[{}]), "num_envs is 3"),
        (lambda env: env.reset(options={"sped": 1}), "Did you mean 'speed'"),
        (lambda env: env.step([0, math.nan]), "an action is"),
        (lambda env: env.step([0, 0, 0]), "an action is"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(racer.InputError, match=message):
        call(gymnasium.make(NAME).unwrapped)


def test_actions_can_ask_the_wheel_motors_for_torque():
    setup = {
        "car": "formula_awd",
        "wheel_torque": 400,
        "settings": {"aids.torque_vectoring": False},
    }
    env, envs = gymnasium.make(NAME, **setup), gymnasium.make_vec(NAME, 2, **setup)
    action, start = [0, 0, 1, 0.25, -0.25, 0], {"speed": 10, "distance": 5}
    env.reset(options=start), envs.reset(options=start)
    env.step(action), envs.step([action, action])
    for wheel, wanted in {"fl": 21 * 13.5, "fr": 100, "rl": -100, "rr": 0}.items():
        assert env.unwrapped.sim[f"motor_torque_{wheel}"] == pytest.approx(wanted)
        assert envs.unwrapped.fleet[f"motor_torque_{wheel}"] == pytest.approx([wanted] * 2)
    assert env.action_space.shape == (6,)


def test_a_masked_reset_seeds_only_its_cars_and_an_environment_pickles():
    ours, theirs = (gymnasium.make_vec(NAME, 3, mode) for mode in ("vector_entry_point", "sync"))
    for envs in (ours, theirs):
        envs.reset(seed=np.array([4, 5, 6]) if envs is ours else [4, 5, 6])
        envs.reset(seed=9, options={"reset_mask": np.array([False, True, False])})
    ours = pickle.loads(pickle.dumps(ours))
    assert (ours.reset()[0] == theirs.reset()[0]).all()
