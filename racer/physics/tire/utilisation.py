"""ψ: how much of the slip that makes the whole patch slide is in use."""

from racer.physics.compile import leaf
from racer.physics.maths import hypot

PSI_CAP = 10.0  # for display; a locked wheel reaches 1e7


@leaf
def tread_ratio(kappa: float) -> float:
    """Return tread speed over road speed, kept above zero for a locked wheel."""
    return max(abs(1.0 + kappa), 1e-6)


@leaf
def shown_psi(kappa: float, tan_alpha: float, lx: float, ly: float) -> tuple[float, float, float]:
    """Return ψx, ψy and ψ for limit slips lx and ly, each capped."""
    psi_x = abs(kappa) / (tread_ratio(kappa) * lx)
    psi_y = abs(tan_alpha) / (tread_ratio(kappa) * ly)
    return min(psi_x, PSI_CAP), min(psi_y, PSI_CAP), min(hypot(psi_x, psi_y), PSI_CAP)


@leaf
def brush_secant(psi: float) -> float:
    """Return U = 3 - 3p + p², with p = min(ψ, 1). A brush's force is its peak times p U."""
    p = min(psi, 1.0)
    return 3.0 + p * (p - 3.0)


@leaf
def sliding_load_share(psi: float) -> float:
    """Return S = p² (3 - 2p), the share of the load on the sliding part of the patch."""
    p = min(psi, 1.0)
    return p * p * (3.0 - 2.0 * p)


@leaf
def sliding_force_share(psi: float) -> float:
    """Return θ = p (3 - 2p) / U, the share of a pure-slip force that comes from sliding."""
    p = min(psi, 1.0)
    return p * (3.0 - 2.0 * p) / brush_secant(p)


@leaf
def tread_slips(kappa: float, tan_alpha: float, direction: float) -> tuple[float, float]:
    """Return the tread's deflection per metre that it rolls. `direction` is ±1 of travel."""
    per_tread = 1.0 / tread_ratio(direction * kappa)
    return kappa * per_tread, -tan_alpha * per_tread
