"""The numbers of each tire's heat, wear and water."""

import math
from typing import Any

from racer.config.setup import Setup
from racer.physics.tire.condition import ATMOSPHERE, KELVIN
from racer.tires.tire import Tire

_USUAL_PRESSURE, _USUAL_RISE = 240_000.0, 18.0  # Pa; K
_CARCASS = 6.0 / (0.308 * 0.205)  # kg for each m of radius and of width
_WARM = 1.0, 0.85, 0.7  # of the way from the air to its best: the tread, the carcass and the gas


def tires_vary(setup: Setup) -> bool:
    weather = setup.settings.environment
    has_puddles = any(feature.water_depth for feature in setup.track.features)
    is_wet = weather.wetness or weather.water_depth or has_puddles
    return bool(setup.settings.physics.tire_condition or is_wet)


def pressures_of(tire: Tire) -> tuple[float, float, float]:
    """Return its cold and its usual pressure [Pa], and that of a set with terms for it, or 0."""
    own, given = tire.set.coefficients, tire.description.condition
    stated = tire.description.table(tire.description.own_model)
    usual = given.pressure or stated.get("INFLPRES") or stated.get("NOMPRES") or _USUAL_PRESSURE
    cold = (usual + ATMOSPHERE) / (1 + _USUAL_RISE / (20 + KELVIN)) - ATMOSPHERE
    in_set = (own.get("INFLPRES") or own["NOMPRES"]) if own.get("NOMPRES") else 0.0
    return given.cold_pressure or round(cold, -3), usual, in_set


def build_rubber(spec: Any, setup: Setup, tires: tuple[Tire, Tire]) -> None:
    physics, weather, rubber = setup.settings.physics, setup.settings.environment, spec["rubber"]
    spec["tire"]["varies"], rubber["heats"] = tires_vary(setup), physics.tire_condition
    rubber["puddles"] = any(feature.water_depth for feature in setup.track.features)
    rubber["air"], rubber["road"] = (air := weather.air_celsius), weather.road_celsius
    rubber["wetness"], rubber["water_depth"] = weather.wetness, weather.water_depth
    for tire, wheels in zip(tires, (slice(0, 2), slice(2, 4)), strict=True):
        radius, width, own = (
            getattr(tire.description, n) for n in ("radius", "width", "condition")
        )
        cold, usual, in_set = pressures_of(tire)
        volume = math.pi * radius**2 * (1 - own.rim_share**2) * width
        warmer = (own.best_celsius - air) * (physics.tires_start == "warm")
        values = {name: getattr(own, name) for name in ("tread", "base", "fill", "window", "drop")}
        values |= {
            "cold_pressure": cold,
            "usual_pressure": usual,
            "set_pressure": in_set,
            "rim_radius": own.rim_share * radius,
            "carcass_capacity": 1500 * (own.carcass_mass or _CARCASS * radius * width),
            "gas_capacity": 718 * (cold + ATMOSPHERE) * volume / (287 * (air + KELVIN)),
            "best": own.best_celsius,
            "abrasion": own.abrasion * physics.wear_rate,
            "wet_loss": (0.2 if own.fill < 1 else 0.4) if own.wet_loss is None else own.wet_loss,
        }
        for part, share in zip(("tread", "carcass", "gas"), _WARM, strict=True):
            values[f"first_{part}"] = air + share * warmer
        for name, value in values.items():
            rubber[name][wheels] = value
