"""The tires' heat, pressure and wear, and the water on the road."""

from functools import partial
from typing import Any

from racer.formats.library import AXLES
from racer.game.app.drive_screen import DriveScreen
from racer.game.menus.settings import meaning
from racer.render.menus.rows import Choice, Heading, Page, Row, Slider, Toggle
from racer.sim.build.rubber import pressures_of


def condition_page(game: DriveScreen) -> Page:
    def change(key: str, value: Any) -> None:
        if game.apply({key: value}):
            game.attempt(lambda: game.sides.share({key: value}))

    def slider(key: str, label: str, most: float, step: float, unit: str, scale: float = 1) -> Row:
        table, name = key.split(".")
        now = scale * getattr(getattr(game.sim.setup.settings, table), name)
        move = lambda value: change(key, value / scale)  # noqa: E731
        return Slider(label, now, 0, max(most, now), step, move, unit, help=meaning(key))

    def pressure(axle: int) -> Row:
        key = f"tire.{AXLES[axle]}.condition.cold_pressure"
        cold, usual, _ = pressures_of(game.sim.build.tires[axle])
        return Slider(
            f"Cold pressure, {AXLES[axle]}",
            game.tuning.waiting.get(key, cold) / 1000,
            max(min(0.4 * usual, cold) // 1000, 20),
            min(max(1.5 * usual, cold) // 1000, 1500),
            5,
            lambda kpa: game.tuning.set(key, 1000 * kpa),
            "kPa",
            help=f"It is best at {usual / 1000:.0f} kPa when hot. A change fits new tires.",
            clear=partial(game.tuning.reset, key),
        )

    def rows() -> list[Row]:
        physics = game.sim.setup.settings.physics
        on, start = "physics.tire_condition", "physics.tires_start"
        found: list[Row] = [
            Toggle("Heat and wear", physics.tire_condition, partial(change, on), help=meaning(on))
        ]
        if physics.tire_condition:
            begin, about = partial(change, start), "A change fits new tires."
            found += [
                Choice("Tires start", physics.tires_start, ("cold", "warm"), begin, help=about),
                *map(pressure, range(2)),
                slider("physics.wear_rate", "Rate of wear", 20, 1, "times"),
            ]
        return [
            *found,
            Heading("Water"),
            slider("environment.wetness", "Wet road", 1, 0.1, "%"),
            slider("environment.water_depth", "Standing water", 5, 0.1, "mm", 1000),
        ]

    return Page("Condition and weather", rows)
