"""Every tire model and combined-slip method. Flags, keys and tests all start from here.

A kernel knows each by its slot. A user's own takes the next free one, in this process only.
"""

from typing import Generic, TypeVar

from racer.physics.tire.combined_slip import (
    gafvert,
    genta,
    similarity,
    slip_vector,
    uncombined,
    vector,
)
from racer.physics.tire.interface import Part, SlipMethod, TireModel, ask_pure
from racer.physics.tire.models import (
    brush,
    dugoff,
    fiala,
    mf52,
    mf61,
    pacejka89,
    pacejka94,
    spring3d,
    tmeasy,
)

NATIVE = SlipMethod(
    "native",
    "The model's own combined slip, or else 8",
    title="The model's own",
    number=101,
    ask=ask_pure,
    mix=None,
)
DEFAULT_METHOD = gafvert.METHOD

MODELS = (
    pacejka89.MODEL,
    pacejka94.MODEL,
    mf52.MODEL,
    mf61.MODEL,
    spring3d.MODEL,
    brush.MODEL,
    tmeasy.MODEL,
    fiala.MODEL,
    dugoff.MODEL,
)
METHODS = (
    genta.METHOD,
    vector.METHOD,
    uncombined.METHOD,
    slip_vector.METHOD,
    gafvert.METHOD,
    similarity.METHOD,
    NATIVE,
)

MODELS_BY_NAME = {model.name: model for model in MODELS}
SLOTS = 4096

AnyPart = TypeVar("AnyPart", bound=Part)


def usual_method(model: TireModel) -> SlipMethod:
    """A model that rolls its own tread, or a user's, is meant to be driven whole."""
    return NATIVE if model.roll or model.digest else DEFAULT_METHOD


class Slots(Generic[AnyPart]):
    def __init__(self, bundled: tuple[AnyPart, ...]) -> None:
        self.parts = list(bundled)
        self._by_key = {part.key: slot for slot, part in enumerate(bundled)}

    def get(self, key: object) -> AnyPart | None:
        return (
            self.parts[self._by_key[key]] if isinstance(key, str) and key in self._by_key else None
        )

    def slot(self, part: AnyPart) -> int:
        return self._by_key[part.key]

    def add(self, part: AnyPart) -> AnyPart:
        """Return the part that is kept. One with its code takes the place of one without."""
        if part.key not in self._by_key:
            if len(self.parts) == SLOTS:
                raise OverflowError(f"one process can hold {SLOTS} models, and as many methods")
            self.parts.append(part)
            self._by_key[part.key] = len(self.parts) - 1
        elif self.parts[self.slot(part)].code is None:
            self.parts[self.slot(part)] = part
        return self.parts[self.slot(part)]


MODEL_SLOTS: Slots[TireModel] = Slots(MODELS)
METHOD_SLOTS: Slots[SlipMethod] = Slots(METHODS)


def bundled_part(kind: type[Part], key: str) -> Part | None:
    return MODEL_SLOTS.get(key) if kind is TireModel else METHOD_SLOTS.get(key)
