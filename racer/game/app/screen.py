"""What the game and the replay viewer share: a window, its views, the overlays and the menu."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, get_args

import pygame

from racer.config.settings import Graphics, Settings
from racer.game.app.player import Player
from racer.game.app.window import NO_OPENGL, Window
from racer.game.core.stepper import LONGEST_CATCH_UP
from racer.game.input.device import Signal
from racer.game.menus.save_dialog import SaveDialog
from racer.render.overlays.panel import Readout
from racer.render.painter import Painter
from racer.render.scene import Scene

if TYPE_CHECKING:
    from racer.render.menus.menu import Menu
    from racer.render.menus.rows import Page


def graphics_options(name: str) -> tuple[str, ...]:
    """Return the words that one of the graphics settings may be."""
    return get_args(get_args(Graphics.__annotations__[name])[0])


def _overhears(menu: "Menu", change: pygame.Event | Signal) -> bool:
    from racer.game.menus.listening import Listening

    return isinstance(menu.page, Listening) and menu.page.hear(menu, change)


class Screen(ABC):
    """Input goes to the first of these that is there: a question, the menu, the screen itself."""

    def __init__(self, window: Window, player: Player) -> None:
        self.window, self.player, self.notices = window, player, player.notices
        self.running, self.paused, self.listing_keys, self.focused = True, False, False, True
        self.menu: Menu | None = None
        self.save_dialog: SaveDialog | None = None
        self.painter = Painter()
        if self.view == "3d" and not window.gl:
            player.set("graphics.view", "plan")
            self.notices.post(self.window.gl_problem or NO_OPENGL)

    @property
    def settings(self) -> Settings:
        """Return the user's own, whatever a recording was made with."""
        return self.player.settings

    @property
    def view(self) -> str:
        return self.settings.graphics.view

    @property
    def page(self) -> str:
        return self.settings.graphics.overlays

    @page.setter
    def page(self, name: str) -> None:
        self.player.set("graphics.overlays", name)

    @property
    def halted(self) -> bool:
        return bool(self.paused or self.listing_keys or self.menu or self.save_dialog)

    def frame(self, seconds: float) -> None:
        """Play on for some time, and show the result."""
        self.update(seconds)
        self.draw()
        self.window.show()

    def update(self, seconds: float) -> None:
        self.notices.age(min(seconds, LONGEST_CATCH_UP))
        for event in self.window.events():
            self._route(event)
        if self.menu:
            self.menu.advance(seconds)
        self._advance(seconds)
        self.player.advance(seconds)

    def draw(self) -> None:
        size, (scene, readout) = self.window.follow_size(), self._picture()
        beside = menu.layer(size) if (menu := self._shown_menu()) else None
        self.painter.draw(self.window.canvas, scene, readout, self.settings.graphics, beside=beside)

    def close(self) -> None:  # noqa: B027
        """Finish whatever is being written. The window stays open."""

    def successor(self) -> "Screen | None":
        """Return what takes over the window once this has stopped running."""
        return None

    def quit(self) -> None:
        self.running = False

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def open_menu(self, page: "Page | None" = None) -> None:
        from racer.render.menus.menu import Menu

        self._let_go()
        self.menu, self.listing_keys = Menu(page or self._main_page()), False

    def close_menu(self) -> None:
        self.menu = None

    def ask_name(self, question: str, name: str, save: Callable[[str], None]) -> None:
        self._let_go()
        self.save_dialog = SaveDialog(question, name, save)

    def choose(self, key: str, value: Any) -> None:
        """Change one of the player's settings, by its dotted key, and remember it."""
        if (key, value) == ("graphics.view", "3d") and not self.window.try_opengl():
            self.notices.post(self.window.gl_problem or NO_OPENGL)
            return
        if key == "graphics.fullscreen":
            self.window.set_fullscreen(value)
        elif key == "graphics.antialiasing":
            self.window.set_antialiasing(value)
        self.player.choose(key, value)

    def perform(self, control: str) -> None:
        """Do what one press of a control does."""
        graphics = self.settings.graphics
        match control:
            case "menu" if not self.listing_keys:
                self.open_menu()
            case "menu" | "keys":
                self.listing_keys = not self.listing_keys
            case "pause":
                self.toggle_pause()
            case "overlays" | "view" | "camera":
                options = graphics_options(control)
                following = options[(options.index(getattr(graphics, control)) + 1) % len(options)]
                self.choose(f"graphics.{control}", following)
                if control == "camera":
                    where = ", in the 3D view" * (self.view != "3d")
                    self.notices.post(f"{following.capitalize()} camera{where}", "camera")
            case "line":
                self.choose("graphics.racing_line", not graphics.racing_line)
            case "arrows":
                self.choose("graphics.force_arrows", not graphics.force_arrows)
            case "fullscreen":
                self.choose("graphics.fullscreen", not graphics.fullscreen)

    def _route(self, event: pygame.Event) -> None:
        asked = self.save_dialog is not None
        if event.type == pygame.QUIT:
            self.quit()
        elif event.type in (pygame.WINDOWFOCUSGAINED, pygame.WINDOWFOCUSLOST):
            self._follow_focus(event.type == pygame.WINDOWFOCUSGAINED)
        if signals := self.player.devices.handle(event):
            for signal in signals if self.focused else ():
                self._route_signal(signal)
        elif self.save_dialog:
            self.save_dialog = None if self.save_dialog.handle(event) else self.save_dialog
        elif menu := self.menu:
            self._route_to_menu(menu, event)
        elif not self._handle(event):
            self.painter.handle(event)
        if self.menu and asked and not self.save_dialog:
            self.menu.refresh()  # something may have been saved
        if self.menu and self.menu.closed:
            self.close_menu()

    def _route_to_menu(self, menu: "Menu", event: pygame.Event) -> None:
        if _overhears(menu, event) or menu.handle(event):
            return
        if event.type == pygame.KEYDOWN and self.player.keys.control_of(event.key) == "fullscreen":
            self.perform("fullscreen")
            menu.refresh()
        self.painter.handle(event)

    def _route_signal(self, signal: Signal) -> None:
        if self.save_dialog:
            self.save_dialog = (
                None
                if signal.down and self.save_dialog.answer(signal.command)
                else self.save_dialog
            )
        elif not (menu := self.menu):
            self._take_signal(signal)
        elif _overhears(menu, signal):
            menu.release()
        elif "menu" in signal.pressed:
            self.close_menu()
        elif signal.command:
            (menu.press if signal.down else menu.release)(signal.command)
        elif not signal.device.connected:
            menu.release()

    def _follow_focus(self, focused: bool) -> None:
        self.focused = focused
        self.notices.withdraw("focus")
        if not focused:
            self._let_go()
            if self.menu:
                self.menu.release()

    def _shown_menu(self) -> "Menu | None":
        return self.menu

    @abstractmethod
    def _main_page(self) -> "Page": ...

    @abstractmethod
    def _let_go(self) -> None:
        """Release whatever is held: its release will go elsewhere."""

    @abstractmethod
    def _handle(self, event: pygame.Event) -> bool:
        """Take a key or the mouse, and say whether that was of use."""

    @abstractmethod
    def _take_signal(self, signal: Signal) -> None: ...

    @abstractmethod
    def _advance(self, seconds: float) -> None: ...

    @abstractmethod
    def _picture(self) -> tuple[Scene, Readout]: ...
