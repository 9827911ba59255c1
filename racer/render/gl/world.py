"""Drawing one road: its ribbon, its land and its scenery."""

import math

import moderngl
import numpy as np

from racer.render import ground
from racer.render.cones import ConeField
from racer.render.gl.programs import SHADE_UNIT, Frame, Shader, mesh_buffers, program
from racer.render.gl.textures import shade_texture
from racer.render.scene import Scene
from racer.render.scenery import Placings, scenery
from racer.render.shapes import props
from racer.render.shapes.mesh import Mesh
from racer.render.transforms import Numbers
from racer.roads.road import Road

_GROUND_LAYOUT = ("3f 2f 4f", "position", "slope", "lane")
_LAND_LAYOUT = ("3f 2f 4x4", "position", "slope")
_DETAILED_WITHIN = 130.0  # m; ribbon farther off leaves out nodes
_FAR_STRIDE = 4
_PROP_SLACK, _PROP_TURN = 12.0, 0.2  # m and rad of margin, so that props are not chosen each frame
_CONE_SIGHT = 300.0  # m
_KERB_STRIPES = 3.0  # m for a red one and a white one


class World:
    def __init__(self, context: moderngl.Context, road: Road) -> None:
        self.road = road
        land_program = program(context, "ground", "GRASS" if road.length else "GRID")
        self._programs = [land_program]
        self._grids = [
            _LandGrid(context, land_program, road, spacing)
            for spacing in ground.grid_spacings(road)
        ]
        self._props: list[_Props] = []
        self._cones, self._cone_field = None, ConeField()
        if len(road.cones):
            shader, standing = program(context, "solid", "INSTANCED"), np.zeros((0, 7))
            self._cones = _Props(context, shader, props.cone(), standing, _CONE_SIGHT)
            self._props.append(self._cones)
        self._ribbon = None
        if road.length:
            self._programs.append(program(context, "ground", "GRASS", "RIBBON"))
            self._ribbon = _Ribbon(context, self._programs[1], road)
            self._shade, self._shade_corner, self._shade_side = shade_texture(context, road)
            shader, placings = program(context, "solid", "INSTANCED"), scenery(road)
            kinds = {  # with the distance [m] from which each can be seen
                "gantry": (props.gantry(road.nodes["edge"][0].max() + 2.5), 600),
                "post": (props.marker_post(), 220),
                "broadleaf": (props.broadleaf(), 750),
                "conifer": (props.conifer(), 750),
            }
            self._props += [
                _Props(context, shader, mesh, placings[kind], sight)
                for kind, (mesh, sight) in kinds.items()
            ]

    def place_cones(self, scene: Scene) -> None:
        if self._cones:
            self._cones.place(self._cone_field.placings(scene))

    def draw(self, frame: Frame) -> None:
        self._describe_surface(frame.eye)
        for kind in self._props:
            kind.draw(frame)
        if self._ribbon:
            self._ribbon.draw(frame)
        finer = None
        for grid in self._grids:
            grid.draw(frame, finer)
            finer = grid.centre

    def _describe_surface(self, eye: Numbers) -> None:
        surface, (x, y) = self.road.track.road, eye[:2].tolist()
        for shader in self._programs:
            if (patch := surface.patch) and patch.friction:
                box = patch.x[0] - x, patch.y[0] - y, patch.x[1] - x, patch.y[1] - y
                shader["patch_box"].value, shader["patch_edge"].value = box, patch.edge
                shader["patch_grip"].value = patch.friction / surface.friction
            if self._ribbon:
                corner = self._shade_corner - eye[:2]
                shader["shade_area"].value = (*corner, 1 / self._shade_side)
                self._shade.use(SHADE_UNIT)


class _LandGrid:
    def __init__(
        self, context: moderngl.Context, shader: Shader, road: Road, spacing: float
    ) -> None:
        self._shader, self._road, self._spacing = shader, road, spacing
        self.centre: tuple[float, float] | None = None
        self._origin = np.zeros(3)
        self._hole: tuple[int, int] | None = None
        self._vertices = context.buffer(reserve=36 * (ground.GRID + 1) ** 2, dynamic=True)
        self._corners = context.buffer(ground.land_triangles(None), dynamic=True)
        self._array = context.vertex_array(shader, [(self._vertices, *_LAND_LAYOUT)], self._corners)

    def draw(self, frame: Frame, finer: tuple[float, float] | None) -> None:
        x, y, z = frame.eye.tolist()
        centre = ground.grid_centre(self._spacing, x, y)
        if centre != self.centre:
            self.centre = centre
            self._origin, vertices = ground.land(self._road, self._spacing, centre)
            self._vertices.write(vertices)
        if finer:
            i = round((finer[0] - centre[0]) / self._spacing)
            j = round((finer[1] - centre[1]) / self._spacing)
            if (i, j) != self._hole:
                self._hole = i, j
                self._corners.write(ground.land_triangles(self._hole))
        self._shader["origin"].value = centre[0] - x, centre[1] - y, self._origin[2] - z
        self._array.render(vertices=len(ground.land_triangles(self._hole)))


class _Ribbon:
    """The circuit in stretches, each made when it first comes into view."""

    def __init__(self, context: moderngl.Context, shader: Shader, road: Road) -> None:
        self._context, self._shader, self._road = context, shader, road
        near, far = ground.ribbon_triangles(1), ground.ribbon_triangles(_FAR_STRIDE)
        self._corners = context.buffer(np.concatenate([near, far]))
        self._near, self._far = (len(near), 0), (len(far), len(near))  # count and first
        firsts = np.arange(0, len(road.nodes), ground.STRETCH)
        middles = road.nodes[np.minimum(firsts + ground.STRETCH // 2, len(road.nodes) - 1)]
        heights = road.survey(middles["x"], middles["y"])["height"]
        self._centres = np.column_stack([middles["x"], middles["y"], heights])
        self._radius = ground.STRETCH / 2 * road.table["spacing"][0] + road.nodes["reach"].max()
        self._stretches: dict[int, tuple[Numbers, moderngl.VertexArray]] = {}
        shader["lap_length"].value = road.length
        shader["kerb_stripes"].value = road.length / round(road.length / _KERB_STRIPES)

    def draw(self, frame: Frame) -> None:
        distances = frame.distances(self._centres, self._radius)
        for number in np.flatnonzero(distances < ground.SIGHT).tolist():
            if number not in self._stretches:
                origin, vertices = ground.ribbon(self._road, number * ground.STRETCH)
                content = [(self._context.buffer(vertices), *_GROUND_LAYOUT)]
                array = self._context.vertex_array(self._shader, content, self._corners)
                self._stretches[number] = origin, array
            origin, array = self._stretches[number]
            self._shader["origin"].value = (origin - frame.eye).tolist()
            count, first = self._near if distances[number] < _DETAILED_WITHIN else self._far
            array.render(vertices=count, first=first)


class _Props:
    """Many copies of one mesh."""

    def __init__(
        self,
        context: moderngl.Context,
        shader: Shader,
        mesh: Mesh,
        placings: Placings,
        sight: float,
    ) -> None:
        self._shader, self._sight = shader, sight
        self._radius = 1.5 * float(np.linalg.norm(mesh.vertices[:, :3], axis=1).max())
        self._shown = context.buffer(reserve=28, dynamic=True)
        vertices, corners = mesh_buffers(context, mesh)
        content = [
            (vertices, "3f 3f 3f 2x4", "position", "normal", "colour"),
            (self._shown, "3f 4f/i", "place", "variation"),
        ]
        self._array = context.vertex_array(shader, content, corners)
        self._placings = placings[:0]
        self.place(placings)

    def place(self, placings: Placings) -> None:
        if placings is self._placings:
            return
        self._placings, self._centres = placings, np.ascontiguousarray(placings[:, :3])
        self._origin, self._view, self._count = [math.inf] * 3, [0.0] * 4, 0  # when last chosen
        self._shown.orphan(28 * max(len(placings), 1))

    def draw(self, frame: Frame) -> None:
        eye, view = frame.eye.tolist(), [*frame.direction.tolist(), frame.field_of_view]
        turned = math.dist(view, self._view)
        if not math.dist(eye, self._origin) < _PROP_SLACK or turned > _PROP_TURN / 2:
            distances = frame.distances(self._centres, self._radius + _PROP_SLACK, _PROP_TURN)
            shown = self._placings[distances < self._sight + _PROP_SLACK]
            shown[:, :3] -= frame.eye
            self._shown.write(shown.astype("f4").tobytes())
            self._origin, self._view, self._count = eye, view, len(shown)
        if self._count:
            self._shader["origin"].value = [a - b for a, b in zip(self._origin, eye, strict=True)]
            self._shader["range"].value = self._sight
            self._array.render(instances=self._count)
