"""The picture is the ground that the wheels feel."""

import numpy as np
import pytest

from racer import Simulation
from racer.render import ground
from racer.render.scenery import TREES, scenery

WAVY = {
    "track.road.slope": [0.1, -0.05],
    "track.road.harmonics": [{"amplitude": 0.05, "wavelength": 6}],
}


@pytest.fixture(scope="module")
def club():
    return Simulation().road


def heights_above_ground(road, origin, vertices, corners):
    """Return how far the middle of each triangle is above the ground [m], and the ground."""
    points = origin + vertices.reshape(-1, vertices.shape[-1])[:, :3]
    middles = points[corners.reshape(-1, 3)].mean(1)
    felt = road.survey(middles[:, 0], middles[:, 1])
    return middles[:, 2] - felt["height"], felt


def test_the_ribbon_lies_on_the_ground_and_closes(club):
    stretches = [ground.ribbon(club, n) for n in range(0, len(club.nodes), ground.STRETCH)]
    for stretch in stretches:
        error, felt = heights_above_ground(club, *stretch, ground.ribbon_triangles(1))
        assert abs(error[felt["surface"] < 2]).max() < 0.01  # asphalt and kerbs
        assert abs(error).max() < 0.1
    (first_origin, first), (last_origin, last) = stretches[0], stretches[-1]
    assert last_origin + last[-1, :, :3] == pytest.approx(first_origin + first[0, :, :3], abs=1e-3)


def test_no_land_grid_shows_through_the_road(club):
    for node in club.nodes[::200]:
        for spacing in ground.grid_spacings(club)[:4]:  # out to 300 m
            land = ground.land(club, spacing, ground.grid_centre(spacing, node["x"], node["y"]))
            error, felt = heights_above_ground(club, *land, ground.land_triangles(None))
            assert error[felt["surface"] < 2].max() < 0


def test_open_ground_has_its_slope_and_waves_far_from_the_origin():
    road = Simulation(track="flat", settings=WAVY).road
    spacing = ground.grid_spacings(road)[0]
    land = ground.land(road, spacing, ground.grid_centre(spacing, 1e6, -1e6))
    error, _ = heights_above_ground(road, *land, ground.land_triangles(None))
    assert abs(error).max() < 0.005


def test_no_tree_stands_near_the_road(club):
    trees = np.vstack([scenery(club)[kind] for kind in TREES])
    gaps = np.hypot(trees[:, :1] - club.nodes["x"], trees[:, 1:2] - club.nodes["y"])
    assert len(trees) > 500
    assert (gaps - club.nodes["edge"].max(1)).min() > 10
