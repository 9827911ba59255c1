"""A Racer car's tires, as Pacejka 89 sets. Their loads are in kN and their angles in degrees."""

import math
from collections.abc import Iterator, Mapping

from racer.config.document import Document
from racer.formats.ini.axles import Axle
from racer.formats.ini.importer import Draft, Importer
from racer.formats.ini.stance import Corner
from racer.physics.registry import MODELS_BY_NAME

_MODEL = MODELS_BY_NAME["pacejka89"]
_HIGH_LOAD = 5  # times the static load: what wings and a kerb may together put on a tire
_PLAIN_SET = {  # a road tire with a friction coefficient near 1
    "a0": 1.35, "a1": -25.0, "a2": 1100.0, "a3": 1300.0, "a4": 7.0, "a7": -0.5,
    "b0": 1.6, "b1": -25.0, "b2": 1180.0, "b4": 220.0, "b8": 0.3,
    "c0": 2.4, "c1": -2.5, "c2": -2.5, "c3": -1.5, "c4": -3.0, "c9": -2.0,
}  # fmt: skip


def _coefficients(axle: Axle) -> dict[str, float]:
    importer = axle.importer
    read = {name: axle.given(f"wheel{{}}.pacejka.{name}") for name in _MODEL.defaults}
    for alias, name in _MODEL.aliases.items():
        if read[name] is None:
            read[name] = axle.given(f"wheel{{}}.pacejka.{alias}")
    given = {name: value for name, value in read.items() if value is not None}
    if not given:
        importer.doubts.append(
            f"{importer.place(axle.key('wheel{}.pacejka'))}: there are no coefficients, so the "
            f"{axle.name} tire is a plain one of ours"
        )
        return _PLAIN_SET
    for name in _MODEL.required:
        if name not in given:
            raise importer.missing(axle.key(f"wheel{{}}.pacejka.{name}"))
        if given[name] == 0:
            raise importer.error(axle.key(f"wheel{{}}.pacejka.{name}"), "may not be 0")
    if missing := [name for name in read if name not in given]:
        importer.assume(f"the {axle.name} tire has no {', '.join(missing)}: took 0")
    return given


def _camber_thrust(c: Mapping[str, float], load: float) -> float:
    """Return the side force toward the lean [N/deg], at a load in kN."""
    cornering = c["a3"] * math.sin(2 * math.atan(load / c["a4"]))
    return cornering * c["a8"] + (c["a111"] * load + c["a112"]) * load


def _flaws(c: Mapping[str, float], static_load: float) -> Iterator[str]:
    """Say where a set stops being a tire, for a static load in kN."""
    highest = _HIGH_LOAD * static_load
    light, heavy = c["b4"] < 0, c["b3"] * highest + c["b4"] < 0  # the sign is that of b3 f + b4
    if light or heavy:
        where = "at every load"
        if light != heavy:
            where = f"{'below' if light else 'above'} {abs(c['b4'] / c['b3']):.1f} kN"
        yield f"its longitudinal stiffness is negative {where}. Its size is used"
    for direction, slope, start in (("longitudinal", "b1", "b2"), ("lateral", "a1", "a2")):
        if c[slope] * c[start] < 0 and (zero := -c[start] / c[slope]) < highest:
            yield (
                f"its {direction} peak turns negative above {zero:.1f} kN. Forces stop changing "
                f"with load from {_MODEL.peak_load(c, 1000 * static_load) / 1000:.1f} kN"
            )
    if (thrust := _camber_thrust(c, static_load)) < 0:
        yield f"its camber thrust has the wrong sign: {-thrust:.0f} N a degree, away from the lean"


def convert_tire(importer: Importer, corner: Corner, car_name: str) -> Document:
    axle, tire = corner.axle, Draft(importer)
    tire.put("name", f"{car_name} {axle.name}")
    tire.put("model", _MODEL.name)
    tire.put("radius", corner.radius, axle.key("wheel{}.radius"))
    width = axle.number("wheel{}.width", 0.2)
    tire.put("width", importer.held(f"the {axle.name} tire's width", width, 0.01, 2))
    tire.put("nominal_load", float(round(corner.load)), "body.mass")
    tire.put("vertical_stiffness", corner.tire_rate, axle.key("wheel{}.tire_rate"))
    tire.put("rolling_radius", [0.0, 0.0, 0.0])  # Racer rolls on the unloaded radius
    theirs = "wheel{}.rolling_coeff"
    tire.put("rolling_resistance", axle.number(theirs, 0.012), axle.key(theirs))

    lengths = []
    for direction, default in (("long", 0.25), ("lat", 0.5)):
        own = f"tire_model_{axle.name}.relaxation_length_{direction}"
        key = own if importer.has(own) else f"tire_model.relaxation_length_{direction}"
        lengths.append(importer.held(key, importer.number(key, default), 0.001, 10))
    tire.put("relaxation_length", lengths)
    for ours, theirs, scale, least, most in (
        ("optimal_slip_ratio", "optimal_slipratio", 1, 0.001, 1),
        ("optimal_slip_angle_deg", "optimal_slipangle", 180 / math.pi, 0.05, 45),
    ):
        optimum = scale * (axle.given(f"wheel{{}}.pacejka.{theirs}") or 0)
        if least <= optimum <= most:
            tire.put(ours, optimum)
        else:
            importer.assume(f"the {axle.name} tire has no usable {theirs}: method 3 takes its peak")

    coefficients = _coefficients(axle)
    for name, value in coefficients.items():
        tire.put(f"{_MODEL.name}.{name}", value, axle.key(f"wheel{{}}.pacejka.{name}"))
    whole_set, load = {**_MODEL.defaults, **coefficients}, corner.load / 1000
    importer.warnings += [f"the {axle.name} tire: {flaw}" for flaw in _flaws(whole_set, load)]
    # Racer 0.5 never leans a tire with the body, so such terms do no harm there. Here, roll
    # would add grip to the outer tire, and that more roll, until the car threw itself over.
    if _camber_thrust(whole_set, 2 * load) < 0:
        static = min(abs(axle.given("wheel{}.camber") or 0.0), 20.0)
        tire.put("max_camber_deg", static)
        importer.assume(
            f"the {axle.name} tire feels no more than its static camber, {static:g}°, so that "
            "its reversed thrust cannot roll the car over"
        )
    return tire.document()
