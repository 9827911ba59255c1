"""A tire in the kernel's terms, on a car or alone on the flat-belt rig."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from racer.common import Numbers
from racer.config.tire import TireDescription
from racer.physics.layout import PATCH, RING, TIRE, TREAD
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS, NATIVE
from racer.physics.tire.combined_slip import uncombined
from racer.physics.tire.dispatch import coefficients_in
from racer.physics.tire.interface import Coefficients, SlipMethod, TireModel
from racer.physics.tire.rig import FOUR_POINTS, RIG_POINT, measure_tire
from racer.physics.tire.user_kernels import LOAD_SHARES, MEASURED
from racer.tires.carcass import lay_carcass
from racer.tires.compiling import compile_tire, refuse_non_finite

GREATEST_CAMBER = 0.35  # rad; fitted camber terms run wild far outside their data
_OFFSET_FADE = 0.1  # of nominal load, below which a curve's shifts fade out
_POINTS_A_CALL = 4096  # the kernel cannot be interrupted, and the bristles are slow
_PROBED_SLIPS = np.append(1e-5, np.geomspace(0.01, 1, 47))
_PEAK_WITHIN = 0.5, math.tan(math.radians(20))  # κ and tan α


@dataclass(frozen=True)
class TireSet:
    """A tire with one model's coefficients, all of them."""

    tire: TireDescription
    model: TireModel
    coefficients: Coefficients

    @classmethod
    def filled(cls, tire: TireDescription, model: TireModel, given: Coefficients) -> "TireSet":
        """Return the set with defaults for the coefficients that are not given."""
        named = {model.aliases.get(name, name): value for name, value in given.items()}
        return cls(tire, model, {name: named.get(name, v) for name, v in model.defaults.items()})

    @classmethod
    def own(cls, tire: TireDescription) -> "TireSet":
        return cls.filled(tire, tire.own_model, tire.table(tire.own_model))

    @property
    def rated_load(self) -> float:
        """Return the load [N] that the tire's curves are centred on."""
        return self.tire.nominal_load * self.tire.table(self.tire.own_model).get("LFZO", 1.0)

    @property
    def has_native(self) -> bool:
        model = self.model
        return bool(model.roll or (model.combine and model.can_combine(self.coefficients)))

    def mount(self, tires: Any, wheels: slice, load: float, method: SlipMethod, raw: bool) -> None:
        """Fill an array of one TIRE record for some wheels, which carry `load` [N] at rest."""
        self._fill(tires, wheels, load, method, raw)
        if self.model.tables:
            measured = coefficients_in(Rig(self, uncombined.METHOD)._tires, self.model)
            for name in MEASURED:
                coefficients_in(tires, self.model)[name][0, :, wheels] = measured[name][
                    0, :, wheels
                ]

    def _fill(self, tires: Any, wheels: slice, load: float, method: SlipMethod, raw: bool) -> None:
        tire, table = self.tire, tires[0]
        compile_tire(self.model, method)
        table["raw"], table["native"] = raw, method is NATIVE
        table["model"], table["method"] = MODEL_SLOTS.slot(self.model), METHOD_SLOTS.slot(method)
        table["rolls"] = method is NATIVE and self.model.roll is not None
        table["bristles"][wheels] = table["rolls"] * self.model.bristles(self.coefficients)
        peak_load = self.model.peak_load(self.coefficients, tire.nominal_load)
        camber_limit = (
            GREATEST_CAMBER if tire.max_camber_deg is None else math.radians(tire.max_camber_deg)
        )
        load_limit = min(tire.max_load or math.inf, max(peak_load, 0.1 * tire.nominal_load))
        lay_carcass(table, wheels, tire)
        values = {
            "side": 1.0,
            "load_limit": 1e12 if raw else min(load_limit, 20 * self.rated_load),
            "sin_camber_limit": 1.0 if raw else math.sin(camber_limit),
            "offset_fade": 1.0 if raw else 1 / (_OFFSET_FADE * tire.nominal_load),
        }
        values["relaxation_x"], values["relaxation_y"] = tire.relaxation_length
        if method.needs_optimal_slips:
            values["optimal_kappa"], values["optimal_tan_alpha"] = self.optimal_slips(load)
        for name, value in values.items():
            table[name][wheels] = value
        of_method = {name: tire.table(method).get(name, v) for name, v in method.defaults.items()}
        for part, coefficients in ((self.model, self.coefficients), (method, of_method)):
            laid = coefficients_in(tires, part)
            for name, value in coefficients.items():
                laid[name][0, wheels] = value

    def peak_slips(self, load: float, share: float = 1 - 1e-9) -> tuple[float, float]:
        """Return the κ and tan α at which the pure forces first reach a share of their peaks."""
        rig, sweep = Rig(self, uncombined.METHOD), np.linspace(0, 1, 2001)[1:]
        kappa, t = (np.outer((1, -1), limit * sweep) for limit in _PEAK_WITHIN)
        points = rig.measure(load, kappa, t)
        swings = [abs(points[f][0] - points[f][1]) for f in ("fx", "fy")]  # so that offsets cancel
        x, y = (np.argmax(swing >= share * swing.max()) for swing in swings)
        return float(kappa[0, x]), float(t[0, y])

    def optimal_slips(self, load: float) -> tuple[float, float]:
        """Return the file's optimal κ and tan α, or else those of the peaks at this load."""
        (kappa, t), angle = self.peak_slips(load), self.tire.optimal_slip_angle_deg
        return self.tire.optimal_slip_ratio or kappa, math.tan(math.radians(angle)) if angle else t


class Rig:
    """Runs one set through the car's own tire kernels, in steady state and not mirrored."""

    def __init__(self, tire_set: TireSet, method: SlipMethod, raw: bool = False) -> None:
        self._tires, self._patches = np.zeros(1, TIRE), np.zeros(1, PATCH)
        tire_set._fill(self._tires, slice(4), tire_set.rated_load, method, raw)
        self._tires["spin_mass"] = np.inf  # the rig holds the wheel's speed
        self._treads = np.zeros(1, TREAD)
        self._rings = np.zeros(4 * self._tires["bristles"].any(), RING)
        self._model = tire_set.model
        self.change({})

    def change(self, coefficients: Coefficients) -> None:
        laid = coefficients_in(self._tires, self._model)
        for name, value in coefficients.items():
            laid[name] = value
        if self._model.tables:
            for name, values in zip(MEASURED, self._peaks_and_stiffnesses(), strict=True):
                laid[name] = values[:, None]

    def _peaks_and_stiffnesses(self) -> list[Numbers]:
        """Read them off the pure curves of a model that does not state them, at LOAD_SHARES."""
        usual = self._tires.copy()
        self._tires["method"], self._tires["native"] = METHOD_SLOTS.slot(uncombined.METHOD), False
        loads = np.maximum(LOAD_SHARES * self._tires["nominal_load"][0, 0], 1)[:, None, None]
        slips = np.outer((1, -1), _PROBED_SLIPS)
        points = self.measure(loads, slips, slips)
        self._tires[...] = usual
        refuse_non_finite(self._model, points)
        peaks = [np.ptp(points[force], axis=(1, 2)) / 2 for force in ("fx", "fy")]
        starts = [abs(np.diff(points[force][..., 0])[:, 0]) for force in ("fx", "fy")]
        return [*peaks, *(start / (2 * _PROBED_SLIPS[0]) for start in starts)]

    def measure(
        self,
        load: ArrayLike,
        kappa: ArrayLike = 0.0,
        tan_alpha: ArrayLike = 0.0,
        sin_camber: ArrayLike = 0.0,
        grip: ArrayLike = 1.0,
        pressure: ArrayLike = 0.0,
    ) -> NDArray[np.void]:
        """Return RIG_POINT records in the shape that the arguments broadcast to."""
        given = np.broadcast_arrays(load, kappa, tan_alpha, sin_camber, grip, pressure)
        count, fields = given[0].size, RIG_POINT.itemsize // 8
        table = np.zeros((-(-count // 4) * 4, fields))
        for column, values in enumerate(given):  # RIG_POINT begins with them
            table[:count, column] = values.ravel()
        by_field = table.reshape(-1, 4, fields).transpose(0, 2, 1).copy()
        fours = by_field.reshape(-1).view(FOUR_POINTS)
        for first in range(0, len(fours), _POINTS_A_CALL // 4):
            some = fours[first : first + _POINTS_A_CALL // 4]
            measure_tire(self._tires, self._treads, self._rings, self._patches, some)
        by_point = by_field.transpose(0, 2, 1).reshape(-1)
        return by_point.view(RIG_POINT)[:count].reshape(given[0].shape)
