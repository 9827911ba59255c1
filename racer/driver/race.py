"""From the settings of a race to its grid."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

import numpy as np
from msgspec.structs import asdict

from racer.config.errors import InputError
from racer.config.settings import Aids, Opponent, Race
from racer.driver.lanes import Lanes, race_lanes
from racer.formats.sources import Sources
from racer.physics.driver.path_following import PILOT, WAYPOINT
from racer.physics.jit.workers import prepare
from racer.physics.needs import IN_A_RACE
from racer.physics.race.tables import ENTRY, LANE, LANES, MARK, RULES, RaceTables
from racer.roads.road import Pose, Road
from racer.sim.build import build
from racer.sim.controls import Controls, Plan
from racer.sim.field import Entrant, Grid
from racer.sim.results import SETUP_KEYS
from racer.sim.simulation import Simulation

USUAL_OPPONENTS = 7
GREEN = 4.0  # s of lights
PAINTS = {
    "Blue": "#2f6fd6", "Yellow": "#f0c419", "Green": "#2f9e55", "White": "#eceef0",
    "Orange": "#f07c1e", "Violet": "#8452cc", "Black": "#25272c", "Cyan": "#2cc4d4",
    "Pink": "#f282b4", "Lime": "#a4d630", "Silver": "#a4aab2", "Navy": "#1f2f6b",
    "Brown": "#7d5230", "Teal": "#17706c", "Sand": "#d9c294",
}  # fmt: skip
_FIRST_ROW, _BETWEEN = 6.0, 3.5  # m behind the line; m from one car's tail to the next one's nose
_COLUMN = 2.2  # m from the centre line, at most
_REACTIONS = 0.2, 0.4  # s


def require_loop(road: Road) -> None:
    if not road.length or road.is_open or road.table["skid_pad"][0]:
        raise InputError(f"a race needs a closed circuit, and {road.track.name} is not one")


def _named_by(rival: Opponent) -> dict[str, Any]:
    chosen = {key: value for key in SETUP_KEYS if (value := getattr(rival, key)) != ""}
    return ({"tire": ""} if rival.car else {}) | chosen


def _rivals_sources(own: Sources, rival: Opponent, origin: str) -> Sources:
    """It has the car's files as they are on disk, and every usual aid."""
    shared = {key: change for key, change in own.changes.items() if key[0] == "track"}
    aids = {f"aids.{key}": value for key, value in asdict(Aids()).items()}
    given = _named_by(rival)
    return replace(own, changes=shared).changed(aids).changed(given, origin, runs_code=False)


def fixed_rivals(sources: Sources) -> list[dict[str, Any]]:
    """Return race.rivals with nothing left to follow your own car, tire, model and method."""
    settings = sources.resolve().settings
    race, physics = settings.race, settings.physics
    yours = race.car, race.tire, physics.tire_model, physics.friction_circle_method
    usual = dict(zip(SETUP_KEYS, yours, strict=True))
    rivals = race.rivals or [Opponent()]
    return [
        {
            key: value
            for key, value in (asdict(r) | usual | _named_by(r)).items()
            if value not in ("", None)
        }
        for r in rivals
    ]


def _grid_pose(road: Road, place: int, pitch: float, half_width: float) -> Pose:
    x, y, yaw, node = road.pose_at(-_FIRST_ROW - (place - 1) * pitch)
    edge = road.nodes["edge"][node, 1 - place % 2]
    left = np.clip(edge - half_width - 0.5, 0, _COLUMN) * (1 if place % 2 else -1)
    return Pose(float(x - left * math.sin(yaw)), float(y + left * math.cos(yaw)), yaw, node)


def _tables(race: Race, lanes: list[Lanes], entries: np.ndarray) -> RaceTables:
    plans = [plan for own in lanes for plan in own.plans]
    places = np.zeros(len(plans), LANE)
    places["count"] = [len(plan.path) for plan in plans]
    places["first"] = np.cumsum(places["count"]) - places["count"]
    return RaceTables(
        np.array([(race.laps, GREEN)], RULES),
        entries,
        places,
        np.concatenate([plan.pilot for plan in plans]).view(PILOT),
        np.concatenate([own.marks for own in lanes]).view(MARK),
        np.concatenate([plan.path for plan in plans]).view(WAYPOINT),
    )


def make_grid(
    sim: Simulation, race: Race, progress: Callable[[int, int], None] = lambda done, of: None
) -> Grid:
    """Enter the opponents, and let each setup practise. That takes seconds, and is then kept."""
    require_loop(road := sim.road)
    count, random = (
        race.opponents or max(len(race.rivals), USUAL_OPPONENTS),
        np.random.default_rng(race.seed),
    )
    if race.grid > count + 1:
        raise InputError(f"race.grid is {race.grid}, but there are only {count + 1} cars")
    rivals = list(islice(cycle(enumerate(race.rivals or [Opponent()])), count))
    setups = [Simulation.of(sim.sources, sim.build)]
    setup_of: dict[int, int] = {}  # by rival
    for n, rival in dict(rivals).items():
        sources = _rivals_sources(sim.sources, rival, f"race.rivals[{n}]")
        setup = sources.resolve()
        alike = [k for k, known in enumerate(setups) if known.setup.drives_like(setup)]
        if not alike:
            setups.append(Simulation.of(sources, build(setup, sim.build)))
        setup_of[n] = alike[0] if alike else len(setups) - 1
    bodies = [each.setup.car.body for each in setups]
    pitch = _BETWEEN + max(body.length for body in bodies)
    if _FIRST_ROW + (count + 2) * pitch > road.length:
        raise InputError(f"{road.track.name} is too short for a grid of {count + 1} cars")

    prepare(IN_A_RACE)
    lanes: list[Lanes] = []
    for each in setups:
        progress(len(lanes), len(setups))
        lanes.append(race_lanes(each))

    own_place = race.grid or count + 1
    places = [own_place, *random.permutation(np.delete(np.arange(count + 1) + 1, own_place - 1))]
    usual = race.skill - race.spread * np.linspace(0, 1, count)
    cars = [0, *(setup_of[n] for n, _ in rivals)]
    entries = np.zeros(count + 1, ENTRY)
    entries["skill"] = [1, *(r.skill or s for (_, r), s in zip(rivals, usual, strict=True))]
    entries["reaction"] = random.uniform(*_REACTIONS, count + 1)
    entries["lane"] = len(LANES) * np.array(cars)
    entries["braking"], entries["grip"] = np.array([lanes[k][2:] for k in cars]).T
    names = ["You", *(r.name or colour for (_, r), colour in zip(rivals, PAINTS, strict=False))]
    entrants = []
    for name, paint, k, place in zip(names, ["", *PAINTS.values()], cars, places, strict=False):
        pose = _grid_pose(road, place, pitch, bodies[k].width / 2)
        entrants.append(Entrant(name, paint, setups[k].sources, setups[k].build, pose, int(place)))
    return Grid(tuple(entrants), _tables(race, lanes, entries))


def racing_plan(grid: Grid) -> Plan:
    """Return the plan that gives the first car to the racing driver, who has its own lanes."""
    tables = grid.tables
    return Plan(tables.pilots[:1].copy(), tables.waypoints[:1].copy(), Controls().as_table())


def start_race(sim: Simulation, opponents: int | None = None, laps: int | None = None) -> Plan:
    """Put a simulation on the grid of the race that its settings describe.

    Drive it as ever, or give it the plan that this returns, by which the computer races for you.
    """
    given = {"race.opponents": opponents, "race.laps": laps}
    changes = {key: value for key, value in given.items() if value is not None}
    race = sim.sources.changed(changes, "arguments").resolve().settings.race
    sim.line_up(grid := make_grid(sim, race))
    return racing_plan(grid)
