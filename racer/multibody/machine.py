"""From a model's equations to the arrays that the kernel works on."""

import heapq
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers, gc_paused
from racer.config.errors import InputError
from racer.config.multibody import Model
from racer.config.multibody.placing import axes_of
from racer.config.track import Track
from racer.multibody.equations import Equations
from racer.multibody.kernel.layout import PLAN, Machine, Matrix, Outputs, State
from racer.multibody.symbols import Symbol
from racer.multibody.tape_compiler import Taping
from racer.physics.layout import PATCH, TIRE
from racer.physics.registry import DEFAULT_METHOD, NATIVE
from racer.roads.road import Road
from racer.tires.tire import Tire, choose_method


class Built(NamedTuple):
    machine: Machine
    channels: tuple[str, ...]
    constraints: tuple[str, ...]  # as joint.direction, or a driver's name


def build(model: Model) -> Built:
    try:
        with gc_paused():
            return _build(Equations(model))
    except InputError as error:
        source = model.document.source
        raise (error if source in str(error) else InputError(f"{source}: {error}")) from None


def _build(equations: Equations) -> Built:
    leaves = _leaves(equations)
    taping = Taping([leaf for listed in leaves.values() for leaf in listed])
    violations = [constraint.violation for constraint in equations.constraints]
    residuals, angles = equations.of_motion + violations, [now for _, now in equations.angles]
    rates = [equations.rate(violation) for violation in violations]
    rates += [equations.rate(rate) for rate in rates]
    rows, columns, entries = zip(*equations.matrix(), strict=True)
    channels = equations.channels
    for results in (residuals + angles + equations.gaps, entries, rates, channels.values()):
        taping.add_part(results)
    outputs = Outputs(
        taping.registers(residuals),
        taping.registers(rates).reshape(2, -1),
        *map(taping.registers, (angles, equations.gaps, channels.values())),
    )
    matrix = _matrix(equations.model, np.array(rows), np.array(columns), taping.registers(entries))
    tape = taping.tape(np.concatenate(equations.table))
    state = _state(equations.model, tape.registers, leaves)
    road = Road(Track(road=equations.model.road))
    road.table["surface_grip"] = 1  # there is no grass beside a model's OpenCRG
    machine = Machine(
        _plan(equations.model), tape, state, outputs, matrix, road.tables, _tires(equations.tires)
    )
    return Built(machine, tuple(channels), tuple(c.label for c in equations.constraints))


def _leaves(equations: Equations) -> dict[str, list[Symbol]]:
    """Return the symbols of each array of the state. The kernel relies on the first two's order."""

    def of_bodies(*names: str) -> list[Symbol]:
        return [leaf for body in equations.bodies for name in names for leaf in getattr(body, name)]

    return {
        "position": of_bodies("position"),
        "attitude": of_bodies("attitude"),
        "axes": [leaf for axis in of_bodies("axes") for leaf in axis],  # type: ignore[attr-defined]
        "velocity": of_bodies("velocity", "spin"),
        "unknowns": of_bodies("acceleration", "spin_rate")
        + [c.multiplier for c in equations.constraints],
        "averaged": [Symbol() for _ in equations.of_motion],
        "move": of_bodies("shift", "turn"),
        "clock": [equations.time],
        "weights": list(equations.weights),
        "inputs": list(equations.inputs.values()),
        "input_rates": equations.input_rates,
        "angles": [last for last, _ in equations.angles],
        "gaps": [Symbol() for _ in equations.gaps],
    }


def _state(model: Model, registers: Numbers, leaves: dict[str, list[Symbol]]) -> State:
    ends = np.cumsum([len(listed) for listed in leaves.values()])
    views = dict(zip(leaves, np.split(registers, ends), strict=False))
    for name, shape in (("position", (-1, 3)), ("attitude", (-1, 4)), ("axes", (-1, 3, 3))):
        views[name] = views[name].reshape(shape)
    whole = registers[: ends[-1]]
    state = State(whole=whole, before_step=whole.copy(), before_part=whole.copy(), **views)
    for n, body in enumerate(model.bodies.values()):
        state.position[n], state.attitude[n] = body.position, body.orientation
        state.axes[n] = axes_of(body.orientation).T
    state.inputs[:] = list(model.inputs.values())
    return state


def _plan(model: Model) -> NDArray[np.void]:
    solver, table = model.solver, np.zeros(1, PLAN)
    plan = table[0]
    plan["step"], plan["tolerance"] = solver.step, solver.newton_tol
    plan["alpha_m"], plan["alpha_f"] = solver.weights
    plan["gamma"] = 0.5 + plan["alpha_f"] - plan["alpha_m"]
    plan["beta"] = (plan["gamma"] + 0.5) ** 2 / 4
    plan["event_tolerance"] = max(solver.event_tol, 1e-6 * solver.step)
    plan["fixed"] = solver.newton == "fixed"
    plan["iterations"] = solver.newton_iterations if plan["fixed"] else solver.max_newton
    plan["steps_a_row"] = solver.steps_a_row
    plan["first_row_step"] = np.ceil(solver.output_begin / solver.step - 1e-6)
    return table


def masses(model: Model) -> Numbers:
    """Return the mass matrix's diagonal."""
    return np.ravel([(*[body.mass] * 3, *body.inertia) for body in model.bodies.values()])


def _matrix(model: Model, rows: Any, columns: Any, sources: Any) -> Matrix:
    size = 6 * len(model.bodies) + model.constraints
    order = _elimination_order(6 * len(model.bodies), size, zip(rows, columns, strict=True))
    steps = np.argsort(order)[columns]
    by_step = np.argsort(steps, kind="stable")
    scale = np.ones(size)  # the constraints' follow, once their rows are known
    scale[: 6 * len(model.bodies)] = masses(model) ** -0.5
    return Matrix(
        order=order.astype(np.uint32),
        starts=np.searchsorted(steps[by_step], np.arange(size + 1)).astype(np.uint32),
        rows=rows[by_step].astype(np.uint32),
        sources=sources[by_step],
        scale=scale,
        active=np.ones(size),
        bounds=np.zeros((size + 1, 2), np.uint32),
        # Room for full factors, of which only the part in use ever takes memory.
        factor_rows=np.empty(size * size, np.uint32),
        factors=np.empty(size * size),
        **{name: np.zeros(size, np.uint32) for name in ("pivot_rows", "touched")},
        **{name: np.zeros(size, np.int64) for name in ("pivot_steps", "marks")},
        **{
            name: np.zeros(size)
            for name in ("inverse_pivots", "work", "right_side", "solution", "correction")
        },
    )


def _elimination_order(freedoms: int, size: int, entries: Iterable[tuple[int, int]]) -> Any:
    """Take whatever has the fewest neighbours next, which keeps the factors sparse.

    A body's six unknowns go together. A constraint has no diagonal of its own, and so waits for
    one of its bodies.
    """
    neighbours: dict[int, set[int]] = {
        n: set() for n in (*range(0, freedoms, 6), *range(freedoms, size))
    }
    for entry in entries:
        a, b = (int(n - n % 6 if n < freedoms else n) for n in entry)
        if a != b:
            neighbours[a].add(b)
            neighbours[b].add(a)

    def degree(n: int) -> int:
        return sum(6 if other < freedoms else 1 for other in neighbours[n])

    # Among equals, the one that was touched last: its entries are the nearest.
    ranks = {n: (degree(n), 0, n) for n in neighbours if n < freedoms or not neighbours[n]}
    queue = sorted(ranks.values())
    order: list[int] = []
    while queue:
        rank = heapq.heappop(queue)
        if (n := rank[2]) not in neighbours or ranks[n] != rank:
            continue
        order += range(n, n + (6 if n < freedoms else 1))
        around = neighbours.pop(n)
        for other in around:
            neighbours[other] |= around
            neighbours[other] -= {n, other}
            ranks[other] = degree(other), -len(order), other
            heapq.heappush(queue, ranks[other])
    return np.array(order)


def _tires(tires: list[Tire]) -> tuple[Any, Any]:
    table = np.zeros(len(tires), TIRE)
    for n, tire in enumerate(tires):
        # A model that rolls its own tread has states, and so gives its steady curves instead.
        method = DEFAULT_METHOD if tire.set.model.roll else choose_method(NATIVE.name, tire.set)
        tire.set.mount(table[n : n + 1], slice(4), tire.nominal_load, method, raw=False)
    return table, np.zeros(len(tires), PATCH)
