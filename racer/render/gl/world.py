"""Drawing one road: its ribbon, its land, its features and its scenery."""

import moderngl
import numpy as np

from racer.physics.road.tables import RIB_PITCH
from racer.physics.vehicle.collision.cones import CONE_COLOURS
from racer.render import ground
from racer.render.cones import ConeField
from racer.render.features import feature_mesh, laid_features
from racer.render.gl.ground import LandGrid, Ribbon, whole_array
from racer.render.gl.programs import SHADE_UNIT, Frame, Shader, program
from racer.render.gl.props import Props
from racer.render.gl.signs import Signs, signs_of
from racer.render.gl.textures import shade_texture
from racer.render.scene import Scene
from racer.render.scenery import gantry_half_span, scenery
from racer.render.shapes import props
from racer.render.surfaces import surfaces_of
from racer.roads.road import Road

_CONE_SIGHT = 300.0  # m
_KERB_STRIPES = 3.0  # m for a red one and a white one


class World:
    def __init__(self, context: moderngl.Context, road: Road) -> None:
        self.road, self._context = road, context
        bare, placings = ground.without_features(road), scenery(road)
        self._shade = shade_texture(context, road) if "conifer" in placings else None
        land = self._ground_shader("LAND")
        self._grids = [LandGrid(context, land, bare, size) for size in ground.grid_spacings(road)]
        self._ribbon = None
        if road.length:
            shader = self._ground_shader("RIBBON")
            self._ribbon = Ribbon(context, shader, program(context, "barrier"), bare)
        self._features = []
        if len(features := laid_features(road)):
            shader = self._ground_shader("FEATURE")
            self._features = [whole_array(shader, *feature_mesh(road, laid)) for laid in features]
        self._signs = Signs(context, road) if signs_of(road) else None

        shader = program(context, "solid", "INSTANCED")
        kinds = {  # with the distance [m] from which each can be seen
            "gantry": (lambda: props.gantry(gantry_half_span(road)), 600),
            "post": (props.marker_post, 220),
            "broadleaf": (props.broadleaf, 750),
            "conifer": (props.conifer, 750),
        }
        self._props = []
        for kind, (make, sight) in kinds.items():
            if kind in placings:
                self._props.append(Props(context, shader, make(), sight))
                self._props[-1].place(placings[kind])
        self._cone_field, self._cone_placings = ConeField(), np.zeros((0, 7))
        self._cones = {
            number: Props(context, shader, props.cone(colour), _CONE_SIGHT)
            for number, colour in enumerate(CONE_COLOURS)
            if number in road.cones["colour"]
        }

    def draw(self, frame: Frame, scene: Scene) -> None:
        if (
            self._cones
            and (placings := self._cone_field.placings(scene)) is not self._cone_placings
        ):
            self._cone_placings = placings
            for number, cones in self._cones.items():
                cones.place(placings[self.road.cones["colour"] == number])
        for kind in (*self._cones.values(), *self._props):
            kind.draw(frame)
        if self._shade:
            self._shade[0].use(SHADE_UNIT)
        for feature in self._features:
            feature.render()
        if self._ribbon:
            self._ribbon.draw(frame)
        finer = None
        for grid in self._grids:
            grid.draw(frame, finer)
            finer = grid.centre
        if self._signs:
            self._context.disable(moderngl.CULL_FACE)
            self._signs.draw()

    def _ground_shader(self, mesh: str) -> Shader:
        """Compile only what this road has: every pixel of the ground pays for the rest."""
        road, surface = self.road, self.road.track.road
        features, rings, patch = laid_features(road), road.track.rings, surface.patch
        dips = features[features["height"] < 0]
        on_road, outside = surfaces_of(road)
        switches = {
            f"ON_{on_road.upper()}": True,
            f"IN_{outside.upper()}": True,
            "STAGE": road.is_open,
            "MEASURED": road.table["measured"][0],
            "SHADED": self._shade,
            "PATCH": patch and patch.friction,
            f"RINGS {len(rings)}": rings,
            f"DIPS {len(dips)}": len(dips) and mesh != "FEATURE",
        }
        shader = program(self._context, "ground", mesh, *(w for w, on in switches.items() if on))
        values: dict[str, object] = {
            "lap_length": road.length,
            "kerb_stripes": (road.length or 1) / max(round(road.length / _KERB_STRIPES), 1),
            "ribs": (RIB_PITCH * (road.spacing or 1), min(20 * road.table["rib_height"][0], 0.3)),
            "rings": rings,
            "shade_area": self._shade and (*self._shade[1], 1 / self._shade[2]),
        }
        if patch and patch.friction:
            values["patch_box"] = patch.x[0], patch.y[0], patch.x[1], patch.y[1]
            values["patch_edge"], values["patch_grip"] = (
                patch.edge,
                patch.friction / surface.friction,
            )
        values["dips"] = [
            (*dip[["x", "y", "tangent_x", "tangent_y"]].item(), dip["length"],
             dip["half_width"] + dip["skirt"], 0, 0)
            for dip in dips
        ]  # fmt: skip
        for name, value in values.items():
            if name in shader:
                shader[name].write(np.array(value, "f4").tobytes())
        return shader
