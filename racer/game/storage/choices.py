"""What was chosen in the menus, laid over the settings files at the next start."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from racer.config.errors import InputError
from racer.config.schema import describe
from racer.config.settings import Settings
from racer.folders import ASSETS
from racer.formats.sources import Sources
from racer.game.core.notices import NoticeBoard
from racer.game.storage.stored import StoredFile

_DEFAULTS = str(ASSETS / "racer.toml")


class Choices:
    """With no folder, nothing is remembered.

    Flags and --config win over a choice. So does any other settings file, unless it still says
    what it said when the choice was made: the later of the two is what the user wants.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder, self.notices = folder, NoticeBoard()
        self.file = StoredFile(folder and folder / "choices.toml", self.notices.complain)
        self._in_files: dict[str, Any] = {}

    def recall(self, sources: Sources, config: str | None, shown_only: bool) -> Sources:
        """Return the sources with the choices. One that no longer works gets a notice."""
        given, insisted = sources.settings, set()
        for table in Settings.__struct_fields__:
            for name in values if isinstance(values := given.get(table), Mapping) else ():
                origin = given.origin((table, name))
                if origin.startswith("-") or (config and origin == str(Path(config).absolute())):
                    insisted.add(f"{table}.{name}")
                elif origin != _DEFAULTS:
                    self._in_files[f"{table}.{name}"] = values[name]
        replaced = self.file.table("instead_of")
        chosen = {
            key: value
            for key, value in self.file.table("chosen").items()
            if key not in insisted and self._in_files.get(key) in (None, replaced.get(key))
        }
        if shown_only:
            chosen = {key: value for key, value in chosen.items() if not key.startswith("race.")}
        if "race.car" in insisted:
            chosen.pop("race.tire", None)  # it was chosen for another car
        return self._laid_over(sources, chosen) if chosen else sources

    def is_first_start(self) -> bool:
        """Say so only once."""
        if is_first := not self.file.table("seen").get("welcome"):
            self.file.set(("seen", "welcome"), True)
        return is_first

    def remember(self, changes: Mapping[str, Any]) -> None:
        """Take values by their whole dotted keys. The user's own code must be named each time."""
        for key, value in changes.items():
            if key.startswith("physics.") and "@" in str(value):
                continue
            self.file.set(("chosen", key), value)
            self.file.set(("instead_of", key), self._in_files.get(key))

    def _laid_over(self, sources: Sources, chosen: Mapping[str, Any]) -> Sources:
        try:
            return self._checked(sources, chosen)
        except InputError:
            sources.resolve()  # the fault may be none of the choices'
        for key, value in chosen.items():
            try:
                sources = self._checked(sources, {key: value})
            except InputError as error:
                why = str(error).removeprefix(f"{self.file.path}: ").removeprefix(f"{key}: ")
                self.file.pass_over((key,), why)
        return sources

    def _checked(self, sources: Sources, chosen: Mapping[str, Any]) -> Sources:
        changed = sources.changed(chosen, str(self.file.path), runs_code=False)
        describe(changed.settings, Settings)
        if any(key.startswith(("race.", "car.", "tire.", "track.")) for key in chosen):
            changed.resolve()
        return changed
