"""A setup as a recording holds it: all its values, and the name of no file."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import msgspec

from racer.config.document import Document, dotted
from racer.config.errors import InputError
from racer.config.setup import Setup
from racer.config.track import as_recorded
from racer.formats.library import (
    AXLES,
    CAR,
    CAR_PARTS,
    MAP_TABLE,
    MODEL,
    SETTINGS,
    TIRE,
    TRACK,
)
from racer.formats.overrides import FILE_KINDS, names_a_file, parsed_key
from racer.formats.sources import Sources

_PERSONAL = ("graphics", "audio", "controls")


def described_setup(setup: Setup) -> dict[str, Any]:
    """Return a setup's values for a recording, with names in place of any paths."""
    values = _without_none(msgspec.to_builtins(replace(setup, corners=(None, None))))
    del values["corners"]
    values["car"]["body"]["mesh"] = ""
    chosen = "recorded front" if setup.settings.race.tire else ""
    values["settings"]["race"] = {"car": "recorded", "track": "recorded", "tire": chosen}
    for axle, corner in zip(AXLES, setup.corners, strict=True):
        values["car"][axle]["tire"] = f"recorded {axle}"
        if named := values["car"][axle].get("corner"):
            named |= {"model": f"recorded {axle}" if corner else "", "hardpoints": ""}
        if corner:
            values[f"{axle}_corner"] = corner.written
    for table, key in TRACK.references:
        values["track"][table][key] = as_recorded(values["track"][table][key])
    return values


def recorded_sources(described: Document, changes: Mapping[str, Any]) -> Sources:
    """Return the sources of a setup from `described_setup`. They name no file on disk."""

    def part(name: str) -> Document:
        return Document(described.values[name], described.source)

    files = {(CAR, "recorded"): part("car"), (TRACK, "recorded"): part("track")}
    files |= {(TIRE, f"recorded {axle}"): part(f"{axle}_tire") for axle in AXLES}
    modelled = [axle for axle in AXLES if f"{axle}_corner" in described.values]
    files |= {(MODEL, f"recorded {axle}"): part(f"{axle}_corner") for axle in modelled}
    # How the recorder's own game looked, sounded and was steered is no part of the drive.
    settings = {k: v for k, v in described.values["settings"].items() if k not in _PERSONAL}
    sources = Sources(Document(settings, described.source), {}, files)
    named = [sources.settings.get(*key) for key in SETTINGS.references]
    expected = ["recorded", "recorded", named[2] and "recorded front"]
    for place, kind in CAR_PARTS.items():
        named.append(part("car").get(*place) or "")
        expected.append(f"recorded {place[0]}" * ((kind, f"recorded {place[0]}") in files))
    for place in TRACK.references:
        named.append(part("track").get(*place) or "")
        expected.append(as_recorded(str(named[-1])))
    unnamed = part("car").get("body", "mesh"), part("car").get(*MAP_TABLE)
    named.append(any((sources.settings.get("race", "rivals"), *unnamed)))
    is_own = (_is_own_value(name, changes[name], described.source) for name in changes)
    if named != [*expected, False] or not all(is_own):
        raise InputError(f"{described.source}: a recording may name no other file")
    return sources.changed(changes, described.source, runs_code=False)


def value_changes(sources: Sources) -> dict[str, Any]:
    """Return the changes to car, tire and track, but for any that may name a file."""
    return {
        dotted(key): value
        for key, (value, origin) in sources.changes.items()
        if _is_own_value(dotted(key), value, origin)
    }


def _is_own_value(name: str, value: Any, origin: str) -> bool:
    """Say whether a key is of a car, a tire or a track, and can name no file."""
    inner = {"car.body": "mesh", "car.aero": "map"}.get(name)  # version 0.1 recorded these tables
    return (inner and isinstance(value, Mapping) and inner not in value) or (
        parsed_key(name, origin)[0] in FILE_KINDS and not names_a_file(name, origin)
    )


def _without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_none(item) for name, item in value.items() if item is not None}
    return [*map(_without_none, value)] if isinstance(value, list | tuple) else value
