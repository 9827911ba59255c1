"""What compiled code depends on. numba's own cache key misses edits to the functions called.

A digest follows a function's globals through every kernel and constant that it uses. It stops at
another unit, of which only the name and the types count. Comments make no difference.
"""

import functools
import hashlib
import os
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np

from racer.common import source_digest
from racer.physics.jit.kernels import Kernel

_SETTINGS = ("BOUNDSCHECK", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "OPT")
_LIBRARIES = (*sys.stdlib_module_names, "numba", "numpy")


@functools.cache
def _compiler() -> str:
    settings = [os.getenv(f"NUMBA_{name}") for name in _SETTINGS]
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name()
    features = llvm.get_host_cpu_features().flatten()
    versions = numba.__version__, sys.version_info[:2], source_digest("physics/jit")
    return repr((versions, settings, processor, features))


@functools.cache
def _layout(dtype: np.dtype[Any]) -> str:
    fields = [(name, _layout(kind), at) for name, (kind, at, *_) in (dtype.fields or {}).items()]
    inner = (_layout(dtype.base), dtype.shape) if dtype.subdtype else dtype.str
    return hashlib.sha256(repr((inner, fields)).encode()).hexdigest()


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from names_in(inner) if isinstance(inner, CodeType) else ()


def is_own(value: Any) -> bool:
    """Say whether a function or a module is Racer's or a user's, and not a library's."""
    name = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    return name.partition(".")[0] not in _LIBRARIES


def _parts(value: Any, seen: dict[int, Any], names: tuple[str, ...] = ()) -> Iterator[Any]:
    value = value.function if isinstance(value, Kernel) else getattr(value, "py_func", value)
    if isinstance(value, FunctionType) and is_own(value):
        if id(value) not in seen:
            seen[id(value)] = value
            names = tuple(dict.fromkeys(names_in(value.__code__)))
            yield from _parts((value.__code__, value.__defaults__), seen)
            used = [value.__globals__[name] for name in names if name in value.__globals__]
            used += [cell.cell_contents for cell in value.__closure__ or ()]
            yield from _parts(used, seen, names)
        yield value.__name__
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_argcount
        yield from _parts(value.co_consts, seen)
    elif isinstance(value, ModuleType) and is_own(value):
        yield from _parts([getattr(value, n) for n in names if n in vars(value)], seen)
    elif isinstance(value, tuple | list):
        yield len(value)
        for item in value:
            yield from _parts(item, seen, names)
    elif isinstance(value, np.dtype):
        yield _layout(value)
    elif isinstance(value, np.ndarray):
        yield value.shape, value.tobytes()
    elif hasattr(value, "interface"):  # a unit
        yield from _parts(value.interface, seen)
    elif isinstance(value, int | float | str | None):
        yield value
    else:
        yield getattr(value, "__name__", type(value).__name__), getattr(value, "_fields", ())


def code_digest(*values: Any) -> str:
    """Return a hash of functions, constants and types, and of all that the functions use."""
    return hashlib.sha256(repr([*_parts(values, {})]).encode()).hexdigest()


def cache_key(*values: Any) -> str:
    return hashlib.sha256((_compiler() + code_digest(*values)).encode()).hexdigest()[:24]


def size_of(function: Any) -> int:
    """Return a guess at the work of compiling it."""
    seen: dict[int, Any] = {}
    sum(1 for _ in _parts(function, seen))
    return sum(len(each.__code__.co_code) for each in seen.values())
