"""Where two drives first differ, by more than each channel's tolerance."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.errors import number
from racer.physics.channels import CHANNEL_NAMES, CHANNELS, WHEELS
from racer.telemetry.container import as_stored
from racer.telemetry.log import UnknownChannelError

TOLERANCES = {  # by unit
    "s": 0.002, "m": 0.005, "m/s": 0.005, "m/s^2": 0.02, "rad": 0.001, "rad/s": 0.01, "rpm": 2.0,
    "N": 5.0, "N m": 0.5, "Pa": 1.0, "J": 50.0, "W": 50.0, "1": 0.005, "K": 0.1,
}  # fmt: skip
# Energies and the curves' peaks follow from the rest, and say less about the cause.
_DERIVED = np.array([c.unit == "J" or c.name.startswith("peak_") for c in CHANNELS])
_ROWS_AT_ONCE = 1000
_ROUNDING = 2e-7  # of a value, for float32


class Divergence(NamedTuple):
    t: float  # s
    channel: str
    a: float
    b: float
    tolerance: float

    def __str__(self) -> str:
        unit = CHANNELS[CHANNEL_NAMES.index(self.channel)].unit
        unit = "" if unit == "1" else f" {unit}"
        return (
            f"{self.channel} first differs at t = {self.t:.3f} s, by {self.b - self.a:+.4g}{unit}: "
            f"{self.b:.7g} against {self.a:.7g}, with a tolerance of {self.tolerance:g}"
        )


def tolerances_for(chosen: Mapping[str, Any] | None = None) -> Numbers:
    """Return each channel's tolerance. A name such as `fz` stands for all four wheels."""
    values = np.array([TOLERANCES[channel.unit] for channel in CHANNELS])
    for name, value in (chosen or {}).items():
        names = [name] if name in CHANNEL_NAMES else [f"{name}_{wheel}" for wheel in WHEELS]
        if names[0] not in CHANNEL_NAMES:
            raise UnknownChannelError(name)
        allowed = value if value == np.inf else number(f"the tolerance of {name}", value, 0)
        values[[CHANNEL_NAMES.index(each) for each in names]] = allowed
    return values


def first_divergence(
    a: Numbers, b: Numbers, tolerances: Numbers, stored: bool = False
) -> Divergence | None:
    """Compare rows of channels. Of those that differ first, name the furthest past its limit.

    `stored` says that `a` is from a recording, so that `b` is rounded likewise.
    """
    count = min(len(a), len(b))
    for first in range(0, count, _ROWS_AT_ONCE):
        rows = slice(first, min(first + _ROWS_AT_ONCE, count))
        if found := _first_of(a[rows], as_stored(b[rows]) if stored else b[rows], tolerances):
            return found
    return None


def _first_of(a: Numbers, b: Numbers, tolerances: Numbers) -> Divergence | None:
    with np.errstate(invalid="ignore"):
        limits = tolerances + _ROUNDING * abs(a) * (tolerances > 0)
        same = (abs(b - a) <= limits) | (a == b) | np.isnan(a)
    if same.all():
        return None
    row = int(same.all(axis=1).argmin())
    excess = np.nan_to_num(abs(b[row] - a[row]), nan=np.inf) / np.where(
        tolerances > 0, tolerances, tolerances_for()
    )
    telling = ~same[row] & ~_DERIVED
    place = int(np.where(telling if telling.any() else ~same[row], excess, -1).argmax())
    return Divergence(
        a[row, 0].item(),
        CHANNEL_NAMES[place],
        a[row, place].item(),
        b[row, place].item(),
        tolerances[place].item(),
    )
