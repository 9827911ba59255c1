"""The tree of `name { ... }`, `key=value` and `child~parent` that all of Racer's files are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from racer.config.errors import DEEPEST_NESTING, InputError, quoted
from racer.formats.text import read_text

# A comment and a value both run to the end of their line.
_TOKEN = re.compile(r";.*|=.*|~\s*[^\s;{}=~]*|[{}]|[^\s;{}=~\x1a]+")


@dataclass(eq=False)
class Node:
    """A key, a block, or both."""

    name: str
    line: int
    value: str | None = None
    children: dict[str, "Node"] = field(default_factory=dict)
    parent: "Node | None" = None  # the block that it inherits from
    lost_parent: str = ""  # the name after `~`, if no earlier block has it

    def child(self, name: str) -> "Node | None":
        block: Node | None = self
        while block and name not in block.children:
            block = block.parent
        return block.children[name] if block else None

    def leaves(self, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], "Node"]]:
        """Yield what is written in this block, at any depth, without what it inherits."""
        for name, node in self.children.items():
            if node.value is not None or not (node.children or node.parent):
                yield (*path, name), node
            yield from node.leaves((*path, name))


@dataclass
class Ini:
    path: Path
    root: Node = field(default_factory=lambda: Node("", 0))
    passed_over: list[str] = field(default_factory=list)  # text that Racer never reads either
    doubts: list[str] = field(default_factory=list)

    def trail(self, key: str) -> list[Node]:
        """Return the nodes along a dotted key, as far as they exist."""
        nodes = [self.root]
        for name in key.split("."):
            if not (node := nodes[-1].child(name)):
                break
            nodes.append(node)
        return nodes[1:]

    def find(self, key: str) -> Node | None:
        nodes = self.trail(key)
        return nodes[-1] if len(nodes) > key.count(".") else None


def read_ini(path: Path) -> Ini:
    ini = Ini(path)
    blocks = [ini.root]
    named: Node | None = None  # what a `{`, `=` or `~` would now belong to
    for line, text in enumerate(read_text(path).split("\n"), 1):
        for token in _TOKEN.findall(text):
            mark, rest = token[0], token[1:].strip()
            if mark == "{":
                if len(blocks) > DEEPEST_NESTING:
                    problem = f"blocks may nest at most {DEEPEST_NESTING} deep"
                    raise InputError(f"{path}, line {line}: {problem}")
                if not named:
                    ini.passed_over.append(f"line {line}: a block with no name")
                blocks.append(named or Node("", line))
            elif mark == "}":
                if len(blocks) > 1:
                    blocks.pop()
                else:
                    ini.passed_over.append(f"line {line}: a }} that closes nothing")
            elif mark in "=~" and not (named and named.line == line):
                ini.passed_over.append(f"line {line}: {quoted(token)} follows no name")
            elif mark == "=" and named:
                named.value = rest
            elif mark == "~" and named:
                parent = ini.find(rest)
                # Only a block that began earlier will do, so inheritance cannot go round in a ring.
                if parent and parent is not named:
                    named.parent = parent
                else:
                    named.lost_parent = rest
            elif mark != ";":
                named = Node(token, line)
                if (first := blocks[-1].children.setdefault(token, named)) is not named:
                    ini.passed_over.append(
                        f"line {line}: {quoted(token)} again; the one on line {first.line} counts"
                    )
            if mark in "{};":  # so commenting out a name takes its whole block away
                named = None
    if len(blocks) > 1:
        ini.doubts.append(
            f"{path}, line {blocks[1].line}: this block is never closed. Is the file cut short?"
        )
    return ini
