"""How bad input is reported."""

import difflib
import math
import numbers
import sys
import warnings
from collections.abc import Iterable
from typing import Any

DEEPEST_NESTING = 64  # of brackets, tables and `extends`


class InputError(ValueError):
    """Bad input. The message names the file and its line or key, and the mend."""


class InputWarning(UserWarning):
    """Input that works, but perhaps not as its author meant."""


class InputNote(UserWarning):
    """What was assumed where a file is silent. It is no fault of the file."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


def note(message: str) -> None:
    warnings.warn(message, InputNote, stacklevel=2)


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_lowercase = {choice.lower(): choice for choice in choices}
    matches = difflib.get_close_matches(word[:100].lower(), by_lowercase, 1, cutoff)
    return by_lowercase[matches[0]] if matches else None


def hint(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the nearest choice, or else all of them if they are few."""
    listed = list(choices)
    if match := nearest(word, listed):
        return f"Did you mean {match!r}?"
    return f"Choose from: {', '.join(listed)}." if 0 < len(listed) <= 30 else ""


def quoted(value: object) -> str:
    """Return a user's value for a message, cut short if it is long."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def as_unicode(value: object) -> str:
    """Return text that any file can hold, which the name of a file on Linux need not be."""
    return str(value).encode(errors="replace").decode()


def number(name: str, value: Any, least: float = -math.inf, most: float = math.inf) -> float:
    """Return an argument as a float, if it is a finite number in range."""
    past_floats = isinstance(value, int) and abs(value) > sys.float_info.max
    if past_floats or not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {quoted(value)}")
    if not least <= float(value) <= most:
        span = f"at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise InputError(f"{name} must be {span}, not {float(value):g}")
    return float(value)


def reason(error: Exception) -> str:
    """Return why the system refused, for a message."""
    return (getattr(error, "strerror", None) or str(error)).lower()
