"""The key hints. Each retires once its key has been used, and the rest after a while."""

import pygame

from racer.game.input.keyboard import KeyMap
from racer.game.storage.choices import Choices

HINTED = {  # by control; those at the end give way first
    "menu": "menu", "lessons": "lessons", "recover": "recover", "flip": "A/B",
    "twin": "twin", "method": "method", "overlays": "overlays", "model": "model",
    "rewind": "rewind", "camera": "camera", "tune": "tune",
}  # fmt: skip
IN_LESSONS = {"menu": "menu", "restart": "again", "pause": "pause", "slower": "slower"}
IN_CHALLENGES = {"menu": "menu", "restart": "again", "pause": "pause", "camera": "camera"}
_HINTS_STAY, _CAPTION_STAYS = 60.0, 15.0  # s of driving
_UNDER_WAY = 10.0  # m/s


class Hints:
    def __init__(self, choices: Choices) -> None:
        self._file, self._used = choices.file, {*choices.file.table("used")}
        self._driven, self._page, self._on_page = 0.0, "", 0.0

    @property
    def explains(self) -> bool:
        """Say whether the page's caption is still wanted."""
        return self._on_page < _CAPTION_STAYS

    def note_use(self, control: str) -> None:
        if control in (*HINTED, "drive") and control not in self._used:
            self._used.add(control)
            self._file.set(("used", control), True)

    def follow(self, seconds: float, page: str, speed: float) -> None:
        """Time counts only while the car moves."""
        seconds *= speed > 1
        self._on_page = self._on_page + seconds if page == self._page else 0.0
        self._driven, self._page = self._driven + seconds, page
        if speed > _UNDER_WAY:
            self.note_use("drive")

    def shown(self, keys: KeyMap, hinted: dict[str, str], halted: bool) -> list[tuple[str, str]]:
        """A pause brings all of them back."""
        if self._driven > _HINTS_STAY and not halted and hinted is HINTED:
            return []
        used = set() if halted or hinted is not HINTED else self._used
        arrows = keys.control_of(pygame.K_UP) == "throttle" and "drive" not in used
        return [
            *[("Arrows", "drive")] * arrows,
            *((keys.label(name), words) for name, words in hinted.items() if name not in used),
            (keys.label("keys"), "all keys"),
        ]
