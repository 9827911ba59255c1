"""Changing what is driven: by a choice in the menu, or because one of its files was saved."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from racer.config.document import Key
from racer.formats.sources import Sources
from racer.formats.user_code import reference_of
from racer.game.setup.background_build import Edit, SetupChange, Swap
from racer.game.setup.files import TUNED, FileWatch, car_file, read_again, without_changes
from racer.game.setup.host import Host
from racer.physics.registry import AnyPart
from racer.physics.tire.interface import Part


class SetupChanger:
    """Changes wait their turn, since one may need a fit."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._swaps: list[Swap] = []
        self._own: dict[str, Part] = {}  # the latest version of each
        self._watch = FileWatch(host.sim.sources, host.sides.other)

    @property
    def busy(self) -> bool:
        return bool(self._swaps)

    def swap(self, *changes: SetupChange) -> None:
        """Make the first of these changes that the car accepts."""
        self._own_parts()
        self._swaps.append(Swap(self._host, changes))

    def cycle(self, key: str, values: Sequence[Any], done: Callable[[], object]) -> None:
        """Set a key to the first of these values that the car accepts, unless a change waits."""
        self.advance(0.0)
        if not self.busy:
            edits = (partial(Sources.changed, changes={key: value}) for value in values)
            self.swap(*(SetupChange(edit, done) for edit in edits))
            self.advance(0.0)

    def offered(self, bundled: Sequence[AnyPart]) -> list[AnyPart]:
        """Return the bundled models or methods, and then the user's own that this drive has had."""
        kind = type(bundled[0])
        return [*bundled, *(part for part in self._own_parts().values() if isinstance(part, kind))]

    def _own_parts(self) -> dict[str, Part]:
        for sources in (self._host.sides.other, self._host.sim.sources):
            self._own |= {reference_of(part) or part.key: part for part in sources.users_parts()}
        return self._own

    def finish(self) -> None:
        """Wait for the changes that are under way."""
        while self.busy:
            time.sleep(0.02)
            self.advance(0.0)

    def give_up(self) -> None:
        self._swaps.clear()

    def advance(self, seconds: float) -> None:
        host = self._host
        if saved := self._watch.saved(seconds, host.sim.sources, host.sides.other):
            self._reload(saved)
        while self._swaps and self._swaps[0].advance():
            del self._swaps[0]
            host.refresh_menus()

    def choose_part(self, part: str, reference: str, idle: bool = False) -> None:
        """Take a "car", "track" or "tire". The first two restart the side that drives."""
        changes = {f"race.{part}": reference} | ({"race.tire": ""} if part == "car" else {})

        def edit(sources: Sources) -> Sources:
            # What was tuned or set for the last one would not suit this one.
            def is_stale(key: Key, by: str) -> bool:
                is_old_tire = (part, key[0], by) == ("car", "tire", TUNED)
                return is_old_tire or (key[0] == part and by not in ("-a", "-b"))

            return without_changes(sources, is_stale).changed(changes, "the menu")

        if idle:
            self.swap(SetupChange(edit, lambda: None, for_idle=changes))
            return
        shared = part == "track" or not self._host.sides.idle_sets(f"race.{part}")
        self.swap(
            SetupChange(edit, self._chosen(changes, edit if shared else None), part != "tire")
        )

    def choose(self, changes: Mapping[str, Any], idle: bool = False) -> None:
        """Change settings, by their whole dotted keys, on one side."""
        edit = partial(Sources.changed, changes=changes)
        if idle:
            self.swap(SetupChange(edit, lambda: None, for_idle=changes))
            return
        self.swap(SetupChange(edit, self._chosen(changes, None)))

    def adopt(self, path: Path, with_tires: bool) -> None:
        """Drive on in a car that was saved from this one."""
        changes = {"race.car": str(path)} | ({"race.tire": ""} if with_tires else {})

        def edit(sources: Sources) -> Sources:
            saved = "car", *["tire"] * with_tires
            return without_changes(sources, lambda key, _: key[0] in saved).changed(changes)

        self.swap(SetupChange(edit, self._chosen(changes, None)))

    def _chosen(self, changes: Mapping[str, Any], idle_edit: Edit | None) -> Callable[[], None]:
        def done() -> None:
            self._host.choices.remember(changes)
            if idle_edit:
                self._host.attempt(lambda: self._host.sides.edit_idle(idle_edit))

        return done

    def _reload(self, paths: list[str]) -> None:
        host = self._host

        def edit(sources: Sources) -> Sources:
            """A slider gives way to a value that was edited in the file, and otherwise stays."""
            fresh = read_again(sources, paths)
            if not any(by == TUNED for _, by in sources.changes.values()):
                return fresh
            fresh.resolve()
            old, new = car_file(sources), car_file(fresh)
            edited = {
                key
                for key, (_, by) in sources.changes.items()
                if by == TUNED
                and key[0] == "car"
                and old.get(*map(str, key[1:])) != new.get(*map(str, key[1:]))
            }
            return without_changes(fresh, lambda key, _: key in edited)

        def done() -> None:
            if host.attempt(lambda: host.sides.edit_idle(edit)):
                names = " and ".join(Path(path).name for path in paths)
                host.notices.post(f"Reloaded {names}", "setup")

        self.swap(SetupChange(edit, done))
