"""How a tire warms, wears and meets water. The defaults are those of a road tire."""

from typing import Annotated

from racer.config.schema import Section, about

Pressure = Annotated[float, about("", 20_000, 1_500_000)]


class Condition(Section, frozen=True):
    pressure: Annotated[
        Pressure | None, about("That its curves hold for [Pa]; unless given, its set's, or 240000")
    ] = None
    cold_pressure: Annotated[
        Pressure | None,
        about("At the air's temperature [Pa]; unless given, what 18 K would raise to that"),
    ] = None
    best_celsius: Annotated[float, about("At which it grips most", 0, 150)] = 60.0
    window: Annotated[float, about("So far from that [K], it has lost half of `drop`", 10, 500)] = (
        70.0
    )
    drop: Annotated[float, about("Share of its grip that is lost far from its best", 0, 0.9)] = 0.2
    tread: Annotated[float, about("Depth that can wear [m]", 0.001, 0.03)] = 0.007
    base: Annotated[float, about("Of the rubber under that [m]", 0.001, 0.03)] = 0.002
    fill: Annotated[float, about("Share of the tread that is rubber; 1 is a slick", 0.3, 1)] = 0.7
    abrasion: Annotated[float, about("Rubber lost to slip, at its best [m³/J]", 0, 1e-8)] = 3e-11
    rim_share: Annotated[float, about("The rim's radius over the tire's", 0.3, 0.9)] = 0.7
    carcass_mass: Annotated[
        Annotated[float, about("", 0.1, 500)] | None, about("[kg]; unless given, by its size")
    ] = None
    wet_loss: Annotated[
        Annotated[float, about("", 0, 0.9)] | None,
        about("Share of its grip that a wet road takes; unless given, 0.2, or 0.4 of a slick"),
    ] = None
