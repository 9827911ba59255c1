"""From a document to a checked description: keys, formulas, finite numbers, types and ranges."""

import functools
import graphlib
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from racer.config import formulas
from racer.config.document import Document, Key, dotted
from racer.config.errors import InputError, as_unicode, hint, nearest, quoted


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of a TOML file."""

    def faults(self) -> Iterator[tuple[str, str]]:
        """Yield (key, problem) for each rule between keys that is broken."""
        yield from ()


Described = TypeVar("Described", bound=Section)


def about(meaning: str, least: float | None = None, most: float | None = None) -> msgspec.Meta:
    """Describe a key, with its unit, and give its range."""
    return msgspec.Meta(description=meaning, ge=least, le=most)


def about_list(meaning: str, fewest: int = 0, most: int | None = None) -> msgspec.Meta:
    return msgspec.Meta(description=meaning, min_length=fewest, max_length=most)


def rises(values: Any) -> bool:
    listed = list(values)
    return listed == sorted(set(listed))


type_of = functools.cache(inspect.type_info)


def alternatives(kind: inspect.Type) -> list[inspect.Type]:
    """Return the plain types that a key may take."""
    if isinstance(kind, inspect.Metadata):
        return alternatives(kind.type)
    if isinstance(kind, inspect.UnionType):
        return [plain for member in kind.types for plain in alternatives(member)]
    return [kind]


def meaning_of(kind: inspect.Type) -> str:
    """Return what `about` says of a key."""
    if isinstance(kind, inspect.UnionType):
        return "".join(map(meaning_of, kind.types))
    return (getattr(kind, "extra_json_schema", None) or {}).get("description", "")


def all_keys(kind: inspect.Type, table: Key = ()) -> Iterator[tuple[Key, inspect.Field]]:
    """Yield every key of a schema that is not itself a table."""
    for option in alternatives(kind):
        for field in option.fields if isinstance(option, inspect.StructType) else ():
            inner = list(all_keys(field.type, (*table, field.name)))
            yield from inner or [((*table, field.name), field)]


def describe(document: Document, schema: type[Described]) -> Described:
    """Check a document against its schema, and return the description."""
    values = _Checker(document, schema).check(document.values, type_of(schema), ())
    try:
        description = msgspec.convert(values, schema)
    except msgspec.ValidationError as error:
        raise _reworded(document, values, str(error)) from None
    _check_rules(document, description, ())
    return description


_PLAIN_TYPES = {
    "float": "a number", "int": "a whole number", "str": "text", "bool": "true or false",
    "array": "a list", "object": "a table",
}  # fmt: skip


def _reworded(document: Document, values: Any, message: str) -> InputError:
    problem, _, path = message.partition(" - at `$")
    key = tuple(name or int(index) for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", path))
    for part in key:
        values = values[part]
    problem = problem.partition(", got")[0].replace(" | null", "").replace(" | ", "` or `")
    problem = re.sub(r"`(\w+)`", lambda term: _PLAIN_TYPES.get(term[1], term[1]), problem)
    return document.error(key, f"{problem[0].lower()}{problem[1:]}, not {quoted(values)}")


def _check_rules(document: Document, section: Section, table: Key) -> None:
    for name in section.__struct_fields__:
        if isinstance(inner := getattr(section, name), Section):
            _check_rules(document, inner, (*table, name))
    for name, problem in section.faults():
        raise document.error((*table, *name.split(".")), problem)


def _is_formula(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("=")


class _Checker:
    """Walks values and schema together, for what msgspec cannot do or cannot explain."""

    def __init__(self, document: Document, schema: type[Section]) -> None:
        self._document, self._schema = document, schema
        self._parameters: dict[str, float] = {}
        self._work_out_parameters()

    def check(self, value: Any, kind: inspect.Type, key: Key) -> Any:
        for option in alternatives(kind):
            match option, value:
                case inspect.StructType(), Mapping():
                    return self._table(value, option, key)
                case inspect.DictType(value_type=item), Mapping():
                    return {name: self._entry(value[name], item, (*key, name)) for name in value}
                case inspect.VarTupleType(item_type=item, max_length=most), list() | tuple():
                    if most is not None and len(value) > most:  # before the time to check them
                        problem = f"may have at most {most:,} entries, not {len(value):,}"
                        raise self._document.error(key, problem)
                    return [self.check(v, item, (*key, n)) for n, v in enumerate(value)]
                case inspect.TupleType(item_types=items), list() | tuple():
                    if len(value) != len(items):
                        problem = f"expected {len(items)} values, not {len(value)}"
                        raise self._document.error(key, problem)
                    return [self.check(v, items[n], (*key, n)) for n, v in enumerate(value)]
                case inspect.LiteralType(values=choices), str() if value not in choices:
                    advice = hint(value, map(str, choices))
                    raise self._document.error(key, f"{quoted(value)} is not known. {advice}")
                case inspect.FloatType() | inspect.IntType(), _ if _is_formula(value) or type(
                    value
                ) in (int, float):
                    return self._number(value, option, key)
                case inspect.StrType(), str() if key == ("name",):
                    return as_unicode(value)
        return value

    def _entry(self, value: Any, kind: inspect.Type, key: Key) -> Any:
        """Check a named number, or list of them, in full: msgspec would not say which it was."""
        if not isinstance(kind, inspect.TupleType):
            return self._number(value, kind, key)
        if not isinstance(value, list) or len(value) != len(kind.item_types):
            problem = f"expected {len(kind.item_types)} values, not {quoted(value)}"
            raise self._document.error(key, problem)
        return [self._number(v, kind.item_types[n], (*key, n)) for n, v in enumerate(value)]

    def _table(self, table: Mapping[str, Any], kind: inspect.StructType, key: Key) -> Any:
        fields = {field.name: field for field in kind.fields}
        for name in table:
            if name not in fields:
                advice = self._advice(name, list(fields))
                raise self._document.error((*key, name), f"unknown key. {advice}")
        checked = {name: self.check(table[name], fields[name].type, (*key, name)) for name in table}
        for name, field in fields.items():
            if field.required and name not in table:
                raise self._document.error((*key, name), "this key is needed, but is missing")
        return checked

    def _advice(self, name: str, siblings: list[str]) -> str:
        if not nearest(name, siblings, 0.75):  # perhaps it stands under the wrong table
            for key, _ in all_keys(type_of(self._schema)):
                if key[-1] == name:
                    return f"Did you mean {dotted(key)!r}?"
        return hint(name, siblings)

    def _number(self, value: Any, kind: inspect.Type, key: Key) -> float:
        if _is_formula(value):
            value = self._evaluate(self._parse(value, key), key)
        if type(value) not in (int, float):
            problem = f'expected a number or a formula such as "=2 * k", not {quoted(value)}'
            raise self._document.error(key, problem)
        if not abs(value) < 1e300:
            raise self._document.error(key, f"expected a finite number, not {quoted(value)}")
        value = 0 if abs(value) < 1e-100 else value  # so that dividing by it cannot overflow
        whole = isinstance(kind, inspect.IntType) and value == math.floor(value)
        return int(value) if whole else float(value)

    def _parse(self, text: str, key: Key) -> formulas.Formula:
        try:
            return formulas.parse(text[1:])
        except InputError as error:
            raise self._document.error(key, str(error)) from None

    def _evaluate(self, formula: formulas.Formula, key: Key) -> float:
        try:
            return formula.evaluate(self._parameters)
        except InputError as error:
            raise self._document.error(key, str(error)) from None

    def _work_out_parameters(self) -> None:
        table = self._document.get("parameters")
        pending = {}
        for name, value in table.items() if isinstance(table, Mapping) else ():
            key = ("parameters", name)
            if name == "pi" or not formulas.NAME.fullmatch(name):
                raise self._document.error(key, "a name has letters, digits and _, and is not pi")
            if _is_formula(value):
                pending[name] = self._parse(value, key)
            else:
                self._parameters[name] = self._number(value, inspect.FloatType(), key)
        needs = {name: formula.names & pending.keys() for name, formula in pending.items()}
        try:
            for name in graphlib.TopologicalSorter(needs).static_order():
                self._parameters[name] = self._evaluate(pending[name], ("parameters", name))
        except graphlib.CycleError as error:
            cycle = error.args[1]
            problem = f"depends on itself: {' -> '.join(cycle[:10])}"
            raise self._document.error(("parameters", cycle[0]), problem) from None


class File(Section, kw_only=True, frozen=True):
    """What car, tire and track files have in common."""

    name: str = ""
    description: str = ""
    parameters: dict[str, float] = {}
