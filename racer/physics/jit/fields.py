"""Shorthand for the fields of kernel records. All are 8 bytes wide, so there is no padding."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Fields = list[tuple[Any, ...]]
SPARE = "_spare"  # fills a record up to whole vectors
_VECTOR, _CACHE_LINE = 32, 64  # bytes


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


def overlaid(whole: np.dtype[np.void], area: str, fields: Fields) -> np.dtype[np.void]:
    """Return a record type with these fields in the place of one of its arrays."""
    parts, inner = dict(whole.fields or {}), record(fields)
    room, start = parts.pop(area)[:2]
    if inner.itemsize > room.itemsize:
        raise ValueError(f"{area} has room for {room.itemsize // 32} fields of four numbers")
    parts |= {name: (kind, start + at) for name, (kind, at, *_) in (inner.fields or {}).items()}
    formats, offsets = zip(*(part[:2] for part in parts.values()), strict=True)
    layout: Any = {
        "names": [*parts],
        "formats": formats,
        "offsets": offsets,
        "itemsize": whole.itemsize,
    }
    return np.dtype(layout, True)


def aligned_record(*groups: Fields) -> np.dtype[np.void]:
    """Likewise, but each four numbers start at a multiple of 32 bytes, where they move quicker."""
    plain = record(*groups)
    fields = [(name, plain[name]) for name in plain.names or ()]
    fields.sort(key=lambda field: field[1].itemsize % _VECTOR > 0)
    spare = -plain.itemsize % _VECTOR // 8
    return record(fields, numbers(SPARE, shape=(spare,)) if spare else [])


def as_attributes(one: np.void) -> Any:
    """Return one record as a kernel's plain function takes it from Python."""
    return SimpleNamespace(**{name: one[name] for name in one.dtype.names or ()})


def aligned_zeros(count: int, dtype: np.dtype[np.void]) -> NDArray[np.void]:
    room = np.zeros(count * dtype.itemsize + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    return room[start : start + count * dtype.itemsize].view(dtype)
