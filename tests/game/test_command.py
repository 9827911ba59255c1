"""`racer drive`, and hard case 20: a bare machine."""

import itertools
import signal
import sys
import threading

import pygame
import pytest

import racer
from racer.cli.main import main
from racer.game.app import loading, play
from racer.game.app.window import Window
from tests.game.playing import tap
from tests.support import run_python, start_racer, wait_for

SMALL = ("--set", "graphics.width=640", "--set", "graphics.height=360")


def drive(folder, *words, **environment):
    picture = folder / "last.png"
    command = "-m", "racer", "--frames", 3, "--screenshot", picture, *SMALL, *words
    result = run_python(*command, cwd=folder, **environment)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    return result.stderr, pygame.image.load(picture)


def is_plan_of_the_start(picture):
    """Say whether the red car is in the lower middle, with grass and no sky far to its side."""
    car, beside = picture.get_at((320, 222)), picture.get_at((420, 60))
    return car.r > 2 * car.g and beside.g > beside.b


@pytest.mark.usefixtures("compiled_kernels")
def test_with_no_display_opengl_sound_or_joystick_it_runs_and_says_so(tmp_path):
    silent = {"SDL_AUDIODRIVER": "alsa", "AUDIODEV": "none such"}
    said, picture = drive(tmp_path, SDL_VIDEODRIVER="dummy", DISPLAY="", **silent)
    assert all(line.startswith("racer: note: ") for line in said.splitlines())
    assert "no display" in said
    assert "OpenGL 3.3 is not available" in said
    assert "No gamepad" in said
    assert "No sound card" in said
    assert is_plan_of_the_start(picture)


@pytest.mark.usefixtures("compiled_kernels")
def test_an_x_server_without_opengl_gets_the_plan_view(tmp_path, x_server_without_gl):
    said, picture = drive(
        tmp_path,
        DISPLAY=x_server_without_gl,
        SDL_VIDEODRIVER="x11",
        __EGL_VENDOR_LIBRARY_FILENAMES=str(tmp_path / "none.json"),
    )
    assert "OpenGL 3.3 is not available" in said
    assert "no display" not in said
    assert is_plan_of_the_start(picture)


@pytest.mark.usefixtures("compiled_kernels")
def test_a_warm_start_imports_no_heavy_library(tmp_path, x_server):
    environment = {"DISPLAY": x_server, "SDL_VIDEODRIVER": "x11", "PYTHONPROFILEIMPORTTIME": "1"}
    drive(tmp_path, **environment)
    imports, _ = drive(tmp_path, **environment)
    assert " racer.game.app.game\n" in imports
    assert "no graphics card" in imports or "OpenGL 3.3 is not" in imports  # Xvfb has no card
    for library in ("scipy.linalg", "scipy.interpolate", "matplotlib", "pandas"):
        assert f" {library}\n" not in imports


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--set graphics.widht=800", "width"),
        ("--car missing.toml", "missing.toml"),
        ("--method 5", "reserved"),
        ("--view side", "--view"),
        ("--driver ai --track flat", "needs a circuit"),
        ("--driver robot", "FILE.py:FUNCTION"),
        ("--driver missing.py:drive", "missing.py"),
        ("-a method=5", "reserved"),
        ("-b tire.LMUYY=1", "LMUY"),
        ("-b method", "KEY=VALUE"),
        ("-b physics.step=0.0005", "physics.step"),
        ("-b track=flat", "track"),
        ("--ghost missing.racer", "missing.racer"),
        ("--record a.csv", ".racer"),
        ("--record nowhere/a.racer", "no folder"),
        ("--frames 0", "--frames"),
        ("--screenshot nowhere/a.png", "no folder"),
        ("--screenshot a.txt", ".png"),
        ("--set car.front.wheel_mass=1 --set tire.vertical_stiffness=5e7", "wheel_mass"),
    ],
)
@pytest.mark.parametrize("cached", [True, False])
def test_bad_input_is_refused_before_a_window_opens(
    words, message, cached, monkeypatch, tmp_path, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DISPLAY", "")
    monkeypatch.setattr(loading, "uncompiled", lambda *_: [] if cached else [None])
    monkeypatch.setattr(loading, "prepare", lambda _: None)
    monkeypatch.setattr(play, "Window", lambda *_: pytest.fail("a window was opened"))
    assert main(["drive", *words.split()]) == 2
    said = capsys.readouterr().err
    assert message in said
    assert said.count("\n") == 1


def test_each_scripted_frame_is_a_sixtieth_of_a_second(start_game):
    game = start_game()
    play.play(game, frames=30)
    assert game.sim.steps == 500


def test_the_view_key_says_when_there_is_no_opengl(start_game):
    game = start_game()
    tap(game, pygame.K_v)
    game.frame(0.05)
    assert game.view == "plan"
    assert "OpenGL" in game.notices.shown[-1]


@pytest.fixture
def slow_compiler(monkeypatch):
    """Make the start a first one, whose last kernel is ready once the returned event is set."""
    ready, done = threading.Event(), itertools.count()
    monkeypatch.setattr(loading, "uncompiled", lambda *_: range(20))
    monkeypatch.setattr(loading, "missing", lambda units: units[next(done) :])
    monkeypatch.setattr(loading, "prepare", lambda _: ready.wait(60))
    yield ready
    ready.set()


def test_the_first_start_shows_progress_and_then_drives(start_game, slow_compiler, monkeypatch):
    bars = []

    def note_the_bar(window):
        pixels = pygame.surfarray.array3d(window.canvas.image())
        bars.append((pixels == (86, 180, 233)).all(-1).sum())
        if len(set(bars)) >= 3:
            slow_compiler.set()

    monkeypatch.setattr(Window, "show", note_the_bar)
    game = start_game()
    assert bars == sorted(bars)
    assert 0 < bars[0] < bars[-1]
    game.update(0.1)
    assert game.sim.steps == 100


@pytest.mark.parametrize(
    ("give_up", "status"),
    [
        (lambda: pygame.event.post(pygame.Event(pygame.QUIT)), 0),
        (lambda: signal.raise_signal(signal.SIGINT), 130),
    ],
)
def test_the_window_can_be_closed_while_the_kernels_compile(
    start_game, slow_compiler, monkeypatch, give_up, status
):
    monkeypatch.setattr(Window, "show", lambda _: give_up())
    monkeypatch.setattr(loading.os, "_exit", sys.exit)
    with pytest.raises(SystemExit) as leaving:
        start_game()
    assert leaving.value.code == status
    assert not slow_compiler.is_set()


ENDLESS_WORK = """
import threading
from racer.game.core.background import in_background

def work():
    try:
        started.set()
        while True:
            pass
    finally:
        print("unwound")

started = threading.Event()
in_background(work)
started.wait()
raise SystemExit(3)
"""


def test_leaving_stops_work_in_the_background_and_lets_it_tidy_up():
    result = run_python("-c", ENDLESS_WORK)
    assert (result.returncode, result.stdout, result.stderr) == (3, "unwound\n", "")


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.usefixtures("compiled_kernels")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGHUP", 130), ("SIGTERM", 0)])
def test_a_signal_ends_the_game_and_keeps_the_drive(tmp_path, monkeypatch, name, status):
    (folder := tmp_path / "mes éssais").mkdir()
    (folder / "à fond.py").write_text(
        "import pathlib, racer\n"
        "def drive(sim):\n"
        "    if sim['t'] > 0.3:\n"
        "        pathlib.Path('moving').touch()\n"
        "    return racer.Controls(throttle=1)\n"
    )
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    words = "--view", "plan", "--driver", "à fond.py:drive", "--record", "tour n°1.racer", *SMALL
    with start_racer(*words, cwd=folder) as game:
        try:
            wait_for((folder / "moving").exists)
        finally:
            game.send_signal(signal.Signals[name])
        said = game.communicate(timeout=60)[1]
    assert (game.returncode, "Traceback" in said) == (status, False)
    assert racer.verify(folder / "tour n°1.racer", exact=True)["t"][-1] >= 0.3
