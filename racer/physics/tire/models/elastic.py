"""What the spring, the brush, Fiala and Dugoff share: two slip stiffnesses and a friction ellipse.

With r the load over the nominal load, and d = r - 1:

    Kx = kx r / (1 + kx_fade d + kx_fade2 d²)        and Ky likewise [N per unit slip]
    μx = mu + mu_slope d        μy = mu_y_ratio μx + mu_y_slope d

With only `kx`, `ky` and `mu`, that is the classical brush: one friction limit, and stiffnesses in
proportion to the load.
"""

import numpy as np

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, maximum
from racer.physics.tire.fit_plan import FitStage, Guess, LoadSweep, Traits
from racer.physics.tire.interface import Coefficients, load_of_greatest_peak, main_coefficients

_FADES = ("kx_fade", "kx_fade2", "ky_fade", "ky_fade2")
DEFAULTS = {"kx": 0.0, "ky": 0.0, "mu": 0.0, "mu_slope": 0.0, "mu_y_ratio": 1.0, "mu_y_slope": 0.0}
DEFAULTS |= dict.fromkeys(_FADES, 0.0)
REQUIRED = ("kx", "ky", "mu")
SLIDERS = main_coefficients("mu", "mu_y_ratio", "kx", "ky") | {"mu": "Grip"}
RANGES = {"kx": (10.0, 1e8), "ky": (10.0, 1e8), "mu": (0.01, 10.0), "mu_y_ratio": (0.1, 10.0)}
RANGES |= {"mu_slope": (-2.0, 1.0), "mu_y_slope": (-2.0, 2.0)} | dict.fromkeys(_FADES, (-3.0, 3.0))
_LEAST_DIVISOR = 0.25  # far from the nominal load, the polynomial may reach zero


@leaf
def stiffness_shares(tire: Record, patch: Record) -> tuple[Lanes, Lanes]:
    """Return Kx and Ky over those of a classical brush at this load."""
    c, d = tire.set, patch.fz / tire.nominal_load - 1.0
    along, across = 1.0 + (c.kx_fade + c.kx_fade2 * d) * d, 1.0 + (c.ky_fade + c.ky_fade2 * d) * d
    return 1.0 / maximum(along, _LEAST_DIVISOR), 1.0 / maximum(across, _LEAST_DIVISOR)


@leaf
def prepare_wheels(tire: Record, patch: Record) -> Lanes:
    """Write the peaks and stiffnesses, and return the load over the nominal load."""
    c, ratio = tire.set, patch.fz / tire.nominal_load
    mu = maximum(c.mu + c.mu_slope * (ratio - 1.0), 0.001)
    mu_y = maximum(c.mu_y_ratio * mu + c.mu_y_slope * (ratio - 1.0), 0.001)
    patch.peak_x, patch.peak_y = mu * patch.grip * patch.fz, mu_y * patch.grip * patch.fz
    along, across = stiffness_shares(tire, patch)
    patch.stiffness_x, patch.stiffness_y = c.kx * ratio * along, c.ky * ratio * across
    return ratio


@stage
def prepare(tire: Record, patch: Record) -> None:
    prepare_wheels(tire, patch)


def peak_load(c: Coefficients, nominal_load: float) -> float:
    mu_y, slope_y = c["mu_y_ratio"] * c["mu"], c["mu_y_ratio"] * c["mu_slope"] + c["mu_y_slope"]
    parabolas = (c["mu"] - c["mu_slope"], c["mu_slope"]), (mu_y - slope_y, slope_y)
    return nominal_load * load_of_greatest_peak(*parabolas)


def matching(tire: LoadSweep, nominal_load: float) -> Coefficients:
    """Return the set that has a tire's peaks and stiffnesses across load."""
    ratio = tire.load / nominal_load
    found: dict[str, float] = {}
    for name, stiffness in (("kx", tire.stiffness_x), ("ky", tire.stiffness_y)):
        compliance = ratio / stiffness
        square, linear, level = np.polyfit(ratio - 1, compliance, 2, w=1 / compliance)
        found |= {name: 1 / level, f"{name}_fade": linear / level, f"{name}_fade2": square / level}
    slope_x, mu_x = np.polyfit(ratio - 1, tire.peak_x / tire.load, 1)
    slope_y, mu_y = np.polyfit(ratio - 1, tire.peak_y / tire.load, 1)
    found |= {"mu": mu_x, "mu_slope": slope_x, "mu_y_ratio": mu_y / mu_x}
    found["mu_y_slope"] = slope_y - slope_x * mu_y / mu_x
    # Rounded, so that every processor arrives at the same set.
    return {n: float(f"{np.clip(round(v, 8), *RANGES[n]):.8g}") + 0.0 for n, v in found.items()}


def fit_plan(tire: Traits) -> list[FitStage]:
    def guess(name: str, start: float, spread: float) -> dict[str, Guess]:
        least, most = RANGES[name]
        return {name: Guess(min(max(start, least), most), spread, least, most)}

    along = guess("kx", tire.stiffness_x, tire.stiffness_x) | guess("mu", tire.mu_x, 1)
    along |= guess("mu_slope", tire.mu_slope, 0.15)
    along |= guess("kx_fade", 0, 0.3) | guess("kx_fade2", 0, 0.2)
    across = guess("ky", tire.stiffness_y, tire.stiffness_y) | guess("mu_y_slope", 0, 0.1)
    across |= guess("mu_y_ratio", tire.mu_y / tire.mu_x, 0.3)
    across |= guess("ky_fade", 0, 0.5) | guess("ky_fade2", 0, 0.3)
    return [FitStage(("fx", "fy"), along | across)]
