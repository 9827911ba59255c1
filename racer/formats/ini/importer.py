"""Reading an ini's values and building ours, with a record of what was read and assumed."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from racer.config.document import Document, Key
from racer.config.errors import InputError, nearest, quoted
from racer.formats.ini.syntax import Ini, Node
from racer.formats.text import DECIMAL

LARGEST = 1e9  # no quantity of a car comes near it, and products of a few stay finite


def rounded(value: Any) -> Any:
    """Keep seven digits, as Racer's own floats do, so that a written file is easy to read."""
    if isinstance(value, list | tuple):
        return [rounded(item) for item in value]
    if isinstance(value, dict):
        return {name: rounded(item) for name, item in value.items()}
    return float(f"{value:.7g}") + 0.0 if isinstance(value, float) else value


class Draft:
    """One of our files in the making. Each value remembers the ini's key that it came from."""

    def __init__(self, importer: "Importer") -> None:
        self._importer = importer
        self._values: dict[str, Any] = {}
        self._origins: dict[Key, str] = {}

    def put(self, ours: str, value: Any, theirs: str = "") -> None:
        *tables, name = ours.split(".")
        values = self._values
        for table in tables:
            values = values.setdefault(table, {})
        values[name] = rounded(value)
        if theirs:
            self._origins[(*tables, name)] = self._importer.place(theirs)

    def document(self) -> Document:
        return Document(self._values, str(self._importer.path), self._origins)


class Importer:
    """Keys are dotted. One that the first file lacks is looked for in the next."""

    def __init__(self, *files: Ini) -> None:
        self.files, self.path = files, files[0].path
        self.inputs: list[Path] = [file.path for file in files]
        self.read: set[Node] = set()
        self.assumed: list[str] = []
        self.warnings: list[str] = []
        self.doubts = [doubt for file in files for doubt in file.doubts]

    def assume(self, sentence: str) -> None:
        self.assumed.append(sentence)

    def held(self, ours: str, value: float, least: float, most: float) -> float:
        """Bring a value that was worked out into our range, and say so if that changes it."""
        inside = min(max(value, least), most)
        if inside != value:
            self.assume(f"{ours} is {inside:.4g}, the nearest that we can use to {value:.4g}")
        return inside

    def has(self, key: str) -> bool:
        return any(file.find(key) for file in self.files)

    def place(self, key: str) -> str:
        """Name a key's line or, if it is missing, that of the block that should hold it."""
        for file in self.files:
            if node := file.find(key):
                return f"{file.path}, line {node.line} ({key})"
        trail = self.files[0].trail(key)
        return f"{self.path}, line {trail[-1].line} ({key})" if trail else f"{self.path} ({key})"

    def error(self, key: str, problem: str) -> InputError:
        return InputError(f"{self.place(key)}: {problem}")

    def missing(self, key: str) -> InputError:
        trail = [self.files[0].root, *self.files[0].trail(key)]
        name, block = key.split(".")[min(len(trail) - 1, key.count("."))], trail[-1]
        advice = ""
        if self.files[0].find(key):
            advice = ". Give it a value after the ="
        elif block.lost_parent:
            advice = f". No block {quoted(block.lost_parent)} stands before this line"
        elif block.name and not (block.children or block.parent):
            advice = ". The block is empty: a comment between a name and its { hides the block"
        elif similar := nearest(name, block.children, 0.85):
            advice = f". Is {quoted(similar)} meant to be {name!r}?"
        return self.error(key, f"this key is needed, but is missing{advice}")

    def text(self, key: str) -> str:
        """Return a value as it is written, or nothing if it is missing."""
        for file in self.files:
            for block in file.trail(key):
                if block.lost_parent:
                    self.doubts.append(
                        f"{file.path}, line {block.line}: nothing is inherited, since no block "
                        f"{quoted(block.lost_parent)} stands before this line"
                    )
            if (node := file.find(key)) and node.value:
                self.read.add(node)
                return node.value
        return ""

    def word(self, key: str) -> str:
        """Return a value without the comment after it."""
        return self.text(key).partition(";")[0].strip()

    def given(self, key: str, least: float = -LARGEST, most: float = LARGEST) -> float | None:
        word = self.word(key)
        return self._parse(key, word, least, most) if word else None

    def needed(self, key: str, least: float = -LARGEST, most: float = LARGEST) -> float:
        if (value := self.given(key, least, most)) is None:
            raise self.missing(key)
        return value

    def number(
        self, key: str, default: float, least: float = -LARGEST, most: float = LARGEST
    ) -> float:
        """Return a number, or else the default, which is then listed as assumed."""
        if (value := self.given(key, least, most)) is None:
            self.assume(f"{key} is missing: took {default:.4g}")
        return default if value is None else value

    def whole(self, key: str, least: int = 0, most: int = 1000) -> int | None:
        value = self.given(key, least, most)
        if value is not None and not value.is_integer():
            raise self.error(key, f"must be a whole number, not {value:g}")
        return None if value is None else int(value)

    def vector(self, key: str) -> Sequence[float] | None:
        """Return `x y z`: left, up and forward."""
        words = self.word(key).replace(",", " ").split()
        if words and len(words) != 3:
            raise self.error(key, f"expected three numbers, x y z, not {quoted(self.word(key))}")
        return [self._parse(key, word, -LARGEST, LARGEST) for word in words] or None

    def _parse(self, key: str, word: str, least: float, most: float) -> float:
        if not (number := DECIMAL.match(word)):
            raise self.error(key, f"expected a number, not {quoted(word)}")
        value, rest = float(number[0]), word[number.end() :].strip()
        if re.match(r",[0-9]", rest):
            problem = f"Racer would read {quoted(word)} as {value:g}"
            raise self.error(key, f"{problem}. Use a decimal point, and no commas")
        if not least <= value <= most:
            raise self.error(key, f"must be from {least:g} to {most:g}, not {value:g}")
        if rest:
            self.doubts.append(
                f"{self.place(key)}: read {quoted(word)} as {value:g}, as Racer does"
            )
        return value
