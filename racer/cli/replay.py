"""racer replay"""

import argparse
from pathlib import Path

from racer.cli.options import add_set_option, read_sources
from racer.cli.window_options import add_window_options, with_window_options
from racer.config.schema import describe
from racer.config.settings import Settings
from racer.game import play, watching
from racer.sim.recording import Recording


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a .racer recording")
    add_window_options(parser)
    parser.add_argument("--track", help="the track's file, if it was too large to be recorded")
    parser.add_argument("--config", metavar="FILE", help="settings, in place of ./racer.toml")
    add_set_option(parser)
    parser.set_defaults(car=None, tire=None, tire_model=None, method=None)  # they are recorded


def execute(arguments: argparse.Namespace) -> int:
    sources = with_window_options(read_sources(arguments, with_user_settings=True), arguments)
    settings = describe(sources.settings, Settings)
    viewer = watching.open_replay(Recording(arguments.file, arguments.track), settings)
    play.run(viewer, arguments.frames, arguments.screenshot)
    return 0
