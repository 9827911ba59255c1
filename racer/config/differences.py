"""What differs between two setups, by dotted key."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from racer.config.car import Car
from racer.config.document import dotted
from racer.config.schema import all_keys, meaning_of, type_of
from racer.config.settings import AUTO, Settings, find_method
from racer.config.setup import Setup
from racer.config.tire import TireDescription
from racer.config.track import Track
from racer.physics.registry import usual_method

_DRIVING_SETTINGS = ("physics", "environment", "aids")
_LONGEST_VALUE = 120  # characters


class Difference(NamedTuple):
    key: str
    a: Any  # None where a setup has no such key
    b: Any


def differences(a: Setup, b: Setup) -> list[Difference]:
    first, second = _values(a), _values(b)
    found = {
        key: (first.get(key), second.get(key))
        for key in first | second
        if first.get(key) != second.get(key)
    }
    merged = {}
    for key, pair in found.items():  # what holds for both axles' tires is said once
        part, _, rest = key.partition(".")
        both = found.get(f"front_tire.{rest}") == found.get(f"rear_tire.{rest}") == pair
        merged[f"tire.{rest}" if both and part.endswith("_tire") else key] = pair
    return [Difference(key, *pair) for key, pair in merged.items()]


def value_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        text = f"[{', '.join(map(value_text, value[:_LONGEST_VALUE]))}]"
    elif isinstance(value, bool):
        text = str(value).lower()
    else:
        text = f"{value:.8g}" if isinstance(value, float) else "–" if value is None else str(value)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"


@functools.cache
def _meanings() -> dict[str, str]:
    tires = dict.fromkeys(("tire", "front_tire", "rear_tire"), TireDescription)
    schemas = {"": Settings, "car": Car, "track": Track} | tires
    return {
        dotted((prefix, *key) if prefix else key): meaning_of(field.type)
        for prefix, schema in schemas.items()
        for key, field in all_keys(type_of(schema))
    }


def key_meaning(key: str) -> str:
    """Return what the manual says of a key, which ends with its unit."""
    return _meanings().get(key, "")


def _values(setup: Setup) -> dict[str, Any]:
    parts = {name: getattr(setup.settings, name) for name in _DRIVING_SETTINGS}
    parts |= {name: getattr(setup, name) for name in ("car", "front_tire", "rear_tire", "track")}
    values = dict(_flattened("", msgspec.to_builtins(parts)))
    for name in ("front_tire", "rear_tire"):  # a coefficient that a set leaves out has its default
        model = getattr(setup, name).own_model
        values = {f"{name}.{model.table}.{key}": v for key, v in model.defaults.items()} | values
    method = setup.settings.physics.friction_circle_method
    running = usual_method(setup.tire_model) if method == AUTO else find_method(method)
    values["physics.tire_model"] = setup.tire_model.key
    values["physics.friction_circle_method"] = running.choice
    del values["car.front.tire"], values["car.rear.tire"]  # paths; the tires themselves follow
    return values


def _flattened(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(f"{prefix}{name}.", value)
        else:
            yield prefix + name, value
