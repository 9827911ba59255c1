"""The dotted keys of `--set`, and their values."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from racer.config.car import Car
from racer.config.document import Key, dotted
from racer.config.errors import DEEPEST_NESTING, InputError, hint, quoted
from racer.config.schema import all_keys, type_of
from racer.config.settings import Settings
from racer.config.tire import TireDescription
from racer.config.track import Track
from racer.formats.library import (
    CAR,
    SETTINGS,
    TIRE,
    TRACK,
)

SHORT_KEYS = {
    "car": "race.car",
    "track": "race.track",
    "tire": "race.tire",
    "tire_model": "physics.tire_model",
    "friction_circle_method": "physics.friction_circle_method",
    "method": "physics.friction_circle_method",
}
CODE_KEYS = ("physics", "tire_model"), ("physics", "friction_circle_method")
FILE_KINDS = {"car": CAR, "tire": TIRE, "track": TRACK}
FILE_KEYS = {
    *SETTINGS.references,
    *((prefix, *key) for prefix, kind in FILE_KINDS.items() for key in kind.references),
}


def parsed_key(name: str, origin: str) -> Key:
    if not isinstance(name, str) or name.count(".") > DEEPEST_NESTING:
        raise InputError(f"{origin}: {quoted(name)} is not a dotted key such as car.body.mass")
    key = tuple(SHORT_KEYS.get(name, name).split("."))
    if key[0] not in (*FILE_KINDS, *Settings.__struct_fields__):
        settings = [dotted(known) for known, _ in all_keys(type_of(Settings))]
        in_files = [
            dotted((prefix, *known))
            for prefix, schema in (("car", Car), ("tire", TireDescription), ("track", Track))
            for known, _ in all_keys(type_of(schema))
        ]
        endings = [known for known in (*settings, *in_files) if known.endswith(f".{name}")]
        advice = hint(endings[0] if endings else name, [*SHORT_KEYS, *settings, *in_files])
        raise InputError(f"{origin}: unknown key {quoted(name)}. {advice}".rstrip())
    return key


def names_a_file(name: str, origin: str) -> bool:
    """Say whether a dotted key's value is a file's name, or a table that may hold one."""
    key = parsed_key(name, origin)
    return any(key == place[: len(key)] for place in FILE_KEYS)


def names_code(name: str) -> bool:
    """Say whether a dotted key's value may be a user's own function."""
    return tuple(SHORT_KEYS.get(name, str(name)).split(".")) in CODE_KEYS


def plain_value(value: Any, depth: int = 0) -> Any:
    """Return a copy of a Python caller's value, as a TOML file would give it."""
    if depth > DEEPEST_NESTING:
        raise InputError(f"a value may nest at most {DEEPEST_NESTING} deep")
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [plain_value(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {str(name): plain_value(item, depth + 1) for name, item in value.items()}
    return os.fspath(value) if isinstance(value, os.PathLike) else value


Override = tuple[Any, str]  # a value, and where it came from
