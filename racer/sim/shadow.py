"""Another setup's tires, run on a car's own slips, loads and cambers. They push nothing."""

import numpy as np
from numpy.typing import NDArray

from racer.physics.channels import CHANNEL_NAMES, TIRE_CHANNELS, WHEELS
from racer.sim.build import Build
from racer.sim.car_data import KEEP_CONTROLS, KernelCar, as_numbers, new_rows

_TIRE_PLACES = [
    CHANNEL_NAMES.index(f"{name}_{wheel}") for name in TIRE_CHANNELS for wheel in WHEELS
]


class Shadow:
    def __init__(self, build: Build, car: KernelCar) -> None:
        """Start from the car's present slips."""
        self.build, self._car = build, car.alone()
        self._car.refit(build.spec, car.road)

    def attached(self, rows: NDArray[np.void]) -> tuple[KernelCar, NDArray[np.void]]:
        """Return what `KernelCar.advance` takes. `rows` get only the tires' channels."""
        return self._car, rows

    def read(self, car: KernelCar) -> NDArray[np.float64]:
        """Return the car's channels now, with the shadow's tires in place of its own."""
        own, theirs = new_rows(1), new_rows(1)
        car.advance(KEEP_CONTROLS, 0, 0, np.zeros(1, np.int64), own, self.attached(theirs))
        return with_shadow_tires(as_numbers(own), as_numbers(theirs))[0]


def with_shadow_tires(
    rows: NDArray[np.float64], shadow_rows: NDArray[np.float64]
) -> NDArray[np.float64]:
    merged = rows.copy()
    merged[:, _TIRE_PLACES] = shadow_rows[:, _TIRE_PLACES]
    return merged
