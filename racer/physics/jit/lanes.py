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

VECTOR = ir.VectorType(ir.DoubleType(), 4)
_ANSWERS, _INDEX = ir.VectorType(ir.IntType(1), 4), ir.IntType(32)


class LanesType(types.Type):
    def can_convert_from(self, context: Any, other: types.Type) -> Any:
        return Conversion.safe if isinstance(other, types.Integer | types.Float) else None


class MaskType(types.Type):
    def can_convert_from(self, context: Any, other: types.Type) -> Any:
        return Conversion.safe if isinstance(other, types.Boolean) else None


LANES, MASK = LanesType("lanes"), MaskType("mask")


@register_model(LanesType)
@register_model(MaskType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: types.Type) -> None:
        super().__init__(manager, kind, VECTOR if kind == LANES else _ANSWERS)


def gathered(builder: Any, values: Any) -> Any:
    vector = ir.VectorType(values[0].type, 4)(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, _INDEX(lane))
    return vector


def _spread(builder: Any, value: Any) -> Any:
    first = gathered(builder, [value])
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, 4)(None))


@lower_cast(types.Number, LanesType)
def _spread_number(context: Any, builder: Any, given: Any, _: Any, value: Any) -> Any:
    return _spread(builder, context.cast(builder, value, given, types.float64))


@lower_cast(types.Boolean, MaskType)
def _spread_answer(context: Any, builder: Any, given: Any, _: Any, value: Any) -> Any:
    return _spread(builder, context.cast(builder, value, given, types.boolean))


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


def _llvm(name: str) -> Callable[..., Any]:
    def generate(builder: Any, *values: Any) -> Any:
        kind = ir.FunctionType(VECTOR, [VECTOR] * len(values))
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return generate


def _comparing(sign: str) -> Callable[..., Any]:
    compare = ir.IRBuilder.fcmp_unordered if sign == "!=" else ir.IRBuilder.fcmp_ordered
    return lambda builder, a, b: compare(builder, sign, a, b)


for _name, _own in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _function in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _teach(_function, LANES(LANES, LANES), getattr(ir.IRBuilder, _own))
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _teach(getattr(operator, _name), MASK(LANES, LANES), _comparing(_sign))
_teach(operator.and_, MASK(MASK, MASK), ir.IRBuilder.and_)
_teach(operator.neg, LANES(LANES), ir.IRBuilder.fneg)
_teach(abs, LANES(LANES), _llvm("llvm.fabs.v4f64"))
_teach(math.sqrt, LANES(LANES), _llvm("llvm.sqrt.v4f64"))
_teach(math.copysign, LANES(LANES, LANES), _llvm("llvm.copysign.v4f64"))


@type_callable(operator.getitem)
def _type_lane(context: Any) -> Any:
    return lambda four, lane: types.float64(LANES, types.intp) if four == LANES else None


@lower_builtin(operator.getitem, LANES, types.intp)
def _read_lane(context: Any, builder: Any, _: Any, values: Any) -> Any:
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, values[1], cgutils.intp_t(4))
    return builder.extract_element(*values)


def _widest(*kinds: types.Type) -> types.Type:
    return LANES if LANES in kinds or MASK in kinds else types.float64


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
