"""What belongs to the person, and outlasts one drive or replay: settings, keys and devices."""

from typing import Any

from msgspec.structs import replace

from racer.config.car import Car
from racer.config.settings import Settings
from racer.game.input.devices import Devices
from racer.game.input.force import ForceFeedback
from racer.game.input.keyboard import KeyMap
from racer.game.input.rumble import Rumble
from racer.game.sound import Sound
from racer.game.sound.opponents import Others
from racer.game.storage.choices import Choices
from racer.game.storage.stored import StoredFile
from racer.render.scene import Channels

_SAVE_EVERY = 0.5  # s, so that a slider does not write in every frame


class Player:
    """Needs an open window. Its settings decide input, picture and sound, and never physics."""

    def __init__(self, settings: Settings, choices: Choices | None = None) -> None:
        self.settings, self.choices = settings, choices or Choices()
        self.notices, folder = self.choices.notices, self.choices.folder
        self._bindings = StoredFile(folder and folder / "bindings.toml", self.notices.complain)
        self.keys = KeyMap(self._bindings)
        self.devices = Devices(self._bindings, self.notices.post)
        self.rumble, self.force = Rumble(), ForceFeedback(self.notices.post)
        self._unsaved_for = 0.0
        self.sound = Sound() if settings.audio.volume else None

    def set(self, key: str, value: Any) -> None:
        """Change a setting, by its dotted key, until the game is closed."""
        table, name = key.split(".")
        section = replace(getattr(self.settings, table), **{name: value})
        self.settings = replace(self.settings, **{table: section})

    def choose(self, key: str, value: Any) -> None:
        """Change a setting, and remember it."""
        self.set(key, value)
        self.choices.remember({key: value})

    def hear(self, channels: Channels | None, car: Car, others: Others = ()) -> None:
        """Sound as these channels do, or fall silent if there are none."""
        if not self.sound and self.settings.audio.volume:
            self.sound = Sound()
        if self.sound:
            self.sound.update(channels, car, self.settings.audio, others)

    def advance(self, seconds: float) -> None:
        self._unsaved_for += seconds
        if self._unsaved_for > _SAVE_EVERY:
            self.save()

    def save(self) -> None:
        self._unsaved_for = 0.0
        self.choices.file.save()
        self._bindings.save()

    def close(self) -> None:
        self.force.close()
        self.rumble.stop()
        self.save()
        if self.sound:
            self.sound.close()
