"""What is shown and heard of a race, in the game and in a replay."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from racer.config.car import Car
from racer.game.core.titles import titles_of
from racer.render.overlays.panel import Competitor, Standings
from racer.render.scene import CarLook, Channels, ShownCar
from racer.sim.build import Build
from racer.sim.field import Grid
from racer.sim.results import SETUP_KEYS


@functools.lru_cache(maxsize=2)
def looks_of(grid: Grid) -> list[CarLook]:
    """Return the opponents', each in its own paint."""
    looks = ((CarLook.of(each.build.setup), each.paint) for each in grid.entrants[1:])
    return [
        replace(look, body=structs.replace(look.body, color=paint or look.body.color))
        for look, paint in looks
    ]


@functools.lru_cache(maxsize=2)
def _differences(grid: Grid, own: Build) -> list[str]:
    """Say of each car what not all have."""
    setups = [titles_of(own), *(titles_of(each.build) for each in grid.entrants[1:])]
    keys = [key for key in SETUP_KEYS if len({setup[key] for setup in setups}) > 1]
    if len({(s["car"], s["tire"]) for s in setups}) == len({s["car"] for s in setups}):
        keys = [key for key in keys if key != "tire"]  # it goes with the car
    return [" · ".join(setup[key] for key in keys or ["car"]) for setup in setups]


def standings(grid: Grid, own: Build, cars: Sequence[Channels], followed: int = 0) -> Standings:
    """`cars` are in the grid's order."""
    looks = CarLook.of(own.setup), *looks_of(grid)
    named = zip(grid.entrants, _differences(grid, own), looks, cars, strict=False)
    listed = [Competitor(e.name, setup, ShownCar(look, now)) for e, setup, look, now in named]
    return Standings([listed.pop(followed), *listed], grid.laps, own.road.length)


def opponents_heard(grid: Grid | None, cars: Sequence[Channels]) -> list[tuple[Channels, Car]]:
    entrants = grid.entrants[1:] if grid else ()
    return [(now, each.build.setup.car) for now, each in zip(cars, entrants, strict=False)]
