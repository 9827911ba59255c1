"""Heights from above: a track's features, and the bumps of a measured surface. High is light."""

import functools
import math

import numpy as np
import pygame
from numpy.typing import NDArray

from racer.render.features import laid_features, sign_place
from racer.render.overlays import style
from racer.render.plan.palette import CONCRETE, DARK, GROUNDS, PAINT, coated
from racer.render.plan.sheet import Places, Sheet, mixed
from racer.roads.road import Road

_WATER = (96, 128, 160)
_BANDS = 6  # of shade, on a long slope
_SPECK, _LEVEL_OVER = 0.15, 2.0  # m: the size of a drawn bump, and the length it stands out from
_LEAST_BUMP, _FULL_BUMP = 0.006, 0.04  # m
_MOST_BUMPS, _MOST_DRAWN = 30_000, 1500
_SHADES = [mixed(GROUNDS["asphalt"], PAINT if n > 0 else DARK, abs(n) / 6) for n in range(-4, 5)]


def draw_features(sheet: Sheet, road: Road) -> None:
    if not road.track.features:
        return
    for laid, feature in zip(laid_features(road), road.track.features, strict=False):
        start, heading = (
            complex(feature.x, feature.y),
            complex(laid["tangent_x"], laid["tangent_y"]),
        )
        seen, period = (sheet.centre - start) / heading, float(laid["period"])
        if abs(seen.imag) > feature.width / 2 + sheet.radius:
            continue
        low = _WATER if feature.water_depth else coated(CONCRETE, feature.friction)
        sheet.box(low, start, heading, complex(laid["length"], feature.width))
        first = max(math.floor((seen.real - sheet.radius) / period), 0)
        last = min(math.ceil((seen.real + sheet.radius) / period), feature.count)
        bands = min(math.ceil(sheet.scale * max(feature.rise, feature.fall) / 20), _BANDS)
        for hump in (
            range(first, last, math.ceil(3 / (period * sheet.scale))) if feature.height else ()
        ):
            for band in range(1, bands + 1):  # each lies within the one before
                share = (band - 0.5) / bands
                begins = hump * period + share * feature.rise
                length = (1 - share) * (feature.rise + feature.fall) + feature.top
                colour = mixed(low, PAINT if feature.height > 0 else DARK, 0.7 * band / bands)
                sheet.box(colour, start + heading * begins, heading, complex(length, feature.width))
        if feature.name and abs(sign_place(laid) - sheet.centre) < sheet.radius:
            label = style.label(feature.name[:30], max(sheet.surface.height // 48, 11), style.TEXT)
            area = label.get_rect(center=sheet.pixel(sign_place(laid)))
            pygame.draw.rect(sheet.surface, (18, 62, 134), area.inflate(10, 4), border_radius=4)
            sheet.surface.blit(label, area)


def draw_relief(sheet: Sheet, road: Road) -> None:
    if not len(road.tables.sections):
        return
    places, shades, size = _bumps(road)
    seen = sheet.near(places, 0)[:_MOST_DRAWN]
    side = max(math.ceil(size * sheet.scale), 2)
    for (x, y), shade in zip(sheet.pixels(places[seen]), shades[seen].tolist(), strict=True):
        sheet.surface.fill(_SHADES[shade], (max(x - side / 2, 0), max(y - side / 2, 0), side, side))


@functools.lru_cache(maxsize=2)
def _bumps(road: Road) -> tuple[Places, NDArray[np.intp], float]:
    """Return the places that stand out, most first, the number of their shade, and their size."""
    _, _, _, sections, offsets, grid = road.tables
    spacing = road.spacing / road.table["sections_per_node"][0]
    stride = max(round(_SPECK / spacing), 1)
    size = min(stride * spacing, 2 * _SPECK)
    lefts = np.arange(offsets[0] + size / 2, offsets[-1], size)
    heights, sections = grid[0, ::stride][:, offsets.searchsorted(lefts)], sections[::stride]
    reach = max(round(_LEVEL_OVER / (2 * stride * spacing)), 1)
    sums = np.pad(heights, ((reach + 1, reach), (0, 0)), "reflect", reflect_type="odd").cumsum(0)
    relief = heights - (sums[2 * reach + 1 :] - sums[: -2 * reach - 1]) / (2 * reach + 1)
    row, column = np.nonzero(abs(relief) > _LEAST_BUMP)
    order = np.argsort(-abs(relief[row, column]))[:_MOST_BUMPS]
    row, column = row[order], column[order]
    x, y, along_x, along_y = (sections[field][row] for field in sections.dtype.names)
    shares = (relief[row, column] / _FULL_BUMP).clip(-1, 1)
    places = x + 1j * y + 1j * lefts[column] * (along_x + 1j * along_y)
    return places, np.rint(4 + 4 * shares).astype(np.intp), size
