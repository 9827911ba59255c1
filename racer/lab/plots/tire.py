"""Figures of a tire's curves, with any number of tires, models and methods on the same axes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from racer.config.errors import InputError, number, quoted
from racer.lab.plots.figures import Where, colour, figure
from racer.tires.tire import Tire, TireForces, choose_method

_DASHES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))
_ENVELOPE_ANGLES = (2, 5, 12)  # deg
_CLOSE_NEAR_ZERO = np.sinh(np.linspace(-4.5, 4.5, 241)) / np.sinh(4.5)


@dataclass(frozen=True)
class Variant:
    tire: Tire
    method: int | str
    gamma: float = 0.0  # rad
    raw: bool = False

    def forces(self, fz: ArrayLike, kappa: ArrayLike, alpha_deg: ArrayLike) -> TireForces:
        return self.tire.forces(fz, kappa, np.radians(alpha_deg), self.gamma, self.method, self.raw)

    @property
    def parts(self) -> tuple[str, str, str]:
        method = choose_method(self.method, self.tire.set, raw=self.raw)
        model = self.tire.model + " (derived)" * bool(self.tire.derivation)
        return self.tire.name, model, f"method {method.label}"


class _Plotter:
    """One variant is coloured by load or angle. Several are coloured each, and dashed by those."""

    def __init__(self, variants: Sequence[Variant], loads: Sequence[float]) -> None:
        self.variants, self.loads = variants, loads
        self.load = loads[len(loads) // 2]

    def _family(
        self, axes: Any, labels: Sequence[str], curve: Callable[[Variant, int], tuple[Any, Any]]
    ) -> None:
        alone = len(self.variants) == 1
        for n, label in enumerate(labels):
            dashes = "-" if alone else _DASHES[(n - len(labels) // 2) % len(labels) % len(_DASHES)]
            for v, variant in enumerate(self.variants):
                # The earlier are wider, so that curves which agree can all be seen.
                width = 1.6 if alone else 3 - 2 * v / (len(self.variants) - 1)
                shade = colour(n if alone else v)
                axes.plot(*curve(variant, n), color=shade, linestyle=dashes, linewidth=width)
            axes.plot(
                [], [], color=colour(n) if alone else "#555555", linestyle=dashes, label=label
            )
        axes.legend(fontsize=8.5)

    def _by_load(self, axes: Any, slips: Any, force: Callable[[Variant, float], Any]) -> None:
        labels = [f"Fz {load:.0f} N" for load in self.loads]
        self._family(axes, labels, lambda variant, n: (slips, force(variant, self.loads[n])))

    def _by_angle(self, axes: Any, curve: Callable[[TireForces], tuple[Any, Any]]) -> None:
        self._family(
            axes,
            [f"α −{angle}°" for angle in _ENVELOPE_ANGLES],
            lambda v, n: curve(v.forces(self.load, _CLOSE_NEAR_ZERO, -_ENVELOPE_ANGLES[n])),
        )

    def fx(self, axes: Any) -> None:
        kappa = 0.5 * _CLOSE_NEAR_ZERO
        self._by_load(axes, kappa, lambda variant, load: variant.forces(load, kappa, 0).fx)
        axes.set(title="Longitudinal force", xlabel="Slip ratio κ", ylabel="Fx [N]")

    def fy(self, axes: Any) -> None:
        alpha = np.linspace(-20, 20, 201)
        self._by_load(axes, alpha, lambda variant, load: variant.forces(load, 0, alpha).fy)
        axes.set(title="Lateral force", xlabel="Slip angle α [deg]", ylabel="Fy [N]")

    def mz(self, axes: Any) -> None:
        alpha = np.linspace(-20, 20, 201)
        self._by_load(axes, alpha, lambda variant, load: variant.forces(load, 0, alpha).mz)
        axes.set(title="Aligning moment", xlabel="Slip angle α [deg]", ylabel="Mz [N m]")

    def envelope(self, axes: Any) -> None:
        peaks, turn = self.variants[0].forces(self.load, 0, 0), np.linspace(0, math.pi, 91)
        ellipse = peaks.peak_x * np.cos(turn), peaks.peak_y * np.sin(turn)
        axes.fill(*ellipse, color="#000000", alpha=0.06, linewidth=0, label="Friction ellipse")
        self._by_angle(axes, lambda forces: (forces.fx, forces.fy))
        axes.legend(fontsize=8.5, ncols=4, loc="upper center", columnspacing=1, handlelength=1.6)
        axes.set(
            xlabel="Fx [N], as κ goes from −1 to 1", ylabel="Fy [N]", ylim=(0, 1.25 * peaks.peak_y)
        )
        axes.locator_params("x", nbins=5)
        axes.set_title(f"Combined-slip envelope at {self.load:.0f} N")

    def combined(self, axes: Any) -> None:
        self._by_angle(axes, lambda forces: (_CLOSE_NEAR_ZERO, forces.fy))
        axes.set(xlabel="Slip ratio κ", ylabel="Fy [N]", xlim=(-0.6, 0.6))
        axes.set_title(f"Side force lost to κ at {self.load:.0f} N")

    def psi(self, axes: Any) -> None:
        kappa, alpha = np.meshgrid(np.linspace(-0.3, 0.3, 121), np.linspace(-16, 16, 121))
        for n, variant in enumerate(self.variants):
            # ψ does not depend on the method, so take the quickest.
            psi = variant.tire.forces(
                self.load, kappa, np.radians(alpha), variant.gamma, "none"
            ).psi
            if n == 0:
                levels = np.linspace(0, 2, 9)
                shades = axes.contourf(
                    kappa, alpha, psi, levels, cmap="bone_r", extend="max", alpha=0.7
                )
                axes.figure.colorbar(shades, ax=axes, label="ψ", pad=0.01)
            line = colour(n if len(self.variants) > 1 else 1)
            axes.contour(kappa, alpha, psi, [1], colors=line, linewidths=2)
        axes.set(xlabel="Slip ratio κ", ylabel="Slip angle α [deg]")
        axes.set_title("ψ: outside the line, the whole patch slides")


PANELS = ("fx", "fy", "mz", "envelope", "combined", "psi")


def plot_tires(
    path: Where,
    variants: Sequence[Variant],
    loads: Sequence[float] = (),
    panels: Sequence[str] = PANELS,
) -> Any:
    """Draw the panels. Loads [N] are 0.5, 1 and 1.5 of the first tire's nominal unless given."""
    for panel in sorted({*panels} - {*PANELS}):
        raise InputError(f"there is no panel {quoted(panel)}. Choose from: {', '.join(PANELS)}")
    loads = [number("a load", load, 1, 1e7) for load in loads]
    loads = sorted(loads) or [share * variants[0].tire.nominal_load for share in (0.5, 1, 1.5)]
    variants = list({(id(v.tire), v.parts): v for v in variants}.values())
    differs = [len(set(part)) > 1 for part in zip(*(v.parts for v in variants), strict=True)]
    common = [part for part, own in zip(variants[0].parts, differs, strict=True) if not own]
    common += [f"camber {math.degrees(variants[0].gamma):.3g}°"] * bool(variants[0].gamma)
    columns = min(len(panels), 2 if len(panels) == 4 else 3)
    rows = math.ceil(len(panels) / columns)
    with figure(path, ", ".join(common), 4.7 * columns + 0.6, 3.8 * rows + 0.7) as sheet:
        plotter = _Plotter(variants, loads)
        for n, panel in enumerate(panels, 1):
            getattr(plotter, panel)(sheet.add_subplot(rows, columns, n))
        if len(variants) > 1:
            lines = [
                sheet.axes[0].plot([], [], color=colour(n), linewidth=3)[0]
                for n in range(len(variants))
            ]
            names = [
                ", ".join(p for p, own in zip(v.parts, differs, strict=True) if own) or v.tire.name
                for v in variants
            ]
            sheet.legend(
                lines, names, loc="outside lower center", ncols=min(len(names), 2 * columns)
            )
    return sheet
