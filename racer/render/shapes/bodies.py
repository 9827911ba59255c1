"""The meshes of a whole car."""

import functools
from collections.abc import Callable

import numpy as np

from racer.formats.cache import Arrays, remembered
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
    arrays = _arrays(look)
    return {part: Mesh(arrays[f"{part}_vertices"], arrays[f"{part}_triangles"]) for part in PARTS}


@functools.lru_cache(maxsize=32)
def camera_mounts(look: CarLook) -> tuple[Seat, Point]:
    """Return the driver's seat, and the place for a camera on the bonnet."""
    x, y, z, size, *bonnet = _arrays(look)["mounts"].tolist()
    return Seat((x, y, z), size), (bonnet[0], bonnet[1], bonnet[2])


def _arrays(look: CarLook) -> Arrays:
    def make() -> Arrays:
        shape, wings = BODY_SHAPES[look.body.style](look), list(wing_meshes(look))
        meshes = (
            join(shape.solid, *wings),
            shape.glass,
            *(wheel_mesh(wheel.radius, wheel.width) for wheel in look.wheels[::2]),
            join(shape.inside, interior.rev_counter(shape.seat, look.limit_rpm), *wings),
            interior.steering_wheel(),
            interior.needle(),
        )
        return {"mounts": np.array([*shape.seat.eye, shape.seat.size, *shape.bonnet])} | {
            f"{part}_{key}": array
            for part, mesh in zip(PARTS, meshes, strict=True)
            for key, array in vars(mesh).items()
        }

    return remembered("render/shapes", look, make)
