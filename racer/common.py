"""The few things that every package needs."""

import contextlib
import functools
import gc
import hashlib
import pickle
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.folders import PACKAGE

Numbers = NDArray[np.float64]
STANDARD_GRAVITY = 9.81  # m/s², wherever a result is given in g


@contextlib.contextmanager
def gc_paused() -> Iterator[None]:
    """Collect no garbage meanwhile. Imports and compilers make millions of lasting objects."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@functools.cache
def source_digest(*packages: str) -> str:
    """Return a hash of the code in some folders of Racer, the same on any system."""
    digest = hashlib.sha256()
    for package in packages:
        for path in sorted((PACKAGE / package).rglob("*.py"), key=lambda path: path.as_posix()):
            digest.update(path.name.encode() + b"\0" + path.read_bytes().replace(b"\r", b""))
    return digest.hexdigest()


def by_value(instance: object) -> tuple[Any, ...]:
    """Serve as the `__reduce__` of an object that holds lambdas or a user's functions."""
    from numba import cloudpickle

    return _from_value, (type(instance), cloudpickle.dumps(vars(instance)))


def _from_value(kind: Any, values: bytes) -> Any:
    vars(instance := object.__new__(kind)).update(pickle.loads(values))
    return instance
