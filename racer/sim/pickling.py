"""Kernel records on their way to another process."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.physics.jit.fields import aligned_zeros
from racer.physics.layout import CAR, SPEC
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS

_SLOTS: dict[str, Any] = {"model": MODEL_SLOTS, "method": METHOD_SLOTS}


class Portable:
    """Unpickles as its CAR or SPEC records: aligned, and with the slots that parts have there."""

    def __init__(self, records: NDArray[np.void]) -> None:
        self._records = records

    def __reduce__(self) -> Any:
        tires = _tires(self._records)
        parts = {key: [slots.parts[n] for n in tires[key]] for key, slots in _SLOTS.items()}
        return _arrived, (self._records.dtype == CAR, self._records.view("u1").tobytes(), parts)


def _tires(records: Any) -> Any:
    return (records["spec"] if records.dtype == CAR else records)["tire"]


def _arrived(are_cars: bool, data: bytes, parts: dict[str, list[Any]]) -> NDArray[np.void]:
    records = aligned_zeros(len(parts["model"]), CAR if are_cars else SPEC)
    records.view("u1")[:] = np.frombuffer(data, "u1")
    for key, slots in _SLOTS.items():
        _tires(records)[key] = [slots.slot(part) for part in parts[key]]
    return records
