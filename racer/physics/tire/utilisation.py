"""ψ: how much of the slip that makes the whole patch slide is in use."""

from racer.physics.jit.kernels import leaf
from racer.physics.jit.lanes import Lanes, maximum, minimum
from racer.physics.jit.maths import hypot

PSI_CAP = 10.0  # for display; a locked wheel reaches 1e7


@leaf
def tread_ratio(kappa: Lanes) -> Lanes:
    """Return tread speed over road speed, kept above zero for a locked wheel."""
    return maximum(abs(1.0 + kappa), 1e-6)


@leaf
def shown_psi(kappa: Lanes, tan_alpha: Lanes, lx: Lanes, ly: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Return ψx, ψy and ψ for limit slips lx and ly, each capped."""
    psi_x = abs(kappa) / (tread_ratio(kappa) * lx)
    psi_y = abs(tan_alpha) / (tread_ratio(kappa) * ly)
    return minimum(psi_x, PSI_CAP), minimum(psi_y, PSI_CAP), minimum(hypot(psi_x, psi_y), PSI_CAP)


@leaf
def brush_secant(psi: Lanes) -> Lanes:
    """Return U = 3 - 3p + p², with p = minimum(ψ, 1). A brush's force is its peak times p U."""
    p = minimum(psi, 1.0)
    return 3.0 + p * (p - 3.0)


@leaf
def sliding_load_share(psi: Lanes) -> Lanes:
    """Return S = p² (3 - 2p), the share of the load on the sliding part of the patch."""
    p = minimum(psi, 1.0)
    return p * p * (3.0 - 2.0 * p)


@leaf
def sliding_force_share(psi: Lanes) -> Lanes:
    """Return θ = p (3 - 2p) / U, the share of a pure-slip force that comes from sliding."""
    p = minimum(psi, 1.0)
    return p * (3.0 - 2.0 * p) / brush_secant(p)


@leaf
def tread_slips(kappa: Lanes, tan_alpha: Lanes, direction: Lanes) -> tuple[Lanes, Lanes]:
    """Return the tread's deflection per metre that it rolls. `direction` is ±1 of travel."""
    per_tread = 1.0 / tread_ratio(direction * kappa)
    return kappa * per_tread, -tan_alpha * per_tread
