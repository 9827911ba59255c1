"""How kernels are compiled and cached.

No fastmath and no libm anywhere, so a step gives the same bits on every processor.
"""

import contextlib
import functools
import gc
import hashlib
import os
import pickle
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from racer.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # a numpy record inside compiled code; layout.py lists the fields
Array = Any

# Kernels never allocate, so they need no reference counting (_nrt); inner ones, no Python wrapper.
_INNER = {
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


def _jit(function: Function, **options: Any) -> Function:
    return cast(Function, numba.njit(**options)(function))


def stage(function: Function) -> Function:
    """Compile one stage of the step. Callable from compiled code only."""
    return _jit(function, **_INNER)


def leaf(function: Function) -> Function:
    """Compile a small helper into its callers, so that their wheel loops vectorise."""
    return _jit(function, **_INNER, forceinline=True)


def outline(function: Function) -> Function:
    """Paste a function that only calls stages into its caller, saving a round of LLVM."""
    return _jit(function, **_INNER, inline="always")


@outline
def _no_stage(index: int, arguments: tuple[Any, ...]) -> None:
    return


def switch(stages: Sequence[Callable[..., None] | None]) -> Callable[..., None]:
    """Return a kernel f(index, arguments) that runs stages[index], or nothing for None."""

    def link(position: int, chosen: Any, otherwise: Any) -> Any:
        def choose(index: int, arguments: tuple[Any, ...]) -> None:
            if index == position:
                chosen(*arguments)
            else:
                otherwise(index, arguments)

        return outline(choose)

    chain = _no_stage
    for position, chosen in enumerate(stages):
        if chosen is not None:
            chain = link(position, chosen, chain)
    return chain


@functools.cache
def _source_digest(*packages: Path) -> str:
    # numba's own cache key misses edits to callees in other files, and the bounds-check flag.
    digest = hashlib.sha256(repr((numba.__version__, os.getenv("NUMBA_BOUNDSCHECK"))).encode())
    for package in (Path(__file__).parent, *packages):
        for path in sorted(package.rglob("*.py")):
            digest.update(path.name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


SOURCE_DIGEST = _source_digest()
KERNEL_CACHE = cache_folder() / "kernels" / SOURCE_DIGEST


class _QuickCache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first readies the whole compiler, which takes a third of a warm start.

        Kernels that allocate nothing need none of that, and compiling readies it anyway.
        """
        try:
            return self._load_overload(signature, context)
        except OSError:  # another process is replacing the file
            return None


class Entry:
    """A kernel that Python calls, cached on disk under a hash of all kernel sources.

    A kernel outside `racer.physics` names the `package` whose sources it also depends on.
    """

    def __init__(self, function: Callable[..., Any], package: Path | None = None) -> None:
        self._function = function
        self._cache = KERNEL_CACHE.with_name(_source_digest(package)) if package else KERNEL_CACHE
        self._compiled, self._ready = self._declare(), False

    def __call__(self, *arguments: Any) -> Any:
        if self._ready:
            return self._compiled(*arguments)
        collecting = gc.isenabled()
        gc.disable()  # numba makes millions of objects, and sifting them takes a tenth of its time
        try:
            result = self._compiled(*arguments)
        except (pickle.UnpicklingError, EOFError):  # a cache file was cut short
            shutil.rmtree(self._cache, ignore_errors=True)
            self._compiled = self._declare()
            result = self._compiled(*arguments)
        finally:
            if collecting:
                gc.enable()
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
        """Say whether a first call will be quick, as far as the cache folder shows."""
        return any(self._cache.glob(f"*/*.{self._function.__name__}-*.nbc"))

    @staticmethod
    def any_cached() -> bool:
        return any(KERNEL_CACHE.glob("*/*.nbc"))

    def _declare(self) -> Any:
        compiled: Any = _jit(self._function, nogil=True, error_model="numpy", _nrt=False)
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, str(self._cache)
        # If this folder is unwritable numba picks one of its own, where code goes stale.
        with contextlib.suppress(OSError):
            self._cache.mkdir(parents=True, exist_ok=True)
            if os.access(self._cache, os.W_OK):
                compiled._cache = _QuickCache(self._function)
        config.CACHE_DIR = usual
        return compiled
