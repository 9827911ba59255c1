"""racer doctor. Each part is tried by itself, since it is run when something is broken."""

import argparse
import os
import platform
import re
import sys
import time
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from racer import folders
from racer.cli.options import add_json_option
from racer.cli.printing import print_json, print_table
from racer.config.errors import number

Facts = Iterator[tuple[str, object]]
_VARIABLES = "RACER_", "SDL_", "NUMBA_"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seconds", type=float, help="for which to show the devices' axes; 10 in a terminal"
    )
    add_json_option(parser)


def _system() -> Facts:
    yield "Racer", metadata.version("racer-sandbox")
    yield "Python", f"{platform.python_version()} at {sys.executable}"
    yield "System", platform.platform()
    yield from ((name, value) for name, value in os.environ.items() if name.startswith(_VARIABLES))
    from llvmlite.binding import get_host_cpu_name

    yield "Processor", f"{platform.machine()}, {get_host_cpu_name()}, {os.cpu_count()} cores"


def _packages() -> Facts:
    wanted = [line for line in metadata.requires("racer-sandbox") or () if "extra ==" not in line]
    names = {re.split(r"[^\w-]", line)[0] for line in wanted}
    for name in sorted(names | {"llvmlite", "glcontext", "gymnasium", "asammdf", "dask"}):
        try:
            yield name, metadata.version(name)
        except metadata.PackageNotFoundError:
            yield name, "not installed"


def _folders() -> Facts:
    yield "Bundled files", folders.BUNDLED
    own = folders.config_folder(), folders.data_folder(), folders.cache_folder()
    for name, folder in zip(("Settings", "Drives and laps", "Cache"), own, strict=True):
        sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
        state = "" if folders.is_writable(folder) else ", read-only"
        yield name, f"{folder} ({len(sizes)} files, {sum(sizes) / 1e6:.1f} MB{state})"
    yield "Compiled units", len([*own[2].glob("kernels/*.o")])


def _graphics() -> Facts:
    import pygame

    from racer.config.settings import Graphics
    from racer.game.app.probe import GlProbe
    from racer.game.app.window import Window

    yield "SDL", ".".join(map(str, pygame.get_sdl_version()))
    window = Window(Graphics(), GlProbe())
    try:
        yield "Video driver", pygame.display.get_driver()
        yield "Window", "{} × {} pixels".format(*window.canvas.size)
        for name in ("VERSION", "RENDERER", "VENDOR") if window.gl else ():
            yield f"OpenGL {name.lower()}", window.gl and window.gl.context.info[f"GL_{name}"]
        yield "3D view", window.gl_problem or "works"
    finally:
        window.close()


def _sound() -> Facts:
    from pygame._sdl2.audio import get_audio_device_names

    from racer.game.sound.speaker import Sound

    sound = Sound()
    try:
        yield "Output", sound.missing or ", ".join(get_audio_device_names(False))
    finally:
        sound.close()


def _devices(seconds: float) -> Facts:
    import pygame
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    from racer.game.app.window import start_video
    from racer.game.input.motor import Motor

    start_video()  # without which SDL reads no joystick
    pygame.joystick.init()
    sticks = [pygame.Joystick(n) for n in range(pygame.joystick.get_count())]
    if not sticks:
        yield "None", "no gamepad, wheel or joystick was found"
        return
    seen: list[list[list[float]]] = [[] for _ in sticks]
    end = time.monotonic() + seconds
    with Live(console=Console(stderr=True), transient=True) as live:
        while not seen[0] or time.monotonic() < end:
            time.sleep(0.05)
            pygame.event.clear()
            lines = [f"Move every axis. {max(end - time.monotonic(), 0):.0f} s are left."]
            for stick, past in zip(sticks, seen, strict=True):
                past.append([*map(stick.get_axis, range(stick.get_numaxes()))])
                down = [n for n in range(stick.get_numbuttons()) if stick.get_button(n)]
                axes = " ".join(f"{value:+.2f}" for value in past[-1])
                lines.append(f"{stick.get_name()}: {axes}, buttons {down}")
            live.update(Text("\n".join(lines)))
    for n, (stick, past) in enumerate(zip(sticks, seen, strict=True), 1):
        yield f"{n}", f"{stick.get_name()}, {stick.get_numbuttons()} buttons, {stick.get_guid()}"
        for axis, values in enumerate(zip(*past, strict=True)):
            yield (
                f"{n}, axis {axis}",
                f"{values[-1]:+.2f}, from {min(values):+.2f} to {max(values):+.2f}",
            )
        try:
            Motor(stick.get_instance_id()).close()
            yield f"{n}, force feedback", "yes"
        except OSError as error:
            yield f"{n}, force feedback", error


def _gathered(facts: Callable[[], Facts]) -> dict[str, str]:
    found: dict[str, Any] = {}
    try:
        found.update(facts())
    except Exception as error:
        found["Failed"] = f"{type(error).__name__}: {error}"
    home = re.escape(str(Path.home())) + r"(?=[/\\])"  # a report need not name its user
    return {name: re.sub(home, "~", str(value)) for name, value in found.items()}


def execute(arguments: argparse.Namespace) -> int:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    usual = 10 * sys.stderr.isatty()
    seconds = number("--seconds", usual if arguments.seconds is None else arguments.seconds, 0, 600)
    parts = {"system": _system, "packages": _packages, "folders": _folders, "graphics": _graphics}
    parts |= {"sound": _sound, "devices": lambda: _devices(seconds)}
    found = {}
    for name, facts in parts.items():
        found[name] = _gathered(facts)
        if not arguments.json:  # at once, in case the next part crashes
            print_table(name.capitalize(), ("", ""), found[name].items())
    if arguments.json:
        print_json(found)
    return 0
