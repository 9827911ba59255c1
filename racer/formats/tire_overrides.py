"""Which of a tire's values each `tire.` key stands for."""

from collections.abc import Mapping
from typing import Any

from racer.config.document import Document, Key
from racer.config.errors import InputError, hint, note, quoted, warn
from racer.config.tire import USUAL_RADIUS, TireDescription
from racer.formats.library import (
    AXLES,
)
from racer.formats.overrides import Override
from racer.formats.tir import TIRE_KEYS
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS, MODELS
from racer.physics.tire.interface import CUSTOM, Part


def tire_changes(changes: Mapping[Key, Override], axle: str) -> list[tuple[Key, Any, str]]:
    """Return the changes for all tires, and after them those for this axle's alone."""
    shared: list[tuple[Key, Any, str]] = []
    own: list[tuple[Key, Any, str]] = []
    for (prefix, *key), (value, origin) in changes.items():
        if prefix != "tire":
            continue
        if key[0] not in AXLES:
            shared.append((tuple(key), value, origin))
        elif not axle:
            raise InputError(f"{origin}: a tire by itself has no axle. Leave out `.{key[0]}`")
        elif not (key[1:] or isinstance(value, Mapping)):
            advice = f"For another tire on that axle, set car.{key[0]}.tire"
            raise InputError(f"{origin}: tire.{key[0]} needs a key, such as LMUY. {advice}")
        elif key[0] == axle:
            table = {tuple(key[1:]): value} if key[1:] else {(k,): value[k] for k in value}
            own += [(inner, item, origin) for inner, item in table.items()]
    return shared + own


def tire_keys(tire: Document, key: Key, running: list[Part]) -> list[Key]:
    """Let a bare coefficient, such as LMUY, stand for itself in the sets that have it."""
    name = str(key[0])
    if name not in TireDescription.__struct_fields__ and any(name in p.defaults for p in running):
        return [(CUSTOM, *key)]
    if name in TIRE_KEYS:
        return [(TIRE_KEYS[name], *key[1:])]
    owners = [m.name for m in MODELS if name in m.defaults or name in m.aliases]
    present = [owner for owner in owners if owner in tire.values]
    if owners:
        return [(owner, *key) for owner in present or owners]
    others = *MODEL_SLOTS.parts, *METHOD_SLOTS.parts  # which may be swapped back to
    if name not in TireDescription.__struct_fields__ and any(name in p.defaults for p in others):
        return [(CUSTOM, *key)]
    coefficients = [c for model in MODELS if model.name in tire.values for c in model.defaults]
    if name.upper() in map(str.upper, coefficients) or name.isupper():
        advice = hint(name, [*coefficients, *TIRE_KEYS])
        raise InputError(
            f"{tire.source}: there is no coefficient {quoted(name)}. {advice}".rstrip()
        )
    return [key]


def with_some_radius(tire: Document, axle: str, car_radius: float | None) -> Document:
    """Stand in for a .tir file's UNLOADED_RADIUS. Of a tire's curves, only the moments need it."""
    lack, advice = f"{tire.source}: has no UNLOADED_RADIUS", "Give it with --set tire.radius="
    if axle and not car_radius:
        raise InputError(f"{lack}, which a car's own tire needs. {advice}")
    if axle:
        warn(f"{lack}, so it has that of the car's own tire, {car_radius:g} m. {advice}")
    else:
        note(f"{lack}. Any moments are those of a radius of {USUAL_RADIUS} m. {advice}")
    return tire.with_value(("radius",), car_radius or USUAL_RADIUS, tire.source)
