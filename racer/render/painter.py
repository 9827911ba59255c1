"""Drawing a whole frame, as the graphics settings say: a view of a scene, and the overlays."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import pygame

from racer.config.settings import Graphics
from racer.render.cameras import CAMERAS, Lens, OrbitCamera, RearCamera
from racer.render.canvas import PlainCanvas
from racer.render.overlays.hud import Hud
from racer.render.overlays.pages import PAGES
from racer.render.overlays.panel import Readout
from racer.render.plan.view import PlanView
from racer.render.scene import Effects, Layer, Scene, Size
from racer.render.skids import Slides

if TYPE_CHECKING:
    from racer.render.gl.canvas import GlCanvas

_TURN_A_PIXEL, _ZOOM_A_NOTCH = 0.006, 1.12  # rad; a factor


class Painter:
    def __init__(self) -> None:
        self._cameras = {name: make() for name, make in CAMERAS.items()}
        self._camera, self._rear = self._cameras["chase"], RearCamera()
        self.looking_back = False
        self._plan, self._hud, self._slides = PlanView(), Hud(), Slides()

    def handle(self, event: pygame.Event) -> None:
        """Let the mouse move the orbit camera: a drag with the right button, and the wheel."""
        if not isinstance(self._camera, OrbitCamera):
            return
        if event.type == pygame.MOUSEMOTION and any(event.buttons[1:]):
            self._camera.turn(-_TURN_A_PIXEL * event.rel[0], _TURN_A_PIXEL * event.rel[1])
        elif event.type == pygame.MOUSEWHEEL:
            self._camera.zoom(_ZOOM_A_NOTCH**event.y)

    def draw(
        self,
        canvas: "GlCanvas | PlainCanvas",
        scene: Scene,
        readout: Readout | None,
        graphics: Graphics,
        beside: Layer | None = None,
    ) -> None:
        """Without a readout there are no overlays. A plain canvas always gets the plan view.

        `beside` is a column at the left edge, for which the view and the overlays make room.
        """
        layers = []
        if readout:
            if scene.past is None:
                scene = scene._replace(past=readout.history.rows)
            readout = replace(
                readout,
                stage=scene.road.is_open,
                units=graphics.units,
                caption=PAGES[graphics.overlays].explanation * readout.explains,
                mapped=scene if graphics.minimap else None,
            )
            layers = self._overlays(readout, graphics.overlays, canvas.size, beside)
        self._slides.follow(scene)
        effects = Effects(self._slides, graphics.skid_marks, graphics.smoke, graphics.force_arrows)
        shift = beside.surface.width / canvas.size[0] if beside else 0.0
        if isinstance(canvas, PlainCanvas):  # which saves copying the picture
            self._plan.draw_on(canvas.picture, scene, effects, shift)
        elif graphics.view == "plan":
            layers.insert(0, Layer(self._plan.draw(scene, canvas.size, effects, shift), (0, 0)))
        else:
            self._camera = self._rear if self.looking_back else self._cameras[graphics.camera]
            lens = Lens(math.radians(graphics.field_of_view_deg), graphics.seat)
            viewpoint = self._camera.follow(scene, lens)._replace(shift=shift)
            canvas.draw_scene(scene, viewpoint, effects)
        canvas.draw_layers([*layers, beside] if beside else layers)

    def _overlays(
        self, readout: Readout, page: str, size: Size, beside: Layer | None
    ) -> list[Layer]:
        if not beside:
            return self._hud.layers(readout, page, size)
        taken = beside.surface.width
        layers = self._hud.layers(readout, page, (max(size[0] - taken, 1), size[1]))
        return [Layer(surface, (x + taken, y), edition) for surface, (x, y), edition in layers]
