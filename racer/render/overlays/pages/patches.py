"""For each wheel, its contact patch from above: what grips, what is pressed, and what heats."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pygame

from racer.physics.channels import WHEELS
from racer.render.overlays import style
from racer.render.overlays.panel import Box, Panel, Pen, Point, Readout, StillPanel
from racer.render.overlays.wheels import WIDTH, WheelPanel, legend_box
from racer.telemetry.contact_patch import ContactPatch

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


class _Element(NamedTuple):
    """Of a patch, in metres to the left and forward."""

    left: float
    ahead: float
    half_width: float
    half_length: float
    bent_left: float
    bent_ahead: float
    slides: bool
    load: float  # N
    pressure: float  # Pa
    heat: float  # W/m²


def _pressed(patch: ContactPatch) -> list[_Element]:
    """In plain numbers, since small arrays would take longer than the drawing."""
    fields = (
        patch.position, patch.patch_half_dimensions, patch.deformation, patch.sliding,
        patch.force[:, 2], patch.peak_pressure, patch.power_loss, patch.patch_area,
    )  # fmt: skip
    return [
        _Element(y, x, wide, long, bent[1], bent[0], slides, load, pressure, loss / area)
        for (x, y), (long, wide), bent, slides, load, pressure, loss, area in zip(
            *(field.tolist() for field in fields), strict=True
        )
        if load > 0 and area > 0
    ]


def maps(pen: Pen) -> list[Box]:
    """Return the places of the three maps."""
    return [Box(x, _MAP_TOP, width, pen.height - _MAP_TOP - _FOOT) for _, x, width in _MAPS]


def _shade(ramp: list[style.Colour], share: float) -> style.Colour:
    return ramp[0 if share <= 0 else -1 if not share < 1 else int(share * (len(ramp) - 1) + 0.5)]


def _paint(pen: Pen, box: Box, cells: Sequence[Box], colours: Iterable[style.Colour]) -> None:
    """Fill cells, which are in shares of the box from its top left."""
    (left, top, wide, tall), fill = (round(pen.scale * part) for part in box), pen.surface.fill
    for (x, y, width, height), colour in zip(cells, colours, strict=True):
        i, j = int(wide * x + _HALF), int(tall * y + _HALF)
        size = int(wide * (x + width) + _HALF) - i, int(tall * (y + height) + _HALF) - j
        fill(colour, ((left + i, top + j), size))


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
            elements, loss = _pressed(patch), sum(patch.power_loss.tolist())
            load = sum(element.load for element in elements)
            sliding = sum(element.load for element in elements if element.slides) / max(load, 1e-9)
            radius = readout.tires[self.axle].description.radius if readout.tires else 0.0
            if elements:
                _draw_elements(pen, elements, _USUAL_REACH * radius)
                kind = f"{len(elements)} bristles touch" if len(patch) > 2 else "Two regions"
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
        cells = Box(0, tops[0], 1, grips), Box(0, tops[1], 1, 1 - grips)
        _paint(pen, maps(pen)[0], cells, _STATES)
        pen.text("From channels only", WIDTH - 12, 16, style.SMALL, style.MUTED, "right")


def _draw_elements(pen: Pen, elements: Sequence[_Element], usual_reach: float) -> None:
    across = 2 * max(abs(e.left) + e.half_width for e in elements)
    along = 2 * max(usual_reach, *(abs(e.ahead) + e.half_length for e in elements))
    cells = [
        Box(
            0.5 - (y + wide) / across, 0.5 - (x + long) / along, 2 * wide / across, 2 * long / along
        )
        for y, x, wide, long, *_ in elements
    ]
    coolest, hottest = LOSS_DECADES
    heats = ((math.log10(max(e.heat, 1)) - coolest) / (hottest - coolest) for e in elements)
    grip, pressure, heat = maps(pen)
    _paint(pen, grip, cells, [_STATES[e.slides] for e in elements])
    _paint(pen, pressure, cells, [_shade(PRESSURES, e.pressure / MOST_PRESSURE) for e in elements])
    _paint(pen, heat, cells, [_shade(LOSSES, share) for share in heats])
    bends = [(1000 * e.bent_left, 1000 * e.bent_ahead) for e in elements]
    _draw_deflections(pen, grip, cells, bends)
    most = max(math.hypot(*bend) for bend in bends), max(e.pressure for e in elements)
    for text, box in ((f"Up to {most[0]:.1f} mm", grip), (f"{most[1] / 1000:.0f} kPa", pressure)):
        pen.text(text, box.x, pen.height - 13, style.SMALL, style.MUTED)


def _draw_deflections(pen: Pen, box: Box, cells: Sequence[Box], bends: Sequence[Point]) -> None:
    """Draw a line from the middle of each cell to its tip, which is left and forward [mm]."""
    surface, thick, zoom = pen.surface, max(round(pen.scale), 1), pen.scale * DEFLECTION_ZOOM
    left, top, wide, tall = area = [pen.scale * part for part in box]
    tip = (2 if len(cells) > 2 else 5) * thick
    surface.set_clip(area)
    for (x, y, width, height), (aside, ahead) in zip(cells, bends, strict=True):
        root = left + wide * (x + width / 2), top + tall * (y + height / 2)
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
        _draw_deflections(pen, sample, [Box(0, 0, 0.2, 1)], [(-10, 0)])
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
            _paint(
                pen, bar, [Box(n / len(ramp), 0, 1 / len(ramp), 1) for n in range(len(ramp))], ramp
            )
            for tick, share in zip(ticks, np.linspace(0, 1, len(ticks)), strict=True):
                pen.text(tick, bar.x + share * bar.width, top + 36, 12, style.MUTED, "centre")


PANELS: tuple[Panel, ...] = (*map(PatchPanel, WHEELS), GripLegend(), ColourLegend())
