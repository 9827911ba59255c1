"""A file's values before they are checked, each with the place that it came from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from racer.config.errors import InputError

Key = tuple[str | int, ...]  # a path through tables and lists
Lines = Mapping[str | int, tuple[int, "Lines"]]  # each key's line, and the lines inside it


def dotted(key: Key) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key)[1:]


@dataclass(frozen=True)
class Document:
    values: Mapping[str, Any]
    source: str  # the file, as messages name it
    origins: Mapping[Key, str] = field(default_factory=dict)  # of keys that came from elsewhere
    lines: Lines = field(default_factory=dict)  # where the reader knows them
    within: Key = ()  # where these values stand in their file

    def origin(self, key: Key) -> str:
        prefixes = (key[:length] for length in range(len(key), 0, -1))
        return next((self.origins[k] for k in prefixes if k in self.origins), self._line_of(key))

    def _line_of(self, key: Key) -> str:
        place, lines = self.source, self.lines
        for part in key:
            if part not in lines:
                break
            line, lines = lines[part]
            place = f"{self.source}, line {line}"
        return place

    def part(self, key: Key, values: Mapping[str, Any]) -> "Document":
        """Return a document of the table at this key, whose messages give the whole path."""
        return Document(values, self.source, self.origins, self.lines, (*self.within, *key))

    def error(self, key: Key, problem: str) -> InputError:
        key = (*self.within, *key)
        place = f"{self.origin(key)}: {dotted(key)}" if key else self.source
        return InputError(f"{place}: {problem}".rstrip())

    def over(self, base: "Document") -> "Document":
        """Return these values laid over the base's. Tables merge; lists are replaced whole."""
        origins = {key: layer.origin(key) for layer in (base, self) for key in _keys(layer.values)}
        return Document(_merged(base.values, self.values), self.source, origins)

    def with_value(self, key: Key, value: Any, origin: str) -> "Document":
        for part in reversed(key):
            value = {part: value}
        changed = Document(value, origin).over(self)
        tables = {key[:length]: self.origin(key[:length]) for length in range(1, len(key))}
        known = set(_keys(self.values))
        kept = {table: place for table, place in tables.items() if table in known}
        return Document(changed.values, self.source, {**changed.origins, **kept})

    def get(self, *key: str) -> Any:
        """Return the value at this path, or None."""
        value: Any = self.values
        for part in key:
            value = value.get(part) if isinstance(value, Mapping) else None
        return value


def _keys(values: Mapping[str, Any], table: Key = ()) -> Iterator[Key]:
    for name, value in values.items():
        yield (*table, name)
        if isinstance(value, Mapping):
            yield from _keys(value, (*table, name))


def _merged(base: Mapping[str, Any], top: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for name, value in top.items():
        both_tables = isinstance(value, Mapping) and isinstance(base.get(name), Mapping)
        merged[name] = _merged(base[name], value) if both_tables else value
    return merged
