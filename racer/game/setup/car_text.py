"""A car's own file with the changes made in the game, as text to save."""

from collections.abc import Mapping
from typing import Any

from racer.config.errors import InputError
from racer.formats import library
from racer.formats.library import CAR
from racer.formats.sources import Sources
from racer.formats.text import read_text


def tuned_text(sources: Sources, name: str) -> str:
    """Return the car's file with its changes made, for any folder. Its comments stay."""
    import tomlkit

    if (reference := sources.settings.get("race", "car")) == "recorded":
        raise InputError("A car from a recording has no file to start from")
    original = library.find(CAR, reference)
    is_toml = original.suffix.lower() != ".ini"
    document: Any = tomlkit.parse(read_text(original) if is_toml else "")
    if not is_toml:
        document["extends"] = str(original)

    def table_of(key: tuple[Any, ...]) -> Any:
        table = document
        for part in key[:-1]:
            if part not in table:
                table[part] = {}
            table = table[part]
        return table

    for key in (("extends",), *CAR.references):
        holder = document
        for part in key[:-1]:
            holder = holder.get(part, {})
        if isinstance(target := holder.get(key[-1]), str):
            holder[key[-1]] = library.anchored(str(target), original.parent)
    document["name"] = name
    for at, (value, _) in sources.changes.items():
        if at[0] == "car" and at[1:] != ("name",):
            _write(table_of(at[1:]), at[-1], value)
    return tomlkit.dumps(document)


def _write(holder: Any, place: str | int, value: Any) -> None:
    """Change only the numbers that differ, which keeps a list's layout and comments."""
    old = holder[place] if isinstance(place, int) else holder.get(place)
    if isinstance(value, list) and isinstance(old, list) and len(old) == len(value):
        for index, item in enumerate(value):
            _write(old, index, item)
    elif isinstance(value, Mapping) and isinstance(old, Mapping):
        for name, item in value.items():
            _write(old, name, item)
    elif old != value:
        whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e9
        holder[place] = int(value) if whole else value
