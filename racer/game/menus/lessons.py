"""The lessons: their list, and each one's page before and after a try."""

import functools
from functools import partial

from racer.config.lesson import Lesson
from racer.formats.lessons import BUNDLED_LESSONS, read_lesson
from racer.game.app.drive_screen import DriveScreen
from racer.render.menus.rows import Button, Heading, Link, Page, Row, Text


@functools.cache
def _bundled() -> list[Lesson]:
    return [*map(read_lesson, BUNDLED_LESSONS)]


def leaving(game: DriveScreen) -> list[Row]:
    def leave() -> None:
        game.close_menu()
        game.leave_set_piece()

    return [Button("Back to your own drive", leave)] * game.is_set_piece


def lessons_page(game: DriveScreen) -> Page:
    def rows() -> list[Row]:
        links = [
            Link(each.name, lesson_page(game, each), help=each.description) for each in _bundled()
        ]
        return [Text("A minute each. Drive it, or watch."), *links, *leaving(game)]

    return Page("Lessons", rows)


def lesson_page(game: DriveScreen, lesson: Lesson) -> Page:
    def begin(watching: bool) -> None:
        game.close_menu()
        game.begin_lesson(lesson, watching)

    def rows() -> list[Row]:
        is_running = bool(game.lesson and game.lesson.lesson is lesson)
        outcome = game.lesson_outcome if is_running else None
        listed = _bundled()
        later = listed[listed.index(lesson) + 1 :][:1] if lesson in listed else []
        return [
            *([Heading("What happened")] if outcome else []),
            Text(outcome.text if outcome else lesson.description, bright=True),
            Button("Drive it" + " again" * is_running, partial(begin, False), help=lesson.task),
            Button("Watch it", partial(begin, True), help="The lesson drives itself."),
            *(Link(f"Next: {each.name}", lesson_page(game, each)) for each in later if is_running),
            *([Link("All lessons", lessons_page(game))] if is_running else []),
            *leaving(game),
        ]

    return Page(lesson.name, rows)
