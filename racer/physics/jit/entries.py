"""Entry points: the kernels that Python calls."""

import contextlib
import functools
import pickle
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserProvidedCacheLocator

from racer.common import gc_paused
from racer.physics.jit.digests import cache_key
from racer.physics.jit.signatures import numba_type
from racer.physics.jit.units import KERNEL_CACHE, Compilable, by_name


class _Locator(UserProvidedCacheLocator):
    def ensure_cache_path(self) -> None:
        """Keep to a read-only folder. numba would pick another, where code goes stale."""
        with contextlib.suppress(OSError):
            super().ensure_cache_path()


class _Storage(CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _QuickCache(FunctionCache):
    _impl_class = _Storage

    def save_overload(self, signature: Any, result: Any) -> None:
        with contextlib.suppress(OSError):  # without a cache it is only slower
            super().save_overload(signature, result)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first readies the whole compiler, which takes a third of a warm start.

        Kernels that allocate nothing need none of that, and compiling readies it anyway.
        """
        try:
            return self._load_overload(signature, context)
        except OSError:  # another process is replacing the file
            return None


class EntryPoint(Compilable):
    """Given the types of its arguments, it can be compiled ahead of its first call."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.function, self._arguments = function, arguments
        self.recipe = by_name, (function.__module__, function.__name__)
        self._ready = False

    def __call__(self, *arguments: Any) -> Any:
        if self._ready:
            return self._compiled(*arguments)
        result = self._first(lambda: self._compiled(*arguments))
        self._ready = True
        return result

    def unchecked(self, *arguments: Any) -> Any:
        """Call it without looking at the arguments' types, which takes longer than a step.

        They must be those of the first call, down to each array's dtype and contiguity.
        """
        result = self(*arguments)
        (overload,) = self._compiled.overloads.values()
        vars(self)["unchecked"] = overload.entry_point
        return result

    def is_cached(self) -> bool:
        return self._ready or any(self._folder.glob("*/*.nbc"))

    def load(self) -> None:
        self._first(lambda: self._compiled.compile(tuple(map(numba_type, self._arguments))))

    def _first(self, call: Callable[[], Any]) -> Any:
        with gc_paused():
            try:
                return call()
            except (pickle.UnpicklingError, EOFError):  # a cache file was cut short
                shutil.rmtree(self._folder, ignore_errors=True)
                del self._compiled
                return call()

    @functools.cached_property
    def _folder(self) -> Path:
        return KERNEL_CACHE / cache_key(self.function, self._arguments)

    @functools.cached_property
    def _compiled(self) -> Any:
        options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
        compiled: Any = numba.njit(**options)(self.function)
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, str(self._folder)
        compiled._cache = _QuickCache(self.function)
        config.CACHE_DIR = usual
        return compiled


def entry_point(*arguments: Any) -> Callable[[Callable[..., Any]], EntryPoint]:
    return lambda function: EntryPoint(function, *arguments)
