"""The five cameras, and what the driver sees."""

import math
import typing

import numpy as np
import pygame
import pytest

from racer import Simulation
from racer.config.settings import Graphics
from racer.render.cameras import CAMERAS, CockpitCamera, Lens, TracksideCamera
from racer.render.offscreen import Offscreen
from racer.render.painter import Painter
from racer.render.scene import Layer, Scene
from racer.render.shapes.bodies import BODY_SHAPES
from tests.render.seeing import SIZE, mostly, scene_of, seen_from, shown
from tests.support import run_python

RED = {"car.body.color": "#ff0000"}
SQUAT = {"car.body.height": 1.1, "tire.radius": 0.35}  # as some imported cars are


def test_every_camera_of_the_settings_exists():
    assert tuple(CAMERAS) == typing.get_args(Graphics.__annotations__["camera"].__origin__)


@pytest.mark.parametrize("name", ["chase", "trackside", "orbit"])
def test_a_narrower_lens_makes_the_car_larger_by_the_ratio_of_the_tangents(canvas, name):
    scene = scene_of(Simulation(track="flat", settings=RED))
    views = [CAMERAS[name]().follow(scene, Lens(math.radians(angle))) for angle in (35, 70)]
    near, far = (mostly(seen_from(canvas, scene, view), 0)[0] for view in views)
    tangents = [math.tan(view.field_of_view / 2) for view in views]
    assert np.ptp(near) / np.ptp(far) == pytest.approx(tangents[1] / tangents[0], rel=0.1)
    assert np.ptp(near) > 1.8 * np.ptp(far)
    assert far.mean() == pytest.approx(SIZE[0] / 2, abs=15)


@pytest.mark.parametrize(
    ("style", "sizes"),
    [*((style, {}) for style in BODY_SHAPES), *((style, SQUAT) for style in ("roadster", "gt"))],
)
@pytest.mark.parametrize("name", ["cockpit", "bonnet"])
def test_from_aboard_some_of_the_car_shows_and_the_road_ahead_is_clear(canvas, style, sizes, name):
    scene = scene_of(Simulation(car=style, track="flat", settings=sizes))
    view = CAMERAS[name]().follow(scene)
    empty = seen_from(canvas, scene._replace(cars=[]), view._replace(aboard=False))
    hidden = abs(seen_from(canvas, scene, view) - empty).max(-1) > 12
    assert not hidden[180:300, 95:135].any()  # round the horizon
    assert hidden[220:260, -6:].mean() > 0.5


@pytest.mark.parametrize("turn", [-0.7, 0.0, 0.9])
def test_the_steering_wheel_turns_by_the_cars_ratio(canvas, turn):
    sim = Simulation(track="flat", settings={"car.body.color": "#0000ff"})
    scene = Scene(sim.road, [shown(sim, steer_angle=turn / sim.setup.car.steering.ratio)])
    red, green, blue = seen_from(canvas, scene, CockpitCamera().follow(scene))[:, 150:].T
    y, x = np.nonzero((red > 1.3 * green) & (green > 2 * blue) & (green > 1.9 * red / 3.4))
    hub = SIZE[0] / 2, 112  # from the top of this part of the picture
    assert math.atan2(hub[0] - np.median(x), hub[1] - np.median(y)) == pytest.approx(turn, abs=0.1)


def test_the_seat_moves_the_eye_along_the_body_and_the_horizon_rolls_with_it():
    sim = Simulation(track="flat")
    scene = Scene(sim.road, [shown(sim, yaw=math.pi / 2, pitch=0.0, roll=0.2)])
    usual, moved = (CockpitCamera().follow(scene, Lens(1, seat)) for seat in ((0, 0), (0.2, 0.1)))
    up = np.array([math.sin(0.2), 0, math.cos(0.2)])
    assert moved.eye - usual.eye == pytest.approx((0, 0.2, 0) + 0.1 * up)
    assert usual.up == pytest.approx(up)


@pytest.mark.parametrize("track", ["club", "stage"])
def test_trackside_cameras_stand_still_and_no_hill_hides_the_car(track):
    sim, eyes = Simulation(track=track), set()
    for station in np.arange(0, sim.road.length, 11):
        x, y, _, node = sim.road.pose_at(station)
        z = float(sim.road.survey(x, y, node)["height"]) + 0.5
        car = shown(sim, x=x, y=y, z=z, lap_distance=station)
        view = TracksideCamera().follow(Scene(sim.road, [car]))
        sight = view.eye + np.linspace(0, 1, 30)[:, None] * view.direction
        assert (sight[:, 2] > sim.road.survey(sight[:, 0], sight[:, 1])["height"]).all()
        eyes.add(tuple(view.eye))
    assert 100 < sim.road.length / len(eyes) < 160


def test_the_mouse_turns_and_zooms_the_orbit_camera(canvas):
    scene, painter = scene_of(Simulation(track="flat", settings=RED)), Painter()

    def car_after(kind, **details):
        painter.handle(pygame.Event(kind, details))
        painter.draw(canvas, scene, None, Graphics(camera="orbit"))
        return mostly(pygame.surfarray.array3d(canvas.image()).astype(int), 0)[0]

    first = car_after(pygame.MOUSEMOTION, rel=(0, 0), buttons=(0, 0, 0))
    assert len(car_after(pygame.MOUSEMOTION, rel=(99, 0), buttons=(1, 0, 0))) == len(first)
    behind = car_after(pygame.MOUSEMOTION, rel=(-124, 0), buttons=(0, 0, 1))
    assert np.ptp(behind) < 0.75 * np.ptp(first)
    assert np.ptp(car_after(pygame.MOUSEWHEEL, y=3)) > 1.3 * np.ptp(behind)


def test_pictures_off_screen_are_rows_of_colours_and_several_can_be_open(canvas):
    sim = Simulation(track="flat", settings=RED)
    shots = [Offscreen((160, 90)), Offscreen((100, 60), camera="orbit"), Offscreen(view="plan")]
    assert [each.view for each in shots] == ["3d", "3d", "plan"]
    for each, shape in zip(shots, ((90, 160, 3), (60, 100, 3), (360, 640, 3)), strict=True):
        pixels = each.picture(sim.road, sim.setup, sim.channels())
        assert (pixels.shape, pixels.dtype) == (shape, np.uint8)
        assert mostly(pixels.astype(int), 0)[0].mean() > 0.45 * shape[0]
    for each in shots:
        each.close()
    canvas.context.__enter__()


def test_without_opengl_pictures_off_screen_are_of_the_plan():
    script = (
        "import sys; sys.modules['moderngl'] = None\n"
        "from racer.render.offscreen import Offscreen; print(Offscreen().view)"
    )
    assert run_python("-c", script).stdout.split()[-1] == "plan"


@pytest.mark.parametrize("view", ["3d", "plan"])
def test_the_car_is_in_the_middle_of_what_a_menu_leaves(canvas, view):
    menu = Layer(pygame.Surface((160, SIZE[1]), depth=32), (0, 0))
    scene = scene_of(Simulation(track="flat", settings=RED))
    Painter().draw(canvas, scene, None, Graphics(view=view), menu)
    x, _ = mostly(pygame.surfarray.array3d(canvas.image()).astype(int), 0)
    assert x.mean() == pytest.approx((160 + SIZE[0]) / 2, abs=4)
