"""The schema of a tire file. It has a table of coefficients for each model that it describes."""

import math
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

import msgspec

from racer.config.condition import Condition
from racer.config.document import Document
from racer.config.errors import hint, quoted
from racer.config.schema import File, about, describe
from racer.config.settings import AUTO, find_model
from racer.physics.registry import MODEL_SLOTS, MODELS, MODELS_BY_NAME
from racer.physics.tire.interface import CUSTOM, Part, TireModel

Length = Annotated[float, about("", 0.001, 10)]
Term = Annotated[float, about("", -100, 100)]

USUAL_ROLLING_RESISTANCE = 0.012
USUAL_RADIUS, USUAL_VERTICAL_STIFFNESS = 0.3, 200_000  # m; N/m
MOST_CAM_PAIRS = 30
LEAST_PRESSURE = 5000.0  # Pa; no tire runs on less, and none has this many kPa
_SIDE_FORCE_SIGN = ("PKY1", "PKY2", "PKY4", "LKY")  # their product has the cornering stiffness's
_NOT_ISO = (
    "with this sign the side force pushes the way the tire slides, as in the adapted SAE axes. "
    "Export the set in ISO axes, or fit its data again with `racer tire fit --axes adapted_sae`"
)


class TireDescription(File, kw_only=True, frozen=True):
    model: Annotated[str, about("The tire's own model; auto takes its first set")] = AUTO
    radius: Annotated[float, about("Unloaded radius [m]", 0.05, 3)]
    width: Annotated[float, about("Tread width [m]", 0.01, 2)] = 0.2
    nominal_load: Annotated[float, about("Nominal load: FNOMIN [N]", 10, 1e6)]
    max_load: (
        Annotated[float, about("Load cap: greater loads give the forces of this one [N]", 10, 1e8)]
        | None
    ) = None
    measured_load: (
        Annotated[
            float, about("Highest measured load, beyond which you are warned: FZMAX [N]", 10, 1e8)
        ]
        | None
    ) = None
    max_camber_deg: (
        Annotated[
            float, about("Camber cap: greater cambers give the forces of this one [deg]", 0, 20)
        ]
        | None
    ) = None
    side: Annotated[
        Literal["left", "right"],
        about("Side that the coefficients describe; the other side is mirrored"),
    ] = "left"
    vertical_stiffness: Annotated[float, about("Vertical stiffness [N/m]", 1e3, 1e8)] = (
        USUAL_VERTICAL_STIFFNESS
    )
    vertical_scale: Annotated[
        float, about("Multiplier on the vertical stiffness: LCZ", 0.1, 10)
    ] = 1
    vertical_rise: Annotated[
        float,
        about("Relative rise of vertical stiffness per relative rise in pressure: PFZ1", -1, 2),
    ] = 0
    vertical_damping: Annotated[float, about("Vertical damping [N s/m]", 0, 1e5)] = 200
    vertical_progression: Annotated[
        float,
        about("Quadratic term of the vertical spring: Q_FZ2", 0, 1e4),
    ] = 0
    vertical_speed_rise: Annotated[
        float, about("Relative rise of vertical stiffness at `reference_speed`: Q_V2", -1, 1)
    ] = 0
    vertical_fx_drop: Annotated[
        float,
        about("Loss of vertical stiffness with longitudinal force: Q_FCX", -2, 2),
    ] = 0
    vertical_fy_drop: Annotated[
        float,
        about("Loss of vertical stiffness with lateral force: Q_FCY", -2, 2),
    ] = 0
    free_radius: Annotated[float, about("Free radius at rest, over `radius`: Q_RE0", 0.9, 1.1)] = 1
    radius_growth: Annotated[
        float, about("Relative growth of the radius at `reference_speed`: Q_V1", 0, 0.1)
    ] = 0
    reference_speed: Annotated[
        float, about("Reference speed for Q_V1 and Q_V2: LONGVL [m/s]", 0.01, 1000)
    ] = 16.7
    rolling_radius: Annotated[
        tuple[Term, Term, Term], about("BREFF, DREFF and FREFF of the effective rolling radius")
    ] = (8, 0.25, 0.07)
    rolling_resistance: Annotated[
        float, about("Rolling resistance coefficient: torque over load and radius", -1, 1)
    ] = USUAL_ROLLING_RESISTANCE
    rolling_resistance_rise: Annotated[
        tuple[Term, Term, Term],
        about("Rise of rolling resistance per N of Fx, per m/s, and per (m/s)⁴"),
    ] = (0, 0, 0)
    rolling_load_power: Annotated[
        float, about("Exponent of load in the rolling resistance torque: QSY7", 0.1, 3)
    ] = 1
    rolling_pressure_power: Annotated[
        float, about("Exponent of pressure in the rolling resistance torque: QSY8", -3, 3)
    ] = 0
    rolling_camber: Annotated[
        float, about("Rolling resistance for each rad² of camber: QSY5", -100, 100)
    ] = 0
    rolling_camber_load: Annotated[
        float, about("Rolling resistance per rad² of camber and per nominal load: QSY6", -100, 100)
    ] = 0
    parking_torque: Annotated[
        float, about("Peak parking torque over radius and peak side force: QCRP1", 0, 2)
    ] = 0.2
    parking_scale: Annotated[float, about("Multiplies the parking torque: LMP", 0, 10)] = 1
    twist_stiffness: (
        Annotated[
            float,
            about(
                "Torsional stiffness when parked; by default 4 × nominal load × radius [N m/rad]",
                1,
                1e7,
            ),
        ]
        | None
    ) = None
    cam_length: Annotated[
        float, about("Half an enveloping cam's length, over the radius: ELLIPS_LENGTH", 0.2, 3)
    ] = 1
    cam_height: Annotated[
        float, about("Half an enveloping cam's height, over the radius: ELLIPS_HEIGHT", 0.2, 3)
    ] = 1
    cam_order: Annotated[
        float, about("Shape exponent of the enveloping cams; 2 is an ellipse: ELLIPS_ORDER", 1.2, 4)
    ] = 1.8
    cam_shift: Annotated[
        float,
        about("Spacing of the tandem cams, over the patch's length: ELLIPS_SHIFT", 0.1, 2),
    ] = 0.8
    cam_pairs: Annotated[
        int, about("Pairs of cams across the tread: ELLIPS_NWIDTH", 1, MOST_CAM_PAIRS)
    ] = 3
    patch_root: Annotated[
        float,
        about("Contact patch half-length over radius, per √(deflection / radius): Q_RA1", 0, 3),
    ] = 0
    patch_linear: Annotated[
        float, about("Contact patch half-length over radius, per deflection / radius: Q_RA2", 0, 5)
    ] = 0
    relaxation_length: Annotated[
        tuple[Length, Length],
        about("Longitudinal and lateral relaxation lengths, if the model has none [m]"),
    ] = (0.25, 0.5)
    half_length: (
        Annotated[
            float,
            about(
                "Patch half-length at nominal load; by default from Q_RA, or radius / 4 [m]",
                0.005,
                1,
            ),
        ]
        | None
    ) = None
    optimal_slip_ratio: (
        Annotated[
            float, about("Optimal slip ratio for method 3; by default that of the peak", 0.001, 1)
        ]
        | None
    ) = None
    optimal_slip_angle_deg: (
        Annotated[
            float, about("Optimal slip angle for method 3; by default that of the peak", 0.05, 45)
        ]
        | None
    ) = None

    condition: Condition = Condition()

    def table(self, model: Part) -> Mapping[str, float]:
        """Return the coefficients that the file gives for a model."""
        return getattr(self, model.table)

    def has_set(self, model: TireModel) -> bool:
        """Say whether the table is a whole set, and not just changes to a derived one."""
        if model.digest:
            return self.table(model).keys() >= model.defaults.keys()
        if not any(name in self.table(model) for name in model.required):
            return False
        # A part of a set is taken as changes, unless there is no other set to derive it from.
        is_alone = self.model == AUTO and not any(map(self._is_whole, MODELS))
        return self._is_whole(model) or self.model == model.name or is_alone

    def _is_whole(self, model: TireModel) -> bool:
        return all(name in self.table(model) or model.defaults[name] for name in model.required)

    @property
    def own_model(self) -> TireModel:
        return find_model(self.model)

    @property
    def inflation(self) -> float:
        """Return the pressure over the nominal one, which only an mf61 set has."""
        own = self.table(self.own_model) if self.model != AUTO else {}
        now, nominal = own.get("INFLPRES", 0), own.get("NOMPRES", 0)
        return now / nominal if now and nominal else 1.0

    @property
    def vertical_rate(self) -> float:
        """Return the vertical stiffness [N/m] as scaled, and at the tire's pressure."""
        by_pressure = max(1 + self.vertical_rise * (self.inflation - 1), 0.1)
        return self.vertical_stiffness * self.vertical_scale * by_pressure

    @property
    def rolling_terms(self) -> tuple[float, ...]:
        """Return the rolling resistance and its five rises, at the tire's pressure."""
        by_pressure = self.inflation**self.rolling_pressure_power
        by_camber = self.rolling_camber, self.rolling_camber_load
        terms = self.rolling_resistance, *self.rolling_resistance_rise, *by_camber
        return tuple(by_pressure * term for term in terms)

    def faults(self) -> Iterator[tuple[str, str]]:
        for model in MODELS:
            yield from _set_faults(model, self.table(model), self.has_set(model))
        if self.model == CUSTOM:
            yield (
                "model",
                "this tire is of a user's own model. Name that, as --tire-model FILE.py:NAME",
            )
        elif self.model != AUTO and not MODEL_SLOTS.get(self.model):
            yield "model", f"{quoted(self.model)} is unknown. {hint(self.model, MODELS_BY_NAME)}"
        elif self.model in (AUTO, *MODELS_BY_NAME) and not any(map(self.has_set, MODELS)):
            tables = ", ".join(f"[{name}]" for name in MODELS_BY_NAME)
            yield "model", f"the tire has no coefficients. Add `tir = FILE`, or one of {tables}"
        elif self.model != AUTO and not self.has_set(self.own_model):
            yield "model", f"there is no [{self.model}] set. Use tire_model to derive one"
        if self.nominal_load / (self.vertical_stiffness * self.vertical_scale) > 0.5 * self.radius:
            yield "vertical_stiffness", "is so low that the nominal load would flatten the tire"


def _set_faults(
    model: TireModel, table: Mapping[str, float], whole: bool
) -> Iterator[tuple[str, str]]:
    known = [*model.defaults, *model.aliases, *model.ignored]
    for name, value in table.items():
        least, most = model.ranges.get(name, (-1e9, 1e9))
        if name not in known:
            yield f"{model.name}.{name}", f"unknown coefficient. {hint(name, known)}"
        elif model.aliases.get(name) in table:
            yield f"{model.name}.{name}", f"means {model.aliases[name]}, which is also given"
        elif not least <= value <= most:
            yield f"{model.name}.{name}", f"must be from {least:g} to {most:g}, not {value:g}"
        elif name in model.counts and not value.is_integer():
            yield f"{model.name}.{name}", f"must be a whole number, not {value:g}"
    for name in model.required:
        if table.get(name, model.defaults[name] if whole else 1) == 0:
            yield f"{model.name}.{name}", "is needed, and may not be 0"
    if whole and math.prod(table.get(name, 1) for name in _SIDE_FORCE_SIGN) > 0 and "PKY1" in table:
        yield f"{model.name}.PKY1", _NOT_ISO
    for name in model.divisors:
        if table.get(name) == 0:
            yield f"{model.name}.{name}", "may not be 0"


TireFile: Any = msgspec.defstruct(
    "TireFile",
    [(name, dict[str, float], {}) for name in (*MODELS_BY_NAME, CUSTOM)],
    bases=(TireDescription,),
    module=__name__,
    kw_only=True,
)


def describe_tire(document: Document) -> TireDescription:
    tire = describe(document, TireFile)
    if tire.model != AUTO:
        return tire
    sets = (name for name in document.values if name in MODELS_BY_NAME)
    first = next(name for name in sets if tire.has_set(MODELS_BY_NAME[name]))
    return msgspec.structs.replace(tire, model=first)
