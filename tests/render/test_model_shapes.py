"""A model's shapes, as section 13 of its format places them."""

import contextlib
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer import InputError, InputWarning
from racer.formats.multibody import read_model
from racer.formats.multibody.meshes import read_mesh
from racer.render.shapes.model import parts_of
from tests.multibody.support import ABOUT_Y, body, write_model

CORNERS = [0, 0, 0, 1000, 0, 0, 0, 2000, 3000]
MESHES = {
    "a.obj": b"# Tr\xe4ger\r\nmtllib none.mtl\r\nv 0 0 0\r\nv 1000 0 0\r\nv 0 2e3 3000\r\nf 1 2 3",
    "a.stl": b"solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1000 0 0\n"
    b"vertex 0 2000 3000\nendloop\nendfacet\nendsolid a\n",
    "b.STL": bytes(80) + struct.pack("<I12fH", 1, 0, 0, 1, *CORNERS, 0),
}


def bounds(folder, shapes=(), **sections):
    """Return the ends of the first part, in the axes of a body that is turned and moved."""
    placed = body(12, (13, 10, 5), position=[1, 2, 3], orientation=ABOUT_Y, shapes=list(shapes))
    part = parts_of(read_model(write_model(folder, bodies={"a": placed}, **sections)))[0]
    points = part.mesh.vertices[:, :3]
    return [*points.min(0), *points.max(0)]


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ({"type": "box", "size": [2, 4, 6]}, [-1, -2, -3, 1, 2, 3]),
        ({"type": "box", "size": [2, 4, 6], "orientation": [1, 0, 0, 0]}, [-1, -3, -2, 1, 3, 2]),
        ({"type": "cylinder", "radius": 1, "length": 4}, [-1, -1, -2, 1, 1, 2]),
        ({"type": "sphere", "radius": 1, "position": [1, 7, 3]}, [-1, -1, 4, 1, 1, 6]),
        (
            {"type": "sphere", "radius": 1, "position": [5, 0, 0], "frame": "body"},
            [4, -1, -1, 6, 1, 1],
        ),
    ],
)
def test_a_shape_is_placed_globally_unless_it_says_otherwise(tmp_path, shape, expected):
    assert bounds(tmp_path, [shape]) == approx(expected, abs=1e-6)


def test_a_bare_body_is_its_box_of_inertia_and_a_tires_a_wheel(tmp_path):
    assert bounds(tmp_path) == approx([-0.5, -1, -1.5, 0.5, 1, 1.5])
    tire = {"t": {"type": "tire", "body1": "a", "radius": 0.5}}
    assert bounds(tmp_path, forces=tire) == approx([-0.5, -0.1, -0.5, 0.5, 0.1, 0.5], abs=0.006)


@pytest.mark.parametrize("name", MESHES)
def test_a_mesh_is_read_and_scaled(tmp_path, name):
    (tmp_path / name).write_bytes(MESHES[name])
    shape = {"type": "mesh", "file": name, "scale": [0.001, 0.001, 0.002]}
    assert bounds(tmp_path, [shape]) == approx([0, 0, 0, 1, 2, 6], abs=1e-9)


def test_a_missing_mesh_is_left_out_with_a_warning(tmp_path):
    with pytest.warns(InputWarning, match=r"line \d+: bodies.a.shapes\[0\]: .*gone.stl"):
        assert bounds(tmp_path, [{"type": "mesh", "file": "gone.stl"}])[-1] == approx(1.5)


@given(st.sampled_from(list(MESHES)), st.integers(0, 120), st.integers(0, 9), st.binary(max_size=6))
def test_any_damage_gives_triangles_or_a_message(tmp_path, name, start, length, noise):
    (tmp_path / name).write_bytes(MESHES[name][:start] + noise + MESHES[name][start + length :])
    with contextlib.suppress(InputError):
        corners = read_mesh(tmp_path / name)
        assert corners.shape[1:] == (3, 3) and np.isfinite(corners).all()
