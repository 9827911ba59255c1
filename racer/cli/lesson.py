"""racer lesson"""

import argparse

from racer.cli.printing import plain
from racer.cli.window_options import add_window_options, with_window_options
from racer.config.errors import InputError
from racer.folders import config_folder
from racer.formats.lessons import BUNDLED_LESSONS, read_lesson, setups_of
from racer.formats.sources import Sources
from racer.game.app.probe import GlProbe
from racer.game.storage.choices import Choices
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
    own, choices = config_folder() / "racer.toml", Choices(config_folder())
    sources = choices.recall(Sources.read([own] * own.is_file()), None, shown_only=False)
    sources = with_window_options(sources, arguments)
    probe = GlProbe() if sources.resolve().settings.graphics.view == "3d" else None

    from racer.game.app import play

    try:
        game = play.start(sources, probe, choices=choices)
    finally:
        if probe:
            probe.cancel()
    if lesson and arguments.watch:
        game.begin_lesson(lesson, watching=True)
        game.garage.finish()
    else:
        game.open_lessons(lesson)
    play.run(game, arguments.frames, arguments.screenshot)
    if game.lesson_outcome:
        print(plain(game.lesson_outcome.text))
    return 0
