"""The keys that are held to drive."""

import pygame

from racer.game.driver import Inputs

HELD_KEYS = {
    "throttle": (pygame.K_UP, pygame.K_w),
    "brake": (pygame.K_DOWN, pygame.K_s),
    "left": (pygame.K_LEFT, pygame.K_a),
    "right": (pygame.K_RIGHT, pygame.K_d),
    "handbrake": (pygame.K_SPACE,),
    "clutch": (pygame.K_LSHIFT,),
}
REWIND_KEY = pygame.K_z
HELD_KEY_LIST = (
    ("Up, W", "Throttle"),
    ("Down, S", "Brake; press again to reverse"),
    ("Left, A", "Steer left"),
    ("Right, D", "Steer right"),
    ("Space", "Handbrake"),
    ("Left Shift", "Clutch"),
    ("Z", "Rewind, while held"),
)


class Keyboard:
    def __init__(self) -> None:
        self._held: set[int] = set()
        self._tapped: set[int] = set()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._held.add(event.key)
            self._tapped.add(event.key)
        elif event.type == pygame.KEYUP:
            self._held.discard(event.key)

    @property
    def rewinding(self) -> bool:
        return REWIND_KEY in self._held

    def release(self) -> None:
        self._held.clear()
        self._tapped.clear()

    def read(self) -> Inputs:
        """Return what is held, or was tapped since the last reading."""
        keys, self._tapped = self._held | self._tapped, set()
        down = {name: float(not keys.isdisjoint(bound)) for name, bound in HELD_KEYS.items()}
        return Inputs(steer=down.pop("left") - down.pop("right"), **down)
