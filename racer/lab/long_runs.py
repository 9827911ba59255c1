"""Playing hours of controls in flat memory: rows go to the file, and only a digest is kept."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.formats.output import for_unfinished, replacing
from racer.lab.maneuvers.parts import Attempt, Fault
from racer.lab.mishaps import EVERY_MISHAP
from racer.physics.channels import WHEELS
from racer.sim.build import Build
from racer.sim.controls import control_table
from racer.sim.simulation import Simulation
from racer.sim.stopping import LONGEST_RUN, Interrupted, NotFiniteError, interrupts_deferred
from racer.telemetry.exports import describe, writing
from racer.telemetry.log import Log

MOST_ROWS = 60_000  # that are held whole: ten minutes at 100 Hz
_STRIDE, _DIGEST = 5000, 20_000  # rows
_PEAKS = "speed", "roll", "yaw_rate", "impact_force", *(f"psi_{wheel}" for wheel in WHEELS)


def _telling_rows(log: Log, build: Build) -> list[int]:
    """Return those from which the metrics and the mishaps are read."""
    touching = log["impact_force"] > 0
    signals = [log[name] for name in _PEAKS] + [log["ay"] * ~touching, touching]
    signals += [mishap.found_in(log, build) for mishap in EVERY_MISHAP]
    return [int(np.argmax(np.abs(signal))) for signal in signals] + [len(log.rows) - 1]


class LongRun:
    def __init__(self, out: Path | None) -> None:
        self._out, self.streamed = out, False

    def play(self, sim: Simulation, controls: Mapping[str, Any], duration: float | None) -> Attempt:
        table, settings = control_table(controls, sim.setup.car.top_gear), sim.setup.settings
        duration, step = table[-1, 0] if duration is None else duration, settings.physics.step
        every, steps = max(1, round(1 / step / settings.telemetry.rate)), round(duration / step)
        if steps <= MOST_ROWS * every or duration > LONGEST_RUN:  # which `run` refuses
            return Attempt(sim.run(controls, duration))
        self.streamed, thinning, digest = True, steps // every // _DIGEST, []
        stop = threading.Event()
        with self._saving(sim) as write, interrupts_deferred(stop.set):
            for done in range(0, steps, _STRIDE * every):
                if stop.is_set():
                    break
                first = int(done > 0)  # a stride starts with the last one's last row
                try:
                    log = sim.run(table, step * min(_STRIDE * every, steps - done))  # type: ignore[arg-type]
                except (NotFiniteError, Interrupted) as error:
                    if error.log:
                        write(error.log.rows[first:])
                    raise
                write(log.rows[first:])
                rows = np.union1d(
                    np.arange(0, len(log.rows), thinning), _telling_rows(log, sim.build)
                )
                digest.append(log.rows[rows[first:]])
        note = f"plots have one row in {thinning}, and the peaks. The metrics are of every row"
        return Attempt(Log(np.vstack(digest)), faults=[Fault(note, (), by_design=True)])

    @contextlib.contextmanager
    def _saving(self, sim: Simulation) -> Iterator[Callable[[Numbers], object]]:
        if not (out := self._out):
            yield len
            return
        with replacing(out) as draft:
            try:
                with _sink(draft, sim) as write:
                    yield write
            except (NotFiniteError, Interrupted) as error:
                error.kept = draft.replace(for_unfinished(out))
                raise
        describe(out)


@contextlib.contextmanager
def _sink(path: Path, sim: Simulation) -> Iterator[Callable[[Numbers], object]]:
    if path.suffix.lower() != ".racer":
        with writing(path) as write:
            yield write
        return
    recorder = sim.record(path)
    try:
        yield len  # the recorder takes its own rows
    finally:
        sim.stop_recording()
    if recorder.failure:
        raise InputError(recorder.failure)
