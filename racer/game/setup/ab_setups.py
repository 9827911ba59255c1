"""Setups A and B: one drives, and the other can run beside it, as a shadow tire or a twin."""

import math
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from racer.config.errors import InputError
from racer.config.setup import Setup
from racer.formats.overrides import SHORT_KEYS
from racer.formats.sources import Sources
from racer.game.core.titles import titles_of
from racer.game.core.twin import Twin
from racer.physics.channels import WHEELS
from racer.render.overlays import style
from racer.render.overlays.history import INTERVAL
from racer.render.overlays.panel import Rival
from racer.render.scene import Channels
from racer.sim.build import Build, build
from racer.sim.simulation import Simulation

_FADING, _LATELY = 0.97, 5.0  # of a wheel's gap, in each row; s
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


class AbSetups:
    """Without a pair, B is A on another combined-slip method."""

    def __init__(self, sim: Simulation, pair: Pair | None) -> None:
        self._sim, self.active, self.shadowing = sim, "A", False
        self._in_use = self._is_chosen = pair is not None
        self._given = {"A": {**pair.a}, "B": {**pair.b}} if pair else {"A": {}, "B": {}}
        rival = _SECOND_RIVAL if sim.build.method.number == _USUAL_RIVAL else _USUAL_RIVAL
        self.other = pair.sources("B") if pair else sim.sources.changed({"method": rival})
        self._idle: Build | None = None  # built when it is first needed
        self.twin: Twin | None = None
        self._gaps = dict.fromkeys(WHEELS, 0.0)  # N, the shadow's, dying away
        self._wheel, self._recent = WHEELS[0], deque[float](maxlen=round(_LATELY / INTERVAL))
        if pair:
            self.toggle_shadow()

    @property
    def idle(self) -> str:
        return "B" if self.active == "A" else "A"

    @property
    def idle_build(self) -> Build:
        if not self._idle:
            self._idle = build(self.other.resolve_recorded(), self._sim.build)
        return self._idle

    @property
    def idle_summary(self) -> Mapping[str, str]:
        return titles_of(self.idle_build)

    def setup_of(self, idle: bool) -> Setup:
        return self.idle_build.setup if idle else self._sim.setup

    def flip(self) -> None:
        """Raises InputError, and changes nothing, if the car cannot take the other setup."""
        sources, tables = self._sim.sources, self._sim.build
        self._sim.apply(self.other)
        self.active, self._in_use = self.idle, True
        self._take_idle(sources, tables)

    def toggle_shadow(self) -> None:
        self._sim.set_shadow(None if self.shadowing else self.idle_build)
        self.shadowing = not self.shadowing

    def toggle_twin(self) -> None:
        """The twin brings the shadow tire with it."""
        self.twin = None if self.twin else Twin(self._sim, self.idle_build)
        if self.twin and not self.shadowing:
            self.toggle_shadow()

    def share(self, changes: Mapping[str, Any]) -> None:
        """Make a change to the idle side too."""
        self.edit_idle(lambda sources: sources.changed(changes))

    def edit_idle(self, edit: Callable[[Sources], Sources]) -> None:
        """Raises InputError, and changes nothing, if the idle side does not work after the edit."""
        other = edit(self.other)
        setup = other.resolve()
        is_seen = self._in_use or self.shadowing or self.twin
        self._take_idle(other, build(setup, self._sim.build) if is_seen else None)

    def choose_idle(self, sources: Sources, changes: Mapping[str, Any]) -> None:
        """Take the idle side as it was chosen in the menu."""
        self._take_idle(sources, build(sources.resolve(), self._sim.build))
        self._in_use = self._is_chosen = True
        self._given[self.idle] |= changes

    def keep_apart(self, method: int | str) -> None:
        """If the car has taken the method of a B that nobody chose, give B the one that it left."""
        own = self._sim.setup.settings.physics.friction_circle_method
        if not self._is_chosen and own == self.other.settings.get(*SHORT_KEYS["method"].split(".")):
            self.share({"method": method})

    def watch(self, channels: Channels, shadow: Channels) -> None:
        """Note each wheel's gap. Another wheel is shown only once it differs clearly more."""
        for wheel in WHEELS:
            gap = math.hypot(
                *(shadow[f"{f}_{wheel}"] - channels[f"{f}_{wheel}"] for f in ("fx", "fy"))
            )
            self._gaps[wheel] = max(_FADING * self._gaps[wheel], gap)
        widest = max(WHEELS, key=self._gaps.__getitem__)
        if self._gaps[widest] > 1.3 * self._gaps[self._wheel] + 20:
            self._wheel = widest
        self._recent.append(self._gaps[self._wheel])

    def rival(self, twin_apart: tuple[float, float] | None) -> Rival | None:
        if not self.shadowing:
            return None
        tables, largest = self.idle_build, max(self._recent, default=0.0)
        names = self.active + self.idle
        return Rival(names, tables.tires, tables.method, self._wheel, largest, twin_apart)

    def _take_idle(self, sources: Sources, tables: Build | None) -> None:
        self.other, self._idle = sources, tables
        self._sim.set_shadow(tables if self.shadowing else None)
        self.twin = Twin(self._sim, self.idle_build) if self.twin else None

    def idle_sets(self, key: str) -> bool:
        """Say whether the idle side was given its own value for a whole dotted key."""
        return any(SHORT_KEYS.get(name, name) == key for name in self._given[self.idle])

    def legend(self) -> list[tuple[style.Colour, str]]:
        if not (self._in_use or self.shadowing or self.twin):
            return []
        own, other = titles_of(self._sim.build), self.idle_summary
        label = self._label(self.active, own, other)
        lines: list[tuple[style.Colour, str]] = [(style.GRIPPING, f"{self.active} drives: {label}")]
        if self.shadowing or self.twin:
            label, role = self._label(self.idle, other, own), "twin" if self.twin else "shadow tire"
            lines.append((style.SHADOW, f"{self.idle} is the {role}: {label}"))
        return lines

    def _label(self, side: str, own: Mapping[str, str], other: Mapping[str, str]) -> str:
        parts = [own[key] for key in ("car", "tire") if own[key] != other[key]]
        parts += [own["tire_model"], own["method"]]
        given = self._given[side].items()
        return " · ".join([*parts, *(f"{k} = {v}" for k, v in given if k not in _IN_SUMMARY)])
