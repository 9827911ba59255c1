"""racer drive"""

import argparse
import os
from pathlib import Path

from racer.cli.options import add_setup_options, read_sources
from racer.config.errors import InputError
from racer.formats.text import check_output
from racer.game.probe import GlProbe

_PICTURE_KINDS = (".png", ".jpg", ".jpeg", ".bmp")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--view", choices=("3d", "plan"), help="the plan view needs no OpenGL")
    parser.add_argument(
        "--driver", choices=("human", "ai"), default="human", help="ai: the computer laps a circuit"
    )
    parser.add_argument(
        "--frames", type=int, metavar="N", help="quit after N frames, each of 1/60 s"
    )
    parser.add_argument(
        "--screenshot", metavar="FILE", type=Path, help="the last frame, as .png, .jpg or .bmp"
    )
    add_setup_options(parser)


def _check_screenshot(path: Path) -> None:
    if path.suffix.lower() not in _PICTURE_KINDS:
        raise InputError(f"{path}: a screenshot's name must end in {', '.join(_PICTURE_KINDS)}")
    check_output(path)
    if not os.access(path.resolve().parent, os.W_OK):
        raise InputError(f"{path}: cannot be written: its folder is read-only")


def execute(arguments: argparse.Namespace) -> int:
    if arguments.frames is not None and arguments.frames < 1:
        raise InputError(f"--frames must be at least 1, not {arguments.frames}")
    if arguments.screenshot:
        _check_screenshot(arguments.screenshot)
    sources = read_sources(arguments, with_user_settings=True)
    if arguments.view:
        sources = sources.changed({"graphics.view": arguments.view}, "--view")
    probe = GlProbe() if sources.resolve().settings.graphics.view == "3d" else None

    from racer.game import play  # while the probe runs

    try:
        game = play.start(sources, probe, computer_drives=arguments.driver == "ai")
    finally:
        if probe:
            probe.cancel()
    try:
        play.play(game, arguments.frames)
        if arguments.screenshot:
            play.save_screenshot(game, arguments.screenshot)
    finally:
        game.window.close()
    return 0
