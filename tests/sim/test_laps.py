"""Only whole forward laps count, and an invalid one says why."""

import math

import numpy as np
import pytest

from racer import Controls, Simulation
from racer.driver import paths
from racer.driver.pilot import Pilot
from racer.physics.timing.laps import BACKWARDS, NO_FAULT, OFF_TRACK, RECOVERED, SHORTCUT
from racer.roads.road import Pose

RADIUS, SPEED = 40, 12
LAP = math.tau * RADIUS / SPEED


def circuit(points):
    return Simulation(
        track="flat", settings={"track.circuit": {"points": points, "sectors": [0.25, 0.5]}}
    )


@pytest.fixture
def ring():
    turn = np.linspace(0, math.tau, 36, endpoint=False)
    return circuit([[RADIUS * math.sin(a), -RADIUS * math.cos(a), 0, 50, 0] for a in turn])


def go_round(sim, laps, way=1):
    centre_line = paths.circle(Pose(0, -RADIUS, 0), RADIUS)
    path = paths.through(way * centre_line["x"], centre_line["y"], closed=True)
    return sim.run(Pilot(sim.build).plan(path, SPEED, closed=True), laps * LAP)


def test_laps_and_sectors_are_timed_between_steps(ring):
    go_round(ring, 3.3)
    assert (ring["lap"], ring["sector"], ring["last_lap_fault"]) == (4, 1, NO_FAULT)
    assert ring["last_lap_time"] == pytest.approx(LAP, rel=0.003)
    sectors = [ring[f"sector_{n}_time"] / ring["last_lap_time"] for n in (1, 2, 3)]
    assert sectors == pytest.approx([0.25, 0.25, 0.5], abs=1e-5)  # a step is 5e-5 of the lap


def test_laps_backwards_count_for_nothing_and_the_next_whole_one_does(ring):
    go_round(ring, 0.4)
    log = go_round(ring, 3, way=-1)
    assert log["lap"].max() == 1 and (ring["lap_fault"], ring["best_lap_time"]) == (BACKWARDS, 0)
    log = go_round(ring, 2.5)
    assert log["last_lap_fault"][log["lap"] == 2][0] == BACKWARDS
    assert ring["best_lap_time"] == pytest.approx(LAP, rel=0.02)


def test_a_cut_across_the_infield_is_timed_but_not_valid(ring):
    go_round(ring, 0.2)
    across = paths.straight(Pose(ring["x"], ring["y"], math.atan2(-ring["y"], -ring["x"] - 20)))
    ring.run(Pilot(ring.build).plan(across, 8), 8)
    while ring["lap"] == 1:
        go_round(ring, 0.1)
    assert (ring["last_lap_fault"], ring["best_lap_time"]) == (OFF_TRACK, 0)


def test_a_jump_to_a_leg_that_touches_is_a_cut():
    """A long thin loop, whose two straights have no grass between them."""
    outward = [[x, -5, 0, 10, 0] for x in range(0, 161, 20)]
    ends = [[185, -15, 0, 8, 0], [205, 0, 0, 8, 0], [185, 15, 0, 8, 0]]
    sim = circuit(
        [
            *outward,
            *ends,
            *([x, 5, 0, 10, 0] for x in range(160, -41, -20)),
            *([120 - x, -y, *rest] for x, y, *rest in ends),
            [-40, -5, 0, 10, 0],
            [-20, -5, 0, 10, 0],
        ]
    )
    sim.step(Controls(throttle=0.3), 6000)
    log = sim.run(Pilot(sim.build).plan(paths.straight(Pose(sim["x"], 5, 0)), 8), 6)
    assert sim["lap_fault"] == SHORTCUT and log["lap"].max() == 1


def test_a_recovery_spoils_the_lap_and_a_reset_clears_it(ring):
    go_round(ring, 0.5)
    ring.recover()
    go_round(ring, 1)
    assert (ring["lap"], ring["last_lap_fault"], ring["best_lap_time"]) == (2, RECOVERED, 0)
    ring.reset()
    assert (ring["lap"], ring["lap_time"], ring["last_lap_time"], ring["sector"]) == (0, 0, 0, 0)


def test_a_track_that_crosses_itself_is_lapped_whole():
    turn = np.linspace(0, math.tau, 40, endpoint=False) + 1
    eight = circuit([[130 * math.sin(a), 55 * math.sin(2 * a), 0, 11, 0] for a in turn])
    nodes = eight.road.nodes
    plan = Pilot(eight.build).plan(
        paths.through(nodes["x"], nodes["y"], closed=True), 11, closed=True
    )
    log = eight.run(plan, 2.2 * eight.road.length / 11)
    assert eight["lap"] == 3 and not log["lap_fault"].any()
    assert eight["best_lap_time"] == pytest.approx(eight.road.length / 11, rel=0.01)


@pytest.mark.parametrize("bystanders", [0, 500])
def test_each_cone_that_the_body_touches_counts_once(bystanders):
    cones = [[20, 0], [30, 0.88], [40, -0.95], [50, -0.5], *([n, 9] for n in range(bystanders))]
    sim = Simulation(track="flat", settings={"track.cones": cones})
    sim.reset(30)
    before = sim.snapshot()
    sim.step(Controls(throttle=0.3), 3000)
    assert sim["cones_hit"] == 3 and list(sim.cones["hit"][:4] > 0) == [True, True, False, True]
    sim.restore(before)
    assert sim["cones_hit"] == 0 and not sim.cones["hit"].any()
