"""The options of the commands that open a window."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from racer.cli.options import read_sources
from racer.config.errors import InputError
from racer.folders import config_folder
from racer.formats.output import check_output
from racer.formats.sources import Sources
from racer.game.app.probe import GlProbe
from racer.game.storage.choices import Choices

if TYPE_CHECKING:
    from racer.game.app.game import Game
    from racer.sim.build import Build
    from racer.telemetry.log import Log

_PICTURE_KINDS = (".png", ".jpg", ".jpeg", ".bmp")


def add_window_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--view", choices=("3d", "plan"), help="the plan view needs no OpenGL")
    parser.add_argument(
        "--frames", type=int, metavar="N", help="quit after N frames, each of 1/60 s"
    )
    parser.add_argument(
        "--screenshot", metavar="FILE", type=Path, help="the last frame, as .png, .jpg or .bmp"
    )


def read_with_choices(
    arguments: argparse.Namespace, shown_only: bool = False
) -> tuple[Sources, Choices]:
    """Return the user's settings, with what the menus remember. A replay needs no car or track."""
    sources, choices = read_sources(arguments, with_user_settings=True), Choices(config_folder())
    return choices.recall(sources, arguments.config, shown_only), choices


def with_window_options(sources: Sources, arguments: argparse.Namespace) -> Sources:
    """Check the options, and return the sources with the view that they ask for."""
    if arguments.frames is not None and arguments.frames < 1:
        raise InputError(f"--frames must be at least 1, not {arguments.frames}")
    if arguments.screenshot:
        check_output(arguments.screenshot, endings=_PICTURE_KINDS)
    return sources.changed({"graphics.view": arguments.view} if arguments.view else {}, "--view")


def watch_drives(arguments: argparse.Namespace, drives: "list[tuple[str, Log, Build]]") -> None:
    """Replay drives, each a label, a log and a setup, together in a window."""
    from racer.game.replay.open import watch

    sources, choices = read_with_choices(arguments, shown_only=True)
    watch(drives, sources.resolve().settings, choices=choices)


def start_set_piece(arguments: argparse.Namespace) -> "Game":
    """Open the game on the user's own drive, from which a lesson or a challenge is begun."""
    own, choices = config_folder() / "racer.toml", Choices(config_folder())
    sources = choices.recall(Sources.read([own] * own.is_file()), None, shown_only=False)
    sources = with_window_options(sources, arguments).changed({"race.opponents": 0})
    probe = GlProbe() if sources.resolve().settings.graphics.view == "3d" else None

    from racer.game.app import play

    try:
        return play.start(sources, probe, choices=choices)
    finally:
        if probe:
            probe.cancel()
