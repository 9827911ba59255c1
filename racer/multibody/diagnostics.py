"""Finding the element to name when a mechanism cannot go on."""

import numpy as np

from racer.common import Numbers
from racer.multibody.mechanism import Mechanism

_NEARLY_LOCKED = 0.2  # of the least singular value at the start


def _weakest(rows: Numbers) -> tuple[float, Numbers]:
    """Return how near these rows are to depending on each other, and each one's part in that."""
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-300)
    squares, ways = np.linalg.eigh(unit @ unit.T)
    return float(np.sqrt(abs(squares[0]))), abs(ways[:, 0])


def _place(mechanism: Mechanism, section: str, name: str) -> str:
    line = mechanism.model.document.origin((section, name)).rpartition(", ")[2]
    return f"{section[:-1]} {name}" + f" ({line})" * line.startswith("line")


def _constraint(mechanism: Mechanism, index: int) -> str:
    name, _, direction = mechanism.constraints[index].partition(".")
    return _place(mechanism, "joints" if direction else "drivers", name)


def of_violation(mechanism: Mechanism) -> str:
    worst = int(np.nan_to_num(abs(mechanism.violations), nan=np.inf).argmax())
    off = abs(mechanism.violations[worst])
    amount = f"stays {off:.3g} off" if np.isfinite(off) else "has no finite value"
    return f"{_constraint(mechanism, worst)} cannot be met along with the others: it {amount}"


def of_nonsense(mechanism: Mechanism) -> str | None:
    """Name a force or a driver whose law gives no finite number here."""
    for channel, value in zip(mechanism.channels, mechanism.row(), strict=True):
        if not np.isfinite(value) and (name := channel.partition(".")[0]) in mechanism.model.forces:
            return f"{_place(mechanism, 'forces', name)} has no finite value"
    return None if np.isfinite(mechanism.violations).all() else of_violation(mechanism)


def of_imbalance(mechanism: Mechanism) -> str:
    """Name the body whose loads are furthest from balance, and what acts on it."""
    model, unbalanced = mechanism.model, mechanism.residuals[: mechanism.freedoms]
    worst = np.nan_to_num(abs(unbalanced) / np.sqrt(mechanism.masses), nan=np.inf).argmax()
    body = list(model.bodies)[worst // 6]
    acting = [
        _place(mechanism, section, name)
        for section in ("joints", "forces")
        for name, element in getattr(model, section).items()
        if body in (element.body1, element.body2)
    ]
    return f"body {body}" + (f", with {', '.join(acting[:6])}" if acting else "")


def _in_the_lock(mechanism: Mechanism) -> list[str]:
    """Name the joints and drivers that all but depend on each other, the most involved first."""
    active = np.flatnonzero(mechanism.active)
    parts = _weakest(mechanism.gradients()[active])[1]
    involved = active[np.argsort(-parts)][: (parts > 0.01).sum()]
    return list(dict.fromkeys(_constraint(mechanism, n) for n in involved))


def of_dead_point(mechanism: Mechanism) -> str:
    """Name the joints of a mechanism that is known to be locking."""
    joints = [name for name in _in_the_lock(mechanism) if name.startswith("joint")]
    return " or ".join(joints[:2]) or "its drivers"


def of_failed_step(mechanism: Mechanism, at_start: Numbers) -> str:
    """Explain the state that a failed step leaves. `at_start` is the state at t = 0."""
    state, step = mechanism.state, mechanism.model.solver.step
    stuck, active = state.whole.copy(), np.flatnonzero(mechanism.active)
    state.clock[0] += step / 100
    mechanism.move(state.velocity * step / 100)
    if nonsense := of_nonsense(mechanism):
        return nonsense
    unbalanced = of_imbalance(mechanism)
    if active.size:
        mechanism.restore(at_start)
        usual = _weakest(mechanism.gradients()[active])[0]
        mechanism.restore(stuck)
        if _weakest(mechanism.gradients()[active])[0] < _NEARLY_LOCKED * usual:
            names = _in_the_lock(mechanism)
            joints = [name for name in names if name.startswith("joint")]
            drivers = [name for name in names if name not in joints]
            cause = f"the mechanism locks, most likely at {(joints or drivers)[0]}"
            return cause + (f", against {drivers[0]}" if joints and drivers else "")
    return (
        f"the solver does not converge, most likely at {unbalanced}. Shorten solver.step, or "
        "smooth a law that jumps, as with tanh(v / 0.001) for sign(v)"
    )
