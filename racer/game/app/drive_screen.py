"""A drive in a window, as its keys and menus see it."""

import functools
from abc import abstractmethod
from typing import TYPE_CHECKING, Any

from racer.config.lesson import Lesson
from racer.game.app.screen import Screen
from racer.game.core.session import Session
from racer.recording.reader import Recording

if TYPE_CHECKING:
    from racer.render.menus.menu import Menu


class DriveScreen(Session, Screen):
    sliders: "Menu | None" = None  # open beside the road, while the car drives

    @functools.cached_property
    def challenge_setup(self) -> dict[str, Any]:
        """Return the model and the method that were chosen for challenges."""
        return {}

    def refresh_menus(self) -> None:
        for menu in (self.menu, self.sliders):
            if menu:
                menu.refresh()

    @abstractmethod
    def toggle_sliders(self) -> None: ...

    @abstractmethod
    def open_lessons(self, lesson: Lesson | None = None) -> None:
        """Open the menu on their list, or on one of them."""

    @abstractmethod
    def watch(self, label: str, recording: Recording) -> None:
        """Leave the drive waiting, and give the window to a replay."""
