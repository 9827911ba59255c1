"""racer drive"""

import argparse
from pathlib import Path

from racer.cli.options import add_setup_options, assignments, read_sources
from racer.cli.window_options import add_window_options, check_writable, with_window_options
from racer.game.probe import GlProbe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_window_options(parser)
    parser.add_argument(
        "--driver", choices=("human", "ai"), default="human", help="ai: the computer laps a circuit"
    )
    for side in "ab":
        parser.add_argument(
            f"-{side}",
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help=f"a key of setup {side.upper()}. F flips between A and B",
        )
    parser.add_argument("--ghost", metavar="FILE", type=Path, help="a recording to race against")
    parser.add_argument(
        "--record", metavar="FILE", type=Path, help="record here, and not in the data folder"
    )
    add_setup_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    sources = with_window_options(read_sources(arguments, with_user_settings=True), arguments)
    if arguments.record:
        inputs = [arguments.ghost] if arguments.ghost else []
        check_writable(arguments.record, "recording", (".racer",), *inputs)
    base, a, b = sources, assignments(arguments.a), assignments(arguments.b)
    sources = base.changed(a, "-a")
    probe = GlProbe() if sources.resolve().settings.graphics.view == "3d" else None

    from racer.game import play  # while the probe runs
    from racer.game.sides import Pair

    try:
        pair, computer_drives = Pair(base, a, b) if a or b else None, arguments.driver == "ai"
        game = play.start(sources, probe, computer_drives, pair, arguments.ghost, arguments.record)
    finally:
        if probe:
            probe.cancel()
    play.run(game, arguments.frames, arguments.screenshot)
    return 0
