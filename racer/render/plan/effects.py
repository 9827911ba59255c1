"""The racing line, skid marks, smoke and force arrows from above."""

import cmath
import functools

import numpy as np
import pygame

from racer.common import Numbers
from racer.physics.road import SURFACES
from racer.render import racing_line, skids
from racer.render.arrows import force_arrows
from racer.render.plan.palette import DARK, GROUNDS
from racer.render.plan.sheet import Sheet, mixed
from racer.render.scene import ShownCar
from racer.render.surfaces import looks_of

_SHADES = 8
_MARKS = [
    mixed(GROUNDS[name], looks_of(name).mark, 0.75 * ((shade + 0.5) / _SHADES) ** 0.5)
    for name in SURFACES
    for shade in range(_SHADES)
]
_MOST_MARKS, _MOST_PUFFS = 1200, 40  # in one picture; the newest


def draw_line(sheet: Sheet, pieces: Numbers) -> None:
    start, start_edge, end, end_edge = (
        part[:, n] + 1j * part[:, n + 1]
        for part in (pieces[:, skids.START], pieces[:, skids.END])
        for n in (0, 3)
    )
    seen = sheet.near(end, 3)
    corners = np.array([start + start_edge, end + end_edge, end - end_edge, start - start_edge]).T
    for kind, outline in zip(pieces[seen, skids.SURFACE], sheet.pixels(corners[seen]), strict=True):
        sheet.polygon(racing_line.COLOURS[int(kind)], outline)


def draw_marks(sheet: Sheet, pieces: Numbers, width: float) -> None:
    if not len(pieces):
        return
    starts, ends = pieces[:, skids.START], pieces[:, skids.END]
    seen = sheet.near(ends[:, :2].view(complex)[:, 0], 3)[-_MOST_MARKS:]
    if not len(seen):
        return
    starts, ends = starts[seen], ends[seen]
    shades = (0.499 * _SHADES * (starts[:, 5] + ends[:, 5])).astype(int)
    colours = shades + _SHADES * pieces[seen, skids.SURFACE].astype(int)
    lines = sheet.pixels(np.hstack([starts[:, :2], ends[:, :2]]).view(complex))
    surface, pixels = sheet.surface, max(round(width * sheet.scale), 1)
    for colour, (start, end) in zip(colours.tolist(), lines, strict=True):
        pygame.draw.line(surface, _MARKS[colour], start, end, pixels)


@functools.lru_cache(maxsize=128)
def _puff(surface: int, radius: int) -> pygame.Surface:
    picture = pygame.Surface((2 * radius, 2 * radius), pygame.SRCALPHA)
    picture.fill(looks_of(SURFACES[surface]).dust)
    squares = np.linspace(-1, 1, 2 * radius) ** 2
    pygame.surfarray.pixels_alpha(picture)[:] = 255 * (1 - squares - squares[:, None]).clip(0) ** 2
    return picture


def draw_smoke(sheet: Sheet, pieces: Numbers, time: float) -> None:
    """Of the puffs that the 3D view has, every third is drawn, and thicker."""
    for piece in pieces[pieces[:, skids.TIME] // (0.999999 * skids.INTERVAL) % 3 == 0][
        -_MOST_PUFFS:
    ].tolist():
        age, density = max(time - piece[skids.TIME], 0.0), piece[skids.SMOKE]
        place = complex(*piece[skids.END][:2]) + 0.2 * min(2 * age, 1) * complex(
            *piece[skids.VELOCITY]
        )
        radius = (0.8 + (1 + density) * age**0.5) * sheet.scale
        puff = _puff(round(piece[skids.SURFACE]), 4 * max(round(radius / 4), 1))
        puff.set_alpha(round(150 * density**0.5 * max(1 - age / skids.SMOKE_LIFE, 0) ** 2))
        sheet.surface.blit(puff, puff.get_rect(center=sheet.pixel(place)))


def draw_arrows(sheet: Sheet, car: ShownCar) -> None:
    """From above only the forces along the road show. They are twice as long as in 3D."""
    now = car.channels
    place, facing = complex(now["x"], now["y"]), cmath.rect(1, now["yaw"])
    for tail, vector, colour in force_arrows(car)[len(car.look.wheels) :]:
        start, way = place + facing * complex(*tail[:2]), 2 * facing * complex(*vector[:2])
        if (pixels := abs(way) * sheet.scale) > 2:
            # Half the shaft's width.
            unit = min(max(0.004 * sheet.surface.height, 2), pixels / 5) / pixels
            side = [unit * 1j, 1 - unit * (4 - 1j), 1 - unit * (4 - 2.6j)]
            outline = [*side, 1, *(corner.conjugate() for corner in reversed(side))]
            corners = [sheet.pixel(start + way * corner) for corner in outline]
            pygame.draw.polygon(sheet.surface, colour, corners)
            pygame.draw.aalines(sheet.surface, DARK, True, corners)
