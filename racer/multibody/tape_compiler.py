"""From symbols to the tape that the kernel plays."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.multibody.derivatives import ancestry
from racer.multibody.kernel.layout import Tape
from racer.multibody.symbols import Scalar, Symbol


class Taping:
    """Gives each symbol and constant a register. The leaves come first, in their order."""

    def __init__(self, leaves: Sequence[Symbol]) -> None:
        self._registers: dict[Scalar, int] = {leaf: n for n, leaf in enumerate(leaves)}
        self._worked_out = set(leaves)
        self._code: list[int] = []
        self._runs: list[tuple[int, int, int]] = []
        self._parts = [0]

    def registers(self, values: Iterable[Scalar]) -> NDArray[np.uint32]:
        numbers = self._registers
        return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.uint32)

    def add_part(self, results: Iterable[Scalar]) -> None:
        """Tape what the results need. Later parts build on the first, and not on each other."""
        symbols, numbers, code = ancestry(results, self._worked_out), self._registers, self._code
        if len(self._parts) == 1:
            self._worked_out.update(symbols)
        for operation, run in itertools.groupby(symbols, lambda symbol: symbol.operation):
            first = len(code) // 4
            for symbol in run:
                for value in (symbol, *symbol.arguments, 0.0, 0.0)[:4]:
                    code.append(numbers.setdefault(value, len(numbers)))
            self._runs.append((operation, first, len(code) // 4))
        self._parts.append(len(self._runs))

    def tape(self, table: NDArray[Any]) -> Tape:
        values = [0.0 if type(value) is Symbol else value for value in self._registers]
        code = np.array(self._code, np.uint32).reshape(-1, 4)
        runs = np.array(self._runs, np.int64).reshape(-1, 3)
        return Tape(np.array(values, float), code, runs, np.array(self._parts, np.int64), table)
