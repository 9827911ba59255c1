"""Changing what is driven: by a choice in the menu, or because one of its files was saved."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from racer.formats.sources import Sources
from racer.game.files import FileWatch, car_file, read_again, without_changes
from racer.game.swapping import Change, Edit, Swap
from racer.game.tuning import TUNED

if TYPE_CHECKING:
    from racer.game.game import Game


class Garage:
    """Changes wait their turn, since one may need a fit."""

    def __init__(self, game: "Game") -> None:
        self._game = game
        self._swaps: list[Swap] = []
        self._watch = FileWatch(game.sim.sources, game.sides.other)

    @property
    def busy(self) -> bool:
        return bool(self._swaps)

    def swap(self, *changes: Change) -> None:
        """Make the first of these changes that the car accepts."""
        self._swaps.append(Swap(self._game, changes))

    def give_up(self) -> None:
        self._swaps.clear()

    def advance(self, seconds: float) -> None:
        game = self._game
        if saved := self._watch.saved(seconds, game.sim.sources, game.sides.other):
            self._reload(saved)
        while self._swaps and self._swaps[0].advance():
            del self._swaps[0]
            game.refresh_menus()

    def choose_part(self, part: str, reference: str) -> None:
        """Take a "car", "track" or "tire". The first two start a new drive."""
        changes = {f"race.{part}": reference} | ({"race.tire": ""} if part == "car" else {})

        def edit(sources: Sources) -> Sources:
            # What was tuned or set for the last one would not suit this one.
            bare = without_changes(
                sources, lambda key, by: key[0] == part and by not in ("-a", "-b")
            )
            return bare.changed(changes, "the menu")

        shared = part == "track" or not self._game.sides.idle_sets(f"race.{part}")
        self.swap(Change(edit, self._chosen(changes, edit if shared else None), part != "tire"))

    def choose(self, changes: Mapping[str, Any]) -> None:
        """Change settings, by their whole dotted keys, on the side that drives."""
        self.swap(Change(lambda sources: sources.changed(changes), self._chosen(changes, None)))

    def adopt(self, path: Path) -> None:
        """Drive on in a car that was saved from this one."""
        changes = {"race.car": str(path)}

        def edit(sources: Sources) -> Sources:
            return without_changes(sources, lambda key, _: key[0] == "car").changed(changes)

        self.swap(Change(edit, self._chosen(changes, None)))

    def _chosen(self, changes: Mapping[str, Any], idle_edit: Edit | None) -> Callable[[], None]:
        def done() -> None:
            self._game.player.choices.remember(changes)
            if idle_edit:
                self._game.attempt(lambda: self._game.sides.edit_idle(idle_edit))

        return done

    def _reload(self, paths: list[str]) -> None:
        game = self._game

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
                if by == TUNED and old.get(*map(str, key[1:])) != new.get(*map(str, key[1:]))
            }
            return without_changes(fresh, lambda key, _: key in edited)

        def done() -> None:
            if game.attempt(lambda: game.sides.edit_idle(edit)):
                names = " and ".join(Path(path).name for path in paths)
                game.notices.post(f"Reloaded {names}", "setup")

        self.swap(Change(edit, done))
