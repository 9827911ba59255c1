"""Drawing one panel, and reading back its text and its pixels."""

import dataclasses

import numpy as np
import pygame

from racer.render.overlays.panel import Pen

SCALE = 2


class NotingPen(Pen):
    def __init__(self, box):
        size = round(SCALE * box.width), round(SCALE * box.height)
        super().__init__(pygame.Surface(size, pygame.SRCALPHA), SCALE)
        self.texts = []

    def text(self, text, *place, **options):
        self.texts.append(text.replace("−", "-"))
        return super().text(text, *place, **options)

    def where(self, colour):
        """Return the x and the y of every pixel of a colour."""
        pixels = pygame.surfarray.array3d(self.surface)
        return np.array(np.nonzero((pixels == colour[:3]).all(-1))) / SCALE


def drawn(panel, readout):
    pen = NotingPen(panel.place(1280, 720, readout))
    panel.draw_backdrop(pen, readout)
    panel.draw_figures(pen, readout)
    panel.draw(pen, readout)
    return pen


def changed(readout, **channels):
    return dataclasses.replace(readout, channels=readout.channels | channels)
