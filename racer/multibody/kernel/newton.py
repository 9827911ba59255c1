"""One implicit step: generalised-α on rotations, after Arnold and Brüls, by Newton's method."""

import math

from racer.multibody.kernel.layout import BALANCE, MATRIX, RATES, Machine, State
from racer.multibody.kernel.linear import factor, solve
from racer.multibody.kernel.tape import play
from racer.physics.jit.kernels import Array, leaf, stage
from racer.physics.jit.vectors import add_scaled, cross, length, load, rotation_of, scale, store

_SLOW = 0.03  # a correction above this share of the last one calls for a new matrix
_BACKTRACKS = 10
_ROUNDING = 2e-15  # of a position, over its size
_STALLED = 1e-6  # of a speed: near a singular pose, rounding may stop Newton's method this early


@stage
def copy(source: Array, target: Array) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@stage
def largest(values: Array) -> float:
    """Return the greatest magnitude, or infinity if a value is not a number."""
    most = 0.0
    for value in values:
        most = max(most, abs(value)) if value == value else math.inf
    return most


@stage
def displace(state: State, start: Array) -> None:
    """Put the bodies where state.move takes them from `start`, a copy of state.whole.

    Positions come first in it, and attitudes next.
    """
    bodies = len(state.position)
    for b in range(bodies):
        for i in range(3):
            state.position[b, i] = start[3 * b + i] + state.move[6 * b + i]
        turn, q = load(state.move[6 * b + 3 :]), start[3 * bodies + 4 * b :]
        half = max(0.5 * length(turn), 1e-100)
        w, v, u = math.cos(half), scale(turn, 0.5 * math.sin(half) / half), load(q[1:])
        real = q[0] * w - u[0] * v[0] - u[1] * v[1] - u[2] * v[2]
        rest = add_scaled(add_scaled(cross(u, v), u, w), v, q[0])
        shrink = 1.0 / math.sqrt(real * real + length(rest) ** 2)
        state.attitude[b, 0] = real * shrink
        store(state.attitude[b, 1:], scale(rest, shrink))
        axes = rotation_of(state.attitude[b])
        for i in range(3):
            store(state.axes[b, i], axes[i])


@stage
def refactor(machine: Machine, position: float, velocity: float) -> None:
    """Factor the matrix [M + velocity C + position K, Gᵀ; G, 0]."""
    machine.state.weights[0], machine.state.weights[1] = position, velocity
    play(machine, MATRIX)
    factor(machine.matrix, machine.tape.registers)


@stage
def settle(machine: Machine) -> None:
    """Project the velocities onto the constraints, and solve for the accelerations and λ."""
    state, matrix, r = machine.state, machine.matrix, machine.tape.registers
    freedoms, (residuals, rates) = len(state.velocity), machine.outputs[:2]
    state.move[:] = 0.0
    state.unknowns[:] = 0.0
    play(machine, BALANCE)
    refactor(machine, 0.0, 0.0)
    for order in range(2):
        play(machine, RATES)
        for i in range(len(residuals)):
            unbalanced = r[residuals[i]] if order else 0.0
            matrix.right_side[i] = -(unbalanced if i < freedoms else r[rates[order, i - freedoms]])
        solve(matrix)
        if order:
            copy(matrix.solution, state.unknowns)
        else:
            for i in range(freedoms):
                state.velocity[i] += matrix.solution[i]
        play(machine, BALANCE)
    copy(state.unknowns[:freedoms], state.averaged)


@stage
def _find_correction(machine: Machine) -> float:
    """Write matrix.solution, and return the largest change that it makes to a velocity."""
    state, matrix, r = machine.state, machine.matrix, machine.tape.registers
    freedoms, residuals = len(state.velocity), machine.outputs.residuals
    for i in range(len(residuals)):
        matrix.right_side[i] = -r[residuals[i]] / (1.0 if i < freedoms else state.weights[0])
    solve(matrix)
    # The matrix is for turns from the present attitude; this makes them part of the step's turn.
    for first in range(3, freedoms, 6):
        turn, change = load(state.move[first:]), load(matrix.solution[first:])
        once = cross(turn, change)
        change = add_scaled(add_scaled(change, once, 0.5), cross(turn, once), 1.0 / 12.0)
        store(matrix.solution[first:], change)
    return state.weights[1] * largest(matrix.solution[:freedoms])


@stage
def _correct(machine: Machine, share: float, gain: float) -> None:
    state, correction = machine.state, machine.matrix.correction
    for i in range(len(correction)):
        state.unknowns[i] += share * correction[i]
    for i in range(len(state.velocity)):
        state.move[i] += share * state.weights[0] * correction[i]
        state.velocity[i] += share * state.weights[1] * correction[i]
        state.averaged[i] += share * gain * correction[i]
    displace(state, state.before_part)
    play(machine, BALANCE)


@leaf
def _predict(machine: Machine, h: float) -> None:
    """Take the step with the accelerations as they are."""
    plan, state = machine.plan[0], machine.state
    for i in range(len(state.velocity)):
        old = state.averaged[i]
        new = (state.unknowns[i] - plan.alpha_m * old) / (1.0 - plan.alpha_m)
        state.move[i] = h * (state.velocity[i] + h * ((0.5 - plan.beta) * old + plan.beta * new))
        state.velocity[i] += h * ((1.0 - plan.gamma) * old + plan.gamma * new)
        state.averaged[i] = new
    displace(state, state.before_part)
    play(machine, BALANCE)


@stage
def attempt(machine: Machine, h: float) -> bool:
    """Step on from state.before_part, and say whether Newton's method converged."""
    plan, state, matrix = machine.plan[0], machine.state, machine.matrix
    _predict(machine, h)
    gain = (1.0 - plan.alpha_f) / (1.0 - plan.alpha_m)
    speed = 1.0 + largest(state.velocity)
    enough = plan.tolerance * speed + _ROUNDING * largest(state.whole[: state.position.size]) / h
    renew, size = True, 0.0
    for _ in range(plan.iterations):
        if renew:
            refactor(machine, h * h * plan.beta * gain, h * plan.gamma * gain)
            size = _find_correction(machine)
        if size == math.inf:
            return False
        plan.corrections += 1
        copy(matrix.solution, matrix.correction)
        _correct(machine, 1.0, gain)
        if plan.fixed:
            continue
        if size <= enough:
            return True
        # Friction and contact make a full correction overshoot, and then it is cut back.
        share, following = 1.0, _find_correction(machine)
        if following >= size and renew and size <= _STALLED * speed:
            return True
        while following >= size and share > 0.5**_BACKTRACKS:
            share *= 0.5
            _correct(machine, -share, gain)
            following = _find_correction(machine)
        if following >= size and renew:
            return False
        renew, size = share < 1.0 or following > _SLOW * size, following
    return plan.fixed != 0
