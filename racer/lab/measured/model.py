"""The car in the windows, as a function of the values that are fitted."""

import contextlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.formats.sources import Sources
from racer.lab.measured.estimator import Errors
from racer.lab.measured.logged_drive import LoggedDrive
from racer.lab.measured.values import Value, changes_for
from racer.lab.measured.windows import Windows
from racer.sim.build import Build, build
from racer.sim.treadmill import on_all_cores

_ROUGH_STEP = 0.002  # s


class WindowedCar:
    """A point is the values, in spreads from their starts."""

    def __init__(
        self,
        sources: Sources,
        tables: Build,
        values: Sequence[Value],
        drives: Sequence[LoggedDrive],
    ) -> None:
        self._sources, self._tables, self._values = sources, tables, values
        self._start, self.spread, least, most = np.array([value[2:6] for value in values]).T
        self.least, self.most = (
            (least - self._start) / self.spread,
            (most - self._start) / self.spread,
        )
        self._drives_the_car = [not value.is_output for value in values]
        kinds = {
            "speed": [d for d in drives if d.corners],
            "pedals": [d for d in drives if d.by == "pedals"],
        }
        self.kinds = [w for by, own in kinds.items() if own and (w := Windows(own, by)).measured]
        self.chosen = [range(len(kind.windows)) for kind in self.kinds]
        self.sizes = {
            name: float(np.nanstd(values))
            for kind in self.kinds
            for name, values in kind.measured.items()
        }
        self._rough: dict[str, float] = {}
        fastest = max(drives, key=lambda drive: np.nanmax(drive.log["speed"]))
        self._stand_ins = {"speed": fastest.stand_in(tables), "pedals": {}}

    def numbers(self, at: Numbers) -> Numbers:
        values = self._start + self.spread * at
        return np.array([float(f"{value:.5g}") for value in values.round(9)])

    def changes(self, at: Numbers) -> dict[str, Any]:
        return changes_for(self._tables, self._values, self.numbers(at))

    def _builds(self, at: Numbers, rough: bool = False) -> list[Build]:
        sources = self._sources.changed(
            self.changes(at) | (self._rough if rough else {}), "the fit"
        )
        setups = (sources.changed(self._stand_ins[kind.by]).resolve() for kind in self.kinds)
        return [build(setup, self._tables, compile_ahead=False) for setup in setups]

    def settle(self, at: Numbers) -> None:
        self._rough = {"physics.step": max(_ROUGH_STEP, self._tables.setup.settings.physics.step)}
        try:
            self._builds(at, rough=True)
        except InputError:  # too stiff for that
            self._rough = {}
        for kind, tables in zip(self.kinds, self._builds(at), strict=True):
            kind.settle(tables)

    def errors(self, points: Sequence[Numbers], rough: bool = False) -> list[Errors | None]:
        def driven(at: Numbers) -> Any:
            with contextlib.suppress(InputError):
                parts = [*zip(self.kinds, self._builds(at, rough), self.chosen, strict=True)]
                is_new = at is points[0] or (at != points[0])[self._drives_the_car].any()
                return [(*part, part[0].drive(*part[1:]) if is_new else None) for part in parts]
            return None

        found: list[Errors | None] = []
        for parts in (all_parts := on_all_cores(driven, points)):
            errors: dict[str, Numbers] = {}
            for n, (kind, tables, chosen, motion) in enumerate(
                parts if all_parts[0] and parts else ()
            ):
                errors |= kind.errors(
                    tables, all_parts[0][n][3] if motion is None else motion, chosen
                )
            found.append(errors or None)
        return found
