"""Whole steps, split where a contact opens or closes or Newton's method fails; and the way in."""

from racer.multibody.kernel import layout
from racer.multibody.kernel.layout import BALANCE, CHANNELS, DONE, FAILED, VIOLATED, Machine
from racer.multibody.kernel.linear import solve
from racer.multibody.kernel.newton import attempt, copy, displace, largest, refactor, settle
from racer.multibody.kernel.tape import play
from racer.physics.jit.entries import EntryPoint
from racer.physics.jit.kernels import Array, leaf, stage

_SHORTEST = 1 / 256  # of a step, to which one that does not converge is halved
_TORN = 1e-4  # m or rad
_LARGEST = 1e100  # of any value of the state, so that its squares stay finite
_MOST_SEARCHES = 60  # for touches and releases, in one step


@stage
def _gather(registers: Array, numbers: Array, target: Array) -> None:
    for i in range(len(numbers)):
        target[i] = registers[numbers[i]]


@stage
def _remember(machine: Machine) -> None:
    _gather(machine.tape.registers, machine.outputs.angles, machine.state.angles)
    _gather(machine.tape.registers, machine.outputs.gaps, machine.state.gaps)


@leaf
def _first_event(machine: Machine, h: float) -> float:
    """Return when a contact first opens or closes within this part of a step, or else h."""
    first = h
    for i in range(len(machine.state.gaps)):
        before, after = machine.state.gaps[i], machine.tape.registers[machine.outputs.gaps[i]]
        when = h * before / (before - after)
        if before * after < 0.0 and when > machine.plan[0].event_tolerance:
            first = min(first, when)
    return first


@stage
def _violation(machine: Machine, active: float) -> float:
    """Return the worst among the constraints that are switched on (1), or off (0)."""
    residuals, worst = machine.outputs.residuals, 0.0
    for i in range(len(machine.state.velocity), len(residuals)):
        if machine.matrix.active[i] == active:
            worst = max(worst, abs(machine.tape.registers[residuals[i]]))
    return worst


@stage
def _step(machine: Machine, inputs: Array) -> bool:
    """On failure the state is that of the last part that converged."""
    plan, state = machine.plan[0], machine.state
    copy(state.whole, state.before_step)
    for i in range(len(inputs)):
        state.input_rates[i] = (inputs[i] - state.inputs[i]) / plan.step
    left, h, searches = plan.step, plan.step, 0
    while left > 0.0:
        h = h if h < left - 0.25 * plan.event_tolerance else left
        copy(state.whole, state.before_part)
        if h < plan.step:  # or the last step's small errors, over a short h, would be large
            settle(machine)
        state.clock[0] = (plan.tick + 1) * plan.step - (left - h)
        for i in range(len(inputs)):
            state.inputs[i] = inputs[i] - (left - h) * state.input_rates[i]
        # At a dead point speeds have no bound, and nor has a tolerance that goes by them.
        converged = attempt(machine, h) and _violation(machine, 1.0) < _TORN
        converged = converged and largest(state.whole) < _LARGEST
        event = _first_event(machine, h) if converged and searches < _MOST_SEARCHES else h
        if converged and event >= h - plan.event_tolerance:
            _remember(machine)
            if h == left and h < plan.step:
                settle(machine)
            left -= h
            h = left
            continue
        copy(state.before_part, state.whole)
        if converged:
            h, searches = event + 0.5 * plan.event_tolerance, searches + 1
        elif h > _SHORTEST * plan.step:
            h *= 0.5
        else:
            return False
    return True


@stage
def _record(machine: Machine, row: Array) -> None:
    play(machine, CHANNELS)
    _gather(machine.tape.registers, machine.outputs.channels, row)


@leaf
def _advance(machine: Machine, inputs: Array, rows: Array) -> int:
    plan = machine.plan[0]
    plan.rows = 0
    for n in range(len(inputs)):
        if not _step(machine, inputs[n]):
            return FAILED
        plan.tick += 1
        is_due = plan.tick % plan.steps_a_row == 0 or plan.tick == plan.last_step
        if is_due and plan.tick >= plan.first_row_step and plan.rows < len(rows):
            _record(machine, rows[plan.rows])
            plan.rows += 1
        if _violation(machine, 0.0) > plan.slack:
            return VIOLATED
    return DONE


def _perform(machine: Machine, task: int, inputs: Array, rows: Array) -> int:
    """All tasks share one way in, since each would otherwise compile the stages anew."""
    state = machine.state
    if task == layout.ADVANCE:  # a step for each row of inputs
        return _advance(machine, inputs, rows)
    if task == layout.MOVE:
        copy(state.whole, state.before_part)
        displace(state, state.before_part)
        state.move[:] = 0.0
    if task == layout.SETTLE:
        settle(machine)
    play(machine, BALANCE)
    _remember(machine)
    if task == layout.SOLVE:
        refactor(machine, state.weights[0], 0.0)
        solve(machine.matrix)
    if task == layout.RECORD:
        _record(machine, rows[0])
    return DONE


perform = EntryPoint(_perform)
