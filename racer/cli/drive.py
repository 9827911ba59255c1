"""racer drive"""

import argparse

from racer.cli.options import add_setup_options, read_sources
from racer.cli.window_options import add_window_options, with_window_options
from racer.game.probe import GlProbe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_window_options(parser)
    parser.add_argument(
        "--driver", choices=("human", "ai"), default="human", help="ai: the computer laps a circuit"
    )
    add_setup_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    sources = with_window_options(read_sources(arguments, with_user_settings=True), arguments)
    probe = GlProbe() if sources.resolve().settings.graphics.view == "3d" else None

    from racer.game import play  # while the probe runs

    try:
        game = play.start(sources, probe, computer_drives=arguments.driver == "ai")
    finally:
        if probe:
            probe.cancel()
    play.run(game, arguments.frames, arguments.screenshot)
    return 0
