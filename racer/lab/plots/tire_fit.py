"""A fit's figure: data and fit by force, load and camber, and the residuals."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.lab.plots.figures import Where, colour, figure
from racer.tires.rig import TireSet
from racer.tires.samples import Samples, predicted

_MOST_DOTS = 5000  # of one force
_MOST_LOADS, _MOST_CAMBERS = 6, 4
_FEWEST = 5  # rows of a curve
_DOTS: Any = {"linewidths": 0, "rasterized": True}


def levels_of(values: Numbers, most: int, least_gap: float) -> NDArray[np.intp]:
    """Number the steps at which a rig held a value. One that it swept is cut into thirds."""
    marks = np.quantile(values, np.linspace(0.01, 0.99, 40))  # without the moves between steps
    gaps = np.diff(marks)
    widest = np.sort(gaps.argsort()[::-1][: most - 1])
    cuts = (marks[:-1] + gaps / 2)[widest[gaps[widest] > max(least_gap, 0.06 * np.ptp(marks))]]
    if not len(cuts) and np.ptp(marks) > 6 * least_gap:
        cuts = np.quantile(values, (1 / 3, 2 / 3))
    return cuts.searchsorted(values)


def plot_fit(
    path: Where, fitted: TireSet, samples: Samples, residuals: Mapping[str, Numbers]
) -> Any:
    loads = levels_of(samples.fz, _MOST_LOADS, 0.05 * float(np.median(samples.fz)))
    cambers = levels_of(samples.gamma, _MOST_CAMBERS, np.radians(0.4))
    title, count = f"{fitted.tire.name}, fitted as {fitted.model.name}", cambers.max() + 1
    with figure(path, title, 4.7 * len(residuals) + 0.6, 3.1 * count + 3) as sheet:
        ratios = [3] * count + [2]
        grid = sheet.subplots(
            count + 1, len(residuals), sharex="col", squeeze=False, height_ratios=ratios
        )
        for (force, miss), (*above, below) in zip(residuals.items(), grid.T, strict=True):
            shown = np.zeros(len(miss), bool)
            shown[(known := np.flatnonzero(np.isfinite(miss)))[:: len(known) // _MOST_DOTS + 1]] = (
                True
            )
            unit, pure = "N m" if force == "mz" else "N", samples.pure(force)
            below.scatter(
                _slip(force, samples)[shown & ~pure], miss[shown & ~pure], 4, "#bbbbbb", **_DOTS
            )
            for (camber, axes), load in itertools.product(enumerate(above), range(loads.max() + 1)):
                rows = shown & (cambers == camber) & (loads == load)
                rows &= pure if (shown & pure & samples.slipping(force)).any() else True
                if (rows & samples.slipping(force)).sum() >= _FEWEST:
                    _plot_curve(axes, force, fitted, samples[rows], colour(load))
                    below.scatter(_slip(force, samples)[rows], miss[rows], 4, colour(load), **_DOTS)
            for camber, axes in enumerate(above):
                angle = round(np.degrees(np.median(samples.gamma[cambers == camber])), 1) + 0.0
                axes.set(
                    title=f"{force.title()} at {angle:g}° of camber",
                    ylabel=f"{force.title()} [{unit}]",
                )
                if axes.lines:
                    axes.legend(fontsize=8.5)
                else:
                    axes.text(0.5, 0.5, "Not swept", ha="center", transform=axes.transAxes)
            below.axhline(0, color="#333333", linewidth=0.8)
            below.set(
                title=f"Residuals: RMS {np.sqrt(np.nanmean(miss**2)):.3g} {unit}",
                xlabel="Slip ratio κ" if force == "fx" else "Slip angle α [deg]",
                ylabel=f"Fit less data [{unit}]",
            )
        said = "Dots: data. Lines: the fit at their median load. Grey residuals: combined slip."
        sheet.supxlabel(said, x=0.01, ha="left", fontsize=9, color="#555555", wrap=True)
    return sheet


def _slip(force: str, samples: Samples) -> Numbers:
    return samples.kappa if force == "fx" else np.degrees(samples.alpha)


def _plot_curve(axes: Any, force: str, fitted: TireSet, data: Samples, shade: str) -> None:
    axes.scatter(_slip(force, data), getattr(data, force), 9, shade, alpha=0.35, **_DOTS)
    columns = {name: np.full(200, np.median(values)) for name, values in vars(data).items()}
    swept = "kappa" if force == "fx" else "alpha"
    columns[swept] = np.linspace(getattr(data, swept).min(), getattr(data, swept).max(), 200)
    line = Samples(**columns)
    label = f"Fz {line.fz[0]:.0f} N"
    axes.plot(_slip(force, line), predicted(fitted, line)[force], color=shade, lw=1.3, label=label)
