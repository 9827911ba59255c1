"""Changing the car's values while it drives, and saving the result as a car file."""

from typing import Any

from racer.config.car import Car
from racer.config.errors import InputError, reason
from racer.formats.output import replacing
from racer.formats.sources import Sources
from racer.game.setup.car_text import tuned_text
from racer.game.setup.changes import Garage
from racer.game.setup.files import TUNED, car_file, without_changes
from racer.game.setup.host import Host
from racer.game.storage.paths import file_name, own_folder

_APPLY_EVERY = 0.12  # s, while a slider is dragged: a change takes a frame, and is recorded


class Tuning:
    """Keys are dotted, from the top of the car file."""

    def __init__(self, host: Host, garage: Garage) -> None:
        self._host, self._garage = host, garage
        self.waiting: dict[str, Any] = {}
        self._since = _APPLY_EVERY
        self._usual: tuple[object, Car] | None = None

    @property
    def usual(self) -> Car:
        """Return the car as it is without the sliders."""
        sources = self._untuned(None)
        basis = car_file(sources), sources.changes
        if not self._usual or self._usual[0] != basis:
            try:
                self._usual = basis, sources.resolve_recorded().car
            except InputError:  # the file was edited, and now works only with the sliders
                self._usual = basis, self._host.sim.setup.car
        return self._usual[1]

    @property
    def changed(self) -> bool:
        return any(by == TUNED for _, by in self._host.sim.sources.changes.values())

    def set(self, key: str, value: Any) -> None:
        self.waiting[key] = value

    def reset(self, key: str | None = None) -> None:
        """Give one key, or all of them, back to the file."""
        self.waiting.clear()
        self._host.attempt(lambda: self._host.sim.apply(self._untuned(key)))

    def advance(self, seconds: float) -> None:
        self._since += seconds
        if self.waiting and self._since >= _APPLY_EVERY:
            self._apply()

    def save(self, name: str) -> None:
        """Write the car to a new file among the user's own, and drive on in that."""
        self._apply()
        path = own_folder("car") / file_name(name, ".toml")
        text = tuned_text(self._host.sim.sources, path.stem)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                raise InputError("A car has that name already. Choose another")
            with replacing(path) as draft:
                draft.write_text(text, "utf-8")
        except OSError as error:
            raise InputError(f"It cannot be saved: {reason(error)}") from None
        self._garage.adopt(path)
        self._host.notices.post(f"Saved as {path}")

    def _apply(self) -> None:
        sim, changes = self._host.sim, {f"car.{key}": v for key, v in self.waiting.items()}
        self.waiting, self._since = {}, 0.0
        if changes:
            self._host.attempt(lambda: sim.apply(sim.sources.changed(changes, TUNED)))
            self._host.refresh_menus()

    def _untuned(self, key: str | None) -> Sources:
        return without_changes(
            self._host.sim.sources,
            lambda at, by: by == TUNED and key in (None, ".".join(map(str, at[1:]))),
        )
