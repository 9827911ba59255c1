"""What differs on other desktops, as far as it can be tried on any."""

import json
import re
import subprocess
import sys

import pytest

from racer.cli.main import expanded
from tests.support import ROOT, need_program, run_python


def test_wildcards_and_the_home_folder_are_expanded_as_a_shell_would(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, "home")
    for name in ("b[1].racer", "a.racer"):
        (tmp_path / name).touch()
    words = ["*.racer", "b[1].*", "x=2*k", "*.none", "~"]
    assert expanded(words) == ["a.racer", "b[1].racer", "b[1].racer", "x=2*k", "*.none", "home"]


def test_piped_output_is_utf_8_whatever_the_code_page():
    code = "import sys; sys.stdout.reconfigure(encoding='cp1252'); import racer.__main__"
    done = run_python("-c", code, "run", "braking", "--set", "car.name=Łódź")
    assert "Łódź" in done.stdout


def test_no_shader_has_a_smoothstep_with_reversed_edges():
    text = "".join(path.read_text("utf-8") for path in (ROOT / "assets/shaders").iterdir())
    edges = re.findall(r"smoothstep\((-?[\d.]+), (-?[\d.]+),", text)
    assert len(edges) > 15 and all(float(low) < float(high) for low, high in edges)


READ_ONLY = """
import os, tempfile, racer
from racer.physics.jit import kernels, units

def refuse(*arguments, **more):
    raise PermissionError(13, "Permission denied")

os.access, tempfile.TemporaryFile = lambda *_: False, refuse  # root may write anywhere
units.Unit._compile = kernels.translate = None
print(racer.run("braking").metrics["stopping_distance"])
"""


def test_a_read_only_cache_is_read():
    wanted = run_python(
        "-c", "import racer; print(racer.run('braking').metrics['stopping_distance'])"
    )
    done = run_python("-c", READ_ONLY)
    assert done.stdout == wanted.stdout != "", done.stderr


def test_opencrg_without_its_library_names_the_extra(racer, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pycrg", None)
    (tmp_path / "road.crg").write_text("$ROAD_CRG\n")
    assert 'pip install ".[crg]"' in racer("run", "braking", "--track", "road.crg", status=2).err


DOCTOR = """
import pygame
from racer.cli.main import main
from racer.game.app import window
from tests.game.playing import VirtualDevice

start = window.start_video
def with_a_wheel():
    start(); pygame.joystick.init(); VirtualDevice()
window.start_video = with_a_wheel
main(["doctor", "--json", "--seconds", "0.1"])
"""


def test_the_doctor_reports_each_part():
    done = run_python(
        "-c",
        DOCTOR,
        SDL_VIDEODRIVER="dummy",
        SDL_AUDIODRIVER="dummy",
        PYGAME_HIDE_SUPPORT_PROMPT="1",
    )
    found = json.loads(done.stdout)
    assert not [part for part in found.values() if "Failed" in part]
    assert found["packages"]["numba"].startswith("0.68") and "Cache" in found["folders"]
    assert found["graphics"]["3D view"].startswith("OpenGL 3.3 is not available")
    assert "Wheel" in found["devices"]["1"] and "1, axis 3" in found["devices"]
    assert "no motor" in found["devices"]["1, force feedback"]


WINDOW = """
import sys, pygame, racer.render.gl.canvas as canvas
from racer.config.settings import Graphics
from racer.game.app import window
from racer.game.app.probe import GlProbe
from racer.game.input import sdl

if sys.argv[1] == "retina":
    window._NEEDS_OWN_WINDOW, sizes = True, sdl.window_sizes
    sdl.window_sizes = lambda n: (s := sizes(n)[0], (2 * s[0], 2 * s[1]))
else:
    canvas.program = lambda context, *_: context.program("#version 330\\nnonsense")
opened = window.Window(Graphics(width=640, height=360), GlProbe())
opened.show(), opened.hold_mouse(True), opened.set_fullscreen(False), opened.events()
pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(30, 40), button=1))
clicks = [event.pos for event in opened.events() if event.type == pygame.MOUSEBUTTONDOWN]
print(bool(opened.gl), opened.canvas.size, clicks, opened.gl_problem)
opened.close()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb")
@pytest.mark.parametrize(
    ("case", "said"),
    [
        ("retina", r"True \(1280, 720\) \[\(60, 80\)\]"),
        ("bad shader", r"False \(640, 360\) \[\(30, 40\)\] .*refused a shader.*syntax error"),
    ],
)
def test_a_window_on_a_retina_screen_or_with_a_refused_shader(case, said):
    need_program("xvfb-run")
    command = ["xvfb-run", "-a", "env", "-u", "SDL_VIDEODRIVER", sys.executable, "-c", WINDOW, case]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert re.search(said, done.stdout), done.stdout
