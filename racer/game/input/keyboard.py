"""Which key does what, and the keys that are held to drive."""

import pygame

from racer.config.errors import quoted
from racer.game.input.controls import CONTROLS, KEYED, MENU_KEY, PEDALS, Inputs
from racer.game.storage.stored import StoredFile

_LABELS = {MENU_KEY: "Esc", ",": "Comma", ".": "Period", "-": "Minus", "=": "Equals"}


def key_name(key: int) -> str:
    return pygame.key.name(key, use_compat=False)


def key_label(name: str) -> str:
    return _LABELS.get(name, name)


class KeyMap:
    """A key has one job. One that the user has bound leaves the job that it started with."""

    def __init__(self, file: StoredFile) -> None:
        self._file = file
        self._chosen: dict[str, list[int]] = {}
        for control, names in file.table("keys").items():
            try:
                if not isinstance(names, list):
                    raise TypeError
                if control in KEYED:
                    self._chosen[control] = [pygame.key.key_code(name) for name in names]
            except (TypeError, ValueError):
                problem = f'expected keys such as ["Up", "W"], not {quoted(names)}'
                file.pass_over(("keys", control), problem)
        self._work_out()

    def control_of(self, key: int) -> str | None:
        return self._controls.get(key)

    def label(self, control: str) -> str:
        return self._labels.get(control, "")

    def bind(self, control: str, key: int) -> None:
        self._take(control, [key])
        self._choose(control, [key])

    def reset(self, control: str) -> None:
        self._take(control, _usual_keys(control))
        self._choose(control, None)

    def _take(self, control: str, keys: list[int]) -> None:
        for other, held in list(self._chosen.items()):
            if other != control and set(held) & set(keys):
                self._choose(other, [key for key in held if key not in keys])

    def _choose(self, control: str, keys: list[int] | None) -> None:
        self._chosen.pop(control, None)
        if keys is not None:
            self._chosen[control] = keys
        self._file.set(("keys", control), keys and [key_name(key) for key in keys])
        self._work_out()

    def _work_out(self) -> None:
        usual = {name: _usual_keys(name) for name in KEYED if name not in self._chosen}
        jobs = *usual.items(), *self._chosen.items(), ("menu", _usual_keys("menu"))
        self._controls = {key: control for control, keys in jobs for key in keys}
        self._labels = {
            control: ", ".join(key_label(key_name(k)) for k in keys if self._controls[k] == control)
            for control, keys in jobs
        }
        self.listed = tuple(
            (self._labels[name], CONTROLS[name].meaning) for name in (*KEYED, "menu")
        )


def _usual_keys(control: str) -> list[int]:
    return [pygame.key.key_code(name) for name in CONTROLS[control].keys]


class Keyboard:
    """The controls that are held by keys, or by anything else that is only down or up."""

    def __init__(self) -> None:
        self._held: dict[object, str] = {}  # controls, by what holds them
        self._tapped: set[str] = set()

    def press(self, by: object, control: str) -> None:
        self._held[by] = control
        self._tapped.add(control)

    def lift(self, by: object) -> None:
        self._held.pop(by, None)

    def holds(self, control: str) -> bool:
        return control in self._held.values()

    def release(self) -> None:
        self._held.clear()
        self._tapped.clear()

    def read(self) -> Inputs:
        """Return what is held, or was tapped since the last reading."""
        down, self._tapped = self._tapped.union(self._held.values()), set()
        steer = float(("left" in down) - ("right" in down))
        return Inputs(steer, *(float(pedal in down) for pedal in PEDALS))
