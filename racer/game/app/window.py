"""The window, with OpenGL if there is any."""

import contextlib
import os
import sys
import warnings
from typing import TYPE_CHECKING

import pygame

from racer.config.settings import Graphics
from racer.game.app.probe import GlProbe, may_use_x11
from racer.render.canvas import PlainCanvas
from racer.render.overlays import style
from racer.render.scene import Size

if TYPE_CHECKING:
    from racer.render.gl.canvas import GlCanvas

_UNSEEN_DRIVERS = ("offscreen", "dummy")
_GL_ATTRIBUTES = {
    pygame.GL_CONTEXT_MAJOR_VERSION: 3,
    pygame.GL_CONTEXT_MINOR_VERSION: 3,
    pygame.GL_CONTEXT_PROFILE_MASK: pygame.GL_CONTEXT_PROFILE_CORE,
    pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG: 1,  # macOS has no other kind
}
NO_DISPLAY = "There is no display, so the game runs unseen. --frames and --screenshot still work"
NO_OPENGL = "OpenGL 3.3 is not available, so this is the plan view"


class Window:
    """Opens with OpenGL if it is given a probe. `missing` says what the machine lacks."""

    def __init__(self, graphics: Graphics, probe: GlProbe | None) -> None:
        self._vsync, self._fullscreen = graphics.vsync, graphics.fullscreen
        self._antialiasing = _smoothing(graphics.antialiasing)
        self.missing: list[str] = []
        self.gl: GlCanvas | None = None
        _start_video()
        if pygame.display.get_driver() in _UNSEEN_DRIVERS:
            self.missing.append(NO_DISPLAY)
        pygame.display.set_caption("Racer")
        pygame.display.set_icon(_icon())
        self._open((graphics.width, graphics.height), probe)

    def try_opengl(self) -> bool:
        """Open again with OpenGL, unless it is there already or known to be missing."""
        if not self.gl and NO_OPENGL not in self.missing:
            self._open(self.canvas.size, GlProbe())
        return self.gl is not None

    def set_fullscreen(self, on: bool) -> None:
        """Fill the desktop, with no change of its mode, so that the OpenGL context lives on."""
        self._fullscreen = on
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            window = pygame.Window.from_display_module()
        with contextlib.suppress(pygame.error):  # a video driver without a desktop
            window.set_fullscreen(desktop=True) if on else window.set_windowed()

    def set_antialiasing(self, setting: bool | str) -> None:
        self._antialiasing = _smoothing(setting)
        if self.gl:
            self.gl.set_antialiasing(self._antialiasing)

    def follow_size(self) -> Size:
        width, height = pygame.display.get_window_size()
        if (size := (max(width, 1), max(height, 1))) != self.canvas.size:
            self.canvas.resize(size)
        return size

    def show(self) -> None:
        self.canvas.show()
        pygame.display.flip()

    def close(self) -> None:
        pygame.display.quit()

    def _open(self, size: Size, probe: GlProbe | None) -> None:
        if probe and probe.is_safe():
            # moderngl reports a missing library or driver as a plain Exception.
            with contextlib.suppress(Exception):
                self.gl = _open_with_opengl(size, self._vsync, self._antialiasing)
        if not self.gl:
            pygame.display.set_mode(size, pygame.RESIZABLE)
            self.missing += [NO_OPENGL] if probe else []
        self.canvas: GlCanvas | PlainCanvas = self.gl or PlainCanvas(size)
        if self._fullscreen:
            self.set_fullscreen(True)


def _icon() -> pygame.Surface:
    """Return a friction circle with its force."""
    icon = pygame.Surface((64, 64), pygame.SRCALPHA)
    pygame.draw.aacircle(icon, style.BACKING[:3], (32, 32), 31)
    pygame.draw.aacircle(icon, style.TEXT, (32, 32), 26, 4)
    pygame.draw.aaline(icon, style.SLIDING, (32, 32), (15, 15), 6)
    pygame.draw.aacircle(icon, style.SLIDING, (15, 15), 8)
    return icon


def _smoothing(setting: bool | str) -> bool | None:
    return None if setting == "auto" else bool(setting)


def _start_video() -> None:
    # The game sees for itself when it loses the focus, and some desktops never give it any.
    os.environ.setdefault("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    if may_use_x11():  # or SDL would try OpenGL even for a plain window
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    if sys.platform == "linux" and not {"XDG_RUNTIME_DIR", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ.setdefault("SDL_VIDEODRIVER", "x11,kmsdrm,offscreen")  # Wayland would complain
    try:
        pygame.display.init()
    except pygame.error:
        os.environ["SDL_VIDEODRIVER"] = "offscreen"
        pygame.display.init()
    pygame.key.stop_text_input()  # or a held letter may bring up a menu of accents


def _open_with_opengl(size: Size, vsync: bool, antialiasing: bool | None) -> "GlCanvas":
    import moderngl

    from racer.render.gl.canvas import GlCanvas

    for attribute, value in _GL_ATTRIBUTES.items():
        pygame.display.gl_set_attribute(attribute, value)
    flags = pygame.OPENGL | pygame.DOUBLEBUF | pygame.RESIZABLE
    try:
        pygame.display.set_mode(size, flags, vsync=int(vsync))
    except pygame.error:  # there may be no vsync
        pygame.display.set_mode(size, flags)
    moderngl.init_context()
    return GlCanvas(moderngl.get_context(), size, antialiasing)
