"""Drawing cars and their shadows."""

import functools
import math

import moderngl
import numpy as np

from racer.render.gl.programs import (
    MESH_LAYOUT,
    SILHOUETTE_UNIT,
    SUN,
    Frame,
    Shader,
    columns,
    mesh_buffers,
    program,
)
from racer.render.scene import CarLook, Scene, ShownCar, segment_under
from racer.render.shapes.bodies import camera_mounts, car_meshes
from racer.render.shapes.mesh import grid_triangles
from racer.render.transforms import Numbers, body_placement, looking_along, wheel_placements
from racer.roads.road import Road

_SILHOUETTE_SIZE = 256
_DRAPE = np.linspace(-1.5, 1.5, 9)  # the ground that a shadow may fall on, in the car's radii
_GLASS_OPACITY, _GHOST_OPACITY = 0.3, 0.45
_WHEEL_PARTS = ("front_wheel", "front_wheel", "rear_wheel", "rear_wheel")

Parts = list[tuple[str, bytes]]  # the name of a mesh, and its matrix
Arrays = dict[str, moderngl.VertexArray]


class Cars:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._solid, self._outline = program(context, "solid"), program(context, "silhouette")
        self._shadow = program(context, "shadow")
        self._silhouette = context.texture((_SILHOUETTE_SIZE, _SILHOUETTE_SIZE), 1)
        self._silhouette.repeat_x = self._silhouette.repeat_y = False
        self._from_sun = context.framebuffer([self._silhouette])
        self._sun_view = looking_along(-SUN)
        self._drape = context.buffer(reserve=12 * len(_DRAPE) ** 2, dynamic=True)
        corners = grid_triangles(np.arange(len(_DRAPE) ** 2).reshape(len(_DRAPE), -1))
        self._drape_array = context.vertex_array(
            self._shadow, [(self._drape, "3f", "position")], context.buffer(corners)
        )
        self._arrays = functools.lru_cache(maxsize=32)(self._upload)

    def draw(self, frame: Frame, scene: Scene, target: moderngl.Framebuffer) -> None:
        """Draw over the finished ground and sky."""
        placed = []
        for car in scene.cars:
            body, parts = _placed(car, frame)
            lit, outlines = self._arrays(car.look)
            to_sun = self._draw_silhouette(car, body, parts, outlines)
            target.use()
            self._draw_shadow(frame, scene.road, car, body, to_sun, target)
            placed.append((car, parts, lit))

        self._context.enable_only(moderngl.DEPTH_TEST)
        self._solid["opacity"].value = 1.0
        if frame.aboard:
            self._draw_from_aboard(frame, *placed.pop(0))
        for car, parts, lit in placed:
            self._solid["braking"].value = min(4 * car.channels["brake"], 1.0)
            _render(self._solid, parts, lit)
        self._context.enable(moderngl.BLEND)
        self._solid["opacity"].value = _GLASS_OPACITY
        for _, parts, lit in placed:
            _render(self._solid, [("glass", parts[0][1])], lit)
        for ghost in scene.ghosts:
            self._draw_ghost(frame, ghost)

    def _draw_from_aboard(self, frame: Frame, car: ShownCar, parts: Parts, lit: Arrays) -> None:
        (look, now), (seat, _) = car, camera_mounts(car.look)
        body = body_placement(car)
        body[:3, 3] -= frame.eye
        controls = {
            "steering_wheel": seat.steering_matrix(look.steering_ratio * now["steer_angle"]),
            "needle": seat.needle_matrix(now["rpm"], look.limit_rpm),
        }
        turning = [(part, columns(body @ matrix)) for part, matrix in controls.items()]
        self._solid["aboard"].value = True
        _render(self._solid, [*turning, ("inside", parts[0][1]), *parts[1:]], lit)
        self._solid["aboard"].value = False

    def _draw_ghost(self, frame: Frame, ghost: ShownCar) -> None:
        """Lay down its depth first, so that only its nearest surface shows."""
        _, parts = _placed(ghost, frame)
        lit, _ = self._arrays(ghost.look.as_ghost())
        self._solid["braking"].value = min(4 * ghost.channels["brake"], 1.0)
        self._context.depth_func = "<="
        for opacity in (0.0, _GHOST_OPACITY):
            self._solid["opacity"].value = opacity
            _render(self._solid, [*parts, ("glass", parts[0][1])], lit)
        self._context.depth_func = "<"

    def _upload(self, look: CarLook) -> tuple[Arrays, Arrays]:
        lit, outlines = {}, {}
        for part, mesh in car_meshes(look).items():
            vertices, corners = mesh_buffers(self._context, mesh)
            lit[part] = self._context.vertex_array(self._solid, [(vertices, *MESH_LAYOUT)], corners)
            positions = [(vertices, "3f 8x4", "position")]
            outlines[part] = self._context.vertex_array(self._outline, positions, corners)
        return lit, outlines

    def _draw_silhouette(self, car: ShownCar, body: Numbers, parts: Parts, arrays: Arrays) -> bytes:
        """Draw the car as the sun sees it, and return the matrix to that picture."""
        to_sun = self._sun_view.copy()
        to_sun[:3] /= _radius(car.look)
        to_sun[:3, 3] = -to_sun[:3, :3] @ (body[:3, 3] + car.look.body.cg_height * body[:3, 2])
        self._from_sun.use()
        self._from_sun.clear()
        self._context.enable_only(moderngl.NOTHING)
        matrix = columns(to_sun)
        self._outline["to_sun"].write(matrix)
        _render(self._outline, parts, arrays)
        return matrix

    def _draw_shadow(
        self,
        frame: Frame,
        road: Road,
        car: ShownCar,
        body: Numbers,
        to_sun: bytes,
        target: moderngl.Framebuffer,
    ) -> None:
        now, offsets = car.channels, _radius(car.look) * _DRAPE
        node = segment_under(road, now)
        ground = road.survey(now["x"] + offsets[:, None], now["y"] + offsets, node)
        height = now["z"] - ground["height"][len(offsets) // 2, len(offsets) // 2]
        if height > offsets[-1] / 3:  # in flight, the shadow falls to one side
            east, north = height * SUN[:2] / SUN[2]
            ground = road.survey(ground["x"] - east, ground["y"] - north, node)
        points = np.array([ground["x"].ravel(), ground["y"].ravel(), ground["height"].ravel()])
        self._drape.write((points.T - frame.eye).astype("f4").tobytes())
        self._shadow["to_sun"].write(to_sun)
        self._shadow["model"].write(columns(body))
        self._shadow["footprint"].value = (*car.look.ends, car.look.body.width / 2)
        self._silhouette.use(SILHOUETTE_UNIT)
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        target.depth_mask = False
        self._drape_array.render()
        target.depth_mask = True


def _placed(car: ShownCar, frame: Frame) -> tuple[Numbers, Parts]:
    """Return the body's matrix from the eye, and the solid parts."""
    body = body_placement(car)
    body[:3, 3] -= frame.eye
    wheels = (columns(body @ wheel) for wheel in wheel_placements(car))
    return body, [("body", columns(body)), *zip(_WHEEL_PARTS, wheels, strict=True)]


def _radius(look: CarLook) -> float:
    """Return the radius [m] of a ball about the centre of mass that holds the car."""
    body = look.body
    return 1.05 * math.hypot(max(map(abs, look.ends)), body.width / 2, body.height / 2)


def _render(shader: Shader, parts: Parts, arrays: Arrays) -> None:
    for part, matrix in parts:
        shader["model"].write(matrix)
        arrays[part].render()
