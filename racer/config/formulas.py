"""Formulas such as "=0.8 * k_front". They are parsed into postfix steps, never executed.

expr  = all { "or" all }
all   = test { "and" test }
test  = { "not" } sum [ ("<" | "<=" | ">" | ">=" | "==" | "!=") sum ]
sum   = term { ("+" | "-") term }
term  = unary { ("*" | "/") unary }
unary = ("+" | "-") unary | atom [ ("^" | "**") unary ]
atom  = number | name | name "(" expr { "," expr } ")" | "(" expr ")"
"""

import math
import operator
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from racer.config.errors import DEEPEST_NESTING, InputError, hint, quoted

LONGEST_FORMULA = 10_000  # characters
STEP_MODES = ("polynomial", "cosine", "hard")


def _step(x: float, x0: float, y0: float, x1: float, y1: float, mode: float = 0) -> float:
    if x < x0:
        return y0
    if x >= x1 or STEP_MODES[int(mode)] == "hard":
        return y1
    u = (x - x0) / (x1 - x0)
    if STEP_MODES[int(mode)] == "cosine":
        return y0 + (y1 - y0) * (1 - math.cos(math.pi * u)) / 2
    return y0 + (y1 - y0) * u**5 * (126 + u * (-420 + u * (540 + u * (-315 + 70 * u))))


_FROM_MATH = ("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "log")
# By name: the function, and how many arguments it takes.
FUNCTIONS: dict[str, tuple[Callable[..., float], int]] = {
    **{name: (getattr(math, name), 1) for name in (*_FROM_MATH, "sqrt")},
    "abs": (abs, 1),
    "sign": (lambda x: (x > 0) - (x < 0), 1),
    "atan2": (math.atan2, 2),
    "min": (min, 2),
    "max": (max, 2),
    "if_else": (lambda condition, a, b: a if condition else b, 3),
    "step": (_step, 5),
}
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne,
}  # fmt: skip
_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "^": math.pow, "negate": operator.neg, **_COMPARISONS,
    **{name: function for name, (function, _) in FUNCTIONS.items()},
}  # fmt: skip

NAME = re.compile(r"[^\W\d]\w*")
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{NAME.pattern}|\*\*|[<>=!]=|'\w*'|\"\w*\"|\S")


class Call(NamedTuple):
    operation: str
    arguments: int


@dataclass(frozen=True)
class Formula:
    steps: tuple[float | str | Call, ...]  # postfix: numbers, names and operations

    @property
    def names(self) -> set[str]:
        return {step for step in self.steps if isinstance(step, str)}

    def evaluate(self, values: Mapping[str, float]) -> float:
        stack: list[float] = []
        for step in self.steps:
            if isinstance(step, Call):
                stack[-step.arguments :] = [_apply(step.operation, stack[-step.arguments :])]
            elif not isinstance(step, str):
                stack.append(step)
            elif step in values:
                stack.append(values[step])
            else:
                raise InputError(f"unknown name {quoted(step)}. {hint(step, [*values, 'pi'])}")
        if not math.isfinite(stack[0]):
            raise InputError("the formula gives no finite number")
        return stack[0]


def _apply(operation: str, arguments: list[float]) -> float:
    """Give NaN where there is no answer, so that `if_else` can pass it by."""
    if operation != "if_else" and any(map(math.isnan, arguments)):
        return math.nan
    try:
        return math.nan if math.isnan(arguments[0]) else float(_OPERATIONS[operation](*arguments))
    except (ArithmeticError, ValueError):
        return math.nan


def parse(text: str, curves: Collection[str] = ()) -> Formula:
    """Parse a formula, without its leading "=". It may also call `curves`, with one argument."""
    if len(text) > LONGEST_FORMULA:
        raise InputError(f"a formula may have at most {LONGEST_FORMULA:,} characters")
    return _Parser(text, curves).formula()


class _Parser:
    def __init__(self, text: str, curves: Collection[str]) -> None:
        self._text, self._curves = text, curves
        self._tokens = ["", *reversed(_TOKEN.findall(text))]  # the next one is last
        self._steps: list[float | str | Call] = []
        self._depth = 0

    def formula(self) -> Formula:
        self._expression()
        if self._tokens[-1]:
            raise self._unexpected("an operator")
        return Formula(tuple(self._steps))

    def _take(self, *wanted: str) -> str | None:
        return self._tokens.pop() if self._tokens[-1] in wanted else None

    def _unexpected(self, wanted: str) -> InputError:
        found = quoted(self._tokens[-1]) if self._tokens[-1] else "the end"
        return InputError(f"expected {wanted} but found {found} in {quoted(self._text)}")

    def _expression(self) -> None:
        """`and` and `or` are choices, so a right side with no answer may be passed by."""
        self._all()
        while self._take("or"):
            self._steps.append(1.0)
            self._all()
            self._steps += [0.0, Call("!=", 2), Call("if_else", 3)]

    def _all(self) -> None:
        self._test()
        while self._take("and"):
            self._test()
            self._steps += [0.0, Call("!=", 2), 0.0, Call("if_else", 3)]

    def _test(self) -> None:
        negations = 0
        # Before anything but an operand, `not` is a parameter of that name.
        while self._tokens[-1] == "not" and re.match(r"[\w.(]", self._tokens[-2]):
            negations += bool(self._tokens.pop())
        self._sum()
        if comparison := self._take(*_COMPARISONS):
            self._sum()
            self._steps.append(Call(comparison, 2))
        self._steps += [0.0, Call("==", 2)] * negations

    def _sum(self) -> None:
        self._term()
        while sign := self._take("+", "-"):
            self._term()
            self._steps.append(Call(sign, 2))

    def _term(self) -> None:
        self._unary()
        while sign := self._take("*", "/"):
            self._unary()
            self._steps.append(Call(sign, 2))

    def _unary(self) -> None:
        if self._depth > DEEPEST_NESTING:
            raise InputError(f"a formula may nest at most {DEEPEST_NESTING} deep")
        self._depth += 1
        if sign := self._take("+", "-"):
            self._unary()
            if sign == "-":
                self._steps.append(Call("negate", 1))
        else:
            self._atom()
            if self._take("^", "**"):
                self._unary()
                self._steps.append(Call("^", 2))
        self._depth -= 1

    def _atom(self) -> None:
        if _NUMBER.fullmatch(self._tokens[-1]):
            self._steps.append(float(self._tokens.pop()))
        elif NAME.fullmatch(self._tokens[-1]):
            name = self._tokens.pop()
            if self._take("("):
                self._call(name)
            else:
                self._steps.append(math.pi if name == "pi" else name)
        elif self._take("("):
            self._expression()
            self._close()
        else:
            raise self._unexpected("a number, a name or '('")

    def _close(self) -> None:
        if not self._take(")"):
            raise self._unexpected("')'")

    def _call(self, name: str) -> None:
        if name not in FUNCTIONS and name not in self._curves:
            advice = hint(name, [*FUNCTIONS, *self._curves])
            raise InputError(f"unknown function {quoted(name)}. {advice}")
        wanted = FUNCTIONS[name][1] if name in FUNCTIONS else 1
        for given in range(wanted):
            if given and not self._take(","):
                raise self._unexpected(f"{wanted} arguments for {name}")
            self._expression()
        if name == "step" and self._take(","):
            mode = self._take(*(mark + mode + mark for mode in STEP_MODES for mark in "'\""))
            if not mode:
                raise self._unexpected(" or ".join(map(repr, STEP_MODES)))
            self._steps.append(float(STEP_MODES.index(mode[1:-1])))
            wanted += 1
        self._close()
        self._steps.append(Call(name, wanted))
