"""The types of a unit's arguments, in plain terms that cost nothing until it is compiled.

A record type stands for one opened record; `float`, `int` and `bool` for themselves.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
from numba import from_dtype, types

from racer.physics.jit.records import Opened, Reference


class ArrayOf(NamedTuple):
    """A contiguous array."""

    dtype: Any
    dimensions: int = 1


class ReferenceTo(NamedTuple):
    """The address of a named tuple, which is quicker to pass than all its arrays."""

    members: tuple[Any, ...]


_NUMBERS = {float: types.float64, int: types.int64, bool: types.boolean, None: types.none}


@functools.cache  # numba walks through all of a record's fields each time
def _opened(dtype: np.dtype[Any]) -> types.Type:
    return Opened(from_dtype(dtype))


@functools.cache
def _array(dtype: np.dtype[Any], dimensions: int) -> types.Type:
    return types.Array(from_dtype(dtype), dimensions, "C")


def numba_type(kind: Any) -> types.Type:
    if isinstance(kind, np.dtype):
        return _opened(kind)
    if isinstance(kind, ArrayOf):
        return _array(np.dtype(kind.dtype), kind.dimensions)
    if isinstance(kind, ReferenceTo):
        return Reference(numba_type(kind.members))
    if isinstance(kind, tuple):
        return types.BaseTuple.from_types([*map(numba_type, kind)], type(kind))
    return _NUMBERS[kind]
