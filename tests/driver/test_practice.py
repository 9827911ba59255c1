"""The computer driver on the optimal line. tests/benchmarks/limits.py has every car and track."""

import numpy as np
import pytest

import racer
from racer.formats.library import CAR
from tests.driver.references import random_cone_map
from tests.support import shared_file


@pytest.mark.parametrize("car", CAR.bundled())
def test_it_laps_within_three_per_cent_of_the_optimum(car):
    metrics = racer.run("lap", car=car).metrics
    assert metrics["lap_valid"] and 1 < metrics["lap_time"] / metrics["optimal_lap_time"] < 1.03


@pytest.mark.parametrize("seed", range(3))
def test_it_hits_no_cone_in_a_lane_of_three_metres(tmp_path, seed):
    lap = racer.run("lap", car="formula", track=random_cone_map(tmp_path / "cones.csv", seed))
    assert lap.metrics["lap_valid"] and lap.metrics["cones_hit"] == 0


def test_it_slows_for_a_road_that_twists():
    lap = racer.run("lap", track=shared_file("../faults/tracks/twist.crg"))
    assert lap.metrics["lap_valid"] and abs(lap.log["roll"]).max() < np.radians(30)


def test_a_verdict_has_the_driven_and_the_optimal_gap():
    result = racer.compare("lap", b={"environment.grip": 0.7}, track="autocross")
    driven, best = (
        result.b.metrics[name] - result.a.metrics[name] for name in ("lap_time", "optimal_lap_time")
    )
    assert driven == pytest.approx(best, rel=0.25)
    assert f"B is {driven:.3f} s slower" in result.verdict.text
    assert "On the optimal lap B is" in result.verdict.text
