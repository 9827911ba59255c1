"""Laying the panels out in a window."""

from collections.abc import Hashable
from dataclasses import dataclass

import pygame

from racer.render.overlays.dashboard import Dashboard
from racer.render.overlays.keys import Hints, KeyList
from racer.render.overlays.laps import LapTimer
from racer.render.overlays.minimap import Minimap
from racer.render.overlays.notices import Notices
from racer.render.overlays.pages import PAGES
from racer.render.overlays.panel import Panel, Pen, Readout
from racer.render.overlays.prompt import PromptBox
from racer.render.overlays.setup import SetupCard
from racer.render.overlays.status import Status
from racer.render.overlays.strips import Caption, GhostGap, Legend, TimeBar
from racer.render.scene import Layer, Size

_LEAST_SCALE = 0.72  # smaller text cannot be read, so panels give way instead


def scale_for(size: Size) -> float:
    return max(min(size[0] / 1280, size[1] / 720), _LEAST_SCALE)


@dataclass
class _Sheet:
    pen: Pen
    backdrop: bytes
    backdrop_key: Hashable
    content_key: Hashable = None
    edition: Hashable = None


class Hud:
    def __init__(self) -> None:
        self._always = Dashboard(), SetupCard(), LapTimer(), Hints(), Status()
        self._strips = TimeBar(), Legend(), GhostGap(), Caption()
        self._minimap = Minimap()
        self._on_top = Notices(), KeyList(), PromptBox()
        self._sheets: dict[Panel, _Sheet] = {}

    def layers(self, readout: Readout, page: str, size: Size) -> list[Layer]:
        """Draw a page's panels. One that would cover an earlier one is left out."""
        scale, window = scale_for(size), pygame.Rect((0, 0), size)
        layers: list[Layer] = []
        taken: list[pygame.Rect] = []
        panels = *self._always, *self._strips, *PAGES[page].panels, self._minimap, *self._on_top
        for panel in panels:
            if box := panel.place(size[0] / scale, size[1] / scale, readout):
                x, y, width, height = box
                area = pygame.Rect(
                    round(scale * x), round(scale * y), round(scale * width), round(scale * height)
                )
                if panel in self._on_top or (window.contains(area) and area.collidelist(taken) < 0):
                    taken.append(area)
                    sheet = self._drawn(panel, readout, area.size, scale)
                    layers.append(Layer(sheet.pen.surface, area.topleft, sheet.edition))
        return layers

    def _drawn(self, panel: Panel, readout: Readout, size: Size, scale: float) -> _Sheet:
        backdrop_key = size, scale, panel.backdrop_key(readout)
        content_key, sheet = panel.content_key(readout), self._sheets.get(panel)
        if not sheet or sheet.backdrop_key != backdrop_key:
            pen = Pen(pygame.Surface(size, pygame.SRCALPHA), scale)
            panel.draw_backdrop(pen, readout)
            sheet = self._sheets[panel] = _Sheet(pen, pen.surface.get_buffer().raw, backdrop_key)
        elif sheet.content_key == content_key:
            return sheet
        else:
            sheet.pen.surface.get_buffer().write(sheet.backdrop)
        panel.draw(sheet.pen, readout)
        sheet.content_key, sheet.edition = content_key, object()
        return sheet
