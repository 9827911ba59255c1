"""A model file's values, made ready for its schemas: names and ids checked, formulas worked out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from racer.config import formulas
from racer.config.document import Document, Key
from racer.config.errors import InputError, hint, quoted
from racer.config.multibody import MOST_BODIES, MOST_ELEMENTS
from racer.config.multibody.fields import GROUND, NAME
from racer.config.schema import File, describe
from racer.formats.yaml import COMMENT_ADVICE

ELEMENTS = ("bodies", "joints", "forces", "measures", "splines", "drivers", "sensors", "frames")
_PLAIN = ("parameters", "inputs", "outputs", "points")  # these have the long form {value, id}
_OTHERS = ("model", "solver", "gravity", "road", "ground", "checks")
_NEEDED = ("model", "bodies", "solver")
_TEXT_KEYS = ("name", "file", "crg", "crg_friction")
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.:/+=-]*")
_MOST_FORMULA_TEXT = 1_000_000  # characters in all formulas and laws together


def prepared(file: Document, changes: Document) -> tuple[Document, set[str]]:
    """Return the file with `changes` laid over it, and the names that its formulas use."""
    _check_sections(file)
    values = _Ids(file).removed()
    origins: dict[Key, str] = {}
    for section, table in changes.values.items():
        for name, value in table.items():
            origin, known = changes.origin((section, name)), values.get(section, {})
            if name not in known and section != "solver":
                problem = f"{quoted(name)} is not among the {section} of {file.source}"
                raise InputError(f"{origin}: {problem}. {hint(name, known)}".rstrip())
            known[name], origins[section, name] = value, origin
    work = _Formulas(replace(file, values=values, origins=origins))
    return replace(file, values=work.worked_out(values, ()), origins=origins), work.names


def _check_sections(file: Document) -> None:
    for key in file.values:
        if key not in (*ELEMENTS, *_PLAIN, *_OTHERS):
            raise file.error((key,), f"unknown key. {hint(key, (*_OTHERS, *ELEMENTS, *_PLAIN))}")
    for key in _NEEDED:
        if not file.values.get(key):
            raise file.error((key,), "this key is needed, but is missing or empty")
    for section in (*ELEMENTS, *_PLAIN, "solver", "road", "ground", "checks"):
        if not isinstance(file.values.get(section), Mapping | None):
            raise file.error((section,), "expected a table of names, each with its definition")
    _check_name(file, ("model",), file.values["model"])
    for section in (*ELEMENTS, *_PLAIN):
        table = file.values.get(section) or {}
        most = MOST_BODIES if section == "bodies" else MOST_ELEMENTS
        if len(table) > most:
            raise file.error((section,), f"a model may have at most {most} {section}")
        for name, value in table.items():
            _check_name(file, (section, name), name)
            if section in ELEMENTS and not isinstance(value, Mapping):
                raise file.error((section, name), f"expected a table of keys, not {quoted(value)}")
    if GROUND in file.values["bodies"]:
        raise file.error(("bodies", GROUND), "is the fixed body's name. Use another")


def _check_name(file: Document, key: Key, name: Any) -> None:
    if not isinstance(name, str) or not NAME.fullmatch(name):
        problem = "a name has only A to Z, a to z, digits and _, and starts with no digit"
        raise file.error(key, f"{problem}: {quoted(name)}")


class _Ids:
    """Ids never affect results, so they are checked and then dropped."""

    def __init__(self, file: Document) -> None:
        self._file = file
        self._seen: dict[str, Key] = {}

    def removed(self) -> dict[str, Any]:
        values = {key: value for key, value in self._file.values.items() if value is not None}
        for section in values.keys() & {*ELEMENTS, *_PLAIN, "solver"}:
            values[section] = dict(values[section])  # an alias may share it
        for section in (*_PLAIN, *ELEMENTS):
            for name, value in values.get(section, {}).items():
                values[section][name] = self._without(value, (section, name))
        if "ground" in values:
            values["ground"] = self._of_shapes(values["ground"], ("ground",))
        return values

    def _without(self, value: Any, key: Key) -> Any:
        if not isinstance(value, Mapping):
            return value
        if "id" in value:
            self._note(value["id"], (*key, "id"))
        rest = {name: item for name, item in value.items() if name != "id"}
        if key[0] in _PLAIN and "value" in rest:
            if len(rest) > 1:
                raise self._file.error(key, "the long form has only `value` and `id`")
            return rest["value"]
        return self._of_shapes(rest, key)

    def _of_shapes(self, table: Mapping[str, Any], key: Key) -> Mapping[str, Any]:
        if not isinstance(shapes := table.get("shapes"), list):
            return table
        plain = [self._without(shape, (*key, "shapes", n)) for n, shape in enumerate(shapes)]
        return {**table, "shapes": plain}

    def _note(self, name: Any, key: Key) -> None:
        if not isinstance(name, str) or not _ID.fullmatch(name):
            problem = "an id is text of letters, digits and _.:/+=- (put a number in quotes)"
            raise self._file.error(key, f"{problem}, not {quoted(name)}")
        if name in self._seen:
            first = self._file.origin(self._seen[name])
            raise self._file.error(key, f"{quoted(name)} is already the id at {first}")
        self._seen[name] = key


class _Formulas:
    def __init__(self, file: Document) -> None:
        self._file = file
        self.names: set[str] = set()
        if sum(self._lengths(file.values, ())) > _MOST_FORMULA_TEXT:
            limit = f"{_MOST_FORMULA_TEXT:,} characters"
            raise file.error((), f"a model's formulas and laws may have at most {limit} in all")
        only = file.part((), {"parameters": file.values.get("parameters", {})})
        self._parameters = describe(only, File).parameters

    def _lengths(self, value: Any, key: Key) -> Iterator[int]:
        """Yield the length of each text, and refuse a key that has no value."""
        if value is None:
            raise self._file.error(key, f"has no value. {COMMENT_ADVICE}")
        if isinstance(value, str):
            yield len(value)
        elif isinstance(value, Mapping | list):
            for part, item in value.items() if isinstance(value, Mapping) else enumerate(value):
                yield from self._lengths(item, (*key, part))

    def worked_out(self, value: Any, key: Key) -> Any:
        if isinstance(value, Mapping):
            return {name: self.worked_out(item, (*key, name)) for name, item in value.items()}
        if isinstance(value, list):
            return [self.worked_out(item, (*key, n)) for n, item in enumerate(value)]
        is_text = key[-1] in _TEXT_KEYS and key[0] not in _PLAIN
        if not isinstance(value, str) or not value.startswith("=") or is_text:
            return value
        try:
            formula = formulas.parse(value[1:])
            self.names |= formula.names
            return formula.evaluate(self._parameters)
        except InputError as error:
            raise self._file.error(key, str(error)) from None
