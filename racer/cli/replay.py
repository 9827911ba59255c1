"""racer replay"""

import argparse
from pathlib import Path

from racer.cli.options import add_set_option, add_table_options
from racer.cli.window_options import add_window_options, read_with_choices, with_window_options
from racer.config.errors import InputError
from racer.config.schema import describe
from racer.config.settings import Settings
from racer.formats import kinds
from racer.game.app import play
from racer.game.replay import open
from racer.recording.reader import Recording
from racer.telemetry.log import Log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a .racer recording, or a logger's file"
    )
    add_window_options(parser)
    parser.add_argument("--track", help="the track's file, if it was too large to be recorded")
    parser.add_argument("--config", metavar="FILE", help="settings, in place of ./racer.toml")
    add_set_option(parser)
    parser.add_argument("--car", help="that stands in for a logger's")
    add_table_options(parser, with_logs=True)
    parser.set_defaults(tire=None, tire_model=None, method=None)  # they are recorded


def execute(arguments: argparse.Namespace) -> int:
    sources, choices = read_with_choices(arguments, shown_only=True)
    settings = describe(with_window_options(sources, arguments).settings, Settings)
    if kinds.expect(arguments.file, "recording", "log") is not kinds.RECORDING:
        viewer = open.open_log(Log.load(arguments.file), sources, settings, choices)
    elif arguments.car:
        raise InputError("a recording brings its own car")
    else:
        viewer = open.open_replay(Recording(arguments.file, arguments.track), settings, choices)
    play.run(viewer, arguments.frames, arguments.screenshot)
    return 0
