"""A TOML file that the game writes for itself, and that a person or a later version may edit."""

import contextlib
import itertools
from collections.abc import Callable, Mapping, MutableMapping
from pathlib import Path
from typing import Any

from racer.config.errors import InputError, quoted, reason
from racer.formats.output import replacing
from racer.formats.text import read_text
from racer.formats.toml import read_toml

FORMAT = 1  # rises only if a key changes its meaning; new keys need no new format
_HEADING = "# Written by Racer's menus. You may edit it while the game is closed, or delete it.\n"


class _LaterFormatError(InputError):
    pass


class StoredFile:
    """Only the keys that are set get written: comments and unknown keys stay as they are.

    With no path, nothing is read or written.
    """

    def __init__(self, path: Path | None, notify: Callable[[str], None]) -> None:
        self.path, self._notify = path, notify
        self._unsaved: dict[tuple[str, ...], Any] = {}
        self._values: Mapping[str, Any] = {}
        try:
            self._values = self._read()
        except (InputError, OSError) as error:
            notify(f"{error}. It is left as it is, and not used")

    def table(self, *key: str) -> Mapping[str, Any]:
        """Return a table as it was at the start, or an empty one."""
        table = self._values
        for depth, part in enumerate(key, 1):
            if not isinstance(table := table.get(part, {}), Mapping):
                self.pass_over(key[:depth], f"expected a table, not {quoted(table)}")
                return {}
        return table

    def pass_over(self, key: tuple[str, ...], problem: object) -> None:
        self._notify(f"{self.path}: {'.'.join(key)} is not used: {problem}")

    def set(self, key: tuple[str, ...], value: Any) -> None:
        """Note a value for the next `save`. None removes the key."""
        self._unsaved.pop(key, None)
        self._unsaved[key] = value

    def save(self) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        if not (unsaved and self.path):
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            text = self._edited(self.path, unsaved)
            with replacing(self.path) as draft:
                draft.write_text(text, "utf-8")
        except InputError as error:
            self._notify(f"That is not remembered. {error}")
        except (OSError, UnicodeError) as error:
            self._notify(f"That is not remembered. {self.path}: {reason(error)}")

    def _read(self) -> Mapping[str, Any]:
        if not (self.path and self.path.exists()):
            return {}
        values = read_toml(self.path).values
        if type(version := values.get("format")) is not int:
            raise InputError(f"{self.path}: has no line `format = {FORMAT}`")
        if version > FORMAT:
            raise _LaterFormatError(f"{self.path}: was written by a later version of Racer")
        return values

    def _edited(self, path: Path, changes: Mapping[tuple[str, ...], Any]) -> str:
        """Edit the file as it is now, since another game may have written to it."""
        from tomlkit.exceptions import TOMLKitError

        if path.exists():
            try:
                self._read()
                return _with_changes(read_text(path), changes)
            except _LaterFormatError:
                raise
            except (ValueError, TOMLKitError):  # InputError is a ValueError
                names = (path.with_suffix(f".damaged-{n}.toml") for n in itertools.count(1))
                aside = path.rename(next(name for name in names if not name.exists()))
                self._notify(f"{path.name} was damaged, and is kept as {aside}")
        return _with_changes(f"{_HEADING}format = {FORMAT}\n", changes)


def _with_changes(text: str, changes: Mapping[tuple[str, ...], Any]) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    for (*tables, name), value in changes.items():
        table: Any = document
        for part in tables:
            if part not in table:
                table[part] = {}
            if not isinstance(table := table[part], MutableMapping):
                raise ValueError(f"{part} is not a table")
        if value is None:
            with contextlib.suppress(KeyError):
                del table[name]
        elif isinstance(value, Mapping):
            table[name] = tomlkit.inline_table()
            table[name].update(value)
        else:
            table[name] = value
    return tomlkit.dumps(document)
