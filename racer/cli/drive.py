"""racer drive"""

import argparse
from pathlib import Path

from racer.cli.options import add_setup_options, add_side_options, assignments
from racer.cli.window_options import (
    add_window_options,
    read_with_choices,
    with_window_options,
)
from racer.config.errors import InputError
from racer.formats.output import check_output
from racer.game.app.probe import GlProbe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_window_options(parser)
    parser.add_argument(
        "--driver",
        default="human",
        metavar="WHO",
        help="human, ai, or FILE.py:FUNCTION, which takes the Simulation and returns Controls",
    )
    parser.add_argument("--opponents", metavar="N", type=int, help="start a race with 1 to 15")
    parser.add_argument("--laps", metavar="N", type=int, help="of that race")
    add_side_options(parser)
    parser.add_argument("--ghost", metavar="FILE", type=Path, help="a recording to race against")
    parser.add_argument(
        "--record", metavar="FILE", type=Path, help="record here, and not in the data folder"
    )
    add_setup_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    sources, choices = read_with_choices(arguments)
    sources = with_window_options(sources, arguments)
    for key in ("opponents", "laps"):
        if (value := getattr(arguments, key)) is not None:
            sources = sources.changed({f"race.{key}": value}, f"--{key}")
    if (
        arguments.laps
        and arguments.opponents is None
        and not sources.resolve().settings.race.opponents
    ):
        raise InputError("--laps is of a race, so give --opponents too")
    if arguments.record:
        inputs = [arguments.ghost] if arguments.ghost else []
        check_output(arguments.record, *inputs, endings=[".racer"])
    base, a, b = sources, assignments(arguments.a), assignments(arguments.b)
    sources = base.changed(a, "-a")
    probe = GlProbe() if sources.resolve().settings.graphics.view == "3d" else None

    from racer.game.app import play
    from racer.game.core.script import Script
    from racer.game.setup.ab_setups import Pair

    try:
        pair, who = Pair(base, a, b) if a or b else None, arguments.driver
        script = None if who in ("human", "ai") else Script(who)
        files = arguments.ghost, arguments.record
        game = play.start(sources, probe, who == "ai", pair, *files, script, choices)
    finally:
        if probe:
            probe.cancel()
    game.welcome()
    play.run(game, arguments.frames, arguments.screenshot)
    return 0
