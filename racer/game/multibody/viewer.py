"""The window in which a model moves."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import pygame

from racer.config.errors import InputError
from racer.config.settings import Settings
from racer.game.app.window import Window
from racer.game.core.notices import NoticeBoard
from racer.game.core.stepper import LONGEST_CATCH_UP
from racer.game.multibody.bench import Bench
from racer.game.multibody.sliders import FOOTER, PACES, Playing, Sliders
from racer.game.setup.files import Stamp, stamp
from racer.render.canvas import PlainCanvas
from racer.render.menus.menu import Menu
from racer.render.menus.rows import Page
from racer.render.model_sketch import sketch
from racer.render.model_stage import Turntable
from racer.render.overlays.model import model_layers
from racer.render.overlays.style import signed
from racer.render.scene import Scene

if TYPE_CHECKING:
    from racer.render.gl.model import ModelPass

_LOOK_EVERY = 0.25  # s between rebuilds while a slider is dragged, and between looks at the files
_TURN_A_PIXEL, _ZOOM_A_NOTCH = 0.006, 1.12  # rad; a factor
_MOST_OUTPUTS = 12


class ModelViewer(Playing):
    def __init__(self, bench: Bench, window: Window, settings: Settings) -> None:
        super().__init__(bench)
        self.window, self.settings, self.running = window, settings, True
        self.notices, self.camera = NoticeBoard(), Turntable()
        self.menu = Menu(Page(bench.usual.name, Sliders(self).rows), FOOTER)
        self._waited, self._turning = _LOOK_EVERY, False
        self._read = self._seen = self._stamps()
        self._pass: ModelPass | None = None

    def frame(self, seconds: float) -> None:
        seconds = min(seconds, LONGEST_CATCH_UP)
        self.notices.age(seconds)
        for event in self.window.events():
            self._route(event)
        self.menu.advance(seconds)
        self._waited += seconds
        if self._waited >= _LOOK_EVERY:
            self._waited = 0.0
            self._follow_changes()
        if not self.paused:
            self.bench.advance(seconds * PACES[self.pace])
        self._draw()
        self.window.show()

    def _route(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
            self.running = False
        elif key == pygame.K_SPACE:
            self.paused = not self.paused
            self.menu.refresh()
        elif key == pygame.K_r:
            self.bench.restart()
        elif event.type == pygame.MOUSEMOTION and self._turning and any(event.buttons):
            self.camera.turn(-_TURN_A_PIXEL * event.rel[0], _TURN_A_PIXEL * event.rel[1])
        elif event.type == pygame.MOUSEBUTTONDOWN:
            self._turning = not self.menu.handle(event)
            notches = {pygame.BUTTON_WHEELUP: 1, pygame.BUTTON_WHEELDOWN: -1}.get(event.button, 0)
            self.camera.zoom(_ZOOM_A_NOTCH ** (notches * self._turning))
        else:
            self.menu.handle(event)

    def _stamps(self) -> list[Stamp]:
        return [stamp(str(path)) for path in self.bench.paths if path.name]

    def _follow_changes(self) -> None:
        """A file is read again once it has changed and then kept still."""
        before, self._seen = self._seen, self._stamps()
        if self.wanted != self.bench.tuned:
            self._attempt(partial(self.bench.tune, dict(self.wanted)))
        elif self._seen == before != self._read:
            if self._attempt(self.bench.reload):
                self.notices.post("Reloaded", "change")
            self._read = self._seen

    def _attempt(self, change: Callable[[], None]) -> bool:
        try:
            change()
            self.notices.withdraw("change")
        except InputError as error:
            self.notices.post(str(error), "change")
            return False
        finally:
            self.wanted = dict(self.bench.tuned)
            self.menu.refresh()
        return True

    def _figures(self) -> list[tuple[str, str]]:
        run = self.bench.run
        outputs = list(run.model.outputs)[:_MOST_OUTPUTS]
        values = ((name, run[f"{name}.value"]) for name in outputs)
        return [
            ("t", f"{run.time:.3f} s"),
            *((name, signed(v, 3) if abs(v) < 1e6 else f"{v:.4g}") for name, v in values),
        ]

    def _draw(self) -> None:
        size, canvas = self.window.follow_size(), self.window.canvas
        stage, poses, menu = self.bench.stage, self.bench.run.poses, self.menu.layer(size)
        placings, (centre, across) = stage.placings(poses), stage.framed(poses)
        view = self.camera.viewpoint(centre, across, menu.surface.width / size[0])
        if isinstance(canvas, PlainCanvas):
            sketch(canvas.picture, stage, placings, self.links, view, centre)
        else:
            from racer.render.gl.model import ModelPass

            self._pass = self._pass or ModelPass(canvas.context)
            parts = partial(
                self._pass.draw, stage.parts, placings, self.links, stage.ground(centre)
            )
            canvas.draw_scene(Scene(stage.road, []), view, more=parts)
        notices = [*filter(None, [self.bench.stop]), *self.notices.shown]
        canvas.draw_layers([*model_layers(size, self._figures(), notices), menu])
