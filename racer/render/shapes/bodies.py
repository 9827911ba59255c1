"""The meshes of a whole car."""

import functools
import math
from collections.abc import Callable

import numpy as np
from msgspec import structs

from racer.config.errors import InputError, warn
from racer.formats.body_mesh import read_body
from racer.formats.cache import Arrays, disk_cached
from racer.render.scene import CarLook
from racer.render.shapes import interior
from racer.render.shapes.closed import gt, hatch, rally
from racer.render.shapes.formula import formula
from racer.render.shapes.interior import Seat, Shape
from racer.render.shapes.mesh import Mesh, Point, join
from racer.render.shapes.roadster import roadster
from racer.render.shapes.wheel import wheel_mesh
from racer.render.shapes.wings import wing_meshes

# By the value of the car file's body.style.
BODY_SHAPES: dict[str, Callable[[CarLook], Shape]] = {
    shape.__name__: shape for shape in (roadster, hatch, formula, gt, rally)
}
PARTS = ("body", "glass", "front_wheel", "rear_wheel", "inside", "steering_wheel", "needle")


def car_meshes(look: CarLook) -> dict[str, Mesh]:
    """Return a mesh for each of PARTS."""
    arrays, middle = _mould(_by_size_alone(look)), (_middle(look), 0.0, 0.0)
    meshes = {part: Mesh(arrays[f"{part}_vertices"], arrays[f"{part}_triangles"]) for part in PARTS}
    wings = list(wing_meshes(look))
    if own := look.body.mesh and _own_body(look):  # it has its own wings and glass
        meshes["body"], meshes["glass"], wings = (
            own,
            Mesh(own.vertices[:3], np.zeros((1, 3), np.int32)),
            [],
        )
    return meshes | {
        "body": join(meshes["body"].placed(middle), *wings),
        "glass": meshes["glass"].placed(middle),
        "inside": join(meshes["inside"].placed(middle), *wings),
    }


def _own_body(look: CarLook) -> Mesh | None:
    try:
        places, normals, colours = (part.reshape(-1, 3) for part in read_body(look.body))
    except InputError as error:  # a drive goes on, in the style's shape
        warn(str(error))
        return None
    colours = np.where(np.isnan(colours), np.array(look.paint) / 255, colours)
    vertices = np.column_stack([places, normals, colours, np.tile((0.7, 0), (len(places), 1))])
    return Mesh(vertices, np.arange(len(places), dtype=np.int32).reshape(-1, 3))


@functools.lru_cache(maxsize=32)
def camera_mounts(look: CarLook) -> tuple[Seat, Point]:
    """Return the driver's seat, and the place for a camera on the bonnet."""
    x, y, z, size, *bonnet = _mould(_by_size_alone(look))["mounts"].tolist()
    return Seat((x + _middle(look), y, z), size), (bonnet[0] + _middle(look), bonnet[1], bonnet[2])


def _middle(look: CarLook) -> float:
    """Return x [m] of the point midway between the axles."""
    return (look.wheels[0].x + look.wheels[2].x) / 2


def _by_size_alone(look: CarLook) -> CarLook:
    """Leave out what the tuning sliders change, since making a body takes several frames."""
    body = structs.replace(
        look.body, mass=0, inertia=(0, 0, 0), front_share=0.5, cg_height=0, mesh=""
    )
    wheels = (wheel._replace(x=math.copysign(body.wheelbase / 2, wheel.x)) for wheel in look.wheels)
    return CarLook(body, tuple(wheels), limit_rpm=look.limit_rpm)


@functools.lru_cache(maxsize=8)
def _mould(look: CarLook) -> Arrays:
    def make() -> Arrays:
        shape = BODY_SHAPES[look.body.style](look)
        meshes = (
            shape.solid,
            shape.glass,
            *(wheel_mesh(wheel.radius, wheel.width) for wheel in look.wheels[::2]),
            join(shape.inside, interior.rev_counter(shape.seat, look.limit_rpm)),
            interior.steering_wheel(),
            interior.needle(),
        )
        return {"mounts": np.array([*shape.seat.eye, shape.seat.size, *shape.bonnet])} | {
            f"{part}_{key}": array
            for part, mesh in zip(PARTS, meshes, strict=True)
            for key, array in vars(mesh).items()
        }

    return disk_cached("render/shapes", look, make)
