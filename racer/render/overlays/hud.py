"""Laying the panels out in a window."""

from collections.abc import Hashable, Iterable
from typing import Any

import pygame

from racer.render.overlays.dashboard import Dashboard
from racer.render.overlays.keys import Hints, KeyList
from racer.render.overlays.laps import LapTimer
from racer.render.overlays.logged import LoggedChannels
from racer.render.overlays.minimap import Minimap
from racer.render.overlays.notices import Notices
from racer.render.overlays.pages import PAGES
from racer.render.overlays.panel import Box, Panel, Pen, Readout
from racer.render.overlays.prompt import PromptBox
from racer.render.overlays.race import Lights, Order, Radar, Results
from racer.render.overlays.setup import WIDTH, SetupCard
from racer.render.overlays.status import Status
from racer.render.overlays.strips import Caption, Legend, Medals, TimeBar, TimeGap
from racer.render.scene import Layer, Size

_LEAST_SCALE = 0.72  # smaller text cannot be read, so panels give way instead
_NARROWEST = 2 * WIDTH + 200  # with less, a page's two columns would hide the car


def scale_for(size: Size) -> float:
    return max(min(size[0] / 1280, size[1] / 720), _LEAST_SCALE)


class _Sheet:
    """One panel's picture, with copies of its slower parts to start again from."""

    def __init__(self, panel: Panel, readout: Readout, size: Size, scale: float) -> None:
        self.pen = Pen(pygame.Surface(size, pygame.SRCALPHA), scale)
        panel.draw_backdrop(self.pen, readout)
        self._backdrop = self._with_figures = self.pen.surface.get_buffer().raw
        self._figures_key: Hashable = None
        self._content_key: Hashable = object()
        self.edition: Hashable = None

    def update(self, panel: Panel, readout: Readout) -> None:
        if (content_key := panel.content_key(readout)) == self._content_key:
            return
        surface, figures_key = self.pen.surface, panel.figures_key(readout)
        if figures_key == self._figures_key:
            surface.get_buffer().write(self._with_figures)
        else:
            surface.get_buffer().write(self._backdrop)
            panel.draw_figures(self.pen, readout)
            self._with_figures, self._figures_key = surface.get_buffer().raw, figures_key
        panel.draw(self.pen, readout)
        self._content_key, self.edition = content_key, object()


class Hud:
    def __init__(self) -> None:
        self._always = Dashboard(), SetupCard(), LapTimer(), Hints(), Status()
        self._strips = TimeBar(), Legend(), TimeGap(True), TimeGap(False), Caption(), Medals()
        self._radar, self._if_room = Radar(), (Order(), Minimap())
        self._of_a_log = LoggedChannels(), Hints(), Status(), TimeBar()
        self._on_top = Lights(), Results(), Notices(), KeyList(), PromptBox()
        self._sheets: dict[Panel, tuple[Hashable, _Sheet]] = {}  # with its backdrop's key
        self._wishes: Hashable = None
        self._shown: list[tuple[Panel, Size, tuple[int, int]]] = []

    def layers(self, readout: Readout, page: str, size: Size) -> list[Layer]:
        """Draw a page's panels. One that would cover an earlier one is left out."""
        scale = scale_for(size)
        width, height = size[0] / scale, size[1] / scale
        own = PAGES[page].panels if width >= _NARROWEST else ()
        panels: Any = *self._always, *self._strips, self._radar, *own, *self._if_room, *self._on_top
        if page == "none":
            panels = self._on_top
        if readout.logged:
            panels = *self._of_a_log, *self._on_top
        boxes = tuple([panel.place(width, height, readout) for panel in panels])
        if (page, size, boxes) != self._wishes:
            self._wishes = page, size, boxes
            self._lay_out(zip(panels, boxes, strict=True), size)
        layers = []
        for panel, pixels, corner in self._shown:
            key = pixels, scale, panel.backdrop_key(readout)
            held = self._sheets.get(panel)
            if not held or held[0] != key:
                held = self._sheets[panel] = key, _Sheet(panel, readout, pixels, scale)
            sheet = held[1]
            sheet.update(panel, readout)
            layers.append(Layer(sheet.pen.surface, corner, sheet.edition))
        return layers

    def _lay_out(self, wishes: Iterable[tuple[Panel, Box | None]], size: Size) -> None:
        scale, window, taken = scale_for(size), pygame.Rect((0, 0), size), list[pygame.Rect]()
        self._shown = []
        for panel, box in wishes:
            if box:
                area = pygame.Rect([round(scale * part) for part in box])
                if panel in self._on_top or (window.contains(area) and area.collidelist(taken) < 0):
                    taken.append(area)
                    self._shown.append((panel, area.size, area.topleft))
