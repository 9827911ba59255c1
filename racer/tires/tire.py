"""A tire in one model, and its steady forces."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from racer.common import Numbers
from racer.config.errors import InputError, warn
from racer.config.settings import AUTO, find_method, find_model
from racer.config.tire import TireDescription
from racer.formats.sources import Sources
from racer.formats.user_code import named_part
from racer.physics.registry import DEFAULT_METHOD, NATIVE, usual_method
from racer.physics.tire.interface import Coefficients, SlipMethod, TireModel
from racer.tires.carcass import Rolling, rolling
from racer.tires.derive import Derivation, derive
from racer.tires.pressures import check_inflation, check_pressure
from racer.tires.rig import Rig, TireSet

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from racer.lab.tire_fit import FitReport

RIGHT_ANGLE = 1.5708  # rad, as files round it


@dataclass(frozen=True)
class TireForces:
    """ISO 8855 tire axes: a positive slip angle gives a negative fy."""

    fx: Numbers  # N
    fy: Numbers  # N
    mz: Numbers  # N m
    mx: Numbers  # N m
    psi_x: Numbers
    psi_y: Numbers
    psi: Numbers
    peak_x: Numbers  # N, of the pure curves at this load and camber
    peak_y: Numbers
    stiffness_x: Numbers  # N per unit κ
    stiffness_y: Numbers  # N per unit tan α


def choose_method(choice: int | str, *sets: TireSet, raw: bool = False) -> SlipMethod:
    """Return the method that these tires will run: `native` falls back to 8 where it must."""
    model = sets[0].model
    if choice == AUTO:
        return usual_method(model)
    method = find_method(choice)
    has_native = bool(model.combine or model.roll) if raw else all(s.has_native for s in sets)
    return DEFAULT_METHOD if method is NATIVE and not has_native else method


class Tire:
    """A tire in one model."""

    report: "FitReport | None" = None  # of the fit that made it

    def __init__(
        self,
        description: TireDescription,
        model: str = AUTO,
        coefficients: Coefficients | None = None,
    ) -> None:
        """`coefficients`, as a recording has them, take the place of the file's or derived ones."""
        chosen = description.own_model if model == AUTO else find_model(model)
        self.description = description
        self.derivation: Derivation | None = None  # how the set was made, if the file lacks it
        if coefficients is not None:
            self.set = TireSet.filled(description, chosen, coefficients)
            return
        check_inflation(description)
        if description.has_set(chosen):
            self.set = TireSet.filled(description, chosen, description.table(chosen))
        else:
            self.set, self.derivation = derive(description, chosen)

    @classmethod
    def load(
        cls,
        tire: str | os.PathLike[str],
        model: str | TireModel = AUTO,
        settings: Mapping[str, Any] | None = None,
    ) -> "Tire":
        """Load a bundled name, or a .toml or .tir file. Settings are like {"tire.LMUY": 0.7}."""
        sources = Sources.read().changed(settings or {}).changed({"tire_model": model})
        loaded = cls(sources.tire(tire), sources.settings.get("physics", "tire_model"))
        sources.warn_of_idle_changes(loaded.description, loaded.set.model)
        return loaded

    @classmethod
    def fit(
        cls,
        *sources: str | os.PathLike[str],
        model: str | TireModel = "mf52",
        where: str | Sequence[str] = (),
        axes: str | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> "Tire":
        """Fit a model to rig data or to another tire, as `racer tire fit` does."""
        from racer.lab.tire_fit import fit_files

        chosen = Sources.read().changed(settings or {}).changed({"tire_model": model})
        report = fit_files(
            sources, chosen, None, axes, [where] if isinstance(where, str) else where
        )
        fitted = report.fit.tire_set
        tire = cls(fitted.tire, fitted.model.key, fitted.coefficients)
        tire.report = report
        return tire

    def plot(
        self,
        path: str | os.PathLike[str] | None = None,
        others: Sequence["Tire"] = (),
        method: int | str | SlipMethod = NATIVE.name,
        loads: Sequence[float] = (),
        gamma: float = 0.0,
        panels: Sequence[str] = (),
    ) -> "Figure":
        """Return the figure of `racer tire plot`, with any other tires. A path saves it."""
        from racer.lab.plots.tire import PANELS, Variant, plot_tires

        variants = [Variant(tire, named_part(method), gamma) for tire in (self, *others)]
        return plot_tires(path, variants, loads, panels or PANELS)

    @property
    def name(self) -> str:
        return self.description.name

    @property
    def model(self) -> str:
        return self.set.model.name

    @property
    def coefficients(self) -> dict[str, float]:
        return dict(self.set.coefficients)

    @property
    def nominal_load(self) -> float:
        return self.set.rated_load

    def forces(
        self,
        fz: ArrayLike,
        kappa: ArrayLike = 0.0,
        alpha: ArrayLike = 0.0,
        gamma: ArrayLike = 0.0,
        method: int | str | SlipMethod = NATIVE.name,
        raw: bool = False,
        grip: ArrayLike = 1.0,
        pressure: ArrayLike = 0.0,
    ) -> TireForces:
        """Return the steady forces at 20 m/s, not mirrored. The arguments broadcast.

        Args:
            fz: Load [N].
            kappa: Slip ratio; -1 is locked.
            alpha, gamma: Slip angle and camber [rad], each within ±π/2.
            method: A combined-slip method, by number or name.
            raw: Turn off our guards, to compare with another program's plain equations.
            grip: The road's; 1 is the surface that the tire was measured on.
            pressure: Inflation [Pa], for mf61; 0 takes the set's own.
        """
        load, slip, angle, camber, road, inflation = _checked(
            fz=(fz, -1e9, 1e9),
            kappa=(kappa, -1e9, 1e9),
            alpha=(alpha, -RIGHT_ANGLE, RIGHT_ANGLE),
            gamma=(gamma, -RIGHT_ANGLE, RIGHT_ANGLE),
            grip=(grip, 1e-4, 100),
            pressure=(pressure, 0, 1e8),
        )
        nominal = self.set.coefficients.get("NOMPRES", 0)
        check_pressure("the pressure", inflation, nominal)
        if inflation.any() and not nominal:
            warn(f"the pressure has no effect: {self.name} as {self.model} has no NOMPRES")
        rig = Rig(self.set, choose_method(named_part(method), self.set, raw=raw), raw)
        tan_alpha = np.sin(angle) / np.maximum(np.cos(angle), 1e-9)
        points = rig.measure(load, slip, tan_alpha, np.sin(camber), road, inflation)
        return TireForces(*(points[name].copy()[()] for name in TireForces.__dataclass_fields__))

    def rolling(
        self,
        fz: ArrayLike,
        speed: ArrayLike = 20.0,
        fx: ArrayLike = 0.0,
        fy: ArrayLike = 0.0,
        gamma: ArrayLike = 0.0,
    ) -> Rolling:
        """Return the rolling resistance, the radii and the patch's length, at the set's pressure.

        The forces are in N, the speed in m/s and the camber in rad. They broadcast.
        """
        given = _checked(
            fz=(fz, 0, 1e9),
            speed=(speed, 0, 1000),
            fx=(fx, -1e9, 1e9),
            fy=(fy, -1e9, 1e9),
            gamma=(gamma, -RIGHT_ANGLE, RIGHT_ANGLE),
        )
        return rolling(self.description, *given)

    def __repr__(self) -> str:
        return f"<Tire {self.name!r} as {self.model}>"


def _checked(**arguments: tuple[ArrayLike, float, float]) -> tuple[Numbers, ...]:
    try:
        arrays = np.broadcast_arrays(*(np.asarray(v, float) for v, _, _ in arguments.values()))
    except (TypeError, ValueError, OverflowError) as error:
        names = ", ".join(arguments)
        raise InputError(f"{names} must be numbers, or arrays that broadcast: {error}") from None
    for (name, (_, least, most)), array in zip(arguments.items(), arrays, strict=True):
        outside = array[~((least <= array) & (array <= most))]
        if outside.size:
            unit = " rad" if most == RIGHT_ANGLE else ""
            raise InputError(f"{name} must be from {least:g} to {most:g}{unit}, not {outside[0]:g}")
    return tuple(arrays)
