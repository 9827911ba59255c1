"""Simulating a journal again: exactly as it was, or with changes to its setup."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.formats.overrides import names_code
from racer.formats.sources import Sources
from racer.formats.user_code import named_part
from racer.recording.journal import Change, Driving, JournalEntry
from racer.sim import initial_state
from racer.sim.build import Build, build
from racer.sim.car_data import KEEP_CONTROLS, STEPS_A_CALL, KernelCar, Steps, as_numbers, new_rows
from racer.sim.initial_state import Start
from racer.sim.interventions import is_same_circuit, recovered, refitted
from racer.sim.shadow import Shadow
from racer.tires.compiling import require_code

_NO_STEPS = np.zeros(0, np.int64)


class Rebuilder:
    """Applies the same changes to each setup of a journal.

    A user's own model or method that the `journal` ran, by name, goes only where it ran.
    """

    def __init__(
        self, changes: Mapping[str, Any], always: bool = False, journal: Sequence[JournalEntry] = ()
    ) -> None:
        self._changes = {k: named_part(v) if names_code(k) else v for k, v in changes.items()}
        self._always = always
        self._ran = {name for e in journal if isinstance(e, Change) for name in _own_names(e.build)}
        self._known: dict[Build, tuple[Sources, Build]] = {}

    def __call__(self, change: Change) -> tuple[Sources, Build]:
        """Return the new setup. Where nothing differs, the journal's own tables stand."""
        old = change.build
        if old not in self._known:
            sources = change.sources.changed(self._changes_for(old), "--set")
            setup = sources.resolve()
            if setup.settings.physics.step != old.setup.settings.physics.step:
                raise InputError("physics.step cannot change, since the controls go by step")
            same = setup.drives_like(old.setup) and not self._always
            latest = next(reversed(self._known.values()), (sources, old))[1]
            self._known[old] = (
                sources,
                old if same else build(setup, latest if latest.setup.track == setup.track else old),
            )
        return self._known[old]

    def _changes_for(self, old: Build) -> dict[str, Any]:
        elsewhere = tuple(f"{name}@" for name in self._ran - _own_names(old))
        return {
            key: value
            for key, value in self._changes.items()
            if not (names_code(key) and str(value).startswith(elsewhere))
        }


def _own_names(tables: Build) -> set[str]:
    return {part.name for part in tables.setup.users_parts}


class Playback:
    """Steps a car through a journal. It stands before the entries of its present step.

    With `changes`, each reset, change and recovery is done again on the changed setup, and a
    rewind jumps to the state that was recorded. `shadow` changes the setup of a shadow tire.
    """

    def __init__(
        self,
        entries: Sequence[JournalEntry],
        changes: Rebuilder | None = None,
        shadow: Rebuilder | None = None,
    ) -> None:
        self._entries, self._next = entries, 0
        self._rebuild, self._rebuild_shadow = changes, shadow
        self._driving = Driving(0, KEEP_CONTROLS)
        self._shadow: Shadow | None = None
        self.step = 0
        self.played: list[JournalEntry] = []  # as it turned out; kept only with `changes`
        self.shadow_rows = as_numbers(new_rows(0))  # of the last call of `play`
        self._take_entries()

    @functools.cached_property
    def has_a_race(self) -> bool:
        return any(isinstance(entry, Change) and entry.car.field for entry in self._entries)

    def copy(self) -> "Playback":
        """Return a checkpoint that can be played on by itself."""
        twin = object.__new__(Playback)
        vars(twin).update(vars(self), car=self.car.copy(), played=list(self.played))
        return twin

    def play(self, until: int, marks: Steps = _NO_STEPS) -> Numbers:
        """Go on to a step, and return the rows at `marks`, which are rising steps on the way."""
        rows, shadow_rows = (
            new_rows(len(marks)),
            new_rows(len(marks) if self._rebuild_shadow else 0),
        )
        listed, written, first = marks.tolist(), 0, True
        while self.step < until or (first and listed):
            self._take_entries()
            upcoming = self._entries[self._next].step if self._next < len(self._entries) else until
            end, first = min(until, upcoming, self.step + STEPS_A_CALL), False
            count = written
            while count < len(listed) and listed[count] <= end:
                count += 1
            driving, here = self._driving, slice(written, count)
            elapsed = driving.elapsed + self.step - driving.step
            self.car.advance(
                driving.controls, end - self.step, elapsed, marks[here] - self.step, rows[here],
                self._shadow.attached(shadow_rows[here]) if self._shadow else None,
            )  # fmt: skip
            self.step, written = end, count
        self.shadow_rows = as_numbers(shadow_rows)
        return as_numbers(rows)

    def _take_entries(self) -> None:
        while self._next < len(self._entries) and self._entries[self._next].step <= self.step:
            entry = self._entries[self._next]
            if isinstance(entry, Driving):
                self._driving = entry
            else:
                entry = self._change(entry)
                self._driving = Driving(self.step, KEEP_CONTROLS)
            self._next += 1
            if self._rebuild:
                self.played.append(entry)

    def _change(self, change: Change) -> Change:
        sources, new = self._rebuild(change) if self._rebuild else (change.sources, change.build)
        field = change.car.field
        for own in (new, *(each.build for each in (field.grid.entrants[1:] if field else ()))):
            require_code(*own.setup.users_parts)
        as_recorded = new is change.build and (self._next == 0 or self._faithful)
        self._faithful: bool = as_recorded
        if as_recorded:
            car = change.car.copy()
        elif isinstance(change.cause, Start):
            car = initial_state.placed(new, change.cause)
            car.among(field if is_same_circuit(new.road, change.build.road) else None)
        elif change.cause == "jump":
            car = refitted(change.car, new)
        else:
            car = refitted(self.car, new) if change.cause == "apply" else recovered(self.car, new)
        self.sources, self.build = sources, new
        self.car: KernelCar = car
        if self._rebuild_shadow:
            self._shadow = Shadow(self._rebuild_shadow(change)[1], car)
        return change._replace(sources=sources, build=new, car=car.copy())
