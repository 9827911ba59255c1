"""The manual's tables of a model file's keys, and of the rig's curves."""

import inspect
import json

import msgspec

from racer.config.multibody import elements, forces
from racer.config.multibody.running import CurveCheck, MassCheck, Solver, ValueCheck
from racer.config.schema import all_keys, meaning_of, type_of
from racer.multibody.geometry import AGAINST_RACK, AGAINST_TRAVEL

_COMMON = ("type", "body1", "body2")
_OF_ALL_SHAPES = elements.Shape.__struct_fields__


def _default(value):
    if isinstance(value, tuple):
        return f"[{', '.join(map(_default, value))}]"
    return f"{value:g}" if type(value) in (int, float) else json.dumps(value).strip('"')


def _keys(schema, skip=_COMMON):
    def key(field):
        is_plain = field.default not in (None, (), "") and not isinstance(
            field.default, msgspec.Struct
        )
        if field.required:
            return f"**`{field.name}`**"
        return f"`{field.name}`" + (f" ({_default(field.default)})" if is_plain else "")

    fields = sorted(msgspec.structs.fields(schema), key=lambda field: not field.required)
    return ", ".join(key(field) for field in fields if field.name not in skip)


def _kinds(schemas, heading="`type`", skip=_COMMON):
    names = {}
    for name, schema in schemas.items():
        names.setdefault(schema, []).append(f"`{name}`")
    rows = [
        (", ".join(listed), _keys(schema, skip), " ".join(inspect.cleandoc(schema.__doc__).split()))
        for schema, listed in names.items()
    ]
    return (heading, "Keys", "Meaning"), rows


def _solver():
    rows = [
        (
            f"`{key}`",
            "required" if f.required else "" if f.default is None else _default(f.default),
            meaning_of(f.type),
        )
        for (key,), f in all_keys(type_of(Solver))
    ]
    return ("Key", "Default", "Meaning"), rows


def _curves(known):
    return ("Name", "Curve", "Sense"), [
        (f"`{n}`", title, sense) for n, (title, _, sense) in known.items()
    ]


_SECTIONS = {
    "bodies": elements.Body,
    "drivers": elements.Driver,
    "sensors": elements.Sensor,
    "splines": elements.Spline,
}
_CHECKS = {"mass": MassCheck, "values": ValueCheck, "curves": CurveCheck}
HEADINGS_AND_ROWS = {
    "model sections": lambda: _kinds(_SECTIONS, "Section", skip=()),
    "model joints": lambda: _kinds(elements.JOINTS),
    "model forces": lambda: _kinds(forces.FORCES),
    "model measures": lambda: _kinds(elements.MEASURES),
    "model shapes": lambda: _kinds(elements.SHAPES, skip=_OF_ALL_SHAPES),
    "model checks": lambda: _kinds(_CHECKS, "Under `checks`"),
    "model tire": lambda: (("Keys under `tire`",), [(_keys(forces.PlainTire),)]),
    "model solver": _solver,
    "rig travel": lambda: _curves(AGAINST_TRAVEL),
    "rig steering": lambda: _curves(AGAINST_RACK),
}
