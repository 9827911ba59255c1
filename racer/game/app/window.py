"""The window, with OpenGL if there is any."""

import contextlib
import os
import sys
import warnings
from typing import TYPE_CHECKING

import pygame

from racer.config.settings import Graphics
from racer.game.app.probe import GlProbe, may_use_x11
from racer.game.input import sdl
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
REJECTED = "The graphics driver refused a shader, so this is the plan view. It said"
_NEEDS_OWN_WINDOW = sys.platform == "darwin"  # where `set_mode` gives no Retina pixels


class Window:
    """Opens with OpenGL if it is given a probe. `missing` says what the machine lacks."""

    def __init__(self, graphics: Graphics, probe: GlProbe | None) -> None:
        self._vsync, self._fullscreen = graphics.vsync, graphics.fullscreen
        self._antialiasing = _smoothing(graphics.antialiasing)
        self.missing: list[str] = []
        self.gl: GlCanvas | None = None
        self.gl_problem = ""  # why there is no 3D view, once it has been tried
        self._own: pygame.Window | None = None
        start_video()
        if pygame.display.get_driver() in _UNSEEN_DRIVERS:
            self.missing.append(NO_DISPLAY)
        pygame.display.set_caption("Racer")
        pygame.display.set_icon(_icon())
        self._open((graphics.width, graphics.height), probe)

    def try_opengl(self) -> bool:
        """Open again with OpenGL, unless it is there already or known to be missing."""
        if not (self.gl or self.gl_problem):
            self._open(self._sizes()[0], GlProbe())
        return self.gl is not None

    def set_fullscreen(self, on: bool) -> None:
        """Fill the desktop, with no change of its mode, so that the OpenGL context lives on."""
        self._fullscreen = on
        window = self._handle()
        with contextlib.suppress(pygame.error):  # a video driver without a desktop
            window.set_fullscreen(desktop=True) if on else window.set_windowed()

    def set_antialiasing(self, setting: bool | str) -> None:
        self._antialiasing = _smoothing(setting)
        if self.gl:
            self.gl.set_antialiasing(self._antialiasing)

    def follow_size(self) -> Size:
        """Return the size in pixels."""
        if (size := self._sizes()[1]) != self.canvas.size:
            self.canvas.resize(size)
        return size

    def events(self) -> list[pygame.Event]:
        """Return what has happened, with the mouse's places in pixels."""
        events, (points, pixels) = pygame.event.get(), self._sizes()
        for event in events if points != pixels else ():
            if hasattr(event, "pos"):
                event.pos = tuple(round(at * pixels[0] / points[0]) for at in event.pos)
        return events

    def hold_mouse(self, on: bool) -> None:
        """Keep the pointer in the window, starting midway across it."""
        self._handle().grab_mouse = on
        if on:
            pygame.mouse.set_pos(self._sizes()[0][0] // 2, pygame.mouse.get_pos()[1])

    def show(self) -> None:
        self.canvas.show()
        (self._own or pygame.display).flip()

    def close(self) -> None:
        self._close_own()
        pygame.display.quit()

    def _close_own(self) -> None:
        if self._own:
            self._own.destroy()
        self._own = None

    def _handle(self) -> pygame.Window:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            return self._own or pygame.Window.from_display_module()

    def _sizes(self) -> tuple[Size, Size]:
        """Return the size in the desktop's points, and in pixels."""
        return sdl.window_sizes(self._handle().id)

    def _open(self, size: Size, probe: GlProbe | None) -> None:
        if probe:
            self.gl_problem = self._open_with_opengl(size) if probe.is_safe() else NO_OPENGL
            self.missing += [self.gl_problem] * bool(self.gl_problem)
        if not self.gl:
            self._close_own()
            pygame.display.set_mode(size, pygame.RESIZABLE)
        self.canvas: GlCanvas | PlainCanvas = self.gl or PlainCanvas(size)
        self.follow_size()
        if self._fullscreen:
            self.set_fullscreen(True)

    def _open_with_opengl(self, size: Size) -> str:
        """Return what went wrong, if anything did."""
        import moderngl

        from racer.render.gl.canvas import GlCanvas

        try:
            self._make_context(size)
            moderngl.init_context()
            context = moderngl.get_context()
        except Exception as error:  # moderngl raises nothing narrower
            return f"{NO_OPENGL} ({error})"
        try:
            self.gl = GlCanvas(context, size, self._antialiasing)
        except moderngl.Error as error:
            return f"{REJECTED}: {' '.join(str(error).split())}"
        return ""

    def _make_context(self, size: Size) -> None:
        for attribute, value in _GL_ATTRIBUTES.items():
            pygame.display.gl_set_attribute(attribute, value)
        if _NEEDS_OWN_WINDOW:
            if pygame.display.get_surface():  # the plan view's
                self._handle().hide()
            self._own = pygame.Window(
                "Racer", size, opengl=True, resizable=True, allow_high_dpi=True
            )
            sdl.library().SDL_GL_SetSwapInterval(int(self._vsync))
            return
        flags = pygame.OPENGL | pygame.DOUBLEBUF | pygame.RESIZABLE
        try:
            pygame.display.set_mode(size, flags, vsync=int(self._vsync))
        except pygame.error:  # there may be no vsync
            pygame.display.set_mode(size, flags)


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


def start_video() -> None:
    # The game sees for itself when it loses the focus, and some desktops never give it any.
    os.environ.setdefault("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    os.environ.setdefault("SDL_JOYSTICK_RAWINPUT", "0")  # or some Xbox pads have only triggers
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")  # sharp, and sized in points as on macOS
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
