"""Seeded runs of any keys, clicks and buttons, in any order, through every screen."""

import random

import pygame
import pytest

import racer
from racer.game.app.screen import Screen
from racer.game.input.controls import CONTROLS
from racer.render.menus.menu import COMMAND_KEYS
from tests.game.playing import VirtualDevice, settle

_SLOW_KEYS = ("T", "C")  # a fit or a plan takes seconds, and other tests cover them


def mash(screen, chance, pad):
    """Do one thing that a person might."""
    names = [key for control in CONTROLS.values() for key in control.keys if key not in _SLOW_KEYS]
    keys = [*map(pygame.key.key_code, names), *COMMAND_KEYS, *[pygame.K_DOWN, pygame.K_RETURN] * 6]
    place = chance.randrange(640), chance.randrange(360)
    match chance.randrange(12):
        case 0:
            kind = chance.choice((pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP))
            pygame.event.post(pygame.Event(kind, pos=place, button=chance.randint(1, 5)))
        case 1:
            motion = {"pos": place, "rel": (3, -2), "buttons": (0, 0, chance.randrange(2))}
            pygame.event.post(pygame.Event(pygame.MOUSEMOTION, motion))
        case 2:
            pad.move(chance.randrange(6), chance.choice((-1, 0, 0, 1)))
        case 3:
            pad.press(
                chance.choice((0, 2, 3, 4, 6, 7, 8, 9, 10, 11, 13, 14)), chance.random() < 0.4
            )
        case 4 if screen.save_dialog:
            pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=chance.choice("aé/. ")))
        case _:
            key = chance.choice(keys)
            for kind in (pygame.KEYDOWN, pygame.KEYUP)[: 1 if chance.random() < 0.1 else 2]:
                pygame.event.post(pygame.Event(kind, key=key))


@pytest.mark.parametrize("seed", range(2))
def test_nothing_that_is_pressed_stops_the_game_or_spoils_a_recording(
    start_game, data, monkeypatch, tmp_path, seed
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Screen, "quit", lambda _: None)
    screen, chance = start_game(), random.Random(seed)
    pad = VirtualDevice(gamepad=True)
    for turn in range(1200):
        mash(screen, chance, pad)
        screen.update(0.02)
        if turn % 8 == 0:
            screen.draw()
        if hasattr(screen, "garage"):
            settle(screen)
        screen = screen if screen.running else screen.successor()
    screen.close()
    drives = list(data.rglob("*.racer"))
    assert sum(racer.verify(path, exact=True)["t"][-1] for path in drives) > 0.5
