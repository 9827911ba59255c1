"""What the solver's kernels work on.

A model's equations are a tape of operations on numbered registers. The state is a stretch of those
registers, and most arrays in `State` are views of it. Each body has six velocities: its centre's
in global axes, and its angular velocity in its own axes.
"""

from typing import Any, NamedTuple

import numpy as np

from racer.physics.jit.fields import integers, numbers, record
from racer.physics.jit.kernels import Array

# Operations, on the registers a, b and c.
ADD, SUBTRACT, MULTIPLY, MULTIPLY_ADD, DIVIDE, SELECT, LESS, EQUAL, FINITE, FROZEN = range(10)
SQRT, SIN, COS, TAN, ASIN, ACOS, ATAN, ATAN2, SINH, COSH, TANH, EXP, LOG, POWER, FLOOR = range(
    10, 25
)
# These give or take a row of the tape's table.
FIND, GET, PUT, ROAD, TIRE = range(25, 30)
TABLE_WIDTH = 5

# Parts of the tape. All the others build on what BALANCE leaves in the registers. They are
# numpy's integers, since numba compiles a function anew for each plain one that it is given.
BALANCE, MATRIX, RATES, CHANNELS = np.arange(4)

# What `perform` does, and how a step ends.
ADVANCE, SOLVE, MOVE, SETTLE, RECORD = range(5)
DONE, FAILED, VIOLATED = range(3)

PLAN = record(
    numbers("step", "alpha_m", "alpha_f", "beta", "gamma", "tolerance", "event_tolerance"),
    integers("iterations", "fixed", "steps_a_row", "first_row_step", "last_step"),
    integers("tick", "rows", "corrections"),  # steps taken; rows written; Newton's, so far
    numbers("slack"),  # by which a constraint that is switched off may be violated
)


class Tape(NamedTuple):
    registers: Array
    code: Array  # [operation, (result, a, b, c)]
    runs: Array  # [run, (operation, first, end)]: stretches of code that all do the same
    parts: Array  # each part's first run, and the end
    table: Array  # pieces of splines; what roads and tires are asked, and answer


class State(NamedTuple):
    whole: Array  # all that follows, but for the copies
    clock: Array  # t
    weights: Array  # of position and of velocity, in Newton's matrix
    inputs: Array
    input_rates: Array
    position: Array  # [body, 3]
    attitude: Array  # [body, 4]
    axes: Array  # [body, axis, 3]
    velocity: Array
    unknowns: Array  # the accelerations, and then the constraints' λ
    averaged: Array  # the integrator's own accelerations
    move: Array  # over this step
    angles: Array  # at the last accepted step, so that they count whole turns
    gaps: Array  # of the contacts, likewise
    before_step: Array  # copies of `whole`
    before_part: Array


class Outputs(NamedTuple):
    """Numbers of the registers that hold each result."""

    residuals: Array  # of each body's equations of motion, and then each constraint's Φ
    rates: Array  # [(Φ̇, Φ̈), constraint]
    angles: Array
    gaps: Array
    channels: Array


class Matrix(NamedTuple):
    """Newton's matrix, by columns in the order of elimination, and its factors."""

    order: Array
    starts: Array
    rows: Array
    sources: Array  # registers
    scale: Array  # of each row and column
    active: Array  # 0 for a constraint that is switched off
    pivot_rows: Array
    pivot_steps: Array  # the inverse of pivot_rows
    inverse_pivots: Array
    bounds: Array  # [column, (first of U, first of L)], and the end
    factor_rows: Array
    factors: Array
    work: Array
    marks: Array
    touched: Array
    right_side: Array
    solution: Array
    correction: Array


class Machine(NamedTuple):
    plan: Array
    tape: Tape
    state: State
    outputs: Outputs
    matrix: Matrix
    road: Any  # RoadTables
    tires: tuple[Array, Array]  # TIRE and PATCH records, of those that are our own
