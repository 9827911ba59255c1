"""Inflation pressures are in Pa. Those in kPa, bar or psi are caught here."""

import numpy as np
from numpy.typing import ArrayLike

from racer.config.errors import InputError, warn
from racer.config.tire import LEAST_PRESSURE, TireDescription
from racer.physics.registry import MODELS

_WIDEST_RATIO = 4.0  # to the nominal pressure; the formulas are far off well before
_IN_PASCALS = "Give it in Pa: 220 kPa, 2.2 bar and 32 psi are all 220000"


def check_pressure(name: str, given: ArrayLike, nominal: float) -> None:
    """Refuse a pressure that cannot be in the unit of NOMPRES. 0 stands for none."""
    pressures = np.ravel(given)
    least, most = (nominal / _WIDEST_RATIO, nominal * _WIDEST_RATIO) if nominal else (0, np.inf)
    for wrong in pressures[(pressures != 0) & ((pressures < least) | (pressures > most))][:1]:
        advice = _IN_PASCALS if nominal >= LEAST_PRESSURE else "Give NOMPRES and INFLPRES in Pa"
        raise InputError(f"{name} is {wrong:g}, where NOMPRES is {nominal:g} Pa. {advice}")


def check_inflation(tire: TireDescription) -> None:
    """Only the ratio of the two pressures counts, so a tire with both in kPa still runs rightly."""
    for table in map(tire.table, MODELS):
        now, nominal = table.get("INFLPRES", 0), table.get("NOMPRES", 0)
        check_pressure(f"{tire.name}: INFLPRES", now, nominal)
        if 0 < nominal < LEAST_PRESSURE:
            warn(f"{tire.name}: NOMPRES is {nominal:g}, which cannot be in Pa. {_IN_PASCALS}")
        if now and not nominal:
            warn(f"{tire.name}: INFLPRES has no effect, since there is no NOMPRES to compare it to")
