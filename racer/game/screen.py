"""What the game and the replay viewer share: a window, its views, the overlays and notices."""

import pygame
from msgspec.structs import replace

from racer.config.settings import Settings
from racer.game.notices import NoticeBoard
from racer.game.stepper import LONGEST_CATCH_UP
from racer.game.window import NO_OPENGL, Window
from racer.render.overlays.pages import PAGES
from racer.render.overlays.panel import Readout
from racer.render.painter import Painter
from racer.render.scene import Scene


class Screen:
    """`settings` are the user's own, whatever a recording was made with."""

    def __init__(self, window: Window, settings: Settings) -> None:
        self.window, self.settings = window, settings
        self.view = settings.graphics.view if window.gl else "plan"
        self.page: str = settings.graphics.overlays
        self.running, self.paused, self.listing_keys = True, False, False
        self.notices = NoticeBoard()
        self.painter = Painter()
        if self.view != settings.graphics.view:
            self.notices.post(NO_OPENGL)

    def frame(self, seconds: float) -> None:
        """Play on for some time, and show the result."""
        self.update(seconds)
        self.draw()
        self.window.show()

    def update(self, seconds: float) -> None:
        self.notices.age(min(seconds, LONGEST_CATCH_UP))
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                self.running = False
            self._handle(event)
        self._advance(seconds)

    def draw(self) -> None:
        self.window.follow_size()
        graphics = replace(self.settings.graphics, view=self.view, overlays=self.page)
        self.painter.draw(self.window.canvas, *self._picture(), graphics)

    def close(self) -> None:
        """Finish whatever is being written. The window stays open."""

    def successor(self) -> "Screen | None":
        """Return what takes over the window once this has stopped running."""
        return None

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def toggle_key_list(self) -> None:
        self.listing_keys = not self.listing_keys

    def escape(self) -> None:
        self.running, self.listing_keys = self.listing_keys, False

    def next_page(self) -> None:
        names = list(PAGES)
        self.page = names[(names.index(self.page) + 1) % len(names)]
        self.notices.post(PAGES[self.page].explanation, "page")

    def next_view(self) -> None:
        if self.view == "3d":
            self.view = "plan"
        elif self.window.try_opengl():
            self.view = "3d"
        else:
            self.notices.post(NO_OPENGL)

    def _handle(self, event: pygame.Event) -> None:
        raise NotImplementedError

    def _advance(self, seconds: float) -> None:
        raise NotImplementedError

    def _picture(self) -> tuple[Scene, Readout]:
        raise NotImplementedError
