"""Reading YAML: plain data only, with the line of every key, and without its traps."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from racer.config.document import Document, Lines
from racer.config.errors import DEEPEST_NESTING, InputError, quoted
from racer.formats.text import read_text

MOST_NODES = 1_000_000  # after aliases
COMMENT_ADVICE = (
    'A # starts a comment: a formula starts with =, and a colour needs quotes, "#ff0000"'
)

_TOO_DEEP = f"tables and lists may nest at most {DEEPEST_NESTING} deep"
_WORDS = {
    spelling: value
    for words, value in (("null ~", None), ("true yes on", True), ("false no off", False))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
} | {"": None}
_WHOLE = re.compile(r"[-+]?[0-9][0-9_]*")
_DECIMAL = re.compile(r"[-+]?(?:[0-9][0-9_]*(?:\.[0-9_]*)?|\.[0-9][0-9_]*)(?:[eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(?:inf|nan)", re.IGNORECASE)
_OCTAL = re.compile(r"[-+]?0+[1-7][0-7]+")
_SEXAGESIMAL = re.compile(r"[-+]?[0-9]+(?::[0-5]?[0-9])+(?:\.[0-9]*)?")
_COMMENTED_VALUE = re.compile(r"[:,\[] +#[^ ]")


class _Node(NamedTuple):
    value: Any
    lines: Lines
    size: int  # nodes, with one more for every 64 characters of text
    depth: int


def read_yaml(path: Path) -> Document:
    text = read_text(path)
    try:
        root = _Reader(path, yaml.parse(text, yaml.CSafeLoader)).document()
    except yaml.MarkedYAMLError as error:
        raise _reworded(path, text.split("\n"), error) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: {error.reason}") from None
    return Document(root.value, str(path), lines=root.lines)


def _reworded(path: Path, lines: list[str], error: Any) -> InputError:
    last = min(error.problem_mark.line, len(lines) - 1)
    if "nesting" in error.problem:  # libyaml looks ahead, and may meet a limit of its own first
        return InputError(f"{path}, line {last + 1}: {_TOO_DEEP}")
    # A bracket that is left open shows only some lines later.
    first = min(error.context_mark.line, last) if "flow" in (error.context or "") else last
    advice, shown = "", last
    for number in range(first, last + 1):
        if _COMMENTED_VALUE.search(lines[number]):
            advice, shown = COMMENT_ADVICE, number
        elif re.search(r": +- ", lines[number]):
            advice, shown = "Leave out the space after the minus, or add quotes", number
        elif re.match(r" *\t", lines[number]):
            advice, shown = "Indent with spaces, not tabs", number
    unbroken = (n for n in range(last, -1, -1) if re.search(r"^ *\xa0|[:,-]\xa0", lines[n]))
    if not advice and (number := next(unbroken, -1)) >= 0:
        advice, shown = "Type a plain space in place of the no-break space", number
    if not advice and first < last:
        advice = f"See the bracket that opens on line {first + 1}"
    problem = f"{error.problem}, in {quoted(lines[shown].strip())}. {advice}"
    return InputError(f"{path}, line {shown + 1}: {problem}".rstrip(". "))


class _Reader:
    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self._path, self._events = path, events
        self._anchors: dict[str, _Node] = {}
        self._count = 0

    def document(self) -> _Node:
        root = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if root is not None and getattr(event, "value", None) != "":
                    raise self._error(event, "a file may hold only one YAML document")
                root = root or self._node(event, 0, False)
        if root is None or not isinstance(root.value, dict):
            raise InputError(f"{self._path}: expected lines of `key: value`")
        return root

    def _error(self, event: Any, problem: str) -> InputError:
        return InputError(f"{self._path}, line {event.start_mark.line + 1}: {problem}")

    def _node(self, event: Any, depth: int, in_flow: bool, key: str = "") -> _Node:
        before = self._count
        if getattr(event, "tag", None):
            raise self._error(event, f"YAML tags such as {quoted(event.tag)} are not read")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(event, f"no anchor {quoted(event.anchor)} is complete by here")
            node = self._anchors[event.anchor or ""]
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else self._plain(event, in_flow, key)
            node = _Node(value, {}, 1 + len(event.value) // 64, 0)
        elif depth == DEEPEST_NESTING:
            raise self._error(event, _TOO_DEEP)
        else:
            read = self._table if isinstance(event, yaml.MappingStartEvent) else self._list
            value, lines, deepest = read(depth + 1, event.flow_style)
            node = _Node(value, lines, 1 + self._count - before, deepest + 1)
        if depth + node.depth > DEEPEST_NESTING:  # through an alias
            raise self._error(event, _TOO_DEEP)
        self._count = before + node.size
        if self._count > MOST_NODES:
            raise self._error(event, f"a file may have at most {MOST_NODES:,} nodes, after aliases")
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _inside(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _list(self, depth: int, in_flow: bool) -> tuple[Any, Lines, int]:
        values: list[Any] = []
        lines: dict[str | int, Any] = {}
        deepest = 0
        for event in self._inside():
            item = self._node(event, depth, in_flow)
            lines[len(values)] = event.start_mark.line + 1, item.lines
            values.append(item.value)
            deepest = max(deepest, item.depth)
        return values, lines, deepest

    def _table(self, depth: int, in_flow: bool) -> tuple[Any, Lines, int]:
        values: dict[str, Any] = {}
        lines: dict[str | int, Any] = {}
        deepest = 0
        for event in self._inside():
            name = self._node(event, depth, in_flow).value
            if not isinstance(name, str):
                raise self._error(event, _why_no_name(event, name))
            if name in values:
                raise self._error(event, f"{quoted(name)} is already on line {lines[name][0]}")
            item = self._node(next(self._events), depth, in_flow, name)
            values[name], lines[name] = item.value, (event.start_mark.line + 1, item.lines)
            deepest = max(deepest, item.depth)
        merged = values.pop("<<", [])
        for table in merged if isinstance(merged, list) else [merged]:
            if not isinstance(table, dict):
                raise InputError(f"{self._path}, line {lines['<<'][0]}: << takes only tables")
            for name in table:
                values.setdefault(name, table[name])
        return values, lines, deepest

    def _plain(self, event: Any, in_flow: bool, key: str) -> Any:
        text = event.value
        if text in _WORDS:
            return _WORDS[text]
        if in_flow and text.count("(") > text.count(")"):
            problem = "inside [] or {}, YAML splits at each comma. Put the whole formula in quotes"
            raise self._error(event, f"{quoted(text)} has an unclosed bracket: {problem}")
        if _NOT_FINITE.fullmatch(text):
            raise self._error(event, f"expected a finite number, not {text}")
        if _OCTAL.fullmatch(text) or _SEXAGESIMAL.fullmatch(text):
            base = "60" if ":" in text else "8"
            problem = f"YAML reads {quoted(text)} in base {base}. Write a plain decimal number"
            raise self._error(event, problem)
        if _WHOLE.fullmatch(text) and len(text) < 19:
            return int(text.replace("_", ""))
        # YAML 1.1 takes 1e3 for text, and so must an id such as 12e45.
        if _DECIMAL.fullmatch(text) and not (key == "id" and text.isalnum() and not text.isdigit()):
            return float(text.replace("_", ""))
        return text


def _why_no_name(event: Any, value: Any) -> str:
    if value is None or isinstance(value, bool):
        meaning = "nothing" if value is None else str(value).lower()
        return f"YAML reads {quoted(getattr(event, 'value', ''))} as {meaning}. Use another name"
    return f"{quoted(value)} cannot be a key. If it follows a decimal comma, use a point"
