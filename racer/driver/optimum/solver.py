"""A penalty-barrier multiplier method, for sums and limits that each touch a few nearby unknowns.

After Ben-Tal and Zibulevsky: each limit g ≤ 0 adds a smooth cost, a logarithm well inside it and a
parabola near and past it, whose slope at g = 0 is the limit's price. Each round minimises the sum
by damped Newton steps, and then sets each price to the slope that was found. A step is one banded
Cholesky solve, so the time grows in proportion to the size.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.driver.optimum.jets import value_of

Places = NDArray[np.intp]
_STIFFNESS = np.minimum(2.0 ** np.arange(16), 600)  # of the parabolas in each round, in usual costs
_FIRST_PRICE, _PRICE_CHANGE = 0.7, 3.0  # in usual costs; the largest factor in one round
_DEAREST = 1000.0  # in usual costs, so that limits that cannot all be kept give way together
_MOST_STEPS = 25  # in a round
_SETTLED = 1e-7  # of the cost: what a step must promise in the last rounds


class Term(NamedTuple):
    """Values, which are a Jet or an array, and the places of the unknowns behind each."""

    values: Any
    places: Places  # (k, n)


class Terms(NamedTuple):
    cost: Term  # its values are added up
    squares: list[tuple[Term, Term, Numbers]]  # weight × (first - second)² is added too
    limits: list[Term]  # none may pass 0
    strides: list[Any]  # at the cost's places: what a step should change by much less than 1


class Problem(NamedTuple):
    terms: Callable[[Numbers, bool], Terms]  # of the unknowns; with derivatives or not
    fixed: Places
    order: Places  # each unknown's row, such that the band is narrow
    refresh: Callable[[Numbers], None]  # called before each round, with the unknowns so far


class Solution(NamedTuple):
    unknowns: Numbers
    prices: Numbers  # of each limit: what the cost would fall by, were it one higher
    violation: float


def _limits(terms: Terms) -> Numbers:
    return np.concatenate([value_of(term.values) for term in terms.limits])


def _by_term(terms: Terms, values: Numbers) -> list[Numbers]:
    return np.split(values, np.cumsum([term.places.shape[1] for term in terms.limits])[:-1])


class _Penalty(NamedTuple):
    prices: Numbers
    stiffness: float

    def at(self, limits: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """Return each limit's cost, and its first and second derivatives."""
        t = limits * self.stiffness / self.prices
        near, inside = t > -0.5, np.minimum(t, -0.5)
        cost = np.where(near, t + t * t / 2, -np.log(-2 * inside) / 4 - 3 / 8)
        slope = np.where(near, 1 + t, -0.25 / inside)
        scale = self.prices**2 / self.stiffness
        return scale * cost, self.prices * slope, 0.25 * self.stiffness / inside**2

    def total(self, terms: Terms) -> float:
        gaps = (w @ (value_of(a.values) - value_of(b.values)) ** 2 for a, b, w in terms.squares)
        return value_of(terms.cost.values).sum() + sum(gaps) + self.at(_limits(terms))[0].sum()


class _Band:
    """Adds up the terms' own small Hessians into the lower band of the whole one."""

    def __init__(self, order: Places) -> None:
        self._order, self._cells = order, dict[bytes, tuple[Any, Places]]()

    def of(self, parts: list[tuple[Places, Numbers]], rows: int = 0) -> Numbers:
        size, cells, values = len(self._order), [], []
        for places, bend in parts:
            if (key := places.tobytes()) not in self._cells:
                ranks = self._order[places]
                below = ranks[:, None] - ranks
                self._cells[key] = below >= 0, (below * size + ranks)[below >= 0]
            kept, found = self._cells[key]
            cells.append(found)
            values.append(bend[kept])
        band: Any = np.bincount(np.concatenate(cells), np.concatenate(values), rows * size)
        return np.append(band, np.zeros(-len(band) % size)).reshape(-1, size)


def _outer(slope: Numbers, weight: Any) -> Any:
    return (weight * slope)[:, None] * slope


def _derivatives(terms: Terms, penalty: _Penalty, size: int) -> tuple[Numbers, list[Any]]:
    """Return the gradient, and the parts of the Hessian."""
    cost, places = terms.cost
    parts = [(places, cost.slope, cost.bend)]
    for (a, at_a), (b, at_b), weight in terms.squares:
        force, slope = 2 * weight * (a.value - b.value), np.concatenate([a.slope, -b.slope])
        bend, count = _outer(slope, 2 * weight), len(at_a)
        bend[:count, :count] += force * a.bend
        bend[count:, count:] -= force * b.bend
        parts.append((np.concatenate([at_a, at_b]), force * slope, bend))
    _, prices, weights = (_by_term(terms, values) for values in penalty.at(_limits(terms)))
    for (jet, places), price, weight in zip(terms.limits, prices, weights, strict=True):
        parts.append((places, price * jet.slope, _outer(jet.slope, weight) + price * jet.bend))
    gradient = sum(np.bincount(at.ravel(), slope.ravel(), size) for at, slope, _ in parts)
    return np.asarray(gradient), [(at, bend) for at, _, bend in parts]


def _newton_step(
    problem: Problem, band: _Band, terms: Terms, penalty: _Penalty, damping: float
) -> tuple[Numbers, float, float]:
    """Return the step, the gain that it promises, and the damping that it took."""
    from scipy.linalg import LinAlgError, solveh_banded

    order, (cost, places) = problem.order, terms.cost
    gradient, parts = _derivatives(terms, penalty, len(order))
    gradient[problem.fixed] = 0
    hessian, pull = band.of(parts), np.empty(len(order))
    hessian[0, order[problem.fixed]] = 1e30
    strides = np.sum([_outer(stride, cost.value) for stride in terms.strides], axis=0)
    metric, pull[order] = band.of([(places, strides)], len(hessian)), -gradient
    while damping < 1e6:
        try:
            step = solveh_banded(hessian + damping * metric, pull, lower=True, check_finite=False)
        except LinAlgError:
            damping = max(3 * damping, 1e-3)
        else:
            return step[order], float(step @ pull), damping
    return 0 * pull, 0.0, 1.0


def solve(problem: Problem, start: Numbers, prices: Numbers | None = None) -> Solution:
    """`start` need not keep to the limits. `prices` are a similar problem's, and save time."""
    rounds, damping = (_STIFFNESS, 1.0) if prices is None else (_STIFFNESS[-3:], 1e-3)
    x, band = start, _Band(problem.order)
    problem.refresh(x)
    terms = problem.terms(x, False)
    usual = float(terms.cost.values.mean()) / 2
    if prices is None:
        prices = np.full(len(_limits(terms)), _FIRST_PRICE * usual)
    for stiffness in rounds:
        problem.refresh(x)
        penalty = _Penalty(prices, stiffness * usual)
        for _ in range(_MOST_STEPS):
            terms = problem.terms(x, True)
            step, gain, damping = _newton_step(problem, band, terms, penalty, damping / 4)
            before = penalty.total(terms)
            for share in 0.5 ** np.arange(14):
                with np.errstate(all="ignore"):
                    after = penalty.total(problem.terms(x + share * step, False))
                if after < before - 0.05 * share * gain:
                    x = x + share * step
                    break
            damping = max(damping, 1e-3) * 4 if share < 0.2 else damping
            if gain < _SETTLED * terms.cost.values.value.sum() * _STIFFNESS[-1] / stiffness:
                break
        terms = problem.terms(x, False)
        found = penalty.at(_limits(terms))[1]
        prices = found.clip(
            prices / _PRICE_CHANGE, (prices * _PRICE_CHANGE).clip(usual, _DEAREST * usual)
        )
    return Solution(x, prices, float(_limits(terms).max()))
