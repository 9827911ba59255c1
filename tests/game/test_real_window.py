"""The whole game in an X window, with OpenGL."""

import subprocess
import time

import numpy as np
import pygame
import pytest

from racer.folders import cache_folder
from racer.recording.reader import Recording
from tests.game.playing import (
    VirtualDevice,
    bound_wheel,
    hold,
    pick,
    play_for,
    play_until,
    settle,
    sweep,
    tap,
)
from tests.support import lacking, need_program, run_python


@pytest.fixture
def game(start_game, x_server):
    game = start_game(display=x_server)
    if not game.window.gl:
        lacking("there is no OpenGL driver")
    return game


def xdotool(*words):
    need_program("xdotool")
    subprocess.run(["xdotool", *map(str, words)], check=True, timeout=30)


def window_id():
    return pygame.display.get_wm_info()["window"]


def test_real_keys_accelerate_turn_and_stop_the_car(game):
    sim = game.sim
    xdotool("windowfocus", "--sync", window_id())
    play_for(game, 0.5)
    assert sim["speed"] < 0.01

    xdotool("keydown", "Up")
    play_until(game, lambda: sim["speed"] > 12)
    assert abs(sim["yaw"]) < 0.01
    xdotool("keyup", "Up", "keydown", "Left")
    play_until(game, lambda: sim["yaw"] > 0.8)
    assert sim["y"] > 2
    xdotool("keyup", "Left", "keydown", "Down")
    play_until(game, lambda: sim["speed"] < 0.01)
    play_for(game, 3)
    assert sim["speed"] < 0.01
    xdotool("keyup", "Down", "key", "Escape")
    play_until(game, lambda: game.menu)
    xdotool("key", "Up", "Return")
    play_until(game, lambda: not game.running)
    assert game.window.gl.context.error == "GL_NO_ERROR"


@pytest.fixture
def real_drive(game, data):
    """Drive, swap the tire model, rewind, reset and keep the drive, all by real keys."""
    sim = game.sim
    xdotool("windowfocus", "--sync", window_id(), "keydown", "Up", "keydown", "Left")
    play_until(game, lambda: sim["speed"] > 6)
    before = sim.build.summary["tire_model"]
    xdotool("key", "t")
    while game.changer.busy or sim.build.summary["tire_model"] == before:
        play_until(game, lambda: game.changer.busy or sim.build.summary["tire_model"] != before)
        game.paused = game.changer.busy  # a first fit takes seconds
    play_for(game, 1)
    furthest = sim["t"]
    xdotool("keydown", "z")
    play_until(game, lambda: game.rewind.under_way and game.rewind.shown()["t"] < furthest - 0.8)
    xdotool("keyup", "z")
    play_until(game, lambda: not game.rewind.under_way)
    xdotool("key", "BackSpace")
    play_until(game, lambda: sim["t"] < 0.3)
    play_for(game, 0.5)
    xdotool("keyup", "Up", "keyup", "Left", "key", "k")
    play_until(game, lambda: game.save_dialog)
    xdotool("type", "My run")
    xdotool("key", "Return")
    play_until(game, lambda: not game.save_dialog)
    path = data / "drives" / "My run.racer"
    recording = Recording(path)
    causes = [c.cause if isinstance(c.cause, str) else "reset" for c in recording.changes]
    assert [causes[0], causes[1], causes[2], causes[-1]] == ["reset", "apply", "jump", "reset"]
    return path


def test_a_drive_by_real_keys_replays_exactly_here_and_as_on_another_machine(real_drive, tmp_path):
    # Only that machine's kernels outlast the run, to save compiling them again.
    (kernels := cache_folder() / "generic-kernels").mkdir(exist_ok=True)
    (tmp_path / "empty" / "cache").mkdir(parents=True)
    (tmp_path / "empty" / "cache" / "kernels").symlink_to(kernels)
    elsewhere = {
        "RACER_HOME": str(tmp_path / "empty"),
        "NUMBA_CPU_NAME": "generic",
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2",
    }
    for environment in ({}, elsewhere):
        script = "import racer, sys; racer.verify(sys.argv[1], exact=True)"
        result = run_python("-c", script, real_drive, **environment)
        assert result.returncode == 0, result.stderr


def test_a_wheel_and_pedals_accelerate_turn_and_stop_the_car(game):
    sim, wheel = game.sim, bound_wheel(game)
    play_for(game, 0.5)
    assert sim["speed"] < 0.01

    wheel.move(1, -1)
    play_until(game, lambda: sim["speed"] > 12)
    wheel.move(1, 1), wheel.move(0, 0.8)
    play_until(game, lambda: sim["yaw"] < -0.8)
    wheel.move(0, 0), wheel.move(2, -1)
    play_until(game, lambda: sim["speed"] < 0.01)
    play_for(game, 3)
    assert sim["speed"] < 0.01


def test_keys_that_are_down_when_the_focus_goes_are_released(game):
    xdotool("windowfocus", "--sync", window_id(), "keydown", "Up")
    play_until(game, lambda: game.sim["throttle"] == 1)
    xdotool("windowunmap", "--sync", window_id())
    play_until(game, lambda: game.sim["throttle"] == 0)
    xdotool("keyup", "Up")
    assert "lost the focus" in game.notices.shown[-1]


def test_the_real_mouse_steers_and_its_buttons_are_the_pedals(start_game, x_server):
    game = start_game({"controls.mouse_steering": True, "graphics.view": "plan"}, x_server)
    xdotool("windowfocus", "--sync", window_id())
    play_for(game, 0.2)
    xdotool("mousemove", "--window", window_id(), 320 - 128, 100)
    play_until(game, lambda: game.sim["steer"] == pytest.approx(0.5, abs=0.01))
    xdotool("mousedown", 1)
    play_until(game, lambda: game.sim["yaw"] > 0.5)
    xdotool("mouseup", 1, "mousedown", 3)
    play_until(game, lambda: game.sim["speed"] < 0.01)
    xdotool("mouseup", 3, "key", "Escape")
    play_until(game, lambda: game.menu)
    assert not pygame.event.get_grab()


@pytest.mark.parametrize("view", ["3d", "plan"])
def test_a_key_fills_the_screen_and_gives_the_window_back(start_game, x_server, view):
    game = start_game({"graphics.view": view}, x_server)
    for size in ((1280, 720), (640, 360)):
        tap(game, pygame.K_F11)
        play_until(game, lambda size=size: game.window.canvas.size == size, most=2)
    assert not game.window.gl or game.window.gl.context.error == "GL_NO_ERROR"


SECOND_START = """
from racer.cli.main import main
from racer.game.app import play
from tests.game.playing import VirtualDevice, play_for, sweep

def look(game, *_):
    pedals = VirtualDevice(axes=3, name="Pedals")
    sweep(game, pedals, 2, 0.9, -0.7)
    play_for(game, 0.1)
    print(game.sim.setup.car.name, game.settings.graphics.units, game.sim["throttle"])

play.run = look
main(["drive", "--view", "plan", "--track", "flat"])
"""


def test_a_car_and_a_pedal_chosen_by_real_keys_are_there_after_a_restart(game):
    def choose(*labels):
        for label in labels:
            rows = [row for row in game.menu.rows if row.takes_focus]
            moves = [row.label for row in rows].index(label) - rows.index(game.menu.focused)
            press(*["Down" if moves > 0 else "Up"] * abs(moves), "Return")

    def press(*keys):
        xdotool("key", *keys, "F9")
        deadline = time.monotonic() + 30
        while pygame.K_F9 not in lifted and time.monotonic() < deadline:
            game.update(0)
        lifted.clear()
        settle(game)

    def note(event):
        lifted.append(event.key if event.type == pygame.KEYUP else None)
        route(event)

    lifted, route, game._route = [], game._route, note
    pedals = VirtualDevice(axes=3, name="Pedals")
    xdotool("windowfocus", "--sync", window_id())
    play_for(game, 0.2)
    press("Escape")
    choose("Car", "Hatch")
    press("Escape")
    choose("Graphics", "Speed in")
    press("Escape")
    choose("Controls", "Pedals", "Throttle")
    sweep(game, pedals, 2, 0.9, 0.1, -0.7, 0.2, 0.9)
    press("Return")
    game.frame(0)
    game.player.close()

    result = run_python("-c", SECOND_START, SDL_VIDEODRIVER="dummy")
    assert result.stdout.splitlines()[-1] == "Hatch mph 1.0", result.stderr


def test_the_picture_fills_a_window_that_has_grown(game):
    xdotool("windowsize", "--sync", window_id(), 1000, 600)
    play_until(game, lambda: game.window.canvas.size == (1000, 600))
    game.frame(0)
    game.window.canvas.show()
    context = game.window.gl.context
    assert context.error == "GL_NO_ERROR"
    on_screen = context.screen.read(viewport=(0, 0, 1000, 600))
    assert on_screen == pygame.image.tobytes(game.window.canvas.image(), "RGB", True)


def test_a_key_goes_from_the_plan_view_to_3d_and_back(start_game, x_server):
    game = start_game({"graphics.view": "plan", "graphics.overlays": "none"}, x_server)

    def after_key():
        tap(game, pygame.K_v)
        game.frame(0)
        return pygame.surfarray.array3d(game.window.canvas.image())

    game.frame(0)
    assert game.window.gl is None
    plan = pygame.surfarray.array3d(game.window.canvas.image()).astype(int)
    red, _, blue = after_key()[320, 60]
    if not game.window.gl:
        lacking("there is no OpenGL driver")
    assert blue > red > 100  # sky
    assert np.abs(after_key() - plan).max() <= 3


def test_the_view_is_of_what_is_behind_while_a_key_or_the_right_stick_is_held(start_game, x_server):
    game = start_game({"track.blue_cones": [[-9, 2]], "graphics.overlays": "none"}, x_server)
    pad = VirtualDevice(gamepad=True)

    def sees_the_cone():
        game.frame(0.05)
        red, _, blue = pygame.surfarray.array3d(game.window.canvas.image())[330:450, 150:220].T
        return (blue > 2.5 * red + 40).any()

    assert not sees_the_cone()
    hold(pygame.K_l)
    assert sees_the_cone()
    tap(game, pygame.K_l)
    assert not sees_the_cone()
    sweep(game, pad, pygame.CONTROLLER_AXIS_RIGHTY, 1)
    assert sees_the_cone()


def test_smooth_edges_are_chosen_in_the_menu(game):
    def steps():
        game.draw()
        pixels = pygame.surfarray.array3d(game.window.canvas.image()).astype(int)
        return abs(np.diff(pixels[330:600, 190:250], axis=1)).max(-1)

    game.page = "none"
    pick(game, "Graphics", "Smooth edges", "Smooth edges")
    jagged = steps()
    pick(game, "Smooth edges", "Smooth edges")
    assert game.settings.graphics.antialiasing is True
    assert (steps() ** 2).sum() < 0.9 * (jagged**2).sum()
    assert game.window.gl.context.error == "GL_NO_ERROR"
