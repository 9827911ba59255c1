"""A track in the kernel's terms. The picture is drawn from the same tables."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from racer.config.track import Circuit, Feature, RoadSurface, Track
from racer.formats.cache import Arrays, disk_cached
from racer.formats.crg import identity_of
from racer.physics.road import (
    CELL,
    KERB,
    NODE,
    ROAD,
    ROAD_POINT,
    SECTION,
    SURFACES,
    RoadTables,
    survey_road,
)
from racer.physics.vehicle.collision.cones import CONE

START_BEFORE_LINE = 12.0  # m
_END_ROOM = 15.0  # m
_SKIRT_RUN = 3.0  # m by which a feature's sides spread, for each metre of its height
NO_CIRCUIT: Arrays = {
    "nodes": np.zeros(0, NODE),
    "cells": np.zeros((0, 0), CELL),
    "sections": np.zeros(0, SECTION),
    "offsets": np.zeros(0),
    "grid": np.zeros((0, 0, 0)),
}


class Pose(NamedTuple):
    x: float
    y: float
    yaw: float
    node: int = -1  # the circuit's segment, where it is known


class Road:
    """The ground everywhere. Many cars may share one."""

    def __init__(self, track: Track) -> None:
        self.track, surface = track, track.road
        sampled = NO_CIRCUIT
        if surface.has_grid:
            files = tuple(identity_of(name) for name in (surface.crg, surface.crg_friction) if name)
            sampled = _sampled(surface, files)
        elif track.circuit:
            sampled = _sampled(track.circuit)
        # numba dispatches quickly only on the very dtype objects that it has seen.
        parts = (sampled[name].view(empty.dtype) for name, empty in NO_CIRCUIT.items())
        self.tables = RoadTables(np.zeros(1, ROAD), *parts)
        road = self.table[0]
        for key in sampled.keys() - NO_CIRCUIT.keys():
            road[key] = sampled[key]
        road["nodes"], road["measured"] = len(self.nodes), surface.has_grid
        _lay_surface(road, surface)
        _lay_circuit(road, track.circuit or Circuit(points=()))
        road["features"] = len(track.features)
        for laid, feature in zip(road["feature"], track.features, strict=False):
            _lay_feature(laid, feature)
        self.cones = self._standing_cones()

    @classmethod
    def from_tables(cls, track: Track, tables: RoadTables, cones: NDArray[np.void]) -> "Road":
        """Return a road with the tables that a recording has."""
        road = object.__new__(cls)
        road.track, road.tables, road.cones = track, tables, cones
        return road

    @property
    def table(self) -> NDArray[np.void]:
        return self.tables.table

    @property
    def nodes(self) -> NDArray[np.void]:
        return self.tables.nodes

    @property
    def cells(self) -> NDArray[np.void]:
        return self.tables.cells

    @functools.cached_property
    def length(self) -> float:
        """Return the length [m] of a lap or a stage, or 0 where there is no circuit."""
        return float(self.table["length"][0])

    @functools.cached_property
    def spacing(self) -> float:
        """Return the distance between nodes [m]."""
        return float(self.table["spacing"][0])

    @functools.cached_property
    def is_open(self) -> bool:
        """Say whether it is a stage, whose nodes run from before its start to past its finish."""
        return bool(self.table["open"][0])

    @property
    def start(self) -> Pose:
        if not (self.track.circuit and (before := self.track.circuit.start) is not None):
            return self.pose_at(-START_BEFORE_LINE) if self.length else Pose(0.0, 0.0, 0.0)
        x, y, yaw, node = self.pose_at(-before)
        past_node = math.remainder(float(self.table["run_up"][0]) - before, self.spacing)
        return Pose(x + past_node * math.cos(yaw), y + past_node * math.sin(yaw), yaw, node)

    def node_at(self, station: float) -> int:
        """Return the node nearest to a distance [m] past the start line, or -1 if there is none."""
        if not (self.length and math.isfinite(station)):
            return -1
        index, count = round((station + self.table["run_up"][0]) / self.spacing), len(self.nodes)
        return min(max(index, 0), count - 1) if self.is_open else index % count

    def pose_at(self, station: float) -> Pose:
        """Return the centre line's pose at about a distance [m] past the start line."""
        index = self.node_at(station)
        x, y, tangent_x, tangent_y = self.nodes[["x", "y", "tangent_x", "tangent_y"]][index].item()
        return Pose(x, y, math.atan2(tangent_y, tangent_x), index)

    def standing_pose(self, station: float) -> Pose:
        """Return `pose_at`, but far enough from a stage's ends for a whole car to be on it."""
        if self.is_open:
            first, extent = -float(self.table["run_up"][0]), self.spacing * (len(self.nodes) - 1)
            station = min(max(station, first + _END_ROOM), first + extent - _END_ROOM)
        return self.pose_at(station)

    def edges(self) -> list[NDArray[np.float64]]:
        """Return (x, y) along a circuit's left and right edge. Those of a loop are closed."""
        nodes = self.nodes if self.is_open else np.concatenate([self.nodes, self.nodes[:1]])
        centre = np.array([nodes["x"], nodes["y"]])
        left = np.array([-nodes["tangent_y"], nodes["tangent_x"]])
        return [centre + left * nodes["edge"][:, 0], centre - left * nodes["edge"][:, 1]]

    def survey(self, x: ArrayLike, y: ArrayLike, node: ArrayLike = -1) -> NDArray[np.void]:
        """Return the ground as the wheels feel it, in ROAD_POINT records. Arguments broadcast.

        `node` is a segment near the point, which picks the level where a circuit crosses itself.
        """
        points = np.zeros(np.broadcast(x, y, node).shape, ROAD_POINT)
        points["x"], points["y"] = x, y
        points["node"] = np.minimum(node, len(self.nodes) - 1)
        survey_road.unchecked(self.tables, points.reshape(-1))
        return points

    def _standing_cones(self) -> NDArray[np.void]:
        rows = [
            (x, y, 0, 0, colour)
            for colour, places in enumerate(self.track.all_cones)
            for x, y in places
        ]
        cones = np.array(rows, CONE)
        if rows:
            cones["z"] = self.survey(cones["x"], cones["y"])["height"]
        return cones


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


def _lay_circuit(road: Any, circuit: Circuit) -> None:
    kinds = circuit.surface, SURFACES[KERB], circuit.outside
    road["surface_kind"] = [SURFACES.index(kind) for kind in kinds]
    road["surface_grip"] = [getattr(circuit, f"{kind}_grip", 1) for kind in kinds]
    road["surface_drag"] = [getattr(circuit, f"{kind}_drag", 0) for kind in kinds]
    road["rib_height"] = circuit.rib_height
    road["skid_pad"] = circuit.timing == "skid_pad"
    road["sector_end"] = road["length"] * np.array([*circuit.sectors, 1])


def _lay_feature(laid: Any, feature: Feature) -> None:
    for key in ("x", "y", "height", "rise", "top", "fall", "rounding"):
        laid[key] = getattr(feature, key)
    heading = math.radians(feature.heading_deg)
    laid["tangent_x"], laid["tangent_y"] = math.cos(heading), math.sin(heading)
    laid["period"] = feature.rise + feature.top + feature.fall + feature.gap
    laid["length"] = feature.count * laid["period"] - feature.gap
    laid["half_width"], laid["grip"] = feature.width / 2, feature.friction
    laid["water"] = feature.water_depth
    laid["skirt"] = max(0.1, _SKIRT_RUN * abs(feature.height))


@functools.lru_cache(maxsize=4)
def _sampled(source: Circuit | RoadSurface, files: object = ()) -> Arrays:
    def sample() -> Arrays:
        from racer.roads import sampling  # which imports scipy, too slow for a warm start

        return sampling.sample(source)

    return disk_cached("roads", (source, files), sample)
