"""Where trees and posts stand round a circuit. They are only a picture: nothing collides."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.render.ground import beside_line
from racer.render.surfaces import surfaces_of
from racer.roads.corners import turns_of
from racer.roads.road import Road

# A row of placings is x, y, z [m], scale, yaw [rad], a tint about 1, and pitch [rad].
Placings = Numbers
TREES = ("conifer", "broadleaf")
CROWN_RADIUS = 2.9  # m, at scale 1

_TREE_TRIALS = 2.6  # for each metre of the road
_MOST_TREE_TRIALS = 60_000
_TREE_CLEARANCE, _FOREST_CLEARANCE = 13.0, 6.5  # m from the road; the second is for gravel
_BEHIND_BARRIER = 4.5  # m
_POST_SPACING = 24  # nodes
_POST_CLEARANCE, _BOARD_CLEARANCE = 3.5, 2.8  # m
_BOARDS, _BRAKING_RADIUS = (50, 100, 150), 130.0  # m


@functools.lru_cache(maxsize=2)
def scenery(road: Road) -> dict[str, Placings]:
    """Return the placings of each kind of prop that a road has. They are the same on every run."""
    if surfaces_of(road)[1] != "grass":
        return {}
    gantries = [
        [x, y, float(road.survey(x, y, node)["height"]), 1, yaw, 1, 0]
        for x, y, yaw, node in map(road.pose_at, _timing_lines(road))
    ]
    return {**_trees(road), "post": _posts(road), "gantry": np.array(gantries)}


class Board(NamedTuple):
    metres: int  # to the turn
    x: float
    y: float
    yaw: float
    node: int


@functools.lru_cache(maxsize=2)
def braking_boards(road: Road) -> list[Board]:
    """They count down to each slow turn that follows a straight, on the turn's outside."""
    turns, boards = turns_of(road) if "post" in scenery(road) else [], []
    for before, turn in zip(turns[-1:] + turns[:-1], turns, strict=True):
        straight = turn.entry if road.is_open and turn is turns[0] else turn.entry - before.exit
        straight %= road.length
        for metres in _BOARDS if turn.radius < _BRAKING_RADIUS and straight > 130 else ():
            x, y, yaw, node = road.pose_at(turn.entry - metres)
            side = int(turn.angle > 0)
            left = (road.nodes["edge"][node, side] + _BOARD_CLEARANCE) * (1 - 2 * side)
            board = Board(metres, x - left * math.sin(yaw), y + left * math.cos(yaw), yaw, node)
            boards += [board] * (metres < straight - 30)
    return boards


def gantry_half_span(road: Road) -> float:
    return 2.5 + max(road.nodes["edge"][road.node_at(at)].max() for at in _timing_lines(road))


def _timing_lines(road: Road) -> tuple[float, ...]:
    return (0.0, road.length) if road.is_open else (0.0,)


def _trees(road: Road) -> dict[str, Placings]:
    random = np.random.default_rng(1)
    forest = surfaces_of(road)[0] == "gravel"
    clearance = _FOREST_CLEARANCE if forest else _TREE_CLEARANCE
    count = min(int(_TREE_TRIALS * road.spacing * len(road.nodes)), _MOST_TREE_TRIALS)
    nodes = road.nodes[random.integers(len(road.nodes), size=count)]
    left = random.choice((-1, 1), count) * (
        clearance + 330 * random.random(count) ** (1.9 + forest)
    )
    x, y = nodes["x"] - left * nodes["tangent_y"], nodes["y"] + left * nodes["tangent_x"]
    x, y = x + random.normal(0, 6, count), y + random.normal(0, 6, count)
    ground = road.survey(x, y)
    wooded = np.sin(x / 47 + 2 * np.sin(y / 83)) * np.sin(y / 59 + 2 * np.sin(x / 101))
    kept = random.random(count) < 0.3 + 0.35 * forest + 1.3 * wooded.clip(-0.17, 1)
    kept &= _beyond(road, ground, "edge") > clearance
    kept &= _beyond(road, ground, "barrier") > _BEHIND_BARRIER
    sizes, turns, tints = (
        random.uniform(low, high, count) for low, high in ((0.7, 1.35), (0, math.tau), (0.8, 1.2))
    )
    rows = np.column_stack([x, y, ground["height"], sizes, turns, tints, np.zeros(count)])
    evergreen = np.sin(x / 130) + np.sin(y / 110) + random.normal(0, 0.8, count) > -0.4
    return {"conifer": rows[kept & evergreen], "broadleaf": rows[kept & ~evergreen]}


def _posts(road: Road) -> Placings:
    nodes = road.nodes[_POST_SPACING // 2 :: _POST_SPACING, None]
    left = (nodes["edge"][:, 0] + _POST_CLEARANCE) * (1, -1)
    x, y = nodes["x"] - left * nodes["tangent_y"], nodes["y"] + left * nodes["tangent_x"]
    ground, yaw = road.survey(x, y), np.arctan2(nodes["tangent_y"], nodes["tangent_x"])
    rows = np.stack(np.broadcast_arrays(x, y, ground["height"], 1, yaw, 1, 0), -1)
    # They stand where no barrier marks the way, since the car would pass through them.
    return rows[
        (_beyond(road, ground, "edge") > _POST_CLEARANCE / 2) & (nodes["barrier"][:, 0] == 0)
    ]


def _beyond(road: Road, ground: NDArray[np.void], line: str) -> Numbers:
    distance, side = beside_line(road, ground)
    return distance - road.nodes[line][ground["node"], side]
