import numpy as np


def analytic_brush(kappa, t, kx=80000, ky=60000, peak=4000, a=0.075):
    """Return Fx, Fy and Mz of a brush with parabolic pressure and one friction limit."""
    r, n = np.maximum(abs(1 + kappa), 1e-6), np.maximum(np.hypot(kappa, t), 1e-300)
    p = np.minimum(np.hypot(kx * kappa, ky * t) / (3 * peak * r), 1)
    gripping, sliding = (1 - p) ** 2, peak * p * p * (3 - 2 * p)
    return np.array([
        kx * kappa / r * gripping + sliding * kappa / n,
        -ky * t / r * gripping - sliding * t / n,
        a * gripping * (ky * t / r * (1 - 4 * p) / 3 + 3 * peak * p * p * t / n),
    ])  # fmt: skip
