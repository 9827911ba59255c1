"""What one press of a key does. This table also makes the key list on screen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import pygame

from racer.config.settings import AUTO, Settings, find_method
from racer.game.keyboard import HELD_KEY_LIST
from racer.game.naming import Naming
from racer.game.screen import Screen
from racer.game.swapping import ModelSwap
from racer.physics.registry import METHODS, MODELS

if TYPE_CHECKING:
    from racer.game.game import Game

Item = TypeVar("Item")


class Action(NamedTuple):
    key: int
    label: str  # of the key
    meaning: str
    perform: Callable[[Any], None]  # on the game, or on the viewer


class Aid(NamedTuple):
    table: str  # of the settings
    key: str
    name: str
    badge: str


AIDS = (
    Aid("aids", "abs", "ABS", "ABS"),
    Aid("aids", "traction_control", "Traction control", "TC"),
    Aid("aids", "auto_shift", "Automatic shifting", "Shift"),
    Aid("aids", "auto_clutch", "Automatic clutch", "Clutch"),
    Aid("controls", "steering_aid", "Steering aid", "Steer"),
)


def aid_is_on(game: "Game", aid: Aid) -> bool:
    return badges(game.sim.setup.settings)[aid.badge]


def badges(settings: Settings) -> dict[str, bool]:
    """Return whether each aid is on, by its short name."""
    return {aid.badge: getattr(getattr(settings, aid.table), aid.key) for aid in AIDS}


def _after(current: Item, items: Sequence[Item]) -> list[Item]:
    """Return the other items, starting with the next one."""
    place = items.index(current)
    return [*items[place + 1 :], *items[:place]]


def _next_method(game: "Game") -> None:
    # From the one that was asked for: `native` may be running as 8.
    asked = game.sim.setup.settings.physics.friction_circle_method
    current = game.sim.build.method if asked == AUTO else find_method(asked)
    if any(game.apply({"method": method.number}) for method in _after(current, METHODS)):
        game.notices.post(f"Method {game.sim.build.method_label}", "method")


def _next_model(game: "Game") -> None:
    others = _after(game.sim.setup.tire_model.name, [model.name for model in MODELS])
    game.swap = game.swap or ModelSwap(game, others)


def _toggle_aid(aid: Aid, game: "Game") -> None:
    on = not aid_is_on(game, aid)
    if game.apply(change := {f"{aid.table}.{aid.key}": on}):
        game.sides.share(change)
        game.notices.post(f"{aid.name} {'on' if on else 'off'}", aid.key)


def _shift(gears: int, game: "Game") -> None:
    if game.sim.setup.settings.aids.auto_shift:
        key = ACTIONS["auto_shift"].label
        game.notices.post(f"The gearbox is automatic. Press {key} to shift by hand")
    elif not game.paused:
        game.driver.shift(gears)


def _flip(game: "Game") -> None:
    game.swap = None  # it was meant for the side that is leaving
    game.attempt(game.sides.flip)


def _toggle_shadow(game: "Game") -> None:
    game.attempt(game.sides.toggle_shadow)


def _toggle_ghost(game: "Game") -> None:
    game.showing_ghost = not game.showing_ghost
    state = "on" if game.ghost else "on, once there is a valid lap" if game.showing_ghost else "off"
    game.notices.post(f"Ghost {state}", "ghost")


def _keep(game: "Game") -> None:
    if not game.file.recorder:
        game.notices.post("This drive is not being recorded")
    elif game.file.target:
        game.notices.post(f"This drive is being kept already, as {game.file.target}")
    else:
        game.keyboard.release()
        game.naming = Naming(game.file, game.notices.post)


SCREEN_ACTIONS = {
    "pause": Action(pygame.K_p, "P", "Pause", lambda screen: screen.toggle_pause()),
    "overlays": Action(pygame.K_o, "O", "Next overlay page", Screen.next_page),
    "view": Action(pygame.K_v, "V", "3D or plan view", Screen.next_view),
    "keys": Action(pygame.K_h, "H", "Show or hide the keys", Screen.toggle_key_list),
    "quit": Action(pygame.K_ESCAPE, "Esc", "Close the key list, or quit", Screen.escape),
}
ACTIONS = {
    "shift_up": Action(pygame.K_e, "E", "Shift up", partial(_shift, 1)),
    "shift_down": Action(pygame.K_q, "Q", "Shift down", partial(_shift, -1)),
    "recover": Action(pygame.K_r, "R", "Recover to the track", lambda game: game.recover()),
    "restart": Action(pygame.K_BACKSPACE, "Backspace", "Restart", lambda game: game.restart()),
    "computer": Action(pygame.K_c, "C", "Computer driver on or off", lambda game: game.hand_over()),
    "method": Action(pygame.K_m, "M", "Next combined-slip method", _next_method),
    "model": Action(pygame.K_t, "T", "Next tire model", _next_model),
    "flip": Action(pygame.K_f, "F", "Flip between setups A and B", _flip),
    "shadow": Action(pygame.K_x, "X", "Shadow tire on or off", _toggle_shadow),
    "ghost": Action(pygame.K_g, "G", "Ghost car on or off", _toggle_ghost),
    "keep": Action(pygame.K_k, "K", "Keep this drive under a name", _keep),
    **{
        aid.key: Action(pygame.K_0 + n, str(n), f"{aid.name} on or off", partial(_toggle_aid, aid))
        for n, aid in enumerate(AIDS, 1)
    },
    **SCREEN_ACTIONS,
}
ACTIONS_BY_KEY = {action.key: name for name, action in ACTIONS.items()}
KEY_LIST = (*HELD_KEY_LIST, *((action.label, action.meaning) for action in ACTIONS.values()))
HINTS = (
    ("Arrows", "drive"),
    ("Z", "rewind"),
    *(
        (ACTIONS[name].label, name)
        for name in ("recover", "method", "model", "overlays", "flip", "keep")
    ),
    (ACTIONS["keys"].label, "all keys"),
)
