"""All that a worker needs for any run of a sweep. It reads none of the user's files itself."""

import hashlib
import itertools
import math
import pickle
import threading
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from racer.common import source_digest
from racer.config.document import Document
from racer.config.errors import InputError, InputWarning, as_unicode
from racer.folders import cache_folder
from racer.formats.crg import files_of, including
from racer.formats.library import Kind
from racer.formats.output import replacing
from racer.formats.overrides import names_a_file, names_code
from racer.formats.sources import Sources
from racer.formats.user_code import named_part
from racer.lab.maneuvers.parts import OPTIONS
from racer.lab.runs import What, find_maneuver, perform, with_options
from racer.lab.sweeps.design import Design, Span
from racer.lab.sweeps.outcomes import Outcome
from racer.lab.sweeps.own_metric import OwnMetric
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS
from racer.physics.tire.interface import Part
from racer.sim.controller import Controller
from racer.sim.simulation import Simulation

Task = tuple[int, dict[str, Any]]  # a run's number, and its values
_NOT_SETTINGS = *OPTIONS, "controller"  # which may vary too
_PROBES = 40
_MOST_FILE_CHOICES = 10_000
_CATCHING = threading.Lock()  # warnings are caught for a whole process, and Dask runs threads


def code_digest() -> str:
    """Return what tells this version of Racer from another."""
    return source_digest(".")


@dataclass(frozen=True)
class Job:
    what: str | Mapping[str, Any]  # a maneuver, or columns of controls
    options: Mapping[str, float | None]
    file_keys: tuple[str, ...]  # the varied keys that name files
    sources: Mapping[str, Sources]  # with their files read, by repr of those keys' values
    roads: Mapping[str, str]  # the SHA-256 of each OpenCRG file, by its path
    code: str
    parts: Mapping[str, Part]  # the user's own models and methods, by what the sweep calls each
    controllers: Mapping[str | None, Controller | None]  # likewise; that of all runs is at None
    metrics: Sequence[OwnMetric]
    carried: Mapping[str, list[bytes]] = field(default_factory=dict)  # each with those it includes

    @classmethod
    def prepare(
        cls,
        what: What,
        design: Design,
        sources: Sources,
        options: Mapping[str, float | None],
        controller: Any = None,
        metrics: Sequence[OwnMetric] = (),
    ) -> "Job":
        """Read every file, and refuse a sweep that is plainly mistaken."""
        maneuver = with_options(find_maneuver(what), options)
        for name in OPTIONS.keys() & design.axes.keys() - maneuver.options.keys():
            raise InputError(f"{maneuver.name} takes no {name}")
        for name in design.axes.keys() & {metric.column for metric in metrics}:
            raise InputError(f"{name} is varied, so your metric needs another name")
        controllers = {None: Controller.chosen(controller)} | {
            str(given): Controller.chosen(given) for given in design.axes.get("controller", ())
        }
        keys = tuple(
            key for key in design.axes if key not in _NOT_SETTINGS and names_a_file(key, "vary")
        )
        choices = [design.axes[key] for key in keys]
        if any(isinstance(axis, Span) for axis in choices):
            raise InputError(f"{', '.join(keys)}: expected names or files, and not a range")
        if math.prod(map(len, choices)) > _MOST_FILE_CHOICES:
            raise InputError(f"a sweep may mix files in at most {_MOST_FILE_CHOICES:,} ways")
        read: dict[Any, Any] = {}  # shared, so that each file is read and sent only once
        bases = {
            repr(values): sources.changed(dict(zip(keys, values, strict=True)), "vary").loaded(read)
            for values in itertools.product(*choices)
        }
        paths = {path for base in bases.values() for path in base.road_files().values()}
        roads = {path: _road_digest(path) for path in sorted(paths)}
        parts = {part.key: part for part in sources.users_parts()}
        for given in (v for key in filter(names_code, design.axes) for v in design.axes[key]):
            key = named_part(given)
            if (part := MODEL_SLOTS.get(key) or METHOD_SLOTS.get(key)) and part.digest:
                parts[str(given)] = part
        job = cls(
            maneuver.table or maneuver.name,
            options,
            keys,
            bases,
            roads,
            code_digest(),
            parts,
            controllers,
            metrics,
        )
        job._try_some(design)
        return job

    @property
    def files(self) -> Mapping[tuple[Kind, str], Document]:
        return next(iter(self.sources.values())).files

    def fingerprint(self, design: Design) -> str:
        """Return a digest of everything that the rows depend on."""
        digest = hashlib.sha256(repr((self.code, self.options, self.roads)).encode())
        digest.update(repr([part.key for part in self.parts.values()]).encode())
        digest.update(pickle.dumps((self.controllers, self.metrics)))
        digest.update(repr((design.axes, design.runs, design.seed)).encode())
        for base in self.sources.values():
            changes = [(key, value) for key, (value, _) in base.changes.items()]
            digest.update(repr((base.settings.values, changes)).encode())
        for (kind, reference), file in self.files.items():
            digest.update(repr((kind.noun, reference, file.values)).encode())
        columns: Mapping[str, Any] = {self.what: ()} if isinstance(self.what, str) else self.what
        for name, column in columns.items():
            digest.update(name.encode() + np.asarray(column, float).tobytes())
        return digest.hexdigest()[:16]

    def with_roads(self) -> "Job":
        return replace(
            self, carried={path: [*map(Path.read_bytes, files_of(path))] for path in self.roads}
        )

    def perform(self, tasks: Sequence[Task]) -> list[Outcome]:
        if self.code != code_digest():
            raise InputError("it has another version of Racer. Install the same one everywhere")
        return [self._outcome(run, values) for run, values in tasks]

    def _outcome(self, run: int, values: Mapping[str, Any]) -> Outcome:
        options = {name: values.get(name, self.options.get(name)) for name in OPTIONS}
        controller = self.controllers[str(values["controller"]) if "controller" in values else None]
        try:
            with _CATCHING, warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", InputWarning)
                sim = Simulation(config=self._sources_of(values))
            result = perform(with_options(find_maneuver(self.what), options), sim, controller)
            if not math.isfinite(sim["speed"]):
                return Outcome(run, {}, "the physics stopped being finite")
        except InputError as error:
            return Outcome(run, {}, as_unicode(error))
        except Exception as error:  # our own fault, or lack of memory: the other runs go on
            return Outcome(run, {}, f"{type(error).__name__}: {error}")
        doubts = [as_unicode(doubt.message) for doubt in caught if doubt.category is InputWarning]
        doubts += [f"run {run}: {note}" for note in result.notes]
        own, problem = dict.fromkeys(metric.column for metric in self.metrics), result.invalid
        for metric in () if result.invalid else self.metrics:
            try:
                own[metric.column] = metric.of(result.log)
            except InputError as error:
                problem = as_unicode(error)
        return Outcome(run, own | result.metrics, problem, doubts)

    def _sources_of(self, values: Mapping[str, Any]) -> Sources:
        base = self.sources[repr(tuple(values[key] for key in self.file_keys))]
        rest = {k: v for k, v in values.items() if k not in (*self.file_keys, *_NOT_SETTINGS)}
        rest |= {k: self.parts.get(str(v), v) for k, v in rest.items() if names_code(k)}
        sources = base.changed(rest, "vary")
        roads = base.road_files() if self.carried else {}
        return sources.changed({key: self._unpacked(path) for key, path in roads.items()})

    def _unpacked(self, path: str) -> Path:
        names = [f"{self.roads[path][:32]}-{n}.crg" for n in range(len(self.carried[path]) + 1)]
        (folder := cache_folder() / "sweeps").mkdir(parents=True, exist_ok=True)
        for data, (name, included) in zip(
            self.carried[path], itertools.pairwise(names), strict=True
        ):
            if not (folder / name).exists():
                with replacing(folder / name) as draft:
                    draft.write_bytes(data if included == names[-1] else including(data, included))
        return folder / names[0]

    def _try_some(self, design: Design) -> None:
        """A misspelt key fails every run. Say so now, and not in a million rows."""
        errors = []
        for run in np.random.default_rng(0).permutation(design.runs)[:_PROBES].tolist():
            try:
                with warnings.catch_warnings(action="ignore", category=InputWarning):
                    self._sources_of(design.values(run)).resolve()
            except InputError as error:
                errors.append(error)
            else:
                return
        raise errors[0]


def _road_digest(reference: str) -> str:
    digest = hashlib.sha256()
    for path in files_of(reference):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
