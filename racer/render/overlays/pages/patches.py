"""For each wheel, its contact patch from above: what grips, what is pressed, and what heats."""

from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from racer.physics.channels import WHEELS
from racer.render.overlays import style
from racer.render.overlays.panel import Box, Panel, Pen, Readout, StillPanel
from racer.render.overlays.wheels import WIDTH, WheelPanel, legend_box
from racer.render.transforms import Numbers
from racer.telemetry.contact_patch import ContactPatch

MOST_PRESSURE = 400e3  # Pa, at the top of its colours
LOSS_DECADES = 3, 7  # the powers of ten [W/m²] at the two ends of its colours
DEFLECTION_ZOOM = 3.0  # pixels a millimetre

_MAPS = (("Grip, deflection", 12, 104), ("Pressure", 124, 62), ("Heat", 194, 62))  # x and width
_MAP_TOP, _FOOT = 50, 44
_USUAL_REACH = 0.3  # from the middle of a map to its front, in tire radii
_INK = (14, 18, 26)
_BGRA = np.array([2, 1, 0, 3])


Colours = NDArray[np.uint8]  # rows of red, green and blue


def _ramp(*stops: style.Colour) -> Colours:
    shares, places = np.linspace(0, 1, 64), np.linspace(0, 1, len(stops))
    parts = [np.interp(shares, places, part) for part in np.transpose(stops)]
    return np.column_stack(parts).round().astype(np.uint8)


_STATES = np.array([style.GRIPPING, style.SLIDING], np.uint8)
PRESSURES = _ramp((40, 58, 98), (32, 146, 140), (122, 209, 81), (253, 231, 37))
LOSSES = _ramp((58, 44, 84), (160, 44, 110), (240, 105, 36), (252, 245, 170))


def maps(pen: Pen) -> list[Box]:
    """Return the places of the three maps."""
    return [Box(x, _MAP_TOP, width, pen.height - _MAP_TOP - _FOOT) for _, x, width in _MAPS]


def _shades(ramp: Colours, shares: Numbers) -> Colours:
    return ramp.take((shares * (len(ramp) - 1) + 0.5).astype(int), axis=0, mode="clip")


def _show(pen: Pen, box: Box, pixels: NDArray[np.uint8]) -> None:
    """Stretch a picture, by row and column with red, green, blue and alpha, over a box."""
    # In the surface's own order of bytes it is copied, which is far quicker than a blit.
    small = pygame.image.frombytes(pixels[..., _BGRA].tobytes(), pixels.shape[1::-1], "BGRA")
    area = pen.surface.subsurface([round(pen.scale * part) for part in box])
    pygame.transform.scale(small, area.size, area)


def _paint(pen: Pen, ends: Numbers, columns: NDArray[np.intp], layers: Sequence[Colours]) -> None:
    """Paint cells on each map. Each has a column, and a top and bottom in shares of the height."""
    boxes = maps(pen)
    rows = round(pen.scale * boxes[0].height)
    cells = np.full((rows, columns.max() + 1), len(ends))  # past the last cell is nothing
    spans = (rows * ends + 0.500001).astype(int).tolist()
    for cell, ((top, bottom), column) in enumerate(zip(spans, columns.tolist(), strict=True)):
        cells[top:bottom, column] = cell
    palettes = np.empty((len(layers), len(ends) + 1, 4), np.uint8)
    palettes[:, :-1, :3], palettes[..., 3], palettes[:, -1] = layers, 255, style.WELL
    for box, pixels in zip(boxes, palettes.take(cells, axis=1), strict=False):
        _show(pen, box, pixels)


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
            load, loss = patch.total_force[2], patch.power_loss.sum()
            sliding = patch.force[patch.sliding, 2].sum() / max(load, 1e-9)
            radius = readout.tires[self.axle].description.radius if readout.tires else 0.0
            self._draw_elements(pen, patch, _USUAL_REACH * radius)
        else:
            self._draw_regions(pen, readout)
        totals = f"{sliding:.0%} sliding", f"{load / 1000:.2f} kN", style.prefixed(loss, "W")
        for total, box in zip(totals, maps(pen), strict=True):
            pen.text(total, box.x, pen.height - _FOOT + 14, 14)

    def _draw_regions(self, pen: Pen, readout: Readout) -> None:
        """Draw what the channels alone tell: how much of the length grips."""
        [grips] = self.read(readout, "gripping_length")
        ends = np.array([(0, grips), (grips, 1)])
        reversing = readout.channels["vx"] < 0
        _paint(pen, 1 - ends[:, ::-1] if reversing else ends, np.zeros(2, np.intp), [_STATES])
        pen.text("From channels only", WIDTH - 12, 16, style.SMALL, style.MUTED, "right")

    def _draw_elements(self, pen: Pen, patch: ContactPatch, usual_reach: float) -> None:
        pressed = (patch.force[:, 2] > 0) & (patch.patch_area > 0)
        if not pressed.any():
            return
        centres, halves = patch.position[pressed, ::-1], patch.patch_half_dimensions[pressed, ::-1]
        size = 2 * np.maximum((abs(centres) + halves).max(0), (0, usual_reach))  # across, along
        roots = 0.5 - centres / size  # in shares of a map, from its top left
        ends = roots[:, 1:] + halves[:, 1:] / size[1] * (-1, 1)
        columns = (roots[:, 0] * size[0] / (2 * halves[:, 0])).astype(np.intp)
        pressure, deflection = patch.peak_pressure[pressed], patch.deformation[pressed, 1::-1]
        heat = np.log10(np.maximum(patch.power_loss[pressed] / patch.patch_area[pressed], 1))
        coolest, hottest = LOSS_DECADES
        layers = (
            _STATES[patch.sliding[pressed].astype(int)],
            _shades(PRESSURES, pressure / MOST_PRESSURE),
            _shades(LOSSES, (heat - coolest) / (hottest - coolest)),
        )
        boxes = maps(pen)
        _paint(pen, ends, columns, layers)
        _draw_deflections(pen, boxes[0], roots, 1000 * deflection)

        kind = f"{len(centres)} bristles touch" if len(patch) > 2 else "Two regions"
        pen.text(kind, WIDTH - 12, 16, style.SMALL, style.MUTED, "right")
        peaks = f"{1000 * np.hypot(*deflection.T).max():.1f} mm", f"{pressure.max() / 1000:.0f} kPa"
        for text, box in zip((f"Up to {peaks[0]}", peaks[1]), boxes, strict=False):
            pen.text(text, box.x, pen.height - 13, style.SMALL, style.MUTED)


def _draw_deflections(pen: Pen, box: Box, roots: Numbers, deflections: Numbers) -> None:
    """Draw a line from each root (shares of the box) to its tip (left and forward [mm])."""
    starts = pen.scale * (roots * box[2:] + box[:2])
    ends = starts - pen.scale * DEFLECTION_ZOOM * deflections
    surface, thick = pen.surface, max(round(pen.scale), 1)
    tip = (2 if len(roots) > 2 else 5) * thick
    surface.set_clip([pen.scale * part for part in box])
    for start, (x, y) in zip(starts.tolist(), ends.tolist(), strict=True):
        pygame.draw.line(surface, _INK, start, (x, y), thick)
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
        _draw_deflections(pen, sample, np.array([[0.1, 0.5]]), np.array([[-10.0, 0.0]]))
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
            _show(pen, bar, np.insert(ramp, 3, 255, axis=1)[None])
            for tick, share in zip(ticks, np.linspace(0, 1, len(ticks)), strict=True):
                pen.text(tick, bar.x + share * bar.width, top + 36, 12, style.MUTED, "centre")


PANELS: tuple[Panel, ...] = (*map(PatchPanel, WHEELS), GripLegend(), ColourLegend())
