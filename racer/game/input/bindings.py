"""What a device's axes and buttons are bound to, and how a reading becomes a control's travel."""

import math
from collections.abc import Iterator
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from racer.config.schema import about
from racer.game.input.controls import CONTROLS
from racer.game.storage.stored import StoredFile

Reading = Annotated[float, about("", -1, 1)]
_SHORTEST_TRAVEL = 0.02  # of an axis that reads from -1 to 1


class Binding(msgspec.Struct, frozen=True, omit_defaults=True):
    input: str  # such as "Axis 1", "Button 4", "Hat 0 up" or "Left trigger"; empty for none
    rest: Reading = 0.0  # released, or centred
    full: Reading = 1.0  # floored, or fully left
    opposite: Reading | None = None  # fully right; only steering has it
    inverted: bool = False
    dead_zone: Annotated[float, about("Share of the travel that is ignored", 0, 0.45)] = 0.0
    saturation: Annotated[float, about("Share of the travel that gives all", 0.5, 1)] = 1.0
    curve: Annotated[float, about("The power to which the travel is raised", 0.3, 3)] = 1.0

    def __post_init__(self) -> None:
        out = self.full - self.rest
        back = out if self.opposite is None else self.rest - self.opposite
        if out * back < 0 or min(abs(out), abs(back)) < _SHORTEST_TRAVEL:
            raise ValueError("rest must differ from full, and lie between full and any opposite")

    def travel(self, reading: float) -> float:
        """Return 0 to 1 for a pedal, and -1 to 1, positive left, for steering."""
        share = (reading - self.rest) / (self.full - self.rest)
        if self.opposite is None:
            share = min(max(share, 0.0), 1.0)
            return 1 - share if self.inverted else share
        if share < 0:
            share = (self.rest - reading) / (self.opposite - self.rest)
        return min(max(-share if self.inverted else share, -1.0), 1.0)

    def shaped(self, travel: float) -> float:
        """Return the travel after dead zone, saturation and curve, with no jump at any edge."""
        past = (abs(travel) - self.dead_zone) / (self.saturation - self.dead_zone)
        return math.copysign(min(past, 1.0) ** self.curve, travel) if past > 0 else 0.0


class Wheel(msgspec.Struct, frozen=True):
    """How a device's steering axis is taken."""

    direct: bool = True  # a wheel, as against a stick that goes through the steering aid
    rotation_deg: Annotated[float, about("From end to end", 90, 2520)] = 900.0
    force_direction: Literal[-1, 0, 1] = 0  # the way a positive force moves the axis; 0 is untested


_GAMEPAD = {name: Binding(c.gamepad) for name, c in CONTROLS.items() if c.gamepad} | {
    # A thumb stick's travel is short, so its middle is made finer.
    "steer": Binding(CONTROLS["steer"].gamepad, 0, -1, 1, False, 0.06, 0.98, 1.5),
    **{
        pedal: Binding(CONTROLS[pedal].gamepad, dead_zone=0.04, saturation=0.98)
        for pedal in ("throttle", "brake")
    },
}
Stored = TypeVar("Stored", Binding, Wheel)


class Profile:
    """One device's bindings. Only what differs from the usual is stored."""

    def __init__(self, file: StoredFile, device: str, gamepad: bool) -> None:
        self._file, self._key = file, ("devices", device)
        self._usual = _GAMEPAD if gamepad else {}
        self._usual_wheel = self.wheel = Wheel(direct=not gamepad)
        self.bindings = dict(self._usual)
        for name, values in file.table(*self._key).items():
            if name == "wheel":
                self.wheel = self._checked(name, values, Wheel) or self.wheel
            elif name in CONTROLS and (binding := self._checked(name, values, Binding)):
                self._put(name, binding)

    def bind(self, control: str, binding: Binding | None) -> None:
        self._put(control, binding)
        unbound = {"input": ""} if control in self._usual else None
        self._file.set((*self._key, control), msgspec.to_builtins(binding) or unbound)

    def set_wheel(self, **changes: Any) -> None:
        self.wheel = msgspec.structs.replace(self.wheel, **changes)
        self._file.set((*self._key, "wheel"), msgspec.to_builtins(self.wheel))

    def reset(self) -> None:
        self.bindings, self.wheel = dict(self._usual), self._usual_wheel
        self._file.set(self._key, None)

    def rivals(self, binding: Binding) -> Iterator[str]:
        """Yield the controls that a binding's input works. Two halves of one axis are no rivals."""
        for control, other in list(self.bindings.items()):
            if other.input == binding.input and abs(other.travel(binding.full)) > 0.5:
                yield control

    def _put(self, control: str, binding: Binding | None) -> None:
        self.bindings.pop(control, None)
        if binding and binding.input:
            self.bindings[control] = binding

    def _checked(self, name: str, values: Any, kind: type[Stored]) -> Stored | None:
        try:
            return msgspec.convert(values, kind)
        except msgspec.ValidationError as error:
            self._file.pass_over((*self._key, name), error)
            return None
