"""Units: functions that are compiled and cached each by itself, and called by address.

A caller reads the address from a cell. While that is empty, the call first has the unit loaded, or
compiled. So nothing is compiled that is not used, and an edit compiles only the units that it
reaches. `workers.prepare` does that ahead of need, on all cores.
"""

import contextlib
import ctypes
import functools
import os
import platform
import threading
import zlib
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils, typing
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from racer.common import gc_paused
from racer.folders import cache_folder
from racer.physics.jit.digests import cache_key
from racer.physics.jit.kernels import Callee, Function, translate
from racer.physics.jit.signatures import numba_type

KERNEL_CACHE = cache_folder() / "kernels"
_NOTHING_TO_DO = 1  # in the cell of a choice that has no unit
_LOADER = "racer.load_unit"
_LOADING = threading.Lock()
# There, constants are addressed from the code itself, which is quicker.
_IS_NEAR = (platform.system(), platform.machine()) == ("Linux", "x86_64")


class Compilable:
    """What `workers.prepare` can have made in another process."""

    function: Any
    recipe: tuple[Callable[..., Any], tuple[Any, ...]]  # makes it again there

    def __reduce__(self) -> Any:
        return self.recipe

    def is_cached(self) -> bool:
        raise NotImplementedError

    def load(self) -> Any:
        """Make it ready to call, from the cache or else by compiling."""
        raise NotImplementedError


def by_name(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


class Unit(Callee, Compilable):
    def __init__(self, function: Any, arguments: tuple[Any, ...], result: Any = None) -> None:
        self.function = getattr(function, "function", function)
        functools.update_wrapper(self, self.function)
        self._types = arguments, result
        self._address = 0
        self.recipe = by_name, (self.function.__module__, self.function.__name__)
        self._name = ".".join(self.recipe[1])
        self._cell: Any = None

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    @property
    def interface(self) -> tuple[Any, ...]:
        return self._name, self._types

    def named(self) -> "Unit":
        """Give it a cell of its own, so that kernels can call it by name."""
        self._cell = _cells(self._name, 1)
        _UNITS[ctypes.addressof(self._cell)] = lambda: self
        return self

    def signature(self, arguments: Any = ()) -> Any:
        return _signature(*self._types)

    def lower(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(context, builder, _cell(builder, self._name, 0), signature, values)

    @functools.cached_property
    def _key(self) -> str:
        return cache_key(self.function, self._types)

    @property
    def _path(self) -> Path:
        return KERNEL_CACHE / f"{self._key}.o"

    def is_cached(self) -> bool:
        return bool(self._address) or self._path.exists()

    def load(self) -> int:
        if not self._address:
            code = _read(self._path) or _write(self._path, self._compile())
            with _LOADING:
                self._address = self._address or _loaded(code, self._key)
        return self._address

    @global_compiler_lock
    @gc_paused()
    def _compile(self) -> bytes:
        signature = self.signature()
        translation = translate(self.function, signature.args, signature.return_type)
        module = translation.library.linked("internal")
        for value in (*module.functions, *module.global_variables):
            if not value.is_declaration and value.linkage != llvm.Linkage.appending:
                value.linkage = "internal"
        own = module.get_function(translation.fndesc.mangled_name)
        own.linkage, own.name = "external", f"unit_{self._key}"
        if _IS_NEAR:
            _call_through_the_got(module)
        passes, builder = cpu_target.target_context.codegen()._module_pass_manager()
        passes.run(module, builder)
        return _machine().emit_object(module)


def unit(*arguments: Any, result: Any = None) -> Callable[[Function], Function]:
    """Mark a function as a unit, with the types of signatures.py."""

    def mark(function: Any) -> Any:
        return Unit(function, arguments, result).named()

    return mark


class Switch(Callee):
    """f(index, ...) calls the unit that `choose(index)` returns, or nothing for None."""

    def __init__(self, name: str, size: int, choose: Callable[[int], Any], *arguments: Any) -> None:
        self.__name__, self._size, self._arguments = name, size, arguments
        self._cells = _cells(name, size)
        _SWITCHES.append((ctypes.addressof(self._cells), size, choose))

    def __call__(self, *arguments: Any) -> None:
        raise TypeError(f"{self.__name__} can be called only from a compiled kernel")

    @property
    def interface(self) -> tuple[Any, ...]:
        return self.__name__, self._size, self._arguments

    def signature(self, arguments: Any) -> Any:
        return _signature((int, *self._arguments), None)

    def lower(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        index, *values = values
        cell = _cell(builder, self.__name__, builder.and_(index, index.type(self._size - 1)))
        own = typing.signature(types.none, *signature.args[1:])
        return _call(context, builder, cell, own, values, may_be_nothing=True)


_UNITS: dict[int, Callable[[], Unit]] = {}  # by the address of the cell
_SWITCHES: list[tuple[int, int, Callable[[int], Unit | None]]] = []
_FAILURES: dict[int, BaseException] = {}  # by thread


class _LoadError(Exception):
    """Raised by compiled code, it turns into the exception that stopped the loading."""

    def __new__(cls) -> Any:
        return _FAILURES[threading.get_ident()]


def _unit_of(cell: int) -> Unit | None:
    for first, size, choose in _SWITCHES:
        if first <= cell < first + 8 * size:
            return choose((cell - first) // 8)
    return _UNITS[cell]()


@ctypes.CFUNCTYPE(ctypes.c_size_t, ctypes.c_size_t)
def _fill(cell: int) -> int:
    try:
        found = _unit_of(cell)
        address = found.load() if found else _NOTHING_TO_DO
    except BaseException as error:  # Ctrl-C too; none can pass through ctypes
        _FAILURES[threading.get_ident()] = error
        return 0
    ctypes.c_size_t.from_address(cell).value = address
    return address


llvm.add_symbol(_LOADER, ctypes.cast(_fill, ctypes.c_void_p).value)


def _cells(name: str, count: int) -> Any:
    llvm.add_symbol(f"cell.{name}", ctypes.addressof(cells := (ctypes.c_size_t * count)()))
    return cells


def _signature(arguments: tuple[Any, ...], result: Any) -> Any:
    return typing.signature(numba_type(result), *map(numba_type, arguments))


def _cell(builder: Any, name: str, index: Any) -> Any:
    name, word = f"cell.{name}", cgutils.intp_t
    first = builder.module.globals.get(name) or ir.GlobalVariable(builder.module, word, name)
    return builder.gep(first, [word(index) if isinstance(index, int) else index])


def _call(
    context: Any, builder: Any, cell: Any, signature: Any, values: Any, may_be_nothing: bool = False
) -> Any:
    word, convention = cgutils.intp_t, context.call_conv
    with builder.if_then(builder.icmp_unsigned("==", builder.load(cell), word(0)), likely=False):
        fill = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(word, [word]), _LOADER
        )
        filled = builder.call(fill, [builder.ptrtoint(cell, word)])
        with builder.if_then(builder.icmp_unsigned("==", filled, word(0))):
            convention.return_user_exc(builder, _LoadError, ())
    address = builder.load(cell)
    kind = convention.get_function_type(signature.return_type, signature.args)
    is_unit = builder.icmp_unsigned("!=", address, word(_NOTHING_TO_DO))
    with builder.if_then(is_unit) if may_be_nothing else contextlib.nullcontext():
        callee = builder.inttoptr(address, kind.as_pointer())
        status, result = convention.call_function(
            builder, callee, signature.return_type, signature.args, values
        )
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
    return context.get_dummy_value() if signature.return_type == types.none else result


def _call_through_the_got(module: Any) -> None:
    """LLVM's loader reserves no memory for calls through the PLT, and aborts if they need it."""
    flag = '!llvm.module.flags = !{!0}\n!0 = !{i32 7, !"RtLibUseGOT", i32 1}'
    module.link_in(llvm.parse_assembly(flag))
    for function in module.functions:
        if function.is_declaration and not function.name.startswith("llvm."):
            function.add_function_attribute("nonlazybind")


def _new_machine() -> Any:
    codegen, options = cpu_target.target_context.codegen(), {"opt": 3, "jit": True}
    codegen._customize_tm_options(options)
    if _IS_NEAR:
        options |= {"reloc": "pic", "codemodel": "small"}  # type: ignore[dict-item]
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(**options)


_machine = functools.cache(_new_machine)


@functools.cache
def _engine() -> Any:
    # llvmlite's own memory manager keeps an object's code and constants together.
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _new_machine(), use_lmm=True)


def _loaded(code: bytes, key: str) -> int:
    _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
    _engine().finalize_object()
    return _engine().get_function_address(f"unit_{key}")


def _checksum(code: bytes) -> bytes:
    return zlib.crc32(code).to_bytes(4)


def _read(path: Path) -> bytes | None:
    with contextlib.suppress(OSError):
        if (data := path.read_bytes())[:4] == _checksum(data[4:]):
            return data[4:]
    return None


def _write(path: Path, code: bytes) -> bytes:
    with contextlib.suppress(OSError):  # without a cache it is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        draft.write_bytes(_checksum(code) + code)
        draft.replace(path)
    return code
