"""An open menu: a stack of pages, the row that has the focus, and what input does to them."""

from collections.abc import Sequence
from dataclasses import dataclass

import pygame

from racer.render.menus import drawing
from racer.render.menus.rows import Button, Choice, Page, Row, Slider
from racer.render.overlays.hud import scale_for
from racer.render.overlays.panel import Pen
from racer.render.scene import Layer, Size

COMMAND_KEYS = {
    pygame.K_UP: "up",
    pygame.K_DOWN: "down",
    pygame.K_LEFT: "left",
    pygame.K_RIGHT: "right",
    pygame.K_PAGEUP: "page up",
    pygame.K_PAGEDOWN: "page down",
    pygame.K_RETURN: "accept",
    pygame.K_KP_ENTER: "accept",
    pygame.K_SPACE: "accept",
    pygame.K_ESCAPE: "back",
    pygame.K_BACKSPACE: "back",
    pygame.K_DELETE: "clear",
    pygame.K_0: "clear",  # a Mac's "delete" is Backspace
}
FOOTER = "Arrows move and change · Enter chooses · Esc goes back"
_MOVES = {"up": -1, "down": 1, "page up": -10, "page down": 10}
_NOTCHES = {"left": -1, "right": 1}
_REPEAT_AFTER, _REPEAT_EVERY = 0.35, 0.06  # s


@dataclass
class _Open:
    page: Page
    rows: Sequence[Row] = ()
    focus: int = -1
    first: int = 0  # the top row that shows


class Menu:
    """Give it events, call `advance` once a frame and draw its `layer`, until it is `closed`."""

    def __init__(self, page: Page, footer: str = FOOTER) -> None:
        self.closed, self.footer = False, footer
        self._stack: list[_Open] = []
        self._held, self._until_repeat = "", 0.0
        self._dragging = False
        self._scale, self._height = 1.0, 720.0
        self._drawn: tuple[tuple[Size, drawing.View], Layer] | None = None
        self.open(page)

    @property
    def page(self) -> Page:
        return self._stack[-1].page

    @property
    def rows(self) -> Sequence[Row]:
        return self._stack[-1].rows

    @property
    def focused(self) -> Row | None:
        top = self._stack[-1]
        return top.rows[top.focus] if top.focus >= 0 else None

    def open(self, page: Page) -> None:
        rows = page.rows()
        chosen = (n for n, row in enumerate(rows) if isinstance(row, Button) and row.chosen)
        self._stack.append(_Open(page, rows))
        self._focus_near(next(chosen, 0))
        self._reveal()

    def back(self) -> None:
        if len(self._stack) > 1:
            self._stack.pop()
            self.refresh()
        else:
            self.closed = True

    def refresh(self) -> None:
        """Ask for the rows again, after something else has changed what they show."""
        top = self._stack[-1]
        top.rows = top.page.rows()
        top.first = max(min(top.first, len(top.rows) - 1), 0)
        self._focus_near(top.focus)

    def press(self, command: str) -> None:
        """Do one of the commands of COMMAND_KEYS. A direction repeats until it is released."""
        repeats = command in _MOVES or command in _NOTCHES
        self._held, self._until_repeat = command if repeats else "", _REPEAT_AFTER
        self._do(command, wrap=True)

    def release(self, command: str | None = None) -> None:
        """Let go of a command, or of everything."""
        if command in (self._held, None):
            self._held, self._dragging = "", False

    def advance(self, seconds: float) -> None:
        self._until_repeat -= min(seconds, 2 * _REPEAT_EVERY)  # a stall is not a long press
        if self._held and self._until_repeat <= 0:
            self._until_repeat = _REPEAT_EVERY
            self._do(self._held, wrap=False)
        elif self.page.live:
            self.refresh()

    def handle(self, event: pygame.Event) -> bool:
        """Take a key or the mouse, and say whether the event was for the menu."""
        if event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in COMMAND_KEYS:
            (self.press if event.type == pygame.KEYDOWN else self.release)(COMMAND_KEYS[event.key])
            return True
        return self.handle_mouse(event)

    def handle_mouse(self, event: pygame.Event) -> bool:
        if event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self.release()
        if event.type not in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            return False
        x, y = (pixels / self._scale for pixels in event.pos)
        if self._dragging:
            self._slide(x)
        elif x >= drawing.WIDTH:
            return False
        elif event.type == pygame.MOUSEMOTION:
            self._point_at(y)
        elif event.button in (pygame.BUTTON_WHEELUP, pygame.BUTTON_WHEELDOWN):
            self._scroll(-2 if event.button == pygame.BUTTON_WHEELUP else 2)
            self._point_at(y)
        elif event.button == pygame.BUTTON_RIGHT and self._point_at(y):
            self._do("clear")
        elif event.button == pygame.BUTTON_LEFT:
            self._click(x, y)
        return True

    def layer(self, size: Size) -> Layer:
        """Return the picture, for the left edge of a window of this size."""
        self._scale = scale_for(size)
        if (height := size[1] / self._scale) != self._height:
            self._height = height
            self._reveal()
        top, nested = self._stack[-1], len(self._stack) > 1
        view = drawing.View(top.page.title, top.rows, top.focus, top.first, nested, self.footer)
        if not self._drawn or self._drawn[0] != (size, view):
            surface = pygame.Surface((round(drawing.WIDTH * self._scale), size[1]), pygame.SRCALPHA)
            drawing.draw(Pen(surface, self._scale), view)
            self._drawn = (size, view), Layer(surface, (0, 0), object())
        return self._drawn[1]

    def _do(self, command: str, wrap: bool = False) -> None:
        row = self.focused
        if command in _MOVES:
            self._move(_MOVES[command], wrap)
        elif command == "back":
            self.back()
        elif row:
            opened = row.accept() if command == "accept" else None
            if command in _NOTCHES:
                row.adjust(_NOTCHES[command])
            elif command == "clear" and row.clear:
                row.clear()
            self.open(opened) if opened else self.refresh()

    def _stops(self) -> list[int]:
        return [number for number, row in enumerate(self.rows) if row.takes_focus]

    def _focus_near(self, number: int) -> None:
        self._stack[-1].focus = min(self._stops(), key=lambda n: abs(n - number), default=-1)

    def _move(self, rows: int, wrap: bool) -> None:
        if stops := self._stops():
            top = self._stack[-1]
            place, last = stops.index(top.focus) + rows, len(stops) - 1
            wraps = wrap and abs(rows) == 1
            top.focus = stops[place % len(stops) if wraps else min(max(place, 0), last)]
            self._reveal()

    def _shown(self) -> dict[int, int]:
        return dict(drawing.placed(self.rows, self._stack[-1].first, self._height))

    def _reveal(self) -> None:
        """Scroll to the focus, with any heading over it."""
        top = self._stack[-1]
        top.first = min(top.first, max((n + 1 for n in self._stops() if n < top.focus), default=0))
        while top.focus > top.first and top.focus not in self._shown():
            top.first += 1

    def _scroll(self, rows: int) -> None:
        if rows < 0 or len(self.rows) - 1 not in self._shown():
            top = self._stack[-1]
            top.first = max(min(top.first + rows, len(self.rows) - 1), 0)

    def _point_at(self, y: float) -> bool:
        for number, top in self._shown().items():
            row = self.rows[number]
            if row.takes_focus and top <= y < top + drawing.height_of(row):
                self._stack[-1].focus = number
                return True
        return False

    def _click(self, x: float, y: float) -> None:
        left, right = drawing.TRACK
        if y < drawing.TITLE_HEIGHT:
            self.back()
        elif not self._point_at(y):
            return
        elif isinstance(self.focused, Slider) and left - 10 <= x <= right + 10:
            self._dragging = True
            self._slide(x)
        elif isinstance(self.focused, Choice) and left - 10 <= x <= left + 50:
            self._do("left")
        else:
            self._do("accept")

    def _slide(self, x: float) -> None:
        if isinstance(row := self.focused, Slider):
            left, right = drawing.TRACK
            row.slide_to((x - left) / (right - left))
            self.refresh()
