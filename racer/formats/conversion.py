"""A foreign file in our terms, and the TOML files that `racer import` writes of it."""

import contextlib
import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Table

from racer.config.document import Document, Key
from racer.config.errors import InputError, note, warn
from racer.config.schema import Section, all_keys, meaning_of, type_of
from racer.config.tire import TireDescription
from racer.formats.output import check_output, replacing

_WIDTH = 96  # of a comment's text, and of a list on one line


@dataclass(frozen=True)
class Conversion:
    noun: str  # the kind of file that it becomes
    schema: type[Section]
    document: Document
    inputs: Sequence[Path]  # every file that was read, the named one first
    ignored: Sequence[str]
    assumed: Sequence[str]
    doubts: Sequence[str] = ()  # about what the text means: said whenever the file is used
    warnings: Sequence[str] = ()  # about what it describes: said on import
    tires: Mapping[str, Document] = field(default_factory=dict)  # a car's, by axle
    settled_by: Mapping[str, str] = field(default_factory=dict)  # a remark's keys in [circuit]

    def given(self, keys: Collection[str]) -> "Conversion":
        """Return it without the remarks that these keys of the circuit settle."""
        assumed, doubts = (
            [
                remark
                for remark in remarks
                if not {*self.settled_by.get(remark, "").split()} & {*keys}
            ]
            for remarks in (self.assumed, self.doubts)
        )
        return replace(self, assumed=assumed, doubts=doubts)

    def tell(self) -> None:
        """Say what a user of the file, as it is, should know."""
        for doubt in self.doubts:
            warn(doubt)
        for remark in self.ignored:
            note(f"{self.inputs[0]}: {remark[0].lower()}{remark[1:]}")
        if self.assumed:
            note(f"{self.inputs[0]}: assumed: {'. '.join(self.assumed)}")


def write_conversion(conversion: Conversion, out: Path, overwrite: bool = False) -> list[Path]:
    """Write the file and, beside it, any tires. Return their paths."""
    check_output(out, *conversion.inputs, endings=[".toml"])
    source, document = conversion.inputs[0].name, conversion.document
    tires = {}
    for axle, tire in conversion.tires.items():
        path = out.with_name(f"{out.stem}_{axle}_tire.toml")
        document = document.with_value((axle, "tire"), path.name, str(out))
        tires[path] = as_toml(tire, TireDescription, [f"The {axle} tire of {source}."])
    heading = [f"Imported from {source}. Units are SI unless a key names its own."]
    for title, lines in (
        ("Warnings", [*conversion.doubts, *conversion.warnings]),
        ("Assumed", conversion.assumed),
        ("Ignored", conversion.ignored),
    ):
        heading += ["", f"{title}:", *(f"- {line}" for line in lines)] if lines else []
    texts = {out: as_toml(document, conversion.schema, heading)} | tires

    for path in texts:
        check_output(path, *conversion.inputs)
        if path.exists() and not overwrite:
            raise InputError(f"{path}: is already there. Give another name, or add --force")
    # No file takes its place until all are whole, and the one that names the others comes last.
    with contextlib.ExitStack() as drafts:
        for path, text in texts.items():
            drafts.enter_context(replacing(path)).write_text(text, "utf-8", "replace")
    return list(texts)


def as_toml(document: Document, schema: type[Section], heading: Sequence[str]) -> str:
    toml = tomlkit.document()
    for paragraph in heading:
        printable = "".join(c if c.isprintable() else " " for c in paragraph)
        for line in textwrap.wrap(printable, _WIDTH, subsequent_indent="  ") or [""]:
            toml.add(tomlkit.comment(line) if line else tomlkit.nl())
    toml.add(tomlkit.nl())
    meanings = {key: meaning_of(known.type) for key, known in all_keys(type_of(schema))}
    _fill(toml, document.values, meanings, ())
    return tomlkit.dumps(toml)


def _fill(
    table: Table | tomlkit.TOMLDocument,
    values: Mapping[str, Any],
    meanings: Mapping[Key, str],
    key: Key,
) -> None:
    for name, value in sorted(values.items(), key=lambda entry: isinstance(entry[1], Mapping)):
        if isinstance(value, Mapping):
            inner = tomlkit.table()
            _fill(inner, value, meanings, (*key, name))
            table[name] = inner
            continue
        item = tomlkit.item(value)
        if isinstance(value, list):
            item = tomlkit.array()
            item.extend(value)
            item.multiline(len(item.as_string()) > _WIDTH)
        if meaning := meanings.get((*key, name)):
            item.comment(meaning)
            item.trivia.comment_ws = "  "
        table[name] = item
