"""Each kind of road shows in both views and on the minimap."""

import dataclasses

import numpy as np
import pytest

from racer import Simulation
from racer.render.cameras import Viewpoint
from racer.render.overlays import style
from racer.render.overlays.history import History
from racer.render.overlays.laps import LapTimer
from racer.render.overlays.minimap import Minimap
from racer.render.overlays.panel import Readout
from tests.render.noting import changed, drawn
from tests.render.seeing import SIZE, differing, mostly, scene_of, seen_from, shown
from tests.support import shared_file

GREY = {"car.body.color": "#808080"}


def flat(**track):
    return Simulation(track="flat", settings=GREY | {f"track.{k}": v for k, v in track.items()})


def readout_of(sim, **more):
    return Readout(sim.channels(), History(), sim.setup.car, sim.build.summary, {}, **more)


def at(sim, station):
    x, y, yaw, _ = sim.road.pose_at(station)
    sim.reset(position=(x, y), yaw=yaw)
    return scene_of(sim)


def test_a_stage_is_brown_and_has_a_line_at_each_end(picture):
    sim = Simulation(track="stage", settings=GREY)
    start, between, finish = (picture(at(sim, s)) for s in (-4, 60, sim.road.length - 4))
    red, green, blue = np.median(between[230:250, 250], 0)
    assert red > green > blue + 10
    white = [(pixels[170:310, 110:170].min(-1) > 190).sum() for pixels in (start, between, finish)]
    assert min(white[0], white[2]) > white[1] + 100


@pytest.mark.parametrize(("kind", "primary"), [("cones", 0), ("blue_cones", 2)])
def test_cones_have_their_colour(picture, kind, primary):
    x, _ = mostly(picture(scene_of(flat(**{kind: [[2, -3]]})))[250:], primary)
    assert len(x) > 5


@pytest.mark.parametrize(
    "track",
    [
        {"features": [{"x": 5, "y": -6, "width": 3, "rise": 6, "fall": 6, "height": 0.5}]},
        {"features": [{"x": 5, "y": -6, "width": 3, "rise": 6, "fall": 6, "height": -0.5}]},
        {"features": [{"x": 5, "y": -6, "width": 3, "top": 9, "friction": 0.2, "name": "Ice"}]},
        {"rings": [[8, -7, 4]]},
    ],
    ids=["ramp", "dip", "ice", "ring"],
)
def test_what_lies_to_the_right_is_seen_to_the_right(picture, track):
    x, _ = differing(picture(scene_of(flat())), picture(scene_of(flat(**track))))
    assert len(x) > 100
    assert x.min() > SIZE[0] / 2


def test_a_car_in_a_dip_is_not_under_the_ground(canvas):
    sim = Simulation(track="flat", settings={"track.features": [
        {"x": -20, "y": 0, "rise": 15, "top": 10, "fall": 15, "height": -2}
    ]})  # fmt: skip
    above = Viewpoint(np.array([-1.0, 0, 10]), np.array([0.1, 0, -1]), 0.8)
    assert sim["z"] < -1
    assert len(mostly(seen_from(canvas, scene_of(sim), above), 0)[0]) > 1500


def test_barriers_are_seen(picture):
    near, none = (
        picture(at(Simulation(settings={"track.circuit.barrier": setback}), 60))
        for setback in (2, 0)
    )
    x, _ = differing(near, none)
    assert min((x < SIZE[0] / 2).sum(), (x > SIZE[0] / 2).sum()) > 200


def test_cobbles_are_seen(picture):
    sim = Simulation(track=shared_file("crg/belgian_block.crg"))
    cobbled, smooth = (picture(at(sim, station))[237:244, 95:150] for station in (-1.5, 40))
    assert abs(np.diff(cobbled, axis=1)).mean() > 1.5 * abs(np.diff(smooth, axis=1)).mean()


@pytest.mark.parametrize("track", ["club", "stage", "autocross"])
def test_the_car_is_on_the_minimaps_road_with_north_up(track):
    sim, places, marks = Simulation(track=track), [], []
    for station in np.linspace(0, sim.road.length, 5, endpoint=False):
        scene = at(sim, station)
        marks.append(drawn(Minimap(), readout_of(sim, mapped=scene)).where(style.SLIDING).mean(1))
        places.append((sim["x"], -sim["y"]))
    places, marks = (np.array(p) - np.mean(p, 0) for p in (places, marks))
    assert marks == pytest.approx(places * np.ptp(marks) / np.ptp(places), abs=2.5)
    assert np.ptp(marks) > 50


def test_the_minimap_keeps_a_lost_car_at_its_edge_and_hides_where_there_is_nothing_to_map():
    sim = Simulation(track="proving_ground")
    scene = scene_of(sim)._replace(ghosts=[shown(sim)])
    pen = drawn(Minimap(), changed(readout_of(sim, mapped=scene), x=1e5))
    assert pen.where(style.SLIDING)[0].mean() > pen.width - 12
    assert pen.where(style.GHOST).size
    assert not Minimap().place(1280, 720, readout_of(sim, mapped=scene_of(flat())))


def test_a_stages_clock_stops_at_the_finish():
    finished = changed(readout_of(flat()), lap=2, last_lap_time=131.5, sector_3_time=40.0)
    texts = drawn(LapTimer(), dataclasses.replace(finished, stage=True)).texts
    assert texts[5:7] == ["Finished", "2:11.500"]
    assert texts[-1] == "40.00"
