"""Playing a model's tape."""

import math
from typing import Any

from racer.multibody.kernel import layout as op
from racer.multibody.kernel.layout import Machine
from racer.multibody.kernel.services import ask_road, ask_tire
from racer.physics.jit.kernels import leaf, stage


@leaf
def _with_table(machine: Machine, operation: int, a: float, b: float, c: float) -> float:
    """Rows and columns come from the tape's constants or from FIND, never from a model's values."""
    table = machine.tape.table
    if operation == op.GET:
        return table[int(a), int(b)]
    if operation == op.PUT:
        table[int(a), int(b)] = c
        return a
    if operation == op.ROAD:
        return ask_road(machine.road, table, a, b, c)
    if operation == op.TIRE:
        return ask_tire(machine.tires, table, a, b, c)
    low, high = int(b), int(c)  # FIND: the last of these rows that starts by a, or else the first
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if table[middle, 0] <= a else (low, middle - 1)
    return float(low)


@leaf
def _function(operation: int, a: float, b: float) -> float:
    if operation == op.LESS:
        return 1.0 if a < b else 0.0
    if operation == op.EQUAL:
        return 1.0 if a == b else 0.0
    if operation == op.FINITE:
        return a if math.isfinite(a) else 0.0
    if operation == op.FROZEN:
        return a
    if operation == op.SQRT:
        return math.sqrt(a)
    if operation == op.SIN:
        return math.sin(a)
    if operation == op.COS:
        return math.cos(a)
    if operation == op.TAN:
        return math.tan(a)
    if operation == op.ASIN:
        return math.asin(a)
    if operation == op.ACOS:
        return math.acos(a)
    if operation == op.ATAN:
        return math.atan(a)
    if operation == op.ATAN2:
        return math.atan2(a, b)
    if operation == op.SINH:
        return math.sinh(a)
    if operation == op.COSH:
        return math.cosh(a)
    if operation == op.TANH:
        return math.tanh(a)
    if operation == op.EXP:
        return math.exp(a)
    if operation == op.LOG:
        return math.log(a)
    return a**b if operation == op.POWER else a // 1.0


@stage
def play(machine: Machine, part: Any) -> None:
    """The commonest operations have loops of their own, so that no branch is mispredicted."""
    r, code, runs, parts, _ = machine.tape
    for run in range(parts[part], parts[part + 1]):
        operation, steps = runs[run, 0], code[runs[run, 1] : runs[run, 2]]
        if operation == op.MULTIPLY_ADD:
            for i in range(len(steps)):
                r[steps[i, 0]] = r[steps[i, 1]] * r[steps[i, 2]] + r[steps[i, 3]]
        elif operation == op.MULTIPLY:
            for i in range(len(steps)):
                r[steps[i, 0]] = r[steps[i, 1]] * r[steps[i, 2]]
        elif operation == op.ADD:
            for i in range(len(steps)):
                r[steps[i, 0]] = r[steps[i, 1]] + r[steps[i, 2]]
        elif operation == op.SUBTRACT:
            for i in range(len(steps)):
                r[steps[i, 0]] = r[steps[i, 1]] - r[steps[i, 2]]
        else:
            for i in range(len(steps)):
                a, b, c = r[steps[i, 1]], r[steps[i, 2]], r[steps[i, 3]]
                if operation == op.DIVIDE:
                    value = a / b
                elif operation == op.SELECT:
                    value = b if a != 0.0 else c
                elif operation < op.FIND:
                    value = _function(operation, a, b)
                else:
                    value = _with_table(machine, operation, a, b, c)
                r[steps[i, 0]] = value
