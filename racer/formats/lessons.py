"""Reading a lesson, bundled or the user's own."""

from pathlib import Path
from typing import Any

from racer.config.lesson import Lesson
from racer.config.schema import describe
from racer.formats import library
from racer.formats.sources import Sources
from racer.formats.toml import parse_assignment, read_toml

LESSON = library.Kind("lesson", "assets/lessons")
# In the order in which they are best taken.
BUNDLED_LESSONS = (
    "friction_circle", "methods_8_and_3", "no_combined_slip", "load_sensitivity", "relaxation",
    "contact_patch", "overheating",
)  # fmt: skip


def read_lesson(reference: str) -> Lesson:
    path = library.find(LESSON, library.anchored(reference, Path.cwd()))
    return describe(read_toml(path), Lesson)


def changes_of(assignments: tuple[str, ...]) -> dict[str, Any]:
    return dict(map(parse_assignment, assignments))


def setups_of(lesson: Lesson, origin: str = "the lesson") -> tuple[Sources, Sources]:
    """Return A and B. They start from the defaults, so that the lesson is the same for all."""
    usual = {"track": "flat", "graphics.overlays": lesson.overlays}
    a = Sources.read().changed(usual | changes_of(lesson.a), origin, runs_code=False)
    return a, a.changed(changes_of(lesson.b), origin, runs_code=False)
