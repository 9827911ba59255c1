"""How a model tells the fitter which coefficients to look for, and where to start."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Traits(NamedTuple):
    """A tire in a few numbers, at its nominal load."""

    load: float  # N
    radius: float  # m
    mu_x: float  # peak force over load
    mu_y: float
    mu_slope: float  # change of their mean when the load doubles
    stiffness_x: float  # N per unit κ
    stiffness_y: float  # N per unit tan α
    trail: float  # m, at small slip


class LoadSweep(NamedTuple):
    """A tire's peaks [N] and slip stiffnesses [N per unit slip] at some loads, with no camber."""

    load: NDArray[np.float64]
    peak_x: NDArray[np.float64]
    peak_y: NDArray[np.float64]
    stiffness_x: NDArray[np.float64]
    stiffness_y: NDArray[np.float64]


class Guess(NamedTuple):
    """A starting value, and how far from it a real tire's may well lie."""

    start: float
    spread: float
    least: float = -math.inf
    most: float = math.inf


class FitStage(NamedTuple):
    forces: tuple[str, ...]  # of "fx", "fy" and "mz"
    guesses: Mapping[str, Guess]
    combined: bool = False  # these shape the model's own combined slip
    # Terms that only tell left from right, or driving from braking. They need slip of both signs.
    odd_in_alpha: tuple[str, ...] = ()
    odd_in_kappa: tuple[str, ...] = ()


def near_zero(**spreads: float) -> dict[str, Guess]:
    return {name: Guess(0.0, spread) for name, spread in spreads.items()}
