"""One setup's part in a comparison."""

import contextlib
import functools
import os
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from racer.common import by_value
from racer.config.errors import InputError, InputWarning
from racer.lab.comparison.stretch import Stretch, stretch_of
from racer.lab.maneuvers.parts import Maneuver, Metrics
from racer.lab.runs import listed
from racer.lab.validity import Judgement
from racer.sim.build import Build
from racer.telemetry.log import Log

_NEIGHBOURS = np.array([-0.01, -0.005, 0.0, 0.005, 0.01])  # shares of the car's mass


@dataclass(frozen=True)
class Side:
    name: str  # A, B, C...
    changes: dict[str, Any]  # as they were given
    build: Build  # at the start
    log: Log
    judgement: Judgement
    maneuver: Maneuver | None  # None for a recording
    # Its metrics when driven afresh with another mass [kg], if a driver has a part in them.
    with_mass: Callable[[float], Metrics] | None = None

    def __reduce__(self) -> Any:
        return by_value(self)

    def __repr__(self) -> str:
        return f"<Side {self.name}: {self.build}>"

    @property
    def metrics(self) -> Metrics:
        return self.judgement.metrics

    @property
    def invalid(self) -> str | None:
        return self.judgement.invalid

    @property
    def setup(self) -> dict[str, str]:
        return self.build.summary

    @property
    def is_driven(self) -> bool:
        return not self.maneuver or self.maneuver.is_driven

    @property
    def label(self) -> str:
        return listed(self.changes) or "unchanged"

    @functools.cached_property
    def stretch(self) -> Stretch:
        return stretch_of(self.log, self.maneuver, self.build)

    def scatter(self, metric: str) -> float:
        """Return how widely a metric strays from a straight line over five neighbouring setups."""
        values = np.array([found.get(metric) for found in self._neighbours], float)
        if (known := np.isfinite(values)).sum() < 3:
            return 0.0
        shares, values = _NEIGHBOURS[known], values[known]
        return float(np.ptp(values - np.polyval(np.polyfit(shares, values, 1), shares)))

    @functools.cached_property
    def _neighbours(self) -> list[Metrics]:
        def metrics(mass: float) -> Metrics:
            with contextlib.suppress(InputError):  # the car is at the edge of what may be simulated
                return self.with_mass(mass) if self.with_mass else {}
            return {}

        masses = self.build.setup.car.body.mass * (1 + _NEIGHBOURS)
        quietly = warnings.catch_warnings(action="ignore", category=InputWarning)
        with quietly, ThreadPoolExecutor(os.cpu_count()) as pool:
            return [*pool.map(metrics, masses.tolist())]
