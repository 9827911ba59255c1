"""What the spring and the brush share: two slip stiffnesses and one friction limit.

`kx` and `ky` [N per unit slip] hold at the nominal load, and grow in proportion to the load, as a
brush's do. Friction is `mu` at the nominal load, and changes by `mu_slope` when the load doubles.
"""

from racer.physics.compile import Record, leaf
from racer.physics.lanes import Lanes, maximum
from racer.physics.tire.fit_plan import FitStage, Guess, Traits
from racer.physics.tire.parts import Coefficients, load_of_greatest_peak

DEFAULTS = {"kx": 0.0, "ky": 0.0, "mu": 0.0, "mu_slope": 0.0}
REQUIRED = ("kx", "ky", "mu")
RANGES = {"kx": (10.0, 1e8), "ky": (10.0, 1e8), "mu": (0.01, 10.0), "mu_slope": (-1.0, 0.0)}


@leaf
def prepare_wheels(tire: Record, patch: Record) -> Lanes:
    """Write the peaks and stiffnesses, and return the load over the nominal load."""
    c, ratio = tire.set, patch.fz / tire.nominal_load
    mu = maximum(c.mu + c.mu_slope * (ratio - 1.0), 0.001)
    patch.peak_x = patch.peak_y = mu * patch.grip * patch.fz
    patch.stiffness_x, patch.stiffness_y = c.kx * ratio, c.ky * ratio
    return ratio


def peak_load(c: Coefficients, nominal_load: float) -> float:
    return nominal_load * load_of_greatest_peak((c["mu"] - c["mu_slope"], c["mu_slope"]))


def fit_plan(tire: Traits) -> list[FitStage]:
    guesses = {
        "kx": Guess(tire.stiffness_x, tire.stiffness_x, *RANGES["kx"]),
        "ky": Guess(tire.stiffness_y, tire.stiffness_y, *RANGES["ky"]),
        "mu": Guess((tire.mu_x + tire.mu_y) / 2, 1, *RANGES["mu"]),
        "mu_slope": Guess(min(max(tire.mu_slope, -1.0), 0.0), 0.15, *RANGES["mu_slope"]),
    }
    return [FitStage(("fx", "fy"), guesses)]
