"""Kernels: Python functions that numba turns into LLVM code, for a unit to take in.

numba's own dispatcher would optimise each one and make machine code of it, again at every level
above. Here that is done once, for the whole unit. No fastmath and no libm are used, so a step gives
the same bits on every processor.

Called from Python, a kernel is the plain function.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
from numba import types
from numba.core import compiler, typing
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.extending import lower_builtin, models, register_model, typeof_impl

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # a numpy record inside compiled code; layout.py lists the fields
Array = Any


class Fragment(JITCodeLibrary):
    """One function's LLVM code, as yet unoptimised, and the libraries that it calls."""

    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def _with_callees(self, seen: set[Any]) -> Iterator[Any]:
        seen.add(self)
        yield self
        for library in self._linking_libraries:
            if library not in seen:
                yield from (
                    library._with_callees(seen) if isinstance(library, Fragment) else [library]
                )

    def linked(self, linkage: str) -> Any:
        """Return one module with all that it calls, every function with this linkage."""
        own, *callees = dict.fromkeys(self._with_callees(set()))
        module = own._final_module.clone()
        # numba's own functions come last, since they are only taken in where they are called.
        for library in sorted(callees, key=lambda library: not isinstance(library, Fragment)):
            is_ours = isinstance(library, Fragment)
            module.link_in(
                library._final_module if is_ours else library._get_module_for_linking(), True
            )
        for value in (*module.functions, *module.global_variables):
            if not value.is_declaration and value.linkage == llvm.Linkage.external:
                value.linkage = linkage
        return module

    def _get_module_for_linking(self) -> Any:
        return self.linked("linkonce_odr")


class Callee:
    """What compiled code can call."""

    def signature(self, arguments: tuple[types.Type, ...]) -> Any:
        raise NotImplementedError

    def lower(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        raise NotImplementedError


class _CalleeType(types.Callable, types.Dummy):
    def __init__(self, callee: Callee) -> None:
        self.callee = callee
        super().__init__(f"kernel {getattr(callee, '__name__', '')}")

    @property
    def key(self) -> Any:
        return self.callee

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            raise TypeError("a kernel takes its arguments by position")
        return self.callee.signature(tuple(map(types.unliteral, arguments))).replace(recvr=self)

    def get_call_signatures(self) -> Any:
        return (), True

    def get_impl_key(self, signature: Any) -> Any:
        return Callee


register_model(_CalleeType)(models.OpaqueModel)
typeof_impl.register(Callee)(lambda callee, context: _CalleeType(callee))


@lower_builtin(Callee, _CalleeType, types.VarArg(types.Any))
def _call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    own = typing.signature(signature.return_type, *signature.args[1:])
    return signature.args[0].callee.lower(context, builder, own, values[1:])


@global_compiler_lock
def translate(function: Any, arguments: Any, result: Any = None, inline: bool = False) -> Any:
    """Return numba's result for a function and these types, with a Fragment as its library."""
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline  # nothing allocates
    flags.noalias = result is not None  # a unit's records never overlap
    typing_context, context = cpu_target.typing_context, cpu_target.target_context
    library = Fragment(context.codegen(), function.__name__)
    with ConfigStack().enter(flags.copy()):
        return compiler.compile_extra(
            typing_context, context, function, arguments, result, flags, {}, library
        )


class Kernel(Callee):
    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        functools.update_wrapper(self, function)
        self.function, self._inline = function, inline
        self._translations: dict[Any, Any] = {}

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def signature(self, arguments: tuple[types.Type, ...]) -> Any:
        if arguments not in self._translations:
            self._translations[arguments] = translate(self.function, arguments, None, self._inline)
        return self._translations[arguments].signature

    def lower(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        translation = self._translations[signature.args]
        context.add_linking_libs([translation.library])
        return context.call_internal(builder, translation.fndesc, signature, values)


def stage(function: Function) -> Function:
    """Mark a part of a unit, which LLVM may or may not paste into its caller."""
    return cast(Function, Kernel(function, inline=False))


def leaf(function: Function) -> Function:
    """Mark a small helper, which is always pasted into its callers."""
    return cast(Function, Kernel(function, inline=True))
