"""Shorthand for the fields of kernel records. All are 8 bytes wide, so there is no padding."""

from typing import Any

import numpy as np

Fields = list[tuple[Any, ...]]


def numbers(*names: str, shape: tuple[int, ...] = ()) -> Fields:
    return [(name, "f8", shape) for name in names]


def integers(*names: str, shape: tuple[int, ...] = ()) -> Fields:
    return [(name, "i8", shape) for name in names]


def wheels(*names: str) -> Fields:
    """One number a wheel: front left, front right, rear left, rear right."""
    return numbers(*names, shape=(4,))


def vectors(*names: str) -> Fields:
    return numbers(*names, shape=(3,))


def wheel_vectors(*names: str) -> Fields:
    return numbers(*names, shape=(3, 4))


def record(*groups: Fields) -> np.dtype[np.void]:
    """Return the record type with these fields; one that several groups share stands once."""
    return np.dtype(list({field[0]: field for group in groups for field in group}.values()), True)
