"""Two cars in free fall with no air, so that nothing acts on them but each other."""

import numpy as np
import pytest

import racer
from racer.physics.channels import CHANNEL_NAMES
from racer.physics.jit.entries import entry_point
from racer.physics.jit.records import opened
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.vectors import rotation_of
from racer.physics.layout import CAR
from racer.physics.vehicle.collision.cars import FRICTION, collide
from racer.roads.road import Pose
from racer.sim.initial_state import Start, placed
from tests.race.racing import deepest_overlap, on_the_grid, put, watched

ENERGY = CHANNEL_NAMES.index("energy_stored")
CARS = "roadster", "gt", "formula", "rally"


@entry_point(ArrayOf(CAR), ArrayOf(CAR))
def meet(a, b):
    collide(opened(a[0]), opened(b[0]))


@pytest.fixture(scope="module")
def resting():
    builds = {name: racer.Simulation(name, "flat").build for name in CARS}
    return {name: placed(build, Start(Pose(0, 0, 0))) for name, build in builds.items()}


def moving(car, place, yaw, velocity, yaw_rate=0.0):
    car = car.copy()
    car.state["position"][:2], car.state["velocity"][:2] = place, velocity
    car.state["attitude"] = np.cos(yaw / 2), 0, 0, np.sin(yaw / 2)
    car.state["angular_velocity"] = 0, 0, yaw_rate
    return car


def momenta(*cars):
    """Return the linear and the angular momentum, from the five masses of each car."""
    linear, angular = np.zeros(3), np.zeros(3)
    for car in cars:
        spec, state = car.spec, car.state
        axes, turning = np.array(rotation_of(state["attitude"])), state["angular_velocity"]
        hubs = np.array([spec["hub_x"], spec["hub_y"], spec["hub_z"] + state["travel"]]).T
        sliding = np.outer(state["travel_rate"], (0, 0, 1))
        places = state["position"] + np.vstack([np.zeros(3), hubs]) @ axes
        speeds = (
            state["velocity"] + np.vstack([np.zeros(3), np.cross(turning, hubs) + sliding]) @ axes
        )
        each = np.append(spec["sprung_mass"], spec["wheel_mass"])[:, None] * speeds
        inertia = np.diag(spec["inertia"]) + spec["inertia_xz"] * np.array(
            [[0, 0, 1], [0, 0, 0], [1, 0, 0]]
        )
        linear += each.sum(axis=0)
        angular += np.cross(places, each).sum(axis=0) + inertia @ turning @ axes
    return linear, angular


def energy(*cars):
    return sum(car.read()[ENERGY] for car in cars)


def test_no_collision_adds_energy_or_changes_momentum(resting):
    random, touched = np.random.default_rng(1), 0
    for _ in range(600):
        a, b = (
            moving(
                resting[name],
                *(random.uniform(-r, r, n) for r, n in ((2, 2), (4, None), (30, 2), (2, None))),
            )
            for name in random.choice(CARS, 2)
        )
        before, (linear, angular) = energy(a, b), momenta(a, b)
        meet(a.records, b.records)
        if not (impulse := a.work["car_push"] * a.spec["step"]):
            continue
        touched += 1
        after = momenta(a, b)
        assert energy(a, b) < before
        assert after[0] == pytest.approx(linear, abs=1e-9 * impulse)
        # They are also moved apart, by at most 1 mm.
        assert after[1] == pytest.approx(angular, abs=1e-3 * 85 * a.spec["mass"])
        booked = a.state["ledger"]["impacts"] + b.state["ledger"]["impacts"]
        assert booked == pytest.approx(before - energy(a, b), rel=1e-6)
    assert touched > 150


def settle(a, b):
    for _ in range(300):
        meet(a.records, b.records)


def test_a_square_hit_from_behind_leaves_both_at_the_speed_of_their_centre_of_mass(resting):
    a, b = moving(resting["gt"], (0, 0), 0, (20, 0)), moving(resting["gt"], (4.4, 0), 0, (10, 0))
    before = energy(a, b)
    settle(a, b)
    speeds = [momenta(car)[0][0] / car.spec["mass"] for car in (a, b)]
    assert speeds == pytest.approx([15, 15], abs=0.3)  # they also pitch a little
    assert before - energy(a, b) == pytest.approx(a.spec["mass"] / 4 * 10**2, rel=0.06)
    assert abs(a.state["angular_velocity"][2]) < 1e-9


def test_side_to_side_the_rub_is_the_push_times_the_friction(resting):
    width = 2 * (resting["gt"].spec["hull_half_size"][1] + resting["gt"].spec["sphere_radius"])
    a = moving(resting["gt"], (0, 0), 0, (30, 1))
    b = moving(resting["gt"], (0, width - 0.005), 0, (20, 0))
    meet(a.records, b.records)
    along, across, _ = momenta(b)[0] - (20 * b.spec["mass"], 0, 0)
    assert across > 0
    assert along == pytest.approx(FRICTION * across)


def test_a_tap_on_the_rear_corner_turns_the_car_towards_it(resting):
    a, b = (
        moving(resting["gt"], (0, 0), 0, (20, 0)),
        moving(resting["gt"], (-3.5, 1.85), 0, (20, -2)),
    )
    meet(a.records, b.records)
    assert a.state["angular_velocity"][2] > 0


def test_cars_on_two_levels_do_not_meet(resting):
    a, b = moving(resting["gt"], (0, 0), 0, (20, 0)), moving(resting["gt"], (1, 0), 1, (0, 0))
    b.state["position"][2] += 3
    meet(a.records, b.records)
    assert a.state["velocity"][0] == 20


@pytest.mark.parametrize(("turned", "speed"), [(0, 0), (np.pi / 2, 0), (0.6, 0), (np.pi, 60)])
def test_at_216_kmh_no_car_passes_through_another_and_the_ledger_closes(turned, speed):
    sim, _ = on_the_grid(1)
    sim.step(None, 5000)
    put(sim, 0, 10, speed=60)
    put(sim, 1, 22, turned=turned, speed=speed)
    log = watched(sim, racer.Controls(gear=0), 0.5, every=1)
    assert 0.05 < deepest_overlap(sim, log) < 0.7
    assert log["lost_impacts"][-1].sum() > 0.5e6
    assert abs(log["energy_error"][-1]).max() < 0.005 * log["lost_impacts"][-1].sum()
