"""A random road after ISO 8608.

Along it, heights have the spectral density G(n) = G0 (n / 0.1 m⁻¹)⁻², from 0.011 to 2.83 cycles a
metre. G0 is 16 cm³ in class A, and four times as much in each next one. The surface is isotropic,
so two tracks y apart have the correlation x K1(x), with x = 2 π n y and K1 a Bessel function.
"""

import numpy as np

from racer.config.track import Roughness
from racer.formats.crg import Crg

GRADES, CLASS_A = "ABCDE", 16e-6  # m³
BAND = 0.011, 2.83  # cycles a metre
_SPACING, _WIDTH, _COLUMNS = 0.05, 4.0, 81  # m; m


def rough_road(roughness: Roughness) -> Crg:
    from scipy.linalg import toeplitz
    from scipy.special import k1

    random, count = np.random.default_rng(roughness.seed), round(roughness.length / _SPACING)
    waves, offsets = (
        np.fft.rfftfreq(count, _SPACING),
        np.linspace(-_WIDTH / 2, _WIDTH / 2, _COLUMNS),
    )
    inside = (BAND[0] <= waves) & (waves <= BAND[1])
    density = (
        inside * CLASS_A * 4 ** GRADES.index(roughness.grade) * (0.1 / waves.clip(BAND[0])) ** 2
    )
    parts = np.zeros((_COLUMNS, len(waves)), complex)
    for k in np.flatnonzero(inside):
        x = 2 * np.pi * waves[k] * (offsets[1:] - offsets[0])
        mixing = np.linalg.cholesky(toeplitz([1, *x * k1(x)]))
        parts[:, k] = mixing @ random.standard_normal((_COLUMNS, 2)) @ (1, 1j) / 2**0.5
    heights = np.fft.irfft(parts * count * np.sqrt(density * waves[1] / 2), count).T
    along = np.arange(count, dtype=float) * _SPACING
    return Crg(
        np.column_stack([along, 0 * along]), along, offsets, heights - heights[0].mean(), False
    )
