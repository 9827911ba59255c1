"""Changing the car's values while it drives, and saving the result as a car file."""

from typing import Any

from racer.config.car import Car
from racer.config.document import dotted
from racer.config.errors import InputError, reason
from racer.formats.library import AXLES
from racer.formats.output import replacing
from racer.formats.sources import Sources
from racer.formats.tire_files import write_tire
from racer.game.setup.car_text import tuned_text
from racer.game.setup.changes import SetupChanger
from racer.game.setup.files import TUNED, car_file, without_changes
from racer.game.setup.host import Host
from racer.game.storage.paths import file_name, own_folder
from racer.tires.tire import Tire

_APPLY_EVERY = 0.12  # s, while a slider is dragged: a change takes a frame, and is recorded


def _whole(key: str) -> str:
    return key if key.startswith("tire.") else f"car.{key}"


class Tuning:
    """Keys are dotted, from the top of the car file, or else start with `tire.`."""

    def __init__(self, host: Host, changer: SetupChanger) -> None:
        self._host, self._changer = host, changer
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
    def usual_tires(self) -> list[Tire]:
        """Return the front and the rear tire in the running model, likewise."""
        sim = self._host.sim
        try:
            setup = self._untuned(None).resolve_recorded()
        except InputError:
            return [*sim.build.tires]
        return [
            Tire(tire, sim.setup.tire_model.key) for tire in (setup.front_tire, setup.rear_tire)
        ]

    @property
    def changed(self) -> bool:
        return any(by == TUNED for _, by in self._host.sim.sources.changes.values())

    def set(self, key: str, value: Any) -> None:
        self.waiting[key] = value

    def set_coefficient(self, axle: int, name: str, value: float) -> None:
        """A derived set is written whole, or a few of its values might be taken for all of it."""
        tire = self._host.sim.build.tires[axle]
        values = (tire.coefficients if tire.derivation else {}) | {name: value}
        table = f"tire.{AXLES[axle]}.{tire.set.model.table}"
        self.waiting |= {f"{table}.{name}": value for name, value in values.items()}

    def reset(self, key: str | None = None) -> None:
        """Give one key, or all of them, back to the file."""
        self.waiting.clear()
        self._host.attempt(lambda: self._host.sim.apply(self._untuned(key)))

    def advance(self, seconds: float) -> None:
        self._since += seconds
        if self.waiting and self._since >= _APPLY_EVERY:
            self._apply()

    def save(self, name: str) -> None:
        """Write the car and any tuned tires to new files among the user's own, and drive on."""
        self._apply()
        path = own_folder("car") / file_name(name, ".toml")
        sources, tires = self._host.sim.sources, {}
        if any(key[0] == "tire" and by == TUNED for key, (_, by) in sources.changes.items()):
            names = (file_name(f"{path.stem} {axle}", ".toml") for axle in AXLES)
            tires = dict(zip(AXLES, (own_folder("tire") / name for name in names), strict=True))
        named = {f"car.{axle}.tire": str(file) for axle, file in tires.items()}
        text = tuned_text(sources.changed(named), path.stem)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if any(file.exists() for file in (path, *tires.values())):
                raise InputError("A car has that name already. Choose another")
            for file, tire in zip(tires.values(), self._host.sim.build.tires, strict=False):
                file.parent.mkdir(parents=True, exist_ok=True)
                write_tire(file, tire.set.tire, tire.set.model, tire.coefficients, {})
            with replacing(path) as draft:
                draft.write_text(text, "utf-8")
        except OSError as error:
            raise InputError(f"It cannot be saved: {reason(error)}") from None
        self._changer.adopt(path, with_tires=bool(tires))
        self._host.notices.post(f"Saved as {path}")

    def _apply(self) -> None:
        sim, changes = self._host.sim, {_whole(key): value for key, value in self.waiting.items()}
        self.waiting, self._since = {}, 0.0
        if changes:
            self._host.attempt(lambda: sim.apply(sim.sources.changed(changes, TUNED)))
            self._host.refresh_menus()

    def _untuned(self, key: str | None) -> Sources:
        return without_changes(
            self._host.sim.sources,
            lambda at, by: by == TUNED and (key is None or _whole(key) == dotted(at)),
        )
