"""The plan view: the road from above, turning with the car. It needs no OpenGL."""

import math
from typing import Any

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

from racer.physics.channels import WHEELS
from racer.physics.road import KERB_WIDTH
from racer.physics.vehicle.cones import CONE_HEIGHT
from racer.render.cones import ConeField
from racer.render.lag import Lag
from racer.render.plan.overhead import PIXELS_A_METRE, seen_from_above
from racer.render.scene import NO_EFFECTS, Effects, Scene, ShownCar, Size
from racer.render.scenery import CROWN_RADIUS, TREES, scenery
from racer.render.shapes.props import CONE_BASE, CONE_ORANGE
from racer.render.transforms import Numbers
from racer.roads.road import Road

Colour = tuple[int, int, int]

GRASS, ASPHALT, PAINT = (92, 128, 62), (78, 80, 86), (226, 226, 220)
KERB_RED, ICE, COATING = (196, 52, 44), (132, 170, 202), (128, 72, 62)
_GRID, _MAJOR_GRID, _CREST, _DARK = (128, 130, 134), (214, 182, 76), (96, 99, 106), (24, 25, 28)
_CROWNS = {"conifer": ((40, 80, 50), (56, 102, 62)), "broadleaf": ((70, 108, 46), (104, 146, 64))}
_TREE_SHADOW, _MOWN, _BRAKE_LIGHT = (68, 98, 52), (102, 138, 70), (255, 150, 110)

_CAR_DOWN = 0.66  # share of the height from the top to the car
_SPAN = 34.0, 60.0  # m from top to bottom at rest, and more at 50 m/s
_STRIDE = 2  # nodes to a drawn segment, and to a kerb's stripe
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_CROWN_SHIFTS = np.array([1.0, 0.0, -0.5])[:, None, None]  # m: shadow, crown and sunlit top
_GHOST_ALPHA = 130
_CONE_ZOOM = 1.6  # at their true size cones would be specks
_FALLEN_CONE = np.array([(0, -CONE_BASE / 2), (1.3 * CONE_HEIGHT, 0), (0, CONE_BASE / 2)])


class _Map:
    """A surface on which to draw in world coordinates."""

    def __init__(self, surface: pygame.Surface, car: Numbers, heading: float, span: float) -> None:
        width, height = surface.get_size()
        self.surface, self.scale = surface, height / span  # pixels a metre
        self.heading, cos, sin = heading, math.cos(heading), math.sin(heading)
        self.centre = car + (_CAR_DOWN - 0.5) * span * np.array([cos, sin])
        self.radius = math.hypot(width, height) / 2 / self.scale
        self._turn = self.scale * np.array([[sin, -cos], [-cos, -sin]])
        self._middle = np.array([width, height]) / 2

    def pixels(self, points: ArrayLike) -> list[Any]:
        return ((points - self.centre) @ self._turn + self._middle).tolist()

    def near(self, x: Numbers, y: Numbers, margin: float) -> NDArray[np.bool_]:
        """Say which points are in the picture, or within `margin` [m] of it."""
        across, down = abs(self._turn.T @ (x - self.centre[0], y - self.centre[1]))
        half_width, half_height = self._middle + margin * self.scale
        return (across < half_width) & (down < half_height)

    def shape(self, colour: Colour, points: ArrayLike) -> None:
        corners = self.pixels(points)
        pygame.draw.polygon(self.surface, colour, corners)
        pygame.draw.aalines(self.surface, colour, True, corners)

    def parallels(
        self, colour: Colour, heading: float, period: float, offset: float = 0, smooth: bool = True
    ) -> None:
        """Draw the lines that cross the direction `heading` at `offset` plus whole periods."""
        normal = np.array([math.cos(heading), math.sin(heading)])
        first = (offset - self.centre @ normal + self.radius) % period - self.radius
        middles = self.centre + np.arange(first, self.radius, period)[:, None, None] * normal
        for start, end in self.pixels(
            middles + np.outer((-1, 1), normal[::-1] * (-1, 1)) * self.radius
        ):
            (pygame.draw.aaline if smooth else pygame.draw.line)(self.surface, colour, start, end)


class PlanView:
    def __init__(self) -> None:
        self._heading, self._pace = Lag(0.45), Lag(1.2)
        self._surface, self._cones = pygame.Surface((0, 0)), ConeField()

    def draw(self, scene: Scene, size: Size, effects: Effects = NO_EFFECTS) -> pygame.Surface:
        if self._surface.get_size() != size:
            self._surface = pygame.Surface(size, depth=32)
        self.draw_on(self._surface, scene, effects)
        return self._surface

    def draw_on(self, surface: pygame.Surface, scene: Scene, effects: Effects = NO_EFFECTS) -> None:
        road, now = scene.road, scene.cars[0].channels
        span = _SPAN[0] + _SPAN[1] * self._pace.follow(min(now["speed"] / 50, 1.5), now)
        heading = self._heading.follow(now["yaw"], now)
        plan = _Map(surface, np.array([now["x"], now["y"]]), heading, span)
        surface.fill(GRASS if road.length else ASPHALT)
        if road.length:
            for across in (0.0, math.pi / 2):  # something to see moving, far from the road
                plan.parallels(_MOWN, across, 20, smooth=False)
            _draw_circuit(plan, road)
            _draw_patch(plan, road)
            _draw_trees(plan, road)
        else:
            _draw_patch(plan, road)
            _draw_grid(plan, road)
        if len(road.cones):
            _draw_cones(plan, self._cones.placings(scene))
        for car in reversed(scene.cars):
            _draw_car(plan, car)
        for ghost in scene.ghosts:
            _draw_body(plan, ghost._replace(look=ghost.look.as_ghost()), _GHOST_ALPHA)


def _draw_circuit(plan: _Map, road: Road) -> None:
    nodes = road.nodes[::_STRIDE]
    seen = np.flatnonzero(plan.near(nodes["x"], nodes["y"], road.nodes["edge"][0].max() + 6))
    for run in np.split(seen, np.flatnonzero(np.diff(seen) > 1) + 1) if len(seen) else ():
        _draw_stretch(plan, nodes[np.append(run, run[-1] + 1) % len(nodes)], int(run[0]))
    if len(seen) and seen[0] == 0:
        _draw_start_line(plan, nodes[0])


def _draw_stretch(plan: _Map, nodes: NDArray[np.void], first: int) -> None:
    centres = np.column_stack([nodes["x"], nodes["y"]])
    left = np.column_stack([-nodes["tangent_y"], nodes["tangent_x"]])
    edges = []
    for side, outward in enumerate((left, -left)):
        edge = centres + outward * nodes["edge"][:, side, None]
        inner, outer = plan.pixels(edge), plan.pixels(edge + KERB_WIDTH * outward)
        for n in np.flatnonzero(nodes["kerb"][:-1, side] > 0.5).tolist():
            stripe = inner[n], inner[n + 1], outer[n + 1], outer[n]
            pygame.draw.polygon(plan.surface, PAINT if (first + n) % 2 else KERB_RED, stripe)
        edges.append(inner)
    pygame.draw.polygon(plan.surface, ASPHALT, edges[0] + edges[1][::-1])
    for line in edges:
        pygame.draw.lines(plan.surface, PAINT, False, line, max(1, round(0.16 * plan.scale)))
        pygame.draw.aalines(plan.surface, PAINT, False, line)
    middle = plan.pixels(centres)
    for n in range(-first % 4, len(middle) - 2, 4):
        pygame.draw.aalines(plan.surface, _GRID, False, middle[n : n + 3])


def _draw_start_line(plan: _Map, node: np.void) -> None:
    axes = np.array(
        [[node["tangent_x"], node["tangent_y"]], [-node["tangent_y"], node["tangent_x"]]]
    )
    left, right = node["edge"]
    count = round(left + right)
    side = (left + right) / count
    places = np.stack(np.meshgrid([0.5, 1.5], np.arange(count) + 0.5), -1)[:, :, None]
    squares = (side * (places + _SQUARE / 2) - (0, right)) @ axes + (node["x"], node["y"])
    for across, pair in enumerate(plan.pixels(squares)):
        for along, square in enumerate(pair):
            pygame.draw.polygon(plan.surface, PAINT if (across + along) % 2 else _DARK, square)


def _draw_trees(plan: _Map, road: Road) -> None:
    for kind in TREES:
        trees = scenery(road)[kind]
        trees = trees[plan.near(trees[:, 0], trees[:, 1], 5)]
        radii = (CROWN_RADIUS * plan.scale * trees[:, 3]).tolist()
        layers = plan.pixels(trees[:, :2] + _CROWN_SHIFTS)
        colours = _TREE_SHADOW, *_CROWNS[kind]
        for colour, centres, share in zip(colours, layers, (1.0, 1.0, 0.62), strict=True):
            for centre, radius in zip(centres, radii, strict=True):
                pygame.draw.circle(plan.surface, colour, centre, share * radius)


def _draw_patch(plan: _Map, road: Road) -> None:
    surface = road.track.road
    if (patch := surface.patch) and patch.friction not in (None, surface.friction):
        corners = np.where(_SQUARE < 0, (patch.x[0], patch.y[0]), (patch.x[1], patch.y[1]))
        held = corners.clip(plan.centre - 1.1 * plan.radius, plan.centre + 1.1 * plan.radius)
        plan.shape(ICE if patch.friction < surface.friction else COATING, held)


def _draw_grid(plan: _Map, road: Road) -> None:
    """Draw the painted grid, the crests of the road's waves, and arrows that point downhill."""
    for wave in road.track.road.harmonics:
        if wave.wavelength * plan.scale > 12:
            crest = math.copysign(0.25, wave.amplitude) - wave.phase / math.tau
            plan.parallels(_CREST, wave.heading, wave.wavelength, crest * wave.wavelength)
    for colour, period in ((_GRID, 10), (_MAJOR_GRID, 100)):
        plan.parallels(colour, 0, period)
        plan.parallels(colour, math.pi / 2, period)
    east, north = road.track.road.slope
    if steepness := math.hypot(east, north):
        arrow = np.array([(0.6, -1), (-0.6, 0), (0.6, 1)]) @ [[east, north], [-north, east]]
        steps = 20 * np.arange(-(plan.radius // 20) - 1, plan.radius // 20 + 2)
        spots = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 1, 2)
        for line in plan.pixels(spots + 20 * (plan.centre // 20) + 5 + arrow / steepness):
            for end in (line[0], line[2]):
                pygame.draw.aaline(plan.surface, PAINT, line[1], end, 2)


def _draw_cones(plan: _Map, cones: Numbers) -> None:
    cones = cones[plan.near(cones[:, 0], cones[:, 1], 1)]
    standing, fallen = cones[cones[:, 6] == 0], cones[cones[:, 6] != 0]
    radius = max(_CONE_ZOOM * CONE_BASE / 2 * plan.scale, 3)
    for centre in plan.pixels(standing[:, :2]):
        pygame.draw.aacircle(plan.surface, CONE_ORANGE, centre, radius)
        pygame.draw.circle(plan.surface, PAINT, centre, 0.4 * radius)
    for x, y, _, _, yaw, _, _ in fallen.tolist():
        plan.shape(CONE_ORANGE, _CONE_ZOOM * _FALLEN_CONE @ _axes(yaw) + (x, y))


def _draw_body(plan: _Map, car: ShownCar, alpha: int = 255) -> None:
    look, now = car
    turn, zoom = math.degrees(now["yaw"] - plan.heading) % 360, plan.scale / PIXELS_A_METRE
    body = pygame.transform.rotozoom(seen_from_above(look), turn, zoom)
    body.set_alpha(alpha)
    plan.surface.blit(body, body.get_rect(center=plan.pixels(np.array([now["x"], now["y"]]))))


def _draw_car(plan: _Map, car: ShownCar) -> None:
    look, now = car
    axes, place = _axes(now["yaw"]), np.array([now["x"], now["y"]])
    _draw_body(plan, car)
    if now["brake"] > 0.05:
        lights = _SQUARE * (0.07, 0.3 * look.body.width) + (look.ends[0], 0)
        plan.shape(_BRAKE_LIGHT, lights @ axes + place)
    for name, wheel in zip(WHEELS, look.wheels, strict=True):
        tread = _SQUARE * (wheel.radius, wheel.width / 2) @ _axes(now[f"wheel_angle_{name}"])
        plan.shape(_DARK, (tread + wheel[:2]) @ axes + place)


def _axes(yaw: float) -> Numbers:
    """Return the matrix that turns rows of (forward, left) by a yaw."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, sin], [-sin, cos]])
