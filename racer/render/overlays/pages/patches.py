"""For each wheel, its contact patch from above: what grips, what is pressed, and what heats."""

from collections.abc import Iterable, Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from racer.common import Numbers
from racer.physics.channels import WHEELS
from racer.render.overlays import style
from racer.render.overlays.panel import Box, Panel, Pen, Readout, StillPanel
from racer.render.overlays.wheels import WIDTH, WheelPanel, legend_box
from racer.telemetry.contact_patch import ContactPatch

Flags = NDArray[np.bool_]

MOST_PRESSURE = 400e3  # Pa, at the top of its colours
LOSS_DECADES = 3, 7  # the powers of ten [W/m²] at the two ends of its colours
DEFLECTION_ZOOM = 3.0  # pixels a millimetre

_MAPS = (("Grip, deflection", 12, 104), ("Pressure", 124, 62), ("Heat", 194, 62))  # x and width
_MAP_TOP, _FOOT = 50, 44
_USUAL_REACH = 0.3  # from the middle of a map to its front, in tire radii
_INK = (14, 18, 26)
_HALF = 0.500001  # for rounding, so that two cells always agree on the edge between them


def _ramp(*stops: style.Colour) -> list[style.Colour]:
    shares, places = np.linspace(0, 1, 64), np.linspace(0, 1, len(stops))
    parts = [np.interp(shares, places, part) for part in np.transpose(stops)]
    return list(map(tuple, np.column_stack(parts).round().astype(int).tolist()))


_STATES = style.GRIPPING, style.SLIDING
PRESSURES = _ramp((40, 58, 98), (32, 146, 140), (122, 209, 81), (253, 231, 37))
LOSSES = _ramp((58, 44, 84), (160, 44, 110), (240, 105, 36), (252, 245, 170))


def maps(pen: Pen) -> list[Box]:
    """Return the places of the three maps."""
    return [Box(x, _MAP_TOP, width, pen.height - _MAP_TOP - _FOOT) for _, x, width in _MAPS]


def _paint(pen: Pen, boxes: Sequence[Box], cells: Numbers, colours: Iterable[style.Colour]) -> None:
    """Fill the cells in each box in turn. Cells are left, top, right and bottom, as its shares."""
    areas = np.rint(pen.scale * np.array(boxes))[:, None]
    rects = (areas[..., [2, 3, 2, 3]] * cells + _HALF).astype(int)
    rects[..., 2:] -= rects[..., :2]
    rects[..., :2] += areas[..., :2].astype(int)
    fill = pen.surface.fill
    for colour, rect in zip(colours, rects.reshape(-1, 4).tolist(), strict=True):
        fill(colour, rect)


class PatchPanel(WheelPanel):
    """Forward is up and left is left. Each map is as wide as the tread."""

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        super().draw_backdrop(pen, readout)
        for (title, _, _), box in zip(_MAPS, maps(pen), strict=True):
            pen.text(title, box.x, _MAP_TOP - 11, style.SMALL, style.MUTED)
            pen.fill(style.WELL, *box)

    def draw(self, pen: Pen, readout: Readout) -> None:
        load, sliding, loss = self.read(readout, "fz", "sliding_share", "power_loss")
        if not load > 0:
            pen.text("In the air", WIDTH - 12, 16, style.SMALL, style.MUTED, "right")
            return
        if readout.contact_patch:
            patch = readout.contact_patch(self.wheel)
            loads, sliding_ones = patch.force[:, 2], patch.sliding
            touching = (loads > 0) & (patch.patch_area > 0)
            load, loss = float(loads @ touching), float(patch.power_loss.sum())
            sliding = float(loads @ (touching & sliding_ones)) / max(load, 1e-9)
            radius = readout.tires[self.axle].description.radius if readout.tires else 0.0
            if count := np.count_nonzero(touching):
                _draw_elements(pen, patch, touching, sliding_ones, _USUAL_REACH * radius)
                kind = f"{count} bristles touch" if len(patch) > 2 else "Two regions"
                pen.text(kind, WIDTH - 12, 16, style.SMALL, style.MUTED, "right")
        else:
            self._draw_regions(pen, readout)
        totals = f"{sliding:.0%} sliding", f"{load / 1000:.2f} kN", style.prefixed(loss, "W")
        for total, box in zip(totals, maps(pen), strict=True):
            pen.text(total, box.x, pen.height - _FOOT + 14, 14)

    def _draw_regions(self, pen: Pen, readout: Readout) -> None:
        """Draw what the channels alone tell: how much of the length grips."""
        [grips] = self.read(readout, "gripping_length")
        tops = (1 - grips, 0) if readout.channels["vx"] < 0 else (0, grips)
        cells = [(0, tops[0], 1, tops[0] + grips), (0, tops[1], 1, tops[1] + 1 - grips)]
        _paint(pen, maps(pen)[:1], np.array(cells), _STATES)
        pen.text("From channels only", WIDTH - 12, 16, style.SMALL, style.MUTED, "right")


def _draw_elements(
    pen: Pen, patch: ContactPatch, touching: Flags, sliding: Flags, usual_reach: float
) -> None:
    # Columns from here on are to the left, and then forward.
    places, halves = patch.position[touching, ::-1], patch.patch_half_dimensions[touching, ::-1]
    extent = 2 * np.maximum((abs(places) + halves).max(0), (0, usual_reach))
    middles, halves = 0.5 - places / extent, halves / extent
    pressures, bends = patch.peak_pressure[touching], 1000 * patch.deformation[touching, 1::-1]
    heats = np.log10(np.fmax(patch.power_loss[touching] / patch.patch_area[touching], 1))
    colours = [
        *map(_STATES.__getitem__, sliding[touching].tolist()),
        *_shades(PRESSURES, pressures, 0, MOST_PRESSURE),
        *_shades(LOSSES, heats, *LOSS_DECADES),
    ]
    grip, pressure, _ = boxes = maps(pen)
    _paint(pen, boxes, np.concatenate([middles - halves, middles + halves], 1), colours)
    _draw_deflections(pen, grip, np.concatenate([middles, bends], 1).tolist())
    most = f"Up to {np.hypot(*bends.T).max():.1f} mm", f"{pressures.max() / 1000:.0f} kPa"
    for text, box in zip(most, (grip, pressure), strict=True):
        pen.text(text, box.x, pen.height - 13, style.SMALL, style.MUTED)


def _shades(
    ramp: list[style.Colour], values: Numbers, least: float, most: float
) -> Iterable[style.Colour]:
    steps = (values - least) * ((len(ramp) - 1) / (most - least)) + 0.5
    return map(ramp.__getitem__, np.fmax(np.fmin(steps, len(ramp) - 1), 0).astype(int).tolist())


def _draw_deflections(pen: Pen, box: Box, bristles: Sequence[Sequence[float]]) -> None:
    """Each has its root, in shares of the box, and how far its tip is left and forward [mm]."""
    surface, thick, zoom = pen.surface, max(round(pen.scale), 1), pen.scale * DEFLECTION_ZOOM
    left, top, wide, tall = area = [pen.scale * part for part in box]
    tip = (2 if len(bristles) > 2 else 5) * thick
    surface.set_clip(area)
    for across, down, aside, ahead in bristles:
        root = left + wide * across, top + tall * down
        x, y = root[0] - zoom * aside, root[1] - zoom * ahead
        pygame.draw.line(surface, _INK, root, (x, y), thick)
        surface.fill(_INK, (x - tip // 2, y - tip // 2, tip, tip))
    surface.set_clip(None)


class GripLegend(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box:
        return legend_box(width, height, on_right=False)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        pen.text("From above, with forward up", 12, 17, style.SMALL, style.MUTED)
        for x, colour, name in ((12, style.GRIPPING, "Grips"), (100, style.SLIDING, "Slides")):
            pen.fill(colour, x, 33, 22, 13)
            pen.text(name, x + 29, 39, style.SMALL)
        sample = Box(12, 55, 42, 13)
        pen.fill(style.GRIPPING, *sample)
        _draw_deflections(pen, sample, [(0.1, 0.5, -10, 0)])
        pen.text("10 mm of tread deflection", 61, 61, style.SMALL)
        pen.text("Bristles: model brush, method native", 12, 84, style.SMALL, style.MUTED)


class ColourLegend(StillPanel):
    def place(self, width: float, height: float, readout: Readout) -> Box:
        return legend_box(width, height, on_right=True)

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        pen.backing()
        pressures = [f"{kpa:.0f}" for kpa in np.linspace(0, MOST_PRESSURE / 1000, 5)]
        losses = [f"{10.0 ** (n - 4):g}" for n in range(LOSS_DECADES[0], LOSS_DECADES[1] + 1)]
        for top, title, ramp, ticks in (
            (6, "Pressure [kPa]", PRESSURES, pressures),
            (52, "Heat: power lost in slip [W/cm²]", LOSSES, losses),
        ):
            pen.text(title, 12, top + 8, style.SMALL)
            bar = Box(20, top + 19, WIDTH - 48, 8)
            cells = [(n / len(ramp), 0, (n + 1) / len(ramp), 1) for n in range(len(ramp))]
            _paint(pen, [bar], np.array(cells), ramp)
            for tick, share in zip(ticks, np.linspace(0, 1, len(ticks)), strict=True):
                pen.text(tick, bar.x + share * bar.width, top + 36, 12, style.MUTED, "centre")


PANELS: tuple[Panel, ...] = (*map(PatchPanel, WHEELS), GripLegend(), ColourLegend())
