"""Exact derivatives of symbols, carried forward from the leaves in many directions at once."""

from collections.abc import Callable, Container, Iterable, Mapping
from operator import attrgetter

from racer.config.errors import InputError
from racer.multibody.kernel import layout as op
from racer.multibody.symbols import (
    ELEMENTARY,
    Scalar,
    Symbol,
    cos,
    divide,
    finite,
    power,
    select,
    sin,
    sqrt,
)

MOST_SLOPES = 2_000_000
Slopes = Mapping[int, Scalar]  # by direction; those that are missing are zero

_NO_SLOPES: Slopes = {}
# By operation, the slopes against its arguments, from its own value and theirs.
_RULES: dict[int, Callable[..., tuple[Scalar, ...]]] = {
    op.ADD: lambda y, a, b: (1.0, 1.0),
    op.SUBTRACT: lambda y, a, b: (1.0, -1.0),
    op.MULTIPLY: lambda y, a, b: (b, a),
    op.MULTIPLY_ADD: lambda y, a, b, c: (b, a, 1.0),
    op.DIVIDE: lambda y, a, b: (finite(divide(1.0, b)), finite(-y / b)),
    op.FINITE: lambda y, a: (1.0,),
    op.SQRT: lambda y, a: (finite(0.5 / y),),
    op.SIN: lambda y, a: (cos(a),),
    op.COS: lambda y, a: (-sin(a),),
    op.TAN: lambda y, a: (1.0 + y * y,),
    op.ASIN: lambda y, a: (finite(divide(1.0, sqrt(1.0 - a * a))),),
    op.ACOS: lambda y, a: (finite(divide(-1.0, sqrt(1.0 - a * a))),),
    op.ATAN: lambda y, a: (1.0 / (1.0 + a * a),),
    op.ATAN2: lambda y, a, b: (b * (per := finite(divide(1.0, a * a + b * b))), -a * per),
    op.SINH: lambda y, a: (ELEMENTARY["cosh"](a),),
    op.COSH: lambda y, a: (ELEMENTARY["sinh"](a),),
    op.TANH: lambda y, a: (1.0 - y * y,),
    op.EXP: lambda y, a: (y,),
    op.LOG: lambda y, a: (finite(divide(1.0, a)),),
    op.POWER: lambda y, a, b: (finite(b * power(a, b - 1.0)), finite(y * ELEMENTARY["log"](a))),
}


def ancestry(results: Iterable[Scalar], known: Container[Symbol]) -> list[Symbol]:
    """Return the symbols that the results need, but for the known ones, arguments first."""
    found: dict[Symbol, None] = {}
    pending = list(results)
    while pending:
        symbol = pending.pop()
        if type(symbol) is Symbol and symbol not in found and symbol not in known:
            found[symbol] = None
            pending += symbol.arguments
    return sorted(found, key=attrgetter("level", "operation"))


class Derivative:
    def __init__(self, of_leaves: Mapping[Symbol, Slopes]) -> None:
        self._known: dict[Scalar, Slopes] = dict(of_leaves)
        self._count = 0

    def slopes(self, result: Scalar) -> Slopes:
        for symbol in ancestry([result], self._known):
            self._known[symbol] = slopes = self._carry(symbol)
            self._count += len(slopes)
            if self._count > MOST_SLOPES:
                raise InputError(f"a model's equations may have at most {MOST_SLOPES:,} slopes")
        return self._known.get(result, _NO_SLOPES)

    def __call__(self, result: Scalar) -> Scalar:
        """Return the slope, where there is one direction only."""
        return next(iter(self.slopes(result).values()), 0.0)

    def _carry(self, symbol: Symbol) -> Slopes:
        inner = [self._known.get(argument, _NO_SLOPES) for argument in symbol.arguments]
        if symbol.operation == op.SELECT:  # not a sum, for the branch not taken may be NaN
            condition, (_, if_so, otherwise) = symbol.arguments[0], inner
            return {
                way: select(condition, if_so.get(way, 0.0), otherwise.get(way, 0.0))
                for way in {**if_so, **otherwise}
            }
        if symbol.operation not in _RULES or not any(inner):
            return _NO_SLOPES
        total: dict[int, Scalar] = {}
        factors = _RULES[symbol.operation](symbol, *symbol.arguments)
        for factor, slopes in zip(reversed(factors), reversed(inner), strict=True):
            if factor == 1 and not total:
                total.update(slopes)
                continue
            for way, slope in slopes.items():
                total[way] = total[way] + factor * slope if way in total else factor * slope
        return {way: slope for way, slope in total.items() if slope != 0}
