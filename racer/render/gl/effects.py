"""Drawing the racing line, skid marks, smoke and force arrows."""

import math
import struct

import moderngl
import numpy as np

from racer.common import Numbers
from racer.physics.road import SURFACES
from racer.render import racing_line, skids
from racer.render.arrows import force_arrows
from racer.render.gl.programs import Frame, columns, program
from racer.render.scene import ShownCar
from racer.render.surfaces import looks_of

_PIECE_BYTES = 4 * skids.COLUMNS
_MOST_PUFFS = 4 * (math.ceil(skids.SMOKE_LIFE / skids.INTERVAL) + 2)
_MARKS = (
    "3f 3f 3f 3f 1f 1x4 1f 2f/i", "start", "start_edge", "end", "end_edge", "time", "surface",
    "velocity",
)  # fmt: skip
_PUFFS = ("3f 3x4 3f 3x4 3f 2f/i", "start", "end", "puff", "velocity")


class _Pieces:
    """Pieces of slides in OpenGL's memory, from an origin near the latest."""

    def __init__(
        self, context: moderngl.Context, name: str, most: int, layout: tuple[str, ...]
    ) -> None:
        self.shader = program(context, name)
        self._buffer = context.buffer(reserve=most * _PIECE_BYTES, dynamic=True)
        self._array = context.vertex_array(self.shader, [(self._buffer, *layout)])
        self._most, self._origin, self.time, self.count = most, np.zeros(skids.COLUMNS), 0.0, 0

    def hold(self, pieces: Numbers) -> None:
        pieces = pieces[-self._most :]
        self.count = len(pieces)
        if self.count:
            self._origin[skids.START][:3] = self._origin[skids.END][:3] = pieces[-1, :3]
            self._origin[skids.TIME] = self.time = pieces[-1, skids.TIME]
            held = np.empty(pieces.shape, "f4")
            self._buffer.orphan()  # or the write would wait for the last frame's draw
            self._buffer.write(np.subtract(pieces, self._origin, held, casting="same_kind"))

    def draw(self, frame: Frame) -> None:
        self.shader["origin"].value = (self._origin[:3] - frame.eye).tolist()
        self._array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=self.count)


class EffectsPass:
    """Each draw expects blending on, and no writing of depth."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._marks = _Pieces(context, "marks", skids.MOST_MARKS, _MARKS)
        self._puffs = _Pieces(context, "smoke", _MOST_PUFFS, _PUFFS)
        self._marked: Numbers | None = None
        self._smoked: Numbers | None = None
        self._line = _Pieces(context, "marks", racing_line.MOST_PIECES, _MARKS)
        self._lined: Numbers | None = None
        for pieces, given in (
            (self._marks, [looks_of(name).mark for name in SURFACES]),
            (self._puffs, [looks_of(name).dust for name in SURFACES]),
            (self._line, racing_line.COLOURS),
        ):
            colours = np.zeros((8, 3), "f4")
            colours[: len(given)] = given
            pieces.shader["colours"].write(colours / 255)
        self._puffs.shader["life"].value = skids.SMOKE_LIFE
        self._puffs.shader["interval"].value = skids.INTERVAL
        self._arrow_shader = program(context, "arrow")
        self._arrows = context.buffer(reserve=8 * 36, dynamic=True)
        layout = (self._arrows, "3f 3f 3f/i", "start", "vector", "colour")
        self._arrow_array = context.vertex_array(self._arrow_shader, [layout])

    def draw_line(self, frame: Frame, pieces: Numbers) -> None:
        if pieces is not self._lined:
            self._lined = pieces
            self._line.hold(pieces)
        if self._line.count:
            self._line.draw(frame)

    def draw_marks(self, frame: Frame, source: skids.Slides, time: float) -> None:
        if source.pieces is not self._marked:
            self._marked = source.pieces
            self._marks.hold(source.pieces)
        if self._marks.count:
            age = time - self._marks.time
            self._marks.shader["growth"].value = age if age < 1.3 * skids.INTERVAL else 0.0
            self._marks.draw(frame)

    def draw_smoke(self, frame: Frame, source: skids.Slides, time: float) -> None:
        if source.pieces is not self._smoked:
            self._smoked = source.pieces
            latest = source.pieces[-1, skids.TIME] if len(source.pieces) else time
            self._puffs.hold(source.smoking(latest))
        if self._puffs.count and time - self._puffs.time < skids.SMOKE_LIFE + skids.INTERVAL:
            self._puffs.shader["now"].value = time - self._puffs.time
            self._puffs.shader["epoch"].value = self._puffs.time % 1000
            self._puffs.draw(frame)

    def draw_arrows(self, car: ShownCar, body: Numbers) -> None:
        """They show through the car, which would hide most of them. `body` is from the eye."""
        arrows = force_arrows(car)
        parts = [part for arrow in arrows for triple in arrow for part in triple]
        self._arrows.orphan()
        self._arrows.write(struct.pack(f"{len(parts)}f", *parts))
        self._arrow_shader["body"].write(columns(body))
        self._arrow_shader["thickness"].value = 0.012 * car.look.body.wheelbase
        self._context.enable_only(moderngl.BLEND)
        self._arrow_array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(arrows))
