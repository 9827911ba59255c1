"""Robust least squares with a prior, and how well it knows its answer.

Each channel counts by its own scatter, and by how many independent samples that scatter holds: a
model's errors last for seconds, so a hundred rows a second are far fewer than a hundred facts.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError

Errors = Mapping[str, Numbers]  # by channel, window and time; NaN where nothing was measured
_RECENCY = 0.2, 1.8  # weights of the first window and the last, as tires warm up
_CAUCHY = 3.0  # scatters, past which an error counts ever less
_WILD = 0.98  # quantile past which errors do not widen the scatter
_NUDGE, _LONGEST_STEP = 0.15, 2.0  # spreads; the aids' chatter would swamp a smaller nudge
_SYSTEMATIC = 0.0015  # of a channel: error that comes again on each lap, and so never averages out
_SLOW, _MOST_FACTS = 25, 200  # errors that last this many rows are the model's, and come again too
_SETTLED = 1.0  # of chi squared
# The least scatter that counts.
_FINEST = {"yaw_rate": 5e-4, "ay": 0.01, "sideslip": 1e-4, "pace": 0.15}
_BY_PEDALS = "speed", "braking"  # whose windows are others
_FINEST |= dict.fromkeys(_BY_PEDALS, 0.02)


class Model(Protocol):
    """Its unknowns are in spreads from their starts."""

    least: Numbers
    most: Numbers
    sizes: dict[str, float]  # RMS of each measured channel

    def settle(self, at: Numbers) -> None: ...

    def errors(self, points: Sequence[Numbers], rough: bool = False) -> list[Errors | None]:
        """Return None for a car that cannot be built. `rough` ones are good for differences."""


class Estimate(NamedTuple):
    at: Numbers
    covariance: Numbers
    windows: int


class _Weights:
    def __init__(self, errors: Errors, sizes: Mapping[str, float], wary: bool = False) -> None:
        self._scatter, self._worth = {}, {}
        for name, values in errors.items():
            known = np.append(abs(values[np.isfinite(values)]), 0)
            usual = np.sqrt(np.mean(known.clip(0, np.quantile(known, _WILD)) ** 2))
            self._scatter[name] = scatter = max(float(usual), _FINEST[name])
            held = np.nan_to_num(values / scatter).clip(-_CAUCHY, _CAUCHY)
            # The rows over which errors stay alike, by the low end of their spectrum.
            power = (abs(np.fft.rfft(held)) ** 2).mean(axis=0)
            repeated = (_SYSTEMATIC * sizes.get(name, 0) / scatter) ** 2 * len(known)
            alike = power[:3].mean() / max((held**2).sum(axis=1).mean(), 1e-9)
            repeated += wary * min(alike / _SLOW, 1.0) * len(known) / _MOST_FACTS
            self._worth[name] = 1 / (max(alike, 1.0) + repeated)

    def scaled(self, errors: Errors) -> list[Numbers]:
        return [
            np.nan_to_num(errors[name] / scatter)
            * np.linspace(*_RECENCY, len(errors[name]))[:, None] ** 0.5
            for name, scatter in self._scatter.items()
        ]

    def cost(self, errors: Errors | None, at: Numbers) -> float:
        if errors is None:
            return np.inf
        losses = (np.log1p((values / _CAUCHY) ** 2).sum() for values in self.scaled(errors))
        return float(_CAUCHY**2 * np.dot([*losses], [*self._worth.values()]) + at @ at)

    def normal_equations(self, errors: Errors, slopes: Sequence[Errors]) -> tuple[Numbers, Numbers]:
        """Return the information, and each window's pull on the unknowns."""
        information, pulls = np.zeros((len(slopes), len(slopes))), dict[bool, Any]()
        by_channel = zip(*map(self.scaled, slopes), strict=True)
        for name, values, own in zip(errors, self.scaled(errors), by_channel, strict=True):
            weight = self._worth[name] / (1 + (values / _CAUCHY) ** 2)
            jacobian = np.array(own)
            flat = jacobian.reshape(len(own), -1)
            information += (flat * weight.ravel()) @ flat.T
            kind = name in _BY_PEDALS
            pulls[kind] = pulls.get(kind, 0) + (jacobian * (weight * values)).sum(axis=2)
        return information, np.hstack([*pulls.values()])


def _slopes(model: Model, at: Numbers) -> tuple[Errors, list[Errors]]:
    nudges = np.where(at + _NUDGE > model.most, -_NUDGE, _NUDGE)
    first, *others = model.errors([at, *(at + np.diag(nudges))], rough=True)
    if not (first and (errors := model.errors([at])[0])):
        raise InputError("the car cannot be built with the values at which the fit starts")
    return errors, [
        {name: ((other or first)[name] - values) / nudge for name, values in first.items()}
        for other, nudge in zip(others, nudges, strict=True)
    ]


def estimate(model: Model, at: Numbers, rounds: int, tell: Callable[[], None]) -> Estimate:
    """Take Gauss-Newton steps, within the bounds, until they gain nothing that counts."""
    from scipy.optimize import lsq_linear

    damping, size, idle = 0.0, len(at), 0
    for _ in range(rounds):
        model.settle(at)
        errors, slopes = _slopes(model, at)
        weights = _Weights(errors, model.sizes)
        information, pulls = weights.normal_equations(errors, slopes)
        bend, slope = information + np.eye(size), pulls.sum(axis=1) + at
        before = least = weights.cost(errors, at)
        bounds = (
            np.maximum(model.least - at, -_LONGEST_STEP),
            np.minimum(model.most - at, _LONGEST_STEP),
        )
        for _ in range(2):
            root = np.linalg.cholesky(bend + damping * np.diag(np.diag(bend)))
            step = lsq_linear(root.T, -np.linalg.solve(root, slope), bounds, "bvls").x
            points = [(at + share * step).clip(model.least, model.most) for share in (1.15, 0.5)]
            costs = [*map(weights.cost, model.errors(points), points)]
            if (least := min(costs)) < before:
                at, damping = points[costs.index(least)], damping / 10
                break
            damping = min(max(10 * damping, 0.01), 1)
        tell()
        idle = idle + 1 if before - least < _SETTLED else 0
        if idle == 2:
            break
    # The larger of what the weights imply, and of how much the windows disagree among themselves.
    information, pulls = _Weights(errors, model.sizes, wary=True).normal_equations(errors, slopes)
    usual, count = np.linalg.inv(information + np.eye(size)), pulls.shape[1]
    apart = pulls - pulls.mean(axis=1, keepdims=True)
    between = usual @ (apart @ apart.T * count / max(count - 1, 1) + np.eye(size)) @ usual
    more = np.sqrt(np.maximum(np.diag(between) / np.diag(usual), 1))
    return Estimate(at, usual * np.outer(more, more), count)
