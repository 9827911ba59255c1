"""The ground from above: a circuit in its land, or open asphalt, and what lies on either."""

import cmath
import math

import numpy as np
import pygame

from racer.physics.road import KERB_WIDTH
from racer.render import ribbon
from racer.render.plan.features import draw_features, draw_relief
from racer.render.plan.palette import BARRIER, DARK, GROUNDS, KERB_RED, PAINT, RING, coated
from racer.render.plan.sheet import SQUARE, Places, Sheet, mixed
from racer.render.scenery import CROWN_RADIUS, TREES, scenery
from racer.render.surfaces import surfaces_of
from racer.roads.road import Road

_GRID, _MAJOR_GRID, _CREST = (128, 130, 134), (214, 182, 76), (96, 99, 106)
_CROWNS = {"conifer": ((40, 80, 50), (56, 102, 62)), "broadleaf": ((70, 108, 46), (104, 146, 64))}
_TREE_SHADOW = (68, 98, 52)
_CROWN_SHIFTS = np.array([[1.0], [0.0], [-0.5]]) * (1 + 1j)  # m: shadow, crown and sunlit top
_STRIDE = 2  # nodes to a drawn segment, and to a kerb's stripe
_CHUNK = 8  # segments in a polygon; pygame tries each edge on each row of pixels


class Ground:
    """One road's shapes, worked out once."""

    def __init__(self, road: Road) -> None:
        self.road, (self._surface, self._outside) = road, surfaces_of(road)
        self._trees = {
            kind: (rows[:, 0] + 1j * rows[:, 1], CROWN_RADIUS * rows[:, 3])
            for kind, rows in scenery(road).items()
            if kind in TREES
        }
        if road.length:
            last = len(road.nodes) - road.is_open
            nodes, _, _ = ribbon.line_at(road, np.append(np.arange(0.0, last, _STRIDE), last))
            edge, barrier = nodes["edge"] * (1, -1), nodes["barrier"] * (1, -1)
            kerb = edge + KERB_WIDTH * np.sign(edge)
            x, y = ribbon.beside(nodes, np.hstack([edge, kerb, barrier, 0 * edge[:, :1]]))
            self._lines = np.ascontiguousarray((x + 1j * y).T)  # left and right of each; the middle
            self._kerbs, self._walls = (nodes["kerb"] > 0.5).T.tolist(), (barrier != 0).T.tolist()
            self._chunks = self._lines[-1, :-1:_CHUNK].copy()
            self._margin = max(abs(barrier).max(), kerb.max()) + _CHUNK * _STRIDE * road.spacing

    def draw(self, sheet: Sheet) -> None:
        road, land = self.road, GROUNDS[self._outside]
        sheet.surface.fill(land)
        if road.length:
            for across in (0.0, math.pi / 2):  # something to see moving, far from the road
                sheet.parallels(mixed(land, PAINT, 0.08), across, 20, smooth=False)
            self._draw_circuit(sheet)
            draw_relief(sheet, road)
        _draw_patch(sheet, road)
        if not road.length:
            _draw_grid(sheet, road)
        draw_features(sheet, road)
        for x, y, radius in road.track.rings:
            _draw_ring(sheet, complex(x, y), radius)
        self._draw_trees(sheet)

    def _draw_circuit(self, sheet: Sheet) -> None:
        surface, colour, seen = sheet.surface, GROUNDS[self._surface], []
        for first in (_CHUNK * sheet.near(self._chunks, self._margin)).tolist():
            seen.append((first, sheet.pixels(self._lines[:, first : first + _CHUNK + 1])))
        for first, lines in seen:
            for side in (0, 1):
                inner, outer = lines[side], lines[2 + side]
                for n, kerb in enumerate(self._kerbs[side][first : first + len(inner) - 1]):
                    if kerb:
                        stripe = inner[n], inner[n + 1], outer[n + 1], outer[n]
                        pygame.draw.polygon(surface, PAINT if n % 2 else KERB_RED, stripe)
        for _, (left, right, *_) in seen:
            pygame.draw.polygon(surface, colour, left + right[::-1])
        paved = self._surface == "asphalt"
        for first, (left, right, _, _, *barriers, middle) in seen:
            for edge in (left, right):
                sheet.stroke(PAINT if paved else mixed(colour, DARK, 0.3), edge, 0.16)
            if paved and self._outside == "grass" and not len(self.road.tables.sections):
                for n in range(0, len(middle) - 2, 4):
                    pygame.draw.aaline(surface, _GRID, middle[n], middle[n + 2])
            for line, walls in zip(barriers, self._walls, strict=True):
                standing = walls[first : first + len(line)]
                if len(kept := [p for p, there in zip(line, standing, strict=True) if there]) > 1:
                    sheet.stroke(BARRIER, kept, 0.3)
        _draw_timing_line(sheet, self.road, 0.0, -1)
        if self.road.is_open:
            _draw_timing_line(sheet, self.road, self.road.length, 1)

    def _draw_trees(self, sheet: Sheet) -> None:
        for kind, (places, radii) in self._trees.items():
            if len(seen := sheet.near(places, 5)):
                layers, sizes = sheet.pixels(places[seen] + _CROWN_SHIFTS), radii[seen].tolist()
                colours = _TREE_SHADOW, *_CROWNS[kind]
                for colour, centres, share in zip(colours, layers, (1, 1, 0.62), strict=True):
                    for centre, size in zip(centres, sizes, strict=True):
                        pygame.draw.circle(
                            sheet.surface, colour, centre, share * size * sheet.scale
                        )


def _draw_timing_line(sheet: Sheet, road: Road, station: float, way: int) -> None:
    """Draw it before a distance past the start [m], or with `way` 1, after."""
    x, y, yaw, node = road.pose_at(station)
    if abs(complex(x, y) - sheet.centre) > sheet.radius + 50:
        return
    left, right = road.nodes["edge"][node]
    count = max(round(left + right), 2)
    side = (left + right) / count
    middles: Places = way * np.array([0.5, 1.5]) + 1j * (np.arange(count)[:, None] + 0.5)
    squares = (side * (middles[..., None] + SQUARE / 2) - 1j * right) * cmath.rect(1, yaw)
    for across, pair in enumerate(sheet.pixels(squares + complex(x, y))):
        for along, square in enumerate(pair):
            pygame.draw.polygon(sheet.surface, PAINT if (across + along) % 2 else DARK, square)


def _draw_ring(sheet: Sheet, centre: complex, radius: float) -> None:
    """Draw only the arc that may be in view."""
    away = sheet.centre - centre
    if abs(abs(away) - radius) < sheet.radius:
        half = min(0.5 * math.pi * sheet.radius / math.sqrt(radius * abs(away) + 1e-9), math.pi)
        angles = cmath.phase(away) + np.linspace(-half, half, 73)
        sheet.stroke(RING, sheet.pixels(centre + radius * np.exp(1j * angles)), 0.3)


def _draw_patch(sheet: Sheet, road: Road) -> None:
    surface = road.track.road
    if (patch := surface.patch) and patch.friction not in (None, surface.friction):
        start = complex(patch.x[0], sum(patch.y) / 2)
        size = complex(patch.x[1] - patch.x[0], patch.y[1] - patch.y[0])
        sheet.box(coated(GROUNDS["asphalt"], patch.friction / surface.friction), start, 1, size)


def _draw_grid(sheet: Sheet, road: Road) -> None:
    """Draw the painted grid, the crests of the road's waves, and arrows that point downhill."""
    for wave in road.track.road.harmonics:
        if wave.wavelength * sheet.scale > 12:
            crest = math.copysign(0.25, wave.amplitude) - wave.phase / math.tau
            sheet.parallels(_CREST, wave.heading, wave.wavelength, crest * wave.wavelength)
    for colour, period in ((_GRID, 10), (_MAJOR_GRID, 100)):
        sheet.parallels(colour, 0, period)
        sheet.parallels(colour, math.pi / 2, period)
    if uphill := complex(*road.track.road.slope):
        arrow = np.array([0.6 - 1j, -0.6, 0.6 + 1j]) * uphill / abs(uphill)
        steps = 20 * np.arange(-(sheet.radius // 20) - 1, sheet.radius // 20 + 2)
        corner = 20 * complex(sheet.centre.real // 20, sheet.centre.imag // 20) + 5 + 5j
        for line in sheet.pixels((steps + 1j * steps[:, None]).reshape(-1, 1) + corner + arrow):
            for end in (line[0], line[2]):
                pygame.draw.aaline(sheet.surface, PAINT, line[1], end, 2)
