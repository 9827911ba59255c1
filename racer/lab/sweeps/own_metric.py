"""A metric of the user's own: a function of a run's log."""

import math
from typing import Any

import numpy as np

from racer.config.errors import InputError, quoted
from racer.formats.user_code import mistake
from racer.formats.user_function import UserFunction
from racer.lab.metrics import METRICS
from racer.telemetry.log import Log


class OwnMetric(UserFunction):
    noun = "metric of your own"

    def __init__(self, given: Any, name: str | None = None) -> None:
        super().__init__(given)
        self.column = self.name if name is None else name
        if not (isinstance(self.column, str) and self.column.isidentifier()):
            raise InputError(f"{quoted(self.column)} cannot head a column. Give {{name: function}}")
        if self.column in (*METRICS, "run", "error"):
            raise InputError(f"{self.column} is a column of Racer's own. Give yours another name")
        self.function()

    def of(self, log: Log) -> float | bool | None:
        function = self.function()
        try:
            value = function(log)
        except (Exception, SystemExit) as error:
            said = mistake(str(self.path), error) if self.path else repr(error)
            raise InputError(f"the metric {self.column} failed: {said}") from None
        value = value.item() if isinstance(value, np.generic) else value
        if not isinstance(value, int | float | None):
            raise InputError(f"the metric {self.column} must return a number, not {quoted(value)}")
        if value is None or isinstance(value, bool):
            return value
        return float(value) if math.isfinite(value) else None


def own_metrics(given: Any) -> tuple[OwnMetric, ...]:
    """`given` is one, a list of them, or a dict of them by name."""
    if isinstance(given, dict):
        return tuple(OwnMetric(function, name) for name, function in given.items())
    found = tuple(map(OwnMetric, given if isinstance(given, list | tuple) else [given]))
    if len({metric.column for metric in found}) < len(found):
        raise InputError("two of your metrics have one name")
    return found
