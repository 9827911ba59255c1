"""Asking another process whether OpenGL works: on X11 without a driver, Xlib ends the asker."""

import os
import subprocess
import sys

_PATIENCE = 20  # s
_TRIAL = """
import os, sys
sys.modules["numpy"] = None  # pygame starts sooner without it
import pygame
pygame.display.init()
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MAJOR_VERSION, 3)
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MINOR_VERSION, 3)
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE)
pygame.display.set_mode((64, 64), pygame.OPENGL | pygame.HIDDEN)
os._exit(0)
"""


def may_use_x11() -> bool:
    chosen = os.environ.get("SDL_VIDEODRIVER") or "x11"
    return sys.platform == "linux" and bool(os.environ.get("DISPLAY")) and "x11" in chosen


class GlProbe:
    """Starts at once, and runs beside whatever else is loading."""

    def __init__(self) -> None:
        self._process = None
        if may_use_x11():
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _TRIAL],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )

    def is_safe(self) -> bool:
        """Wait, and say whether this process can try OpenGL and live."""
        try:
            return self._process is None or self._process.wait(_PATIENCE) == 0
        except subprocess.TimeoutExpired:
            self.cancel()
            return False

    def cancel(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
