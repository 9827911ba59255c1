"""The picture that shows while the physics compiles, or the computer driver plans."""

import pygame

from racer.render.overlays import style
from racer.render.overlays.hud import scale_for
from racer.render.overlays.panel import Pen
from racer.render.scene import Layer, Size

_BAR = 520


def progress_layer(size: Size, task: str, share: float, seconds: float, note: str) -> Layer:
    pen = Pen(pygame.Surface(size, pygame.SRCALPHA), scale_for(size))
    pen.surface.fill(style.BACKING[:3])
    left, y = (pen.width - _BAR) / 2, pen.height / 2
    pen.text("Racer", left, y - 92, 64)
    pen.text("A driving game in which the tire is the subject", left, y - 42, 18, style.MUTED)
    pen.text(task, left, y + 20, 18)
    pen.text(f"{seconds:.0f} s", left + _BAR, y + 20, 18, style.MUTED, "right")
    pen.fill(style.WELL[:3], left, y + 40, _BAR, 10, corner=5)
    pen.fill(style.GRIPPING, left, y + 40, max(_BAR * share, 10), 10, corner=5)
    pen.text(note, left, y + 74, colour=style.MUTED)
    return Layer(pen.surface, (0, 0))
