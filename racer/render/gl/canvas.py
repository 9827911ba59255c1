"""A picture in OpenGL's memory: a 3D scene, with flat layers over it."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import moderngl
import pygame

from racer.render.cameras import Viewpoint
from racer.render.gl.cars import Cars
from racer.render.gl.effects import EffectsPass
from racer.render.gl.layers import Layers
from racer.render.gl.programs import FRAME_BLOCK, NOISE_UNIT, PICTURE_UNIT, Frame, program
from racer.render.gl.textures import noise_texture
from racer.render.gl.world import World
from racer.render.scene import NO_EFFECTS, Effects, Layer, Scene, Size
from racer.render.transforms import body_placement

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "basic render")
_EGL: dict[str, Any] = {"backend": "egl"}


class GlCanvas:
    """`antialiasing` of None turns it on unless OpenGL runs on the processor, where it is slow."""

    def __init__(
        self, context: moderngl.Context, size: Size, antialiasing: bool | None = None
    ) -> None:
        self.context = context
        context.gc_mode = "context_gc"
        software = any(name in context.info["GL_RENDERER"].lower() for name in _SOFTWARE_RENDERERS)
        self.is_software, self.size = software, size
        self._noise = noise_texture(context, 1 if software else 8)
        self._shared = context.buffer(reserve=128, dynamic=True)
        self._quad_shader = program(context, "layer", "WHOLE")
        self._sky = context.vertex_array(program(context, "sky"), [])
        self._quad = context.vertex_array(self._quad_shader, [])
        self._cars, self._effects = Cars(context), EffectsPass(context)
        self._world: World | None = None
        self._layers = Layers(context)
        self.set_antialiasing(antialiasing)

    @classmethod
    def off_screen(cls, size: Size, antialiasing: bool | None = None) -> "GlCanvas":
        """Return a canvas that needs no window, nor on Linux a display."""
        try:
            context = moderngl.create_context(330, standalone=True, **_EGL)
        except Exception:  # moderngl raises nothing narrower
            context = moderngl.create_context(330, standalone=True)
        return cls(context, size, antialiasing)

    def set_antialiasing(self, on: bool | None) -> None:
        smooth = not self.is_software if on is None else on
        self._samples = min(4, self.context.max_samples) if smooth else 0
        self.resize(self.size)

    def resize(self, size: Size) -> None:
        context, self.size = self.context, size
        self._picture = context.texture(size, 4)
        self._picture.filter = moderngl.NEAREST, moderngl.NEAREST
        self._quad_shader["source"].value = 0, 0, *size
        self._flat = context.framebuffer([self._picture])
        colour = context.renderbuffer(size, samples=self._samples) if self._samples else None
        depth = context.depth_renderbuffer(size, samples=self._samples)
        self._deep = context.framebuffer([colour or self._picture], depth)

    def draw_scene(
        self,
        scene: Scene,
        viewpoint: Viewpoint,
        effects: Effects = NO_EFFECTS,
        more: Callable[[Frame], None] | None = None,
    ) -> None:
        """`more` draws what is no car, over the ground and the sky."""
        context = self.context
        if self._world is None or self._world.road is not scene.road:
            self._world = World(context, scene.road)
        frame = Frame(viewpoint, self.size[0] / self.size[1])
        self._shared.orphan()
        self._shared.write(frame.shared_values(scene.wetness))
        self._shared.bind_to_uniform_block(FRAME_BLOCK)
        self._noise.use(NOISE_UNIT)
        self._deep.use()
        self._deep.clear()
        context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._world.draw(frame, scene)
        self._sky.render(vertices=3)
        if scene.line is not None:
            with self._see_through():
                self._effects.draw_line(frame, scene.line)
        if effects.slides and effects.skid_marks:
            with self._see_through():
                self._effects.draw_marks(frame, effects.slides, scene.cars[0].channels["t"])
        self._cars.draw(frame, scene, self._deep)
        if more:
            more(frame)
        if effects.slides and effects.smoke:
            with self._see_through():
                self._effects.draw_smoke(frame, effects.slides, scene.cars[0].channels["t"])
        if effects.force_arrows:
            self._effects.draw_arrows(scene.cars[0], body_placement(scene.cars[0], frame.eye))
        if self._samples:
            context.copy_framebuffer(self._flat, self._deep)

    def draw_layers(self, layers: Sequence[Layer]) -> None:
        self._flat.use()
        self.context.enable_only(moderngl.BLEND)
        self._layers.draw(layers, self.size)
        self.context.gc()

    def show(self) -> None:
        """Copy the picture to the window's back buffer."""
        screen = self.context.screen
        screen.viewport = screen.scissor = (0, 0, *self.size)
        screen.use()
        self.context.enable_only(moderngl.NOTHING)
        self._picture.use(PICTURE_UNIT)
        self._quad.render(moderngl.TRIANGLE_STRIP, vertices=4)

    def image(self) -> pygame.Surface:
        return pygame.image.frombytes(self._flat.read(), self.size, "RGB", True)

    def release(self) -> None:
        """Give up a context that `off_screen` made."""
        self.context.__exit__(None, None, None)  # while it is current, X11 refuses a window its own
        self.context.release()

    @contextlib.contextmanager
    def _see_through(self) -> Iterator[None]:
        self.context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        self._deep.depth_mask = False
        yield
        self._deep.depth_mask = True
