"""Each stage of each model and method as a unit, and the switches that call the selected one."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.physics.jit.fields import overlaid, record, wheels
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.units import Switch, Unit
from racer.physics.layout import PATCH, RING, TIRE, TREAD
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS, NATIVE, SLOTS, Slots
from racer.physics.tire.interface import Part, SlipMethod, TireModel


def _area(part: Part) -> str:
    return "set" if isinstance(part, TireModel) else "method_set"


@functools.cache
def _tire_type(part: Part) -> np.dtype[np.void]:
    own = record(getattr(part, "tables", []), wheels(*part.defaults))
    return overlaid(TIRE, _area(part), [(_area(part), own)])


def coefficients_in(tires: NDArray[np.void], part: Part) -> NDArray[np.void]:
    """Return a view of a part's coefficients in an array of TIRE records, by name and wheel."""
    return tires.view(_tire_type(part))[_area(part)]


def _arguments(stage: str, tire: Any, patch: Any) -> tuple[Any, ...]:
    return (tire, TREAD, ArrayOf(RING), patch, float) if stage == "roll" else (tire, patch)


@functools.cache
def unit_of(part: Part, stage: str) -> Unit | None:
    if (function := getattr(part, stage)) is None:
        return None
    scratch = "model_scratch" if isinstance(part, TireModel) else "method_scratch"
    types = _arguments(stage, _tire_type(part), overlaid(PATCH, scratch, part.scratch))
    made = Unit(function, types)
    made.recipe = (unit_of, (part, stage)) if part.code else (_bundled_unit, (part.key, stage))
    return made


def _bundled_unit(key: str, stage: str) -> Unit | None:
    return unit_of(MODEL_SLOTS.get(key) or METHOD_SLOTS.get(key), stage)


def tire_units(model: TireModel, method: SlipMethod) -> list[Unit]:
    """Return the units that this pair runs."""
    stages = ["prepare", "curves", "overturn", *["combine", "roll"] * (method is NATIVE)]
    found = [*(unit_of(model, s) for s in stages), *(unit_of(method, s) for s in ("ask", "mix"))]
    return [each for each in found if each]


def _switch(slots: Slots[Any], stage: str) -> Callable[..., None]:
    def choose(slot: int) -> Unit | None:
        return unit_of(slots.parts[slot], stage)

    return Switch(f"{__name__}.{stage}", SLOTS, choose, *_arguments(stage, TIRE, PATCH))


prepare, curves, combine, overturn, roll = (
    _switch(MODEL_SLOTS, stage) for stage in ("prepare", "curves", "combine", "overturn", "roll")
)
ask, mix = (_switch(METHOD_SLOTS, stage) for stage in ("ask", "mix"))
