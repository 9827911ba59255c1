"""Reading the STL or OBJ file of a model's shape."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError
from racer.formats.text import read_bytes, read_text

MOST_TRIANGLES = 500_000  # in all of a model's meshes


def _contents(path: Path) -> io.IOBase:
    if path.suffix.lower() == ".obj":
        return io.StringIO(read_text(path))
    if path.suffix.lower() != ".stl":
        raise InputError(f"{path}: a mesh's name must end in .stl or .obj")
    return io.BytesIO(read_bytes(path, "a mesh"))


def read_mesh(path: Path, room: int = MOST_TRIANGLES) -> NDArray[np.float64]:
    """Return coordinates by triangle, corner and axis. `room` is how many more a model may have."""
    import trimesh

    contents = _contents(path)
    options: Any = {"process": False, "skip_materials": True}
    try:
        corners = np.array(
            trimesh.load_mesh(contents, path.suffix.lower()[1:], **options).triangles
        )
    except Exception:  # trimesh raises whatever its parsing runs into
        corners = np.zeros(0)
    if not (corners.size and (abs(corners) < 1e9).all()):
        raise InputError(f"{path}: holds no triangles that we can read")
    if len(corners) > room:
        raise InputError(f"{path}: a model's meshes may have at most {MOST_TRIANGLES:,} triangles")
    return corners
