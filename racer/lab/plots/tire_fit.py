"""A fit's figure: the data, the fit and what is left over, for each force."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.lab.plots.figures import colour, figure
from racer.tires.samples import Samples

_MOST_DOTS = 5000  # of one panel


def plot_fit(path: Path, title: str, samples: Samples, residuals: Mapping[str, Numbers]) -> None:
    with figure(path, title, 4.7 * len(residuals) + 0.6, 7.6) as sheet:
        grid = sheet.subplots(2, len(residuals), sharex="col", squeeze=False, height_ratios=(2, 1))
        for (force, miss), (above, below) in zip(residuals.items(), grid.T, strict=True):
            rows = np.flatnonzero(np.isfinite(miss))
            rows = rows[:: len(rows) // _MOST_DOTS + 1]
            _plot_force(above, below, force, samples[rows], miss[rows])


def _plot_force(above: Any, below: Any, force: str, samples: Samples, miss: Numbers) -> None:
    slip = samples.kappa if force == "fx" else np.degrees(samples.alpha)
    values, pure = getattr(samples, force), samples.pure(force)
    unit, name = "N m" if force == "mz" else "N", force.title()
    above.scatter(slip, values, s=16, color="#bbbbbb", linewidths=0, label="Data", rasterized=True)
    for rows, label, shade in ((~pure, "combined slip", colour(4)), (pure, "pure slip", colour(0))):
        if rows.any():
            dots = {"s": 4, "color": shade, "linewidths": 0, "rasterized": True}
            above.scatter(slip[rows], (values + miss)[rows], label=f"Fit, {label}", **dots)
            below.scatter(slip[rows], miss[rows], **dots)
    above.legend(markerscale=2, fontsize=8.5)
    above.set(
        title=f"{name}: RMS residual {np.sqrt(np.mean(miss**2)):.3g} {unit}",
        ylabel=f"{name} [{unit}]",
    )
    below.axhline(0, color="#333333", linewidth=0.8)
    below.set(
        xlabel="Slip ratio κ" if force == "fx" else "Slip angle α [deg]",
        ylabel=f"Fit less data [{unit}]",
    )
