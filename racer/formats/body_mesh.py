"""Reading a car's own body from a glTF or OBJ file."""

import functools
import math
import re
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.car import Body
from racer.config.errors import InputError
from racer.formats.text import read_bytes

MOST_TRIANGLES = 200_000
SUFFIXES = ".glb", ".gltf", ".obj"
_WHEEL = re.compile(
    r"(?<!steering.)(?<!steering)(wheel|t[iy]re)(?!.?(arch|well|house))", re.IGNORECASE
)
_TO_BODY_AXES = np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]])  # from +X left, +Y up and +Z forward
_NO_COLOUR = np.nan


class BodyMesh(NamedTuple):
    """By triangle and corner. It stands on z = 0, with its middle over the origin."""

    places: Numbers  # m, in body axes
    normals: Numbers
    colours: Numbers  # sRGB from 0 to 1; NaN where it takes the car's paint


def _colours(part: Any) -> Numbers:
    """Return each vertex's. A texture counts by its colour there."""
    visual, count = part.visual, len(part.vertices)
    material = getattr(visual, "material", None)
    if not visual.defined or "paint" in str(getattr(material, "name", "")).lower():
        return np.full((count, 3), _NO_COLOUR)
    if material is None:
        return visual.vertex_colors[:, :3] / 255
    is_gltf = hasattr(material, "baseColorFactor")  # whose plain colours are linear
    image = material.baseColorTexture if is_gltf else material.image
    if image is not None and visual.uv is not None and image.size != (2, 2):  # trimesh's stand-in
        return visual.to_color().vertex_colors[:, :3] / 255
    return np.tile((material.main_color[:3] / 255) ** (1 / 2.2 if is_gltf else 1), (count, 1))


@functools.lru_cache(maxsize=4)
def _read(path: Path, edition: int) -> tuple[Numbers, Numbers]:
    """Return each corner's place, normal and colour, and whether it is of a wheel."""
    import trimesh

    corners, of_wheels, count = [], [], 0
    try:
        scene = trimesh.load_scene(path, split_objects=True, group_material=False, process=False)
        for node in scene.graph.nodes_geometry:
            matrix, name = scene.graph[node]
            if isinstance(part := scene.geometry[name], trimesh.Trimesh):
                if (count := count + len(part.faces)) > MOST_TRIANGLES:
                    break
                colours, part = _colours(part), part.copy().apply_transform(matrix)
                corners.append(np.hstack([part.vertices, part.vertex_normals, colours])[part.faces])
                of_wheels += [bool(_WHEEL.search(f"{node} {name}"))] * len(part.faces)
    except Exception:  # trimesh raises whatever its parsing runs into
        corners = []
    if count > MOST_TRIANGLES:
        raise InputError(f"{path}: a body may have at most {MOST_TRIANGLES:,} triangles")
    if not corners or all(of_wheels) or not (abs(np.vstack(corners)[..., :6]) < 1e9).all():
        raise InputError(f"{path}: holds no body that we can read")
    return np.vstack(corners), np.array(of_wheels)


def read_body(body: Body) -> BodyMesh:
    """Return it at the car's length, without its wheels: the car's own turn and steer."""
    if (path := Path(body.mesh)).suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: body.mesh must end in {', '.join(SUFFIXES)}")
    corners, of_wheels = _read(path, zlib.crc32(read_bytes(path, "a mesh")))
    cos, sin = (part(math.radians(body.mesh_turn_deg)) for part in (math.cos, math.sin))
    turn = _TO_BODY_AXES @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    places, kept = corners[..., :3] @ turn, of_wheels == 0
    low, high = places[kept].min(axis=(0, 1)), places[kept].max(axis=(0, 1))
    length, width, height = high - low
    if not length > max(width, height):
        advice = "Set body.mesh_turn_deg to 90 or -90" if width > height else "Export it with +Y up"
        raise InputError(f"{path}: is not longest from nose to tail. {advice}")
    scale = body.length / length
    ground = places[..., 2].min() if of_wheels.any() else low[2] - body.ride_height / scale
    middle = *((low + high) / 2)[:2], ground
    return BodyMesh(
        scale * (places[kept] - middle), corners[kept, :, 3:6] @ turn, corners[kept, :, 6:]
    )
