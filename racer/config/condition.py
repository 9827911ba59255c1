"""How a tire warms, wears and meets water. The defaults are those of a road tire."""

from typing import Annotated

from racer.config.schema import Section, about

Pressure = Annotated[float, about("", 20_000, 1_500_000)]


class Condition(Section, frozen=True):
    pressure: Annotated[
        Pressure | None,
        about("Inflation pressure of the curves; by default the set's, or 240000 [Pa]"),
    ] = None
    cold_pressure: Annotated[
        Pressure | None,
        about("Cold pressure; by default it reaches `pressure` when 18 K warmer [Pa]"),
    ] = None
    best_celsius: Annotated[float, about("Tread temperature of peak grip [°C]", 0, 150)] = 60.0
    window: Annotated[
        float,
        about("Temperature offset from the best at which half of `drop` is lost [K]", 10, 500),
    ] = 70.0
    drop: Annotated[float, about("Share of grip lost far from the best temperature", 0, 0.9)] = 0.2
    tread: Annotated[float, about("Wearable tread depth [m]", 0.001, 0.03)] = 0.007
    base: Annotated[float, about("Rubber thickness under the wearable tread [m]", 0.001, 0.03)] = (
        0.002
    )
    fill: Annotated[float, about("Share of the tread that is rubber; 1 is a slick", 0.3, 1)] = 0.7
    abrasion: Annotated[
        float,
        about("Wear: rubber lost per unit of slip energy, at the best temperature [m³/J]", 0, 1e-8),
    ] = 3e-11
    rim_share: Annotated[float, about("The rim's radius over the tire's", 0.3, 0.9)] = 0.7
    carcass_mass: Annotated[
        Annotated[float, about("", 0.1, 500)] | None,
        about("Carcass mass; by default from the tire's size [kg]"),
    ] = None
    wet_loss: Annotated[
        Annotated[float, about("", 0, 0.9)] | None,
        about("Share of grip lost on a wet road; by default 0.2, or 0.4 for a slick"),
    ] = None
