"""`racer model view`."""

import contextlib
import math
import warnings
from functools import partial

import hypothesis
import numpy as np
import pygame
import pytest
import yaml
from hypothesis import given
from pytest import approx

from racer import InputError, Multibody
from racer.cli.main import main
from racer.config.document import Document
from racer.config.schema import describe
from racer.config.settings import Settings
from racer.formats.sources import Sources
from racer.formats.yaml import read_yaml
from racer.game.app.probe import GlProbe
from racer.game.app.window import Window
from racer.game.multibody.bench import Bench
from racer.game.multibody.viewer import ModelViewer
from racer.render.menus.rows import Slider
from racer.render.model_sketch import sketch
from racer.render.model_stage import Turntable
from tests.game.playing import hold
from tests.multibody.support import DOWN, body, mutations, write_model, write_text
from tests.support import lacking, run_python

RED = {"type": "sphere", "radius": 0.1, "color": "#ff0000"}
BOB = {
    "parameters": {"m": 2, "k": "=100 * m", "room": 1},
    "inputs": {"F": 0},
    "gravity": DOWN,
    "bodies": {"a": body("=m", shapes=[RED])},
    "forces": {
        "s": {"type": "spring_damper", "body1": "a", "point2": [0, 0, 0.4], "stiffness": "=k"},
        "f": {
            "type": "expression_force",
            "body1": "a",
            "direction": [0, 0, 1],
            "force": "F * sqrt(room - t)",
        },
    },
    "solver": {"end_time": 0.8},
}


@pytest.fixture
def open_viewer(tmp_path, monkeypatch):
    def start(display=""):
        monkeypatch.setenv("SDL_VIDEODRIVER", "x11" if display else "dummy")
        monkeypatch.setenv("DISPLAY", display)
        small = Sources.read().changed({"graphics.width": 640, "graphics.height": 360})
        settings, path = describe(small.settings, Settings), write_model(tmp_path, **BOB)
        bench = Bench(lambda: (read_yaml(path), Document({}, "")), Multibody)
        return ModelViewer(
            bench, Window(settings.graphics, GlProbe() if display else None), settings
        )

    yield start
    pygame.display.quit()


def play(viewer, seconds):
    for _ in range(round(seconds / 0.05)):
        viewer.frame(0.05)


def press(viewer, *keys):
    for key in keys:
        hold(key)
        pygame.event.post(pygame.Event(pygame.KEYUP, key=key))
    viewer.frame(0)


def row(viewer, label):
    return next(row for row in viewer.menu.rows if row.label == label)


def ball(picture):
    """Return the middle of the pure red pixels, and their number."""
    red, green, blue = pygame.surfarray.array3d(picture).astype(int).transpose(2, 0, 1)
    found = np.argwhere((red > 90) & (red > 6 * green) & (red > 6 * blue))
    return found.mean(0), len(found)


@pytest.mark.parametrize("opengl", [False, True])
def test_the_picture_follows_the_model_and_the_mouse(open_viewer, request, opengl):
    viewer = open_viewer(request.getfixturevalue("x_server") if opengl else "")
    if opengl and not viewer.window.gl:
        lacking("there is no OpenGL driver")
    viewer.frame(0)
    top, area = ball(viewer.window.canvas.image())
    play(viewer, 0.3)
    fall = 0.0981 * (1 - math.cos(3))
    assert viewer.bench.run["a.R_z"] == approx(-fall, rel=1e-3)
    bottom, _ = ball(viewer.window.canvas.image())
    radius = math.sqrt(area / math.pi)  # pixels for 0.1 m
    assert bottom - top == approx([0, radius * fall / 0.1], abs=0.3 * radius)

    press(viewer, pygame.K_SPACE)
    for _ in range(3):
        wheel = {"button": pygame.BUTTON_WHEELDOWN, "pos": (500, 200)}
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, wheel))
    play(viewer, 0.1)
    assert ball(viewer.window.canvas.image())[1] < 0.6 * area
    assert viewer.bench.run.time == approx(0.3)
    below = ball(viewer.window.canvas.image())[0][1] - 180
    drag = {"buttons": (1, 0, 0), "pos": (500, 350), "rel": (0, 300)}  # to look straight down
    pygame.event.post(pygame.Event(pygame.MOUSEMOTION, drag))
    viewer.frame(0)
    assert abs(ball(viewer.window.canvas.image())[0][1] - 180) < 0.2 * below
    assert not opengl or viewer.window.gl.context.error == "GL_NO_ERROR"
    press(viewer, pygame.K_ESCAPE)
    assert not viewer.running


def test_each_parameter_has_a_slider_and_formulas_follow(open_viewer):
    viewer = open_viewer()
    assert [r.label for r in viewer.menu.rows if isinstance(r, Slider)] == ["m", "k", "room", "F"]
    press(viewer, *[pygame.K_DOWN] * 4, *[pygame.K_RIGHT] * 5)
    play(viewer, 0.3)
    assert viewer.bench.run.model.parameters == approx({"m": 2.1, "k": 210, "room": 1})
    assert (row(viewer, "k").value, row(viewer, "k").usual) == (approx(210), 200)
    press(viewer, pygame.K_DELETE)
    play(viewer, 0.3)
    assert viewer.bench.run.model.mass == 2


def test_an_input_acts_at_once_and_the_run_starts_again_at_its_end(open_viewer):
    viewer = open_viewer()
    play(viewer, 0.35)
    row(viewer, "F").slide_to(1)
    play(viewer, 0.4)
    assert viewer.bench.run["f.value"] == approx(math.sqrt(1 - 0.75))
    play(viewer, 0.25)
    assert viewer.bench.run["f.value"] == approx(math.sqrt(1 - 0.2))


def test_a_value_that_is_refused_springs_back_and_a_stop_is_shown(open_viewer):
    viewer = open_viewer()
    press(viewer, *[pygame.K_DOWN] * 4, pygame.K_RETURN)
    row(viewer, "m").slide_to(0)
    play(viewer, 0.3)
    assert "bodies.a.mass" in viewer.notices.shown[-1] and row(viewer, "m").value == 2
    row(viewer, "room").slide_to(0)
    play(viewer, 1.0)
    assert "stopped at t = 0.5" in viewer.bench.stop and "force f" in viewer.bench.stop


def test_a_saved_file_is_taken_and_a_typo_is_not(open_viewer, tmp_path):
    viewer, save = open_viewer(), partial(write_model, tmp_path)
    save(**BOB | {"parameters": {"m": 3.5, "k": 100, "room": 1}})
    play(viewer, 0.6)
    assert row(viewer, "m").value == 3.5
    save(**BOB, gravty=DOWN)
    play(viewer, 0.6)
    assert (
        "Did you mean 'gravity'" in viewer.notices.shown[-1] and viewer.bench.run.model.mass == 3.5
    )


def test_without_a_display_or_opengl_the_command_still_takes_a_picture(tmp_path):
    words = "model", "view", write_model(tmp_path, **BOB), "--frames", 2, "--screenshot", "a.png"
    result = run_python("-m", "racer", *words, cwd=tmp_path, SDL_VIDEODRIVER="dummy", DISPLAY="")
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    assert "no display" in result.stderr and "drawn more plainly" in result.stderr
    assert ball(pygame.image.load(tmp_path / "a.png"))[1] > 1000


@pytest.mark.parametrize(
    "words", ["--frames 0", "--screenshot a.gif", "--set mass=1", "--input G=1"]
)
def test_bad_flags_open_no_window(tmp_path, words):
    assert main(["model", "view", str(write_model(tmp_path, **BOB)), *words.split()]) == 2
    assert not pygame.display.get_surface()


@given(mutations(numbers_only=True))
@hypothesis.settings(max_examples=20)
def test_any_model_that_starts_can_be_drawn(tmp_path, values):
    path = write_text(tmp_path, yaml.safe_dump(values))
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(InputError):
        bench = Bench(lambda: (read_yaml(path), Document({}, "")), Multibody)
        bench.advance(0.01)
        stage, poses = bench.stage, bench.run.poses
        centre, size = stage.framed(poses)
        view = Turntable().viewpoint(centre, size, 0)
        sketch(pygame.Surface((64, 36)), stage, stage.placings(poses), True, view, centre)
        assert np.isfinite(view.eye).all()
