"""The picture is the ground that the wheels feel."""

import functools

import numpy as np
import pytest

from racer import Controls, Simulation
from racer.formats.sources import Sources
from racer.render import features, ground, ribbon
from racer.render.scene import CarLook
from racer.render.scenery import TREES, scenery
from racer.roads.road import Road
from tests.support import shared_file

WAVY = {
    "track.road.slope": [0.1, -0.05],
    "track.road.harmonics": [{"amplitude": 0.05, "wavelength": 6}],
}


@functools.cache
def road_of(track):
    track = str(shared_file(track)) if "/" in track else track
    return Road(Sources.read().changed({"track": track}).resolve().track)


def heights_above_ground(road, origin, vertices, corners=None):
    """Return how far the middle of each triangle is above the ground [m], and the ground."""
    corners = ribbon.triangles(*vertices.shape[:2]) if corners is None else corners
    points = origin + vertices.reshape(-1, vertices.shape[-1])[:, :3]
    middles = points[corners.reshape(-1, 3)].mean(1)
    felt = road.survey(middles[:, 0], middles[:, 1])
    return middles[:, 2] - felt["height"], felt


def on_road(road, felt):
    return felt["surface"] != road.table["surface_kind"][0, 2]


@pytest.mark.parametrize(("track", "verge"), [("club", 0.1), ("speedway", 0.1), ("stage", 0.3)])
def test_the_ribbon_lies_on_the_ground_and_has_no_gaps(track, verge):
    road = road_of(track)
    blocks = [ribbon.block(road, first) for first in ribbon.extent(road)[:: ribbon.BLOCK]]
    for block in blocks:
        error, felt = heights_above_ground(road, *block)
        assert abs(error[on_road(road, felt)]).max(initial=0) < 0.012
        assert abs(error).max() < verge
    starts, ends = ([origin + rows[end, :, :3] for origin, rows in blocks] for end in (0, -1))
    assert abs(np.roll(starts, -1, 0) - ends)[: len(blocks) - road.is_open].max() < 1e-3


@pytest.mark.parametrize("track", ["club", "stage", "tracks/Suzuka.csv"])
def test_no_land_grid_shows_through_the_road(track):
    road = road_of(track)
    for node in (*road.nodes[::400], road.nodes[2547 % len(road.nodes)]):  # Suzuka's crossing
        for spacing in ground.grid_spacings(road)[:4]:  # out to 300 m
            land = ground.land(road, spacing, ground.grid_centre(spacing, node["x"], node["y"]))
            error, felt = heights_above_ground(road, *land)
            assert error[on_road(road, felt)].max() < 0


def test_open_ground_has_its_slope_and_waves_far_from_the_origin():
    road = Simulation(track="flat", settings=WAVY).road
    spacing = ground.grid_spacings(road)[0]
    land = ground.land(road, spacing, ground.grid_centre(spacing, 1e6, -1e6))
    error, _ = heights_above_ground(road, *land)
    assert abs(error).max() < 0.005


def test_every_feature_of_the_proving_ground_has_its_shape():
    road = road_of("proving_ground")
    for laid, feature in zip(features.laid_features(road), road.track.features, strict=True):
        origin, vertices = features.feature_mesh(road, laid)
        error, _ = heights_above_ground(road, origin, vertices)
        assert abs(error).max() < 0.001 + 0.006 * feature.height
        assert origin[2] + vertices[..., 2].max() == pytest.approx(feature.height, abs=1e-5)


@pytest.mark.parametrize(
    ("file", "station"), [("belgian_block", 1), ("halfround_4in", 46), ("Barber", 500)]
)
def test_a_measured_surface_is_drawn_with_its_bumps(file, station):
    road = road_of(f"crg/{file}.crg")
    error, felt = heights_above_ground(road, *ribbon.fine_piece(road, road.node_at(station)))
    assert np.ptp(felt["height"][on_road(road, felt)]) > 0.05
    assert error[on_road(road, felt)].std() < 0.003


def test_a_car_stops_at_the_barrier_that_is_drawn():
    sim = Simulation()
    sim.reset(position=(100, 0), yaw=np.pi / 2, speed=8)
    log = sim.run(Controls(throttle=0.15), duration=5)
    touch = np.argmax(log["impact_force"] > 0)
    faces = ribbon.barriers(sim.road, 0, np.zeros(3))
    wall = faces[(abs(faces[:, 0] - sim["x"]) < 3) & (faces[:, 1] > 0)]
    nose = log["y"][touch] + CarLook.of(sim.setup).ends[1]
    assert wall[:, 1].min() == pytest.approx(nose, abs=0.12)


@pytest.mark.parametrize(("track", "clearance"), [("club", 12), ("stage", 6)])
def test_no_tree_stands_near_the_road_or_before_a_barrier(track, clearance):
    road = road_of(track)
    trees = np.vstack([scenery(road)[kind] for kind in TREES])
    gaps = np.hypot(trees[:, :1] - road.nodes["x"], trees[:, 1:2] - road.nodes["y"])
    assert len(trees) > 500
    assert (gaps - road.nodes["edge"].min(1)).min() > clearance
    assert (gaps - road.nodes["barrier"].min(1)).min() > 2
