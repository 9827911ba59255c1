"""A track in the kernel's terms. The picture is drawn from the same tables."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from racer.config.track import Circuit, RoadSurface, Track
from racer.formats.cache import Arrays, remembered
from racer.physics.road import CELL, NODE, ROAD, ROAD_POINT, survey_road
from racer.physics.vehicle.cones import CONE

START_BEFORE_LINE = 12.0  # m


class Pose(NamedTuple):
    x: float
    y: float
    yaw: float
    node: int = -1  # the circuit's segment, where it is known


class Road:
    """The ground everywhere. Many cars may share one."""

    def __init__(self, track: Track) -> None:
        self.track = track
        self.table = np.zeros(1, ROAD)
        self.nodes, self.cells = np.zeros(0, NODE), np.zeros((0, 0), CELL)
        road = self.table[0]
        _lay_surface(road, track.road)
        road["surface_grip"] = 1
        if circuit := track.circuit:
            sampled = _sampled(circuit)
            # numba dispatches quickly only on the very dtype objects that it has seen.
            self.nodes, self.cells = sampled["nodes"].view(NODE), sampled["cells"].view(CELL)
            road["nodes"], road["length"] = len(self.nodes), sampled["length"]
            road["spacing"] = road["length"] / road["nodes"]
            road["grid_x"], road["grid_y"], road["cell_size"] = sampled["grid"]
            road["surface_grip"] = 1, circuit.kerb_grip, circuit.grass_grip
            road["surface_drag"] = 0, 0, circuit.grass_drag
            road["sector_end"] = road["length"] * np.array([*circuit.sectors, 1])
        self.cones = np.zeros(len(track.cones), CONE)  # all standing
        if track.cones:
            self.cones["x"], self.cones["y"] = np.transpose(track.cones)
            self.cones["z"] = self.survey(self.cones["x"], self.cones["y"])["height"]

    @classmethod
    def from_tables(cls, track: Track, *tables: NDArray[np.void]) -> "Road":
        """Return a road with the ROAD, NODE, CELL and CONE records that a recording has."""
        road = object.__new__(cls)
        road.track, (road.table, road.nodes, road.cells, road.cones) = track, tables
        return road

    @property
    def length(self) -> float:
        """Return a lap's length [m], or 0 where there is no circuit."""
        return float(self.table["length"][0])

    @property
    def start(self) -> Pose:
        return self.pose_at(-START_BEFORE_LINE) if self.length else Pose(0.0, 0.0, 0.0)

    def pose_at(self, station: float) -> Pose:
        """Return the centre line's node nearest to a distance [m] past the start line."""
        index = round(station / self.length * len(self.nodes)) % len(self.nodes)
        x, y, tangent_x, tangent_y = self.nodes[["x", "y", "tangent_x", "tangent_y"]][index].item()
        return Pose(x, y, math.atan2(tangent_y, tangent_x), index)

    def edges(self) -> list[NDArray[np.float64]]:
        """Return (x, y) along the left and the right edge of a circuit's asphalt, closed."""
        nodes = np.concatenate([self.nodes, self.nodes[:1]])
        centre, left = (
            np.array([nodes["x"], nodes["y"]]),
            np.array([-nodes["tangent_y"], nodes["tangent_x"]]),
        )
        return [centre + left * nodes["edge"][:, 0], centre - left * nodes["edge"][:, 1]]

    def survey(self, x: ArrayLike, y: ArrayLike, node: ArrayLike = -1) -> NDArray[np.void]:
        """Return the ground as the wheels feel it, in ROAD_POINT records. Arguments broadcast.

        `node` is a segment near the point, which picks the level where a circuit crosses itself.
        """
        points = np.zeros(np.broadcast(x, y, node).shape, ROAD_POINT)
        points["x"], points["y"] = x, y
        points["node"] = np.minimum(node, len(self.nodes) - 1)
        survey_road(self.table, self.nodes, self.cells, points.reshape(-1))
        return points


def _lay_surface(road: Any, surface: RoadSurface) -> None:
    road["slope_x"], road["slope_y"] = surface.slope
    road["friction"], road["harmonics"] = surface.friction, len(surface.harmonics)
    for n, wave in enumerate(surface.harmonics):
        road["amplitude"][n], road["phase"][n] = wave.amplitude, wave.phase
        road["wave_x"][n] = math.tau * math.cos(wave.heading) / wave.wavelength
        road["wave_y"][n] = math.tau * math.sin(wave.heading) / wave.wavelength
    if patch := surface.patch:
        road["has_patch"], road["patch_friction"] = 1, patch.friction or surface.friction
        road["patch_x"], road["patch_y"], road["patch_edge"] = patch.x, patch.y, patch.edge


@functools.lru_cache(maxsize=4)
def _sampled(circuit: Circuit) -> Arrays:
    def sample() -> Arrays:
        # These import scipy, which a warm start cannot afford.
        from racer.roads.circuit import sample_circuit
        from racer.roads.terrain import shape_terrain

        nodes, length = sample_circuit(circuit)
        cells, grid = shape_terrain(nodes, circuit.hills)
        return {"nodes": nodes, "length": np.array(length), "cells": cells, "grid": grid}

    return remembered("roads", circuit, sample)
