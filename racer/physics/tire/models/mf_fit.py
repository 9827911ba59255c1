"""Where a fit of Magic Formula 5.2 or 6.1 starts."""

from racer.physics.tire.fit_plan import FitStage, Guess, Traits, near_zero


def fit_plan(
    tire: Traits, fx: dict[str, Guess], fy: dict[str, Guess], mz: dict[str, Guess]
) -> list[FitStage]:
    """Return the stages for what both versions share, with one version's own guesses added."""
    slip_stiffness, cornering = tire.stiffness_x / tire.load, tire.stiffness_y / tire.load
    sharpness = cornering / tire.mu_y / 2
    longitudinal = {
        "PCX1": Guess(1.6, 0.4, 1.0, 2.0),
        "PDX1": Guess(tire.mu_x, 1, 0.001),
        "PDX2": Guess(tire.mu_slope, 0.15),
        "PDX3": Guess(0, 3, -20, 7),
        "PKX1": Guess(slip_stiffness, slip_stiffness, 0.001),
        **near_zero(PEX1=1, PEX2=0.5, PEX3=0.3, PEX4=0.3, PKX2=0.3 * slip_stiffness, PKX3=0.3),
        **near_zero(PHX1=0.005, PHX2=0.003, PVX1=0.03, PVX2=0.02),
    }
    lateral = {
        "PCY1": Guess(1.35, 0.4, 1.0, 2.0),
        "PDY1": Guess(tire.mu_y, 1, 0.001),
        "PDY2": Guess(tire.mu_slope, 0.15),
        "PDY3": Guess(0, 3, -20, 7),
        "PKY1": Guess(-cornering / 0.8, cornering, most=-0.001),  # sin(2 atan(1/2)) is 0.8
        "PKY2": Guess(2, 1, 0.2),
        "PKY3": Guess(0, 1, -2.5, 2.5),
        **near_zero(PEY1=1, PEY2=0.5, PEY3=0.3, PEY4=5, PHY1=0.005, PHY2=0.003),
        **near_zero(PVY1=0.03, PVY2=0.02, PVY3=0.5, PVY4=0.3),
    }
    moments = {
        "QBZ1": Guess(sharpness, sharpness, 0.001),
        "QBZ9": Guess(sharpness, 2 * sharpness, 0.0),
        "QCZ1": Guess(1.2, 0.3, 1.0, 2.0),
        "QDZ1": Guess(tire.trail / tire.radius, 0.1),
        "QEZ1": Guess(-1, 3),
        **near_zero(QBZ2=0.3 * sharpness, QBZ3=0.2 * sharpness, QBZ4=1, QBZ5=1),
        **near_zero(QDZ2=0.03, QDZ3=1, QDZ4=10, QDZ6=0.005, QDZ7=0.003, QDZ8=0.3, QDZ9=0.2),
        **near_zero(QEZ2=2, QEZ3=1, QEZ4=0.3, QEZ5=3),
        **near_zero(QHZ1=0.005, QHZ2=0.003, QHZ3=0.2, QHZ4=0.1),
    }
    weight_x = {
        "RBX1": Guess(13, 10, 0.1),
        "RBX2": Guess(10, 10),
        "RCX1": Guess(1, 0.2, 0.5, 1.5),
        **near_zero(REX1=1, REX2=0.5, RHX1=0.005),
    }
    weight_y = {
        "RBY1": Guess(10, 10, 0.1),
        "RBY2": Guess(8, 10),
        "RCY1": Guess(1, 0.2, 0.5, 1.5),
        "RVY4": Guess(15, 15),
        "RVY5": Guess(1.9, 0.5),
        "RVY6": Guess(10, 10),
        **near_zero(RBY3=0.02, REY1=1, REY2=0.5, RHY1=0.01, RHY2=0.005),
        **near_zero(RVY1=0.05, RVY2=0.03, RVY3=0.5),
    }
    return [
        FitStage(("fx",), longitudinal | fx, odd_in_kappa=("PEX4", "PVX1", "PVX2")),
        FitStage(("fy",), lateral | fy, odd_in_alpha=("PEY3", "PVY1", "PVY2")),
        FitStage(("fx",), weight_x, combined=True, odd_in_alpha=("RHX1",)),
        FitStage(("fy",), weight_y, True, ("RBY3",), ("RHY1", "RHY2")),
        FitStage(("mz",), moments | mz, odd_in_alpha=("QEZ4",)),
        FitStage(("mz",), near_zero(SSZ1=0.03, SSZ2=0.05, SSZ3=0.5, SSZ4=0.3), combined=True),
    ]
