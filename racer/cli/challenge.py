"""racer challenge"""

import argparse

from racer.cli.window_options import add_window_options, start_set_piece
from racer.display import plain
from racer.formats.challenges import BUNDLED_CHALLENGES, read_challenge, setup_of
from racer.lab.challenges.scoring import check_place
from racer.sim.build import build


def add_arguments(parser: argparse.ArgumentParser) -> None:
    choices = f"a file, or {', '.join(BUNDLED_CHALLENGES)}"
    parser.add_argument("challenge", metavar="CHALLENGE", nargs="?", help=choices)
    add_window_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    challenge = read_challenge(arguments.challenge) if arguments.challenge else None
    if challenge:  # so that a mistake shows before a window opens
        check_place(challenge, build(setup_of(challenge).resolve(), compile_ahead=False))

    from racer.game.app import play

    game = start_set_piece(arguments)
    game.open_challenges(challenge)
    play.run(game, arguments.frames, arguments.screenshot)
    if game.contest and game.contest.verdict:
        print(plain(game.contest.verdict.text))
    return 0
