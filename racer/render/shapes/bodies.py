"""The meshes of a whole car."""

from collections.abc import Callable

from racer.formats.cache import Arrays, remembered
from racer.render.scene import CarLook
from racer.render.shapes.closed import gt, hatch, rally
from racer.render.shapes.formula import formula
from racer.render.shapes.mesh import Mesh, join
from racer.render.shapes.roadster import roadster
from racer.render.shapes.wheel import wheel_mesh
from racer.render.shapes.wings import wing_meshes

# A shape returns the solid parts and the glass, in body axes, standing on z = 0. Its name is a
# value of the car file's body.style.
BODY_SHAPES: dict[str, Callable[[CarLook], tuple[Mesh, Mesh]]] = {
    shape.__name__: shape for shape in (roadster, hatch, formula, gt, rally)
}
PARTS = ("body", "glass", "front_wheel", "rear_wheel")


def car_meshes(look: CarLook) -> dict[str, Mesh]:
    """Return a mesh for each of PARTS."""

    def make() -> Arrays:
        wheels = (wheel_mesh(wheel.radius, wheel.width) for wheel in look.wheels[::2])
        solid, glass = BODY_SHAPES[look.body.style](look)
        meshes = zip(PARTS, (join(solid, *wing_meshes(look)), glass, *wheels), strict=True)
        return {f"{part}_{key}": array for part, m in meshes for key, array in vars(m).items()}

    arrays = remembered("render/shapes", look, make)
    return {part: Mesh(arrays[f"{part}_vertices"], arrays[f"{part}_triangles"]) for part in PARTS}
