"""The plan view: the road from above, turning with the car."""

import cmath
import math

import pygame

from racer.physics.channels import WHEELS
from racer.physics.vehicle.collision.cones import CONE_COLOURS, CONE_HEIGHT
from racer.render.cones import ConeField
from racer.render.lag import Lag
from racer.render.overlays import style
from racer.render.plan.effects import draw_arrows, draw_line, draw_marks, draw_smoke
from racer.render.plan.ground import Ground
from racer.render.plan.overhead import PIXELS_A_METRE, seen_from_above
from racer.render.plan.palette import DARK
from racer.render.plan.sheet import Sheet, mixed
from racer.render.scene import NO_EFFECTS, Effects, Scene, ShownCar, Size
from racer.render.scenery import Placings, braking_boards
from racer.render.shapes.props import CONE_BASE, CONE_PAINTS
from racer.roads.road import Road

_SPAN = 34.0, 60.0  # m from top to bottom at rest, and more at 50 m/s
_BRAKE_LIGHT = (255, 150, 110)
_WET = (150, 170, 200)  # multiplies the ground's colours
_GHOST_ALPHA = 130
_CONE_ZOOM = 1.6  # at their true size cones would be specks


class PlanView:
    def __init__(self) -> None:
        self._heading, self._pace = Lag(0.45), Lag(1.2)
        self._surface, self._cones = pygame.Surface((0, 0)), ConeField()
        self._ground: Ground | None = None

    def draw(
        self, scene: Scene, size: Size, effects: Effects = NO_EFFECTS, shift: float = 0.0
    ) -> pygame.Surface:
        if self._surface.get_size() != size:
            self._surface = pygame.Surface(size, depth=32)
        self.draw_on(self._surface, scene, effects, shift)
        return self._surface

    def draw_on(
        self,
        surface: pygame.Surface,
        scene: Scene,
        effects: Effects = NO_EFFECTS,
        shift: float = 0.0,
    ) -> None:
        """`shift` moves the car to the right, by a share of half the width."""
        road, (look, now) = scene.road, scene.cars[0]
        span = _SPAN[0] + _SPAN[1] * self._pace.follow(min(now["speed"] / 50, 1.5), now)
        heading = self._heading.follow(now["yaw"], now)
        aside = cmath.rect(shift * span * surface.width / surface.height / 2, heading + math.pi / 2)
        sheet = Sheet(surface, complex(now["x"], now["y"]) + aside, heading, span)
        if not self._ground or self._ground.road is not road:
            self._ground = Ground(road)
        self._ground.draw(sheet)
        if wetness := scene.wetness:
            surface.fill(mixed((255, 255, 255), _WET, wetness), special_flags=pygame.BLEND_RGB_MULT)
        _draw_boards(sheet, road)
        if scene.line is not None:
            draw_line(sheet, scene.line)
        if effects.slides and effects.skid_marks:
            draw_marks(sheet, effects.slides.pieces, look.wheels[-1].width)
        if len(road.cones):
            _draw_cones(sheet, road, self._cones.placings(scene))
        if effects.slides and effects.smoke and len(puffs := effects.slides.smoking(now["t"])):
            draw_smoke(sheet, puffs, now["t"])
        for car in reversed(scene.cars):
            if math.hypot(car.channels["x"] - now["x"], car.channels["y"] - now["y"]) < 2 * span:
                _draw_car(sheet, car)
        for ghost in scene.ghosts:
            _draw_body(sheet, ghost._replace(look=ghost.look.as_ghost()), _GHOST_ALPHA)
        if effects.force_arrows:
            draw_arrows(sheet, scene.cars[0])


def _draw_boards(sheet: Sheet, road: Road) -> None:
    for board in braking_boards(road):
        if sheet.surface.get_rect().collidepoint(place := sheet.pixel(complex(board.x, board.y))):
            label = style.label(str(board.metres), max(round(1.6 * sheet.scale), 10), DARK)
            area = label.get_rect(center=place)
            pygame.draw.rect(sheet.surface, style.TEXT, area.inflate(6, 0), border_radius=3)
            sheet.surface.blit(label, area)


def _draw_cones(sheet: Sheet, road: Road, placings: Placings) -> None:
    seen = sheet.near(placings[:, 0] + 1j * placings[:, 1], 1)
    radius = max(_CONE_ZOOM * CONE_BASE / 2, 3 / sheet.scale)
    kinds = road.cones["colour"][seen].tolist()
    for (x, y, _, _, yaw, _, pitch), kind in zip(placings[seen].tolist(), kinds, strict=True):
        (paint, band), place = CONE_PAINTS[CONE_COLOURS[int(kind)]], complex(x, y)
        if abs(math.sin(pitch)) < 0.3:
            pygame.draw.aacircle(sheet.surface, paint, sheet.pixel(place), radius * sheet.scale)
            pygame.draw.circle(sheet.surface, band, sheet.pixel(place), 0.4 * radius * sheet.scale)
        else:
            way, tip = cmath.rect(radius, yaw), 2.6 * math.sin(pitch) * CONE_HEIGHT / CONE_BASE
            sheet.polygon(paint, [sheet.pixel(place + way * corner) for corner in (1j, tip, -1j)])


def _draw_body(sheet: Sheet, car: ShownCar, alpha: int = 255) -> None:
    look, now = car
    turn, zoom = math.degrees(now["yaw"] - sheet.heading) % 360, sheet.scale / PIXELS_A_METRE
    body = pygame.transform.rotozoom(seen_from_above(look), turn, zoom)
    body.set_alpha(alpha)
    sheet.surface.blit(body, body.get_rect(center=sheet.pixel(complex(now["x"], now["y"]))))


def _draw_car(sheet: Sheet, car: ShownCar) -> None:
    look, now = car
    facing, place = cmath.rect(1, now["yaw"]), complex(now["x"], now["y"])
    _draw_body(sheet, car)
    if now["brake"] > 0.05:
        lights = complex(0.14, 0.6 * look.body.width)
        sheet.box(_BRAKE_LIGHT, place + facing * (look.ends[0] - 0.07), facing, lights)
    for name, (x, y, _, radius, width) in zip(WHEELS, look.wheels, strict=True):
        rolling = cmath.rect(1, now["yaw"] + now[f"wheel_angle_{name}"])
        back = place + facing * complex(x, y) - radius * rolling
        sheet.box(DARK, back, rolling, complex(2 * radius, width))
