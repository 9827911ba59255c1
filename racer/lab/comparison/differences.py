"""What differs between two setups, by dotted key."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from racer.config.setup import Setup

_DRIVING_SETTINGS = ("physics", "environment", "aids")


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


def _values(setup: Setup) -> dict[str, Any]:
    parts = {name: getattr(setup.settings, name) for name in _DRIVING_SETTINGS}
    parts |= {name: getattr(setup, name) for name in ("car", "front_tire", "rear_tire", "track")}
    values = dict(_flattened("", msgspec.to_builtins(parts)))
    del values["car.front.tire"], values["car.rear.tire"]  # paths; the tires themselves follow
    return values


def _flattened(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(f"{prefix}{name}.", value)
        else:
            yield prefix + name, value
