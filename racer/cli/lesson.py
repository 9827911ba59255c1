"""racer lesson"""

import argparse

from racer.cli.window_options import add_window_options, start_set_piece
from racer.config.errors import InputError
from racer.display import plain
from racer.formats.lessons import BUNDLED_LESSONS, read_lesson, setups_of
from racer.sim.controls import control_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "lesson", metavar="LESSON", nargs="?", help=f"a file, or {', '.join(BUNDLED_LESSONS)}"
    )
    parser.add_argument("--watch", action="store_true", help="let it drive itself, at once")
    add_window_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    lesson = read_lesson(arguments.lesson) if arguments.lesson else None
    if lesson:  # so that a mistake shows before a window opens
        control_table(lesson.controls.columns, 1)
        for setup in setups_of(lesson, arguments.lesson):
            setup.resolve()
    if arguments.watch and not lesson:
        raise InputError(f"name a lesson to watch: {', '.join(BUNDLED_LESSONS)}")

    from racer.game.app import play

    game = start_set_piece(arguments)
    if lesson and arguments.watch:
        game.begin_lesson(lesson, watching=True)
        game.changer.finish()
    else:
        game.open_lessons(lesson)
    play.run(game, arguments.frames, arguments.screenshot)
    if game.lesson_outcome:
        print(plain(game.lesson_outcome.text))
    return 0
