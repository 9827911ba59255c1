"""A page that waits for a key, a button or an axis."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pygame

from racer.game.input.device import Signal
from racer.render.menus.menu import Menu
from racer.render.menus.rows import Page


@dataclass(frozen=True)
class Listening(Page):
    """`hear` gets all input before the menu does, and says whether it took it."""

    hear: Callable[[Menu, pygame.Event | Signal], bool] = field(kw_only=True)
