"""A tire's contact patch, element by element, in the shape of Simbody's ContactDetail."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers


@dataclass(frozen=True)
class ContactPatch:
    """Every field is an array with one entry for each element; indexing gives one element.

    Vectors are in tire axes: x along the wheel's heading, y left, z up. Forces act on the tire.
    Compression and load are positive. Energy is tangential only.
    """

    which_surface: NDArray[np.intp]  # always 1, the tire
    element_id: NDArray[np.intp]  # row × columns + column; or 0 gripping and 1 sliding
    position: Numbers  # (x, y) from the middle of the patch [m]
    patch_frame: Numbers  # 4 × 4 pose in the world, with its origin on the road
    patch_half_dimensions: Numbers  # along x and y [m]
    patch_area: Numbers  # m²
    deformation: Numbers  # m
    deformation_rate: Numbers  # m/s
    slip_velocity: Numbers  # of the tread over the road [m/s]; zero while it grips
    slip_spin: Numbers  # about z [rad/s]; zero while it grips
    force: Numbers  # N
    moment: Numbers  # about z, at the element [N m]; a bristle has none
    peak_pressure: Numbers  # Pa
    potential_energy: Numbers  # J
    power_loss: Numbers  # W

    @property
    def sliding(self) -> NDArray[np.bool_]:
        return np.asarray(self.slip_velocity.any(axis=1))

    @property
    def total_force(self) -> Numbers:
        return self.force.sum(axis=0)

    @property
    def total_moment(self) -> float:
        """Return Mz about the middle of the patch [N m]."""
        (x, y), (fx, fy, _) = self.position.T, self.force.T
        return float((x * fy - y * fx + self.moment).sum())

    def __len__(self) -> int:
        return len(self.element_id)

    def __getitem__(self, element: int) -> Any:
        return SimpleNamespace(**{f.name: getattr(self, f.name)[element] for f in fields(self)})

    def __iter__(self) -> Iterator[Any]:
        return (self[element] for element in range(len(self)))
