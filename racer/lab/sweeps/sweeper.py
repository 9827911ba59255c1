"""Running a sweep, or what is left of one."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from racer.config.errors import InputError, quoted, warn
from racer.folders import cache_folder
from racer.formats.output import check_output, for_unfinished
from racer.formats.overrides import SHORT_KEYS
from racer.formats.sources import Sources
from racer.lab.progress import progress_bar
from racer.lab.runs import What, changed_values, find_maneuver, take_options, usual_settings
from racer.lab.sweeps.design import Design
from racer.lab.sweeps.job import Job
from racer.lab.sweeps.outcomes import Journal, Outcome, Outcomes
from racer.lab.sweeps.own_metric import OwnMetric, own_metrics
from racer.lab.sweeps.pools import open_pool
from racer.lab.sweeps.result import TABLE_SUFFIXES, Sweep, table_of
from racer.lab.sweeps.scheduler import deal

_MOST_JOBS = 1024
_MOST_WARNINGS = 10


def sweep(
    what: What,
    vary: Mapping[str, Any],
    samples: int | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    speed: float | None = None,
    duration: float | None = None,
    controller: Any = None,
    metrics: Any = (),
    **setup: Any,
) -> Sweep:
    """Make a run for each mix of values, or for a random sample. Other arguments are `run`'s.

    After an interruption, the same call goes on from where that one stopped.

    Args:
        what: A maneuver, a controls CSV, or its columns.
        vary: By dotted key, a list of values, "LOW:HIGH:COUNT" or, with `samples`, "LOW:HIGH".
        out: A .csv or .parquet file for the table.
        jobs: Local processes; one for each core unless given.
        scheduler: The address of a Dask scheduler, in place of local processes.
        metrics: Your own, each a function of a run's log: one, a list, or a dict by name.
    """
    maneuver = find_maneuver(what)
    settings = {**usual_settings(maneuver), **(setup.pop("settings", None) or {})}
    options = {"speed": speed, "duration": duration} | take_options(setup)
    design, sources = Design(vary, samples, seed), Sources.chosen(settings=settings, **setup)
    sweeper = Sweeper(what, design, sources, options, controller, own_metrics(metrics))
    return sweeper.run(None if out is None else Path(out), jobs, scheduler, progress)


class Sweeper:
    def __init__(
        self,
        what: What,
        design: Design,
        sources: Sources,
        options: Mapping[str, float | None],
        controller: Any = None,
        metrics: Sequence[OwnMetric] = (),
    ) -> None:
        self._name, self._design = find_maneuver(what).name, design
        self._job = Job.prepare(what, design, sources, options, controller, metrics)
        riding = self._job.controllers[None]
        self._setup = _shared_setup(
            sources, design, {**options, "controller": riding and str(riding)}
        )
        files = [reference for _, reference in self._job.files]
        self._inputs = [*map(Path, files), *([] if isinstance(what, Mapping) else [Path(what)])]
        self.outcomes = Outcomes(design.runs)
        self.unfinished: Path | None = None  # the table of an interrupted sweep
        self._warned: set[str] = set()

    def run(
        self, out: Path | None, jobs: int | None, scheduler: str | None, progress: bool
    ) -> Sweep:
        if jobs is not None and scheduler is not None:
            raise InputError("jobs are local processes, so they do not go with a scheduler")
        if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= _MOST_JOBS):
            raise InputError(f"jobs must be from 1 to {_MOST_JOBS}, not {quoted(jobs)}")
        design, outcomes = self._design, self.outcomes
        journal = Journal(out or cache_folder() / "sweeps" / "table", self._job.fingerprint(design))
        if out:
            check_output(out, *self._inputs, endings=TABLE_SUFFIXES)
            journal.warn_of_others()
        for outcome in journal.read(design.runs):
            self._take(outcome)
        resumed = int(outcomes.done.sum())
        try:
            if len(left := np.flatnonzero(~outcomes.done)):
                with (
                    contextlib.closing(open_pool(self._job, len(left), jobs, scheduler)) as pool,
                    progress_bar(self._name, design.runs, resumed, progress) as advance,
                ):
                    for batch in deal(pool, design, left.tolist()):
                        journal.append(batch)
                        for outcome in batch:
                            self._take(outcome)
                        advance(
                            len(batch), f"{len(outcomes.errors)} failed" * bool(outcomes.errors)
                        )
        except (KeyboardInterrupt, InputError):
            if out and outcomes.done.any():
                self.unfinished = for_unfinished(out)
                self._result(resumed).save(self.unfinished)
            raise
        result = self._result(resumed)
        if out:
            result.save(out)
        journal.discard()
        return result

    def _take(self, outcome: Outcome) -> None:
        self.outcomes.add(outcome)
        for doubt in outcome.warnings:
            if doubt not in self._warned and len(self._warned) < _MOST_WARNINGS:
                self._warned.add(doubt)
                warn(doubt)

    def _result(self, resumed: int) -> Sweep:
        design = self._design
        table = table_of(design, self.outcomes)
        return Sweep(self._name, table, tuple(design.axes), design.is_grid, self._setup, resumed)


def _shared_setup(sources: Sources, design: Design, options: Mapping[str, Any]) -> dict[str, Any]:
    """Say what all runs have in common, for a report."""
    named = {short: sources.settings.get(*key.split(".")) for short, key in SHORT_KEYS.items()}
    del named["friction_circle_method"]
    named |= {key: Path(str(named[key] or "")).name for key in ("car", "track", "tire")}
    named |= changed_values(sources)
    named |= {**options, "seed": design.seed}
    varied = {SHORT_KEYS.get(key, key) for key in design.axes}
    return {
        key: value
        for key, value in named.items()
        if value not in (None, "", "auto") and SHORT_KEYS.get(key, key) not in varied
    }
