"""Telling a measured log from a table of controls, which is only to be played."""

from collections.abc import Mapping
from operator import length_hint
from pathlib import Path
from typing import Any

import numpy as np

from racer.config.errors import InputError, hint, quoted
from racer.formats import kinds
from racer.physics.channels import CHANNELS
from racer.telemetry.log import Log

_MOTION = {"yaw_rate", "ay", "sideslip", "vy", "yaw", "heading", "x", "latitude"}
_SPEEDS, _PEDALS = {"speed", "vx"}, {"throttle", "brake"}
_OF_AN_EXPORT = {"steer", "throttle", "brake", "clutch", "handbrake", "gear"}


def names_in(what: Any) -> set[str] | None:
    """Return the quantities of a table, or None for a logger's own kind of file."""
    from racer.formats.logs import FEWEST_ROWS, named_in

    if isinstance(what, Log) and what.channels is not CHANNELS:
        return None
    if isinstance(what, Mapping):
        return {*what} if length_hint(what.get("t")) >= FEWEST_ROWS else set()
    if not (path := Path(what)).is_file() or "log" not in kinds.identify(path).nouns:
        return set()
    return named_in(path)


def is_measured(what: Any) -> bool:
    """Say whether it holds how a car moved, and not every control that made it do so."""
    if (names := names_in(what)) is None:
        return True
    has_motion = names & _MOTION or (names & _SPEEDS and not names & _PEDALS)
    return bool(has_motion) and not names >= _OF_AN_EXPORT


def has_response(what: Any, beyond_speed: bool) -> bool:
    return (names := names_in(what)) is None or bool(
        names & _MOTION or (names & _SPEEDS and not beyond_speed)
    )


def as_log(what: Any) -> Log:
    """Columns must have our names, and be in SI."""
    from racer.formats.logs.naming import KNOWN

    if isinstance(what, Log):
        return what
    if not isinstance(what, Mapping):
        return Log.load(what)
    for name in what.keys() - KNOWN.keys():
        raise InputError(f"there is no channel {quoted(name)}. {hint(str(name), KNOWN)}")
    try:
        log = Log.of({channel: what[name] for name, channel in KNOWN.items() if name in what})
    except (TypeError, ValueError, OverflowError):
        raise InputError("a log's channels must be numbers, and as many in each") from None
    if "t" not in what or len(log.rows) < 2 or not (np.diff(log["t"]) > 0).all():
        raise InputError("a log needs `t`, with rising times [s]")
    return log
