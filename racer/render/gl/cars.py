"""Drawing cars and their shadows. A car is one draw, in which each vertex names its matrix."""

import functools
import math
import operator
import struct
from typing import NamedTuple

import moderngl
import numpy as np

from racer.render.gl.programs import CAR_BLOCK, SILHOUETTE_UNIT, SUN, Frame, columns, program
from racer.render.probe import Probe
from racer.render.scene import CarLook, Scene, ShownCar, segment_under
from racer.render.shapes.bodies import camera_mounts, car_meshes
from racer.render.shapes.mesh import grid_triangles, join
from racer.render.transforms import body_placement, looking_along, wheel_placements
from racer.roads.road import Road

_SILHOUETTE_SIZE = 256
_DRAPE = np.linspace(-1.5, 1.5, 9)  # the ground that a shadow may fall on, in the car's radii
_SIGHT, _SHADOW_SIGHT = 500.0, 120.0  # m, for cars other than the followed one
_GLASS_OPACITY, _GHOST_OPACITY = 0.3, 0.45
_LAYOUT = ("3f 3f 3f 2f 1f", "position", "normal", "colour", "finish", "part")
# About how far a unit of each channel moves the silhouette's outline, in the car's radii.
_POSE = {"yaw": 1, "pitch": 1, "roll": 0.5, "steer_angle": 0.15, "travel_fl": 0.4, "travel_rr": 0.4}
_UNMOVED = np.eye(4)[None]

# Meshes with the number of their matrix. What is seen from outside comes first, then the wheels,
# then what is seen from aboard, so that each view is one range of triangles.
_PARTS = (
    ("glass", 0), ("body", 0),
    ("front_wheel", 1), ("front_wheel", 2), ("rear_wheel", 3), ("rear_wheel", 4),
    ("inside", 0), ("steering_wheel", 5), ("needle", 6),
)  # fmt: skip
_RANGES = {"glass": (0, 1), "outside": (1, 6), "whole": (0, 6), "aboard": (2, 9)}


class _Model(NamedTuple):
    lit: moderngl.VertexArray
    outline: moderngl.VertexArray
    ranges: dict[str, dict[str, int]]  # the arguments that draw each of _RANGES
    radius: float  # m, of a ball about the centre of mass that holds the car
    drape: Probe


class Cars:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._solid, self._outline = program(context, "solid"), program(context, "silhouette")
        self._shadow = program(context, "shadow")
        self._matrices = context.buffer(reserve=64 * 8 + 16, dynamic=True)
        self._silhouette = context.texture((_SILHOUETTE_SIZE, _SILHOUETTE_SIZE), 1)
        self._silhouette.repeat_x = self._silhouette.repeat_y = False
        self._from_sun = context.framebuffer([self._silhouette])
        self._sun_view = looking_along(-SUN)[:3, :3].tolist()
        self._drape = context.buffer(reserve=12 * len(_DRAPE) ** 2, dynamic=True)
        corners = grid_triangles(np.arange(len(_DRAPE) ** 2).reshape(len(_DRAPE), -1))
        self._drape_array = context.vertex_array(
            self._shadow, [(self._drape, "3f", "position")], context.buffer(corners)
        )
        self._model = functools.lru_cache(maxsize=32)(self._upload)
        self._held = b""
        self._outlined: _Model | None = None
        self._pose: list[float] = []  # of the car in the silhouette

    def draw(self, frame: Frame, scene: Scene, target: moderngl.Framebuffer) -> None:
        """Draw over the finished ground and sky."""
        placed = []
        self._matrices.bind_to_uniform_block(CAR_BLOCK)
        for number, car in enumerate(scene.cars):
            model, aboard = self._model(car.look), frame.aboard and not number
            offset = [
                car.channels[axis] - eye for axis, eye in zip("xyz", frame.place, strict=True)
            ]
            distance, ahead = math.hypot(*offset), sum(map(operator.mul, offset, frame.aim))
            if number and not (distance < _SIGHT and ahead > -2 * model.radius):
                continue
            placed.append((model, self._block(frame, car, model.radius, aboard), aboard))
            if number and distance > _SHADOW_SIGHT:
                continue
            self._hold(placed[-1][1])
            self._draw_silhouette(car, model, target)
            self._draw_shadow(frame, scene.road, car, model, target)

        self._context.enable_only(moderngl.DEPTH_TEST)
        self._solid["opacity"].value = 1.0
        for model, block, aboard in placed:
            self._hold(block)
            self._solid["aboard"].value = aboard
            model.lit.render(**model.ranges["aboard" if aboard else "outside"])
        self._context.enable(moderngl.BLEND)
        if frame.aboard:
            self._solid["aboard"].value = False
        self._solid["opacity"].value = _GLASS_OPACITY
        for model, block, _ in placed[frame.aboard :]:
            self._hold(block)
            model.lit.render(**model.ranges["glass"])
        for ghost in scene.ghosts:
            self._draw_ghost(frame, ghost)

    def _draw_ghost(self, frame: Frame, ghost: ShownCar) -> None:
        """Lay down its depth first, so that only its nearest surface shows."""
        model = self._model(ghost.look.as_ghost())
        place = [ghost.channels[axis] for axis in "xyz"]
        # It fades near the eye, or a driver who is level with it would see only its inside.
        clear = min(math.dist(place, frame.eye.tolist()) / model.radius - 0.7, 1.0)
        if clear > 0:
            self._hold(self._block(frame, ghost, model.radius, aboard=False))
            self._context.depth_func = "<="
            for opacity in (0.0, clear * _GHOST_OPACITY):
                self._solid["opacity"].value = opacity
                model.lit.render(**model.ranges["whole"])
            self._context.depth_func = "<"

    def _block(self, frame: Frame, car: ShownCar, radius: float, aboard: bool) -> bytes:
        """Return the uniform block `Car` of common.glsl."""
        (look, now), (x, y, z) = car, frame.eye.tolist()
        controls = [_UNMOVED, _UNMOVED]
        if aboard:
            seat, _ = camera_mounts(look)
            controls = [
                seat.steering_matrix(look.steering_ratio * now["steer_angle"])[None],
                seat.needle_matrix(now["rpm"], look.limit_rpm)[None],
            ]
        parts = np.concatenate([_UNMOVED, wheel_placements(car), *controls])
        x, y, z = now["x"] - x, now["y"] - y, now["z"] - z
        rows = [(a, b, c, -a * x - b * y - c * z) for a, b, c in self._sun_view]
        to_sun = [
            part / radius
            for column in zip(*rows, (0, 0, 0, radius), strict=True)
            for part in column
        ]
        rest = *to_sun, *look.ends, look.body.width / 2, min(4 * now["brake"], 1.0)
        return columns(body_placement(car, frame.eye) @ parts) + struct.pack("20f", *rest)

    def _hold(self, block: bytes) -> None:
        if block is not self._held:
            self._held = block
            self._matrices.orphan()  # or the write would wait for the draws before it
            self._matrices.write(block)

    def _upload(self, look: CarLook) -> _Model:
        context, body, meshes = self._context, look.body, car_meshes(look)
        parts = [meshes[name] for name, _ in _PARTS]
        whole = join(*parts)
        numbers = np.repeat([matrix for _, matrix in _PARTS], [len(p.vertices) for p in parts])
        vertices = context.buffer(np.column_stack([whole.vertices, numbers]).astype("f4"))
        corners = context.buffer(whole.triangles.tobytes())
        starts = np.cumsum([0, *(part.triangles.size for part in parts)]).tolist()
        radius = 1.05 * math.hypot(max(map(abs, look.ends)), body.width / 2, body.height / 2)
        x, y = np.meshgrid(radius * _DRAPE, radius * _DRAPE, indexing="ij")
        outline = vertices, "3f 8x4 1f", "position", "part"
        return _Model(
            context.vertex_array(self._solid, [(vertices, *_LAYOUT)], corners),
            context.vertex_array(self._outline, [outline], corners),
            {
                name: {"first": starts[first], "vertices": starts[end] - starts[first]}
                for name, (first, end) in _RANGES.items()
            },
            radius,
            Probe(np.column_stack([x.ravel(), y.ravel()])),
        )

    def _draw_silhouette(self, car: ShownCar, model: _Model, target: moderngl.Framebuffer) -> None:
        """Draw the car as the sun sees it, unless that has changed by less than a texel."""
        pose = [weight * car.channels[name] for name, weight in _POSE.items()]
        if model is not self._outlined or math.dist(pose, self._pose) > 2 / _SILHOUETTE_SIZE:
            self._outlined, self._pose = model, pose
            self._from_sun.use()
            self._from_sun.clear()
            self._context.enable_only(moderngl.NOTHING)
            model.outline.render(**model.ranges["outside"])
            target.use()

    def _draw_shadow(
        self, frame: Frame, road: Road, car: ShownCar, model: _Model, target: moderngl.Framebuffer
    ) -> None:
        now, node = car.channels, segment_under(road, car.channels)
        points = model.drape.at(road, now["x"], now["y"], node)
        height = now["z"] - points.item(len(points) // 2, 2)
        if height > model.radius / 2:  # in flight, the shadow falls to one side
            east, north = height * SUN[:2] / SUN[2]
            points = model.drape.at(road, now["x"] - east, now["y"] - north, node)
        self._drape.orphan()
        self._drape.write((points - frame.eye).astype("f4", order="C"))
        self._silhouette.use(SILHOUETTE_UNIT)
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        target.depth_mask = False
        self._drape_array.render()
        target.depth_mask = True
