"""Setups A and B: one drives, and the other's tires can run beside it as a shadow."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from racer.config.errors import InputError
from racer.formats.sources import SHORT_KEYS, Sources
from racer.render.overlays import style
from racer.sim.build import Build, build
from racer.sim.simulation import Simulation

_USUAL_RIVAL, _SECOND_RIVAL = 3, 8  # methods; the second is for when A runs the first
_IN_SUMMARY = {*SHORT_KEYS, *SHORT_KEYS.values()}


class Pair(NamedTuple):
    """What A and B each change in a base setup."""

    base: Sources
    a: Mapping[str, Any]
    b: Mapping[str, Any]

    def sources(self, side: str) -> Sources:
        return self.base.changed(self.a if side == "A" else self.b, f"-{side.lower()}")

    def check(self, a: Build) -> None:
        """Raise InputError unless a moving car could flip from A to B."""
        b = build(self.sources("B").resolve(), a, compile_ahead=False)
        if b.setup.settings.physics.step != a.setup.settings.physics.step:
            raise InputError("-a and -b cannot differ in physics.step. Give it with --set")
        if b.setup.track != a.setup.track:
            raise InputError(
                "-a and -b cannot differ in the track. For another grip, set environment.grip"
            )


class Sides:
    """Without a pair, B is A on another combined-slip method."""

    def __init__(self, sim: Simulation, pair: Pair | None) -> None:
        self._sim, self.active, self.shadowing = sim, "A", False
        self._in_use = pair is not None
        self._given = {"A": pair.a, "B": pair.b} if pair else {"A": {}, "B": {}}
        rival = _SECOND_RIVAL if sim.build.method.number == _USUAL_RIVAL else _USUAL_RIVAL
        self.other = pair.sources("B") if pair else sim.sources.changed({"method": rival})
        self._other_summary: Mapping[str, str] = {}
        if pair:
            self.toggle_shadow()

    @property
    def idle(self) -> str:
        return "B" if self.active == "A" else "A"

    def flip(self) -> None:
        """Raises InputError, and changes nothing, if the car cannot take the other setup."""
        sources, summary = self._sim.sources, self._sim.build.summary
        self._sim.apply(self.other)
        self.other, self._other_summary, self.active = sources, summary, self.idle
        self._in_use = True
        self._sim.set_shadow(self.other if self.shadowing else None)

    def toggle_shadow(self) -> None:
        if not self._other_summary:
            self._other_summary = build(self.other.resolve(), self._sim.build).summary
        self._sim.set_shadow(None if self.shadowing else self.other)
        self.shadowing = not self.shadowing

    def share(self, changes: Mapping[str, Any]) -> None:
        """Make a change to the idle side too."""
        self.other = self.other.changed(changes)

    def edit_idle(self, edit: Callable[[Sources], Sources]) -> None:
        """Raises InputError, and changes nothing, if the idle side does not work after the edit."""
        other = edit(self.other)
        setup = other.resolve()
        if self._in_use or self.shadowing:
            self._other_summary = build(setup, self._sim.build).summary
            self._sim.set_shadow(other if self.shadowing else None)
        else:
            self._other_summary = {}
        self.other = other

    def idle_sets(self, key: str) -> bool:
        """Say whether the idle side was given its own value for a whole dotted key."""
        return any(SHORT_KEYS.get(name, name) == key for name in self._given[self.idle])

    def legend(self) -> list[tuple[style.Colour, str]]:
        if not (self._in_use or self.shadowing):
            return []
        own, other = self._sim.build.summary, self._other_summary
        label = self._label(self.active, own, other)
        lines: list[tuple[style.Colour, str]] = [(style.GRIPPING, f"{self.active} drives: {label}")]
        if self.shadowing:
            label = self._label(self.idle, other, own)
            lines.append((style.SHADOW, f"{self.idle} is the shadow tire: {label}"))
        return lines

    def _label(self, side: str, own: Mapping[str, str], other: Mapping[str, str]) -> str:
        parts = [own[key] for key in ("car", "tire") if own[key] != other[key]]
        parts += [own["tire_model"], f"method {own['method']}"]
        given = self._given[side].items()
        return " · ".join([*parts, *(f"{k} = {v}" for k, v in given if k not in _IN_SUMMARY)])
