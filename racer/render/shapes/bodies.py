"""The meshes of a whole car."""

from collections.abc import Callable

from racer.formats.cache import Arrays, remembered
from racer.render.scene import CarLook
from racer.render.shapes.mesh import Mesh
from racer.render.shapes.roadster import roadster
from racer.render.shapes.wheel import wheel_mesh

# A shape returns the solid parts and the glass, in body axes, standing on z = 0.
BODY_SHAPES: dict[str, Callable[[CarLook], tuple[Mesh, Mesh]]] = {"roadster": roadster}
PARTS = ("body", "glass", "front_wheel", "rear_wheel")


def car_meshes(look: CarLook, shape: str = "roadster") -> dict[str, Mesh]:
    """Return a mesh for each of PARTS."""

    def make() -> Arrays:
        wheels = (wheel_mesh(wheel.radius, wheel.width) for wheel in look.wheels[::2])
        meshes = zip(PARTS, (*BODY_SHAPES[shape](look), *wheels), strict=True)
        return {f"{part}_{key}": array for part, m in meshes for key, array in vars(m).items()}

    arrays = remembered("render/shapes", (shape, look.body, look.wheels), make)
    return {part: Mesh(arrays[f"{part}_vertices"], arrays[f"{part}_triangles"]) for part in PARTS}
