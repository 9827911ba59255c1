"""Both views, off screen."""

import math

import numpy as np
import pygame
import pytest

from racer import Controls, Simulation
from racer.render.cameras import ChaseCamera, Viewpoint
from racer.render.scene import CarLook, Layer, Scene, ShownCar
from racer.render.shapes.bodies import BODY_SHAPES
from racer.render.transforms import body_placement, wheel_placements
from tests.render.seeing import SIZE, mostly, scene_of, seen_from, shown


def test_the_car_is_in_the_middle_and_another_is_where_its_channels_say(picture):
    sim, blue = Simulation(track="flat"), Simulation(settings={"car.body.color": "#0000ff"})
    other = ShownCar(CarLook.of(blue.setup), sim.channels() | {"x": 6.0, "y": 3.0})
    pixels = picture(scene_of(sim, other))
    (red_x, red_y), (blue_x, blue_y) = mostly(pixels, 0), mostly(pixels, 2)
    assert red_x.mean() == pytest.approx(SIZE[0] / 2, abs=4)
    assert blue_x.max() < red_x.mean()  # to the left
    assert blue_y.mean() < red_y.mean()  # and ahead


def test_a_circuit_has_asphalt_between_grass(picture):
    sim = Simulation()
    sim.reset(position=(80, 0))
    row = picture(scene_of(sim))[:, 120]
    grassy = (row[:, 1] > row[:, 2] + 15) & (row[:, 1] > row[:, 0])
    assert not grassy[220:260].any()
    assert grassy[:150].mean() > 0.6
    assert grassy[330:].mean() > 0.6


@pytest.mark.parametrize(
    "change",
    [
        {"track.road.slope": [0, 0.15]},
        {"track.road.harmonics": [{"amplitude": 0.1, "wavelength": 7, "heading": 0.4}]},
    ],
)
def test_flat_shows_its_slope_and_its_waves(picture, change):
    plain, changed = (picture(scene_of(Simulation(track="flat", settings=s))) for s in ({}, change))
    assert (abs(changed - plain)[:180].max(-1) > 8).sum() > 50  # well to the left of the car


def test_flat_shows_its_patch_on_the_right_side(picture):
    patch = {"track.road.patch": {"friction": 0.3, "x": [0, 30], "y": [-12, -2]}}
    plain, icy = (picture(scene_of(Simulation(track="flat", settings=s))) for s in ({}, patch))
    x, _ = np.nonzero((icy - plain)[..., 2] > 40)
    assert len(x) > 1000
    assert x.min() > SIZE[0] / 2


def test_flat_looks_the_same_a_thousand_kilometres_out(picture):
    sim = Simulation(track="flat")
    sim.reset(position=(3.3, 3.3), yaw=0.3)
    home = picture(scene_of(sim))
    sim.reset(position=(960_003.3, 3.3), yaw=0.3)
    assert abs(picture(scene_of(sim)) - home).mean() < 0.5


def test_the_car_casts_a_shadow_and_its_brake_lights_work(canvas):
    sim = Simulation(track="flat")
    above = Viewpoint(np.array([-6.0, 0, 6]), np.array([1.0, 0, -1]), 0.8)
    empty, parked, braking = (
        seen_from(canvas, Scene(sim.road, cars), above)
        for cars in ([], [shown(sim)], [shown(sim, brake=1.0)])
    )
    left_of_car = slice(mostly(parked, 0)[0].min() - 3)
    assert ((empty - parked)[left_of_car].min(-1) > 15).sum() > 100
    assert (braking - parked).min() == 0
    assert (braking - parked).max() > 50


def test_layers_keep_their_place_colour_and_alpha(canvas):
    back, front = pygame.Surface(SIZE, depth=32), pygame.Surface((20, 10), pygame.SRCALPHA)
    back.fill((0, 0, 200))
    front.fill((200, 100, 0, 128), (0, 0, 20, 5))
    canvas.draw_layers([Layer(back, (0, 0)), Layer(front, (30, 40))])
    image = canvas.image()
    assert image.get_at((30, 40))[:3] == pytest.approx((100, 50, 100), abs=2)
    assert image.get_at((29, 40))[:3] == image.get_at((30, 45))[:3] == (0, 0, 200)


def test_drawn_wheels_stand_on_the_road_and_follow_their_channels():
    sim = Simulation(track="flat")
    sim.reset(speed=20)
    sim.step(Controls(steer=0.08, brake=0.2), 1200)
    car = shown(sim)
    wheels = wheel_placements(car)
    for wheel, place in zip(wheels, car.look.wheels, strict=True):
        assert -0.025 < (body_placement(car) @ wheel)[2, 3] - place.radius < 0
    axle = wheels[0][:3, 1]
    assert math.atan2(-axle[0], axle[1]) == pytest.approx(sim["wheel_angle_fl"])
    assert math.asin(axle[2]) == pytest.approx(sim["wheel_lean_fl"])
    for side, name in enumerate(("spin_angle_rl", "spin_angle_rr"), 2):
        before, after = (wheel_placements(shown(sim, **{name: a}))[side] for a in (0.0, 0.1))
        top = np.linalg.solve(before[:3, :3], (0, 0, 1))
        assert (after[:3, :3] @ top)[0] == pytest.approx(0.1, abs=0.01)  # the top moves forward


@pytest.mark.parametrize("style", BODY_SHAPES)
def test_each_car_is_framed_clear_of_the_panels(picture, style):
    sim = Simulation(car=style, track="flat", settings={"car.body.color": "#ff0000"})
    x, y = mostly(picture(scene_of(sim)), 0)
    assert len(x) > 40
    assert 0.3 < x.min() / SIZE[0] < x.max() / SIZE[0] < 0.7
    assert 0.35 < y.min() / SIZE[1] < y.max() / SIZE[1] < 0.78


def test_a_cone_stands_where_the_track_says_until_it_is_hit(picture):
    settings = {"track.cones": [[3, 2.5]], "car.body.color": "#0000ff"}
    sim = Simulation(track="flat", settings=settings)
    bare = picture(scene_of(Simulation(track="flat", settings=settings | {"track.cones": []})))
    hit = sim.cones
    hit["hit"] = 2.0
    before, after = (picture(Scene(sim.road, [shown(sim, t=t)], hit)) for t in (1.0, 3.0))
    assert (before == picture(scene_of(sim))).all()
    for pixels in (before, after):
        x, _ = mostly(pixels * (pixels != bare).any(-1, keepdims=True), 0)
        assert len(x) > 5
        assert x.max() < SIZE[0] / 2 - 10  # to the left
    assert (before != after).any(-1).sum() > 15


def test_the_camera_stays_above_a_steep_hill_behind_the_car():
    sim = Simulation(track="flat", settings={"track.road.slope": [-1.2, 0]})
    eye = ChaseCamera().follow(Scene(sim.road, [shown(sim, pitch=0.0)])).eye
    assert eye[2] > sim.road.survey(eye[0], eye[1])["height"] + 0.5
