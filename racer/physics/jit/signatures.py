"""The types of a unit's arguments, in plain terms that cost nothing until it is compiled.

A record type stands for one opened record; `float`, `int` and `bool` for themselves.
"""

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


def numba_type(kind: Any) -> types.Type:
    if isinstance(kind, np.dtype):
        return Opened(from_dtype(kind))
    if isinstance(kind, ArrayOf):
        return types.Array(from_dtype(np.dtype(kind.dtype)), kind.dimensions, "C")
    if isinstance(kind, ReferenceTo):
        return Reference(numba_type(kind.members))
    if isinstance(kind, tuple):
        return types.BaseTuple.from_types([*map(numba_type, kind)], type(kind))
    return _NUMBERS[kind]
