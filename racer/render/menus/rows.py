"""What a menu is made of. A row holds a value as it is now, and a function that changes it.

Rows that look the same compare equal, so that a menu is drawn again only when it changes.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar


@dataclass(frozen=True)
class Row:
    label: str
    _: KW_ONLY
    help: str = ""
    clear: Callable[[], object] | None = field(default=None, compare=False)  # by Delete
    level: float | None = None  # a live reading from 0 to 1, as a thin bar
    centred: bool = False  # the reading is from -1 to 1, and the bar grows from the middle
    medal: str = ""
    picture: Callable[[int], Any] | None = field(default=None, compare=False)  # given its height

    takes_focus: ClassVar[bool] = True

    def accept(self) -> "Page | None":
        """Take Enter or a click, and return the page that this opens, if any."""
        return None

    def adjust(self, notches: int) -> None:
        """Take Left, which is negative, or Right."""


@dataclass(frozen=True)
class Page:
    title: str
    rows: Callable[[], Sequence[Row]]  # asked again after every change
    live: bool = False  # ask in every frame


@dataclass(frozen=True)
class Heading(Row):
    takes_focus = False


@dataclass(frozen=True)
class Text(Row):
    """A few lines to read."""

    bright: bool = False

    takes_focus = False


@dataclass(frozen=True)
class Button(Row):
    """`press` may return a page to open."""

    press: Callable[[], object] = field(compare=False)
    value: str = ""
    chosen: bool = False  # the one in use, of a list

    def accept(self) -> Page | None:
        result = self.press()
        return result if isinstance(result, Page) else None


@dataclass(frozen=True)
class Link(Row):
    page: Page = field(compare=False)
    value: str = ""

    def accept(self) -> Page:
        return self.page


@dataclass(frozen=True)
class Toggle(Row):
    on: bool
    change: Callable[[bool], object] = field(compare=False)

    def accept(self) -> None:
        self.change(not self.on)

    def adjust(self, notches: int) -> None:
        if self.on != (notches > 0):
            self.accept()


@dataclass(frozen=True)
class Choice(Row):
    value: Any
    options: Sequence[Any]
    change: Callable[[Any], object] = field(compare=False)

    def accept(self) -> None:
        self.adjust(1)

    def adjust(self, notches: int) -> None:
        place = self.options.index(self.value) + (1 if notches > 0 else -1)
        self.change(self.options[place % len(self.options)])


@dataclass(frozen=True)
class Slider(Row):
    """It stops at whole multiples of `step`, and at its ends. A `unit` of % shows a share."""

    value: float
    least: float
    most: float
    step: float
    change: Callable[[float], object] = field(compare=False)
    unit: str = ""
    usual: float | None = None  # marked on the track

    @classmethod
    def around(
        cls, label: str, usual: float, value: float, change: Callable[[float], object], **more: Any
    ) -> "Slider":
        """Return a slider for a number with no known range: half of `usual` each way."""
        reach = abs(usual) / 2 or 1.0
        least, most = min(usual - reach, value), max(usual + reach, value)
        return cls(label, value, least, most, round_step(2 * reach), change, usual=usual, **more)

    @property
    def text(self) -> str:
        scale = 100 if self.unit == "%" else 1
        decimals = max(0, -math.floor(math.log10(scale * self.step) + 1e-9))
        value = scale * self.value
        if value and abs(round(value, decimals) - value) > 1e-9 * abs(value):  # between two stops
            decimals += 1
        figures = f"{value:z.{decimals}f}" if decimals < 7 and abs(value) < 1e7 else f"{value:.3g}"
        return figures.replace("-", "−") + " " * (self.unit not in ("", "°")) + self.unit

    def share_of(self, value: float) -> float:
        return min(max((value - self.least) / (self.most - self.least), 0.0), 1.0)

    def adjust(self, notches: int) -> None:
        steps = round(self.value / self.step, 6)
        self._stop_at((math.floor(steps) if notches > 0 else math.ceil(steps)) + notches)

    def slide_to(self, share: float) -> None:
        self._stop_at(round((self.least + share * (self.most - self.least)) / self.step))

    def _stop_at(self, steps: int) -> None:
        value = min(max(float(f"{steps * self.step:.12g}"), self.least), self.most)
        if value != self.value:
            self.change(value)


def round_step(span: float) -> float:
    """Return 1, 2 or 5 times a power of ten that cuts a span into 50 to 125 steps."""
    power = 10.0 ** math.floor(math.log10(span / 50))
    return max(factor * power for factor in (1, 2, 5) if factor * power <= span / 49.999)
