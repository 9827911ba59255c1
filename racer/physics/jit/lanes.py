"""Four numbers as one value, a lane for each wheel, so that a kernel works on all wheels at once.

Arithmetic, comparisons, `abs`, `math.sqrt` and `math.copysign` act lane by lane, and a plain
number stands for itself in every lane, as in numpy. Each is one vector instruction, and rounds
as the plain operation does. The functions here take plain numbers too.

Kernels write `x * (1.0 / y)` where y is known long before x, so that the division does not wait.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import (
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
)

Lanes = Any  # four numbers, or a plain one
Mask = Any  # the answers of a comparison

_INDEX = ir.IntType(32)


class _Vector(types.Type):
    def __init__(self, name: str, width: int) -> None:
        super().__init__(f"{width} {name}")
        self.width = width


class LanesType(_Vector):
    def can_convert_from(self, context: Any, other: types.Type) -> Any:
        return Conversion.safe if isinstance(other, types.Integer | types.Float) else None


class MaskType(_Vector):
    def can_convert_from(self, context: Any, other: types.Type) -> Any:
        return Conversion.safe if isinstance(other, types.Boolean) else None


LANES, MASK = LanesType("lanes", 4), MaskType("answers", 4)
_JOINED = LanesType("lanes", 8)


@register_model(LanesType)
@register_model(MaskType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        element = ir.DoubleType() if isinstance(kind, LanesType) else ir.IntType(1)
        super().__init__(manager, kind, ir.VectorType(element, kind.width))


def gathered(builder: Any, values: Any) -> Any:
    vector = ir.VectorType(values[0].type, 4)(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, _INDEX(lane))
    return vector


def _spread(builder: Any, value: Any, width: int = 4) -> Any:
    first = gathered(builder, [value])
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, width)(None))


@lower_cast(types.Number, LanesType)
def _spread_number(context: Any, builder: Any, given: Any, kind: Any, value: Any) -> Any:
    return _spread(builder, context.cast(builder, value, given, types.float64), kind.width)


@lower_cast(types.Boolean, MaskType)
def _spread_answer(context: Any, builder: Any, given: Any, kind: Any, value: Any) -> Any:
    return _spread(builder, context.cast(builder, value, given, types.boolean), kind.width)


def _teach(function: Any, signature: Any, generate: Callable[..., Any]) -> None:
    """Let `function` take lanes or masks, through generate(builder, *values)."""
    kind = signature.args[0]
    typers = {
        1: lambda a: signature if a == kind else None,
        2: lambda a, b: signature if kind in (a, b) else None,
    }
    type_callable(function)(lambda context: typers[len(signature.args)])
    lower_builtin(function, *signature.args)(
        lambda context, builder, _, values: generate(builder, *values)
    )


def llvm_call(name: str) -> Callable[..., Any]:
    def generate(builder: Any, *values: Any) -> Any:
        vector = values[0].type
        kind, whole = (
            ir.FunctionType(vector, [vector] * len(values)),
            f"llvm.{name}.v{vector.count}f64",
        )
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, whole), values)

    return generate


def _comparing(sign: str) -> Callable[..., Any]:
    compare = ir.IRBuilder.fcmp_unordered if sign == "!=" else ir.IRBuilder.fcmp_ordered
    return lambda builder, a, b: compare(builder, sign, a, b)


def _teach_arithmetic(kind: LanesType) -> None:
    mask = MaskType("answers", kind.width)
    for name, own in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
        for function in (getattr(operator, name), getattr(operator, f"i{name}")):
            _teach(function, kind(kind, kind), getattr(ir.IRBuilder, own))
    for name, sign in {
        "lt": "<",
        "le": "<=",
        "gt": ">",
        "ge": ">=",
        "eq": "==",
        "ne": "!=",
    }.items():
        _teach(getattr(operator, name), mask(kind, kind), _comparing(sign))
    _teach(operator.and_, mask(mask, mask), ir.IRBuilder.and_)
    _teach(operator.neg, kind(kind), ir.IRBuilder.fneg)
    _teach(abs, kind(kind), llvm_call("fabs"))
    _teach(math.sqrt, kind(kind), llvm_call("sqrt"))
    _teach(math.copysign, kind(kind, kind), llvm_call("copysign"))


_teach_arithmetic(LANES)
_teach_arithmetic(_JOINED)


@type_callable(operator.getitem)
def _type_lane(context: Any) -> Any:
    return lambda four, lane: types.float64(LANES, types.intp) if four == LANES else None


@lower_builtin(operator.getitem, LANES, types.intp)
def _read_lane(context: Any, builder: Any, _: Any, values: Any) -> Any:
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, values[1], cgutils.intp_t(4))
    return builder.extract_element(*values)


def _widest(*kinds: types.Type) -> types.Type:
    widths = [kind.width for kind in kinds if isinstance(kind, _Vector)]
    return LanesType("lanes", max(widths)) if widths else types.float64


def _compiled_as(typer: Callable[..., Any], generate: Callable[..., Any]) -> Callable[[Any], Any]:
    """Give a plain function a compiled form: its signature, and generate(builder, *values)."""

    def teach(function: Any) -> Any:
        type_callable(function)(lambda context: typer)
        lower = lower_builtin(function, types.VarArg(types.Any))
        lower(lambda context, builder, _, values: generate(builder, *values))
        return function

    return teach


def _choice(condition: Any, chosen: Any, otherwise: Any) -> Any:
    kind = _widest(condition, chosen, otherwise)
    return kind(condition, kind, kind)


def _pair(a: Any, b: Any) -> Any:
    return _widest(a, b)(_widest(a, b), _widest(a, b))


@_compiled_as(_choice, ir.IRBuilder.select)
def where(condition: Mask, chosen: Lanes, otherwise: Lanes) -> Lanes:
    """Return `chosen if condition else otherwise`, lane by lane."""
    picked: Any = np.where(condition, chosen, otherwise)
    return picked[()]


@_compiled_as(_pair, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", b, a), b, a))
def minimum(a: Lanes, b: Lanes) -> Lanes:
    return where(b < a, b, a)


@_compiled_as(_pair, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", b, a), b, a))
def maximum(a: Lanes, b: Lanes) -> Lanes:
    return where(b > a, b, a)


def _any(builder: Any, mask: Any) -> Any:
    return builder.icmp_unsigned("!=", builder.bitcast(mask, ir.IntType(4)), ir.IntType(4)(0))


@_compiled_as(lambda mask: types.boolean(MASK), _any)
def any_lane(mask: Mask) -> bool:
    return bool(np.any(mask))


@_compiled_as(
    lambda fl, fr, rl, rr: LANES(*[types.float64] * 4),
    lambda builder, *four: gathered(builder, four),
)
def lanes(fl: float, fr: float, rl: float, rr: float) -> Lanes:
    return np.array([fl, fr, rl, rr], float)


def _with_lane(builder: Any, four: Any, lane: Any, value: Any) -> Any:
    places = ir.VectorType(lane.type, 4)([0, 1, 2, 3])
    return builder.select(builder.icmp_signed("==", places, _spread(builder, lane)), value, four)


@_compiled_as(lambda four, lane, value: LANES(LANES, types.intp, LANES), _with_lane)
def with_lane(four: Lanes, lane: int, value: float) -> Lanes:
    """Return `four` with another value in one lane."""
    return np.where(np.arange(4) == lane, value, four)


def _picking(builder: Any, a: Any, b: Any, places: range) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_INDEX, len(places))([*places]))


@_compiled_as(
    lambda a, b: _JOINED(LANES, LANES), lambda builder, a, b: _picking(builder, a, b, range(8))
)
def joined(a: Lanes, b: Lanes) -> Lanes:
    """Return eight lanes. The halves' instructions then alternate, and hide each other's waits."""
    return np.concatenate([a, b])


@_compiled_as(lambda both: LANES(_JOINED), lambda builder, x: _picking(builder, x, x, range(4)))
def first_half(both: Lanes) -> Lanes:
    return both[:4]


@_compiled_as(lambda both: LANES(_JOINED), lambda builder, x: _picking(builder, x, x, range(4, 8)))
def second_half(both: Lanes) -> Lanes:
    return both[4:]
