"""A car's own glTF or OBJ body."""

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from trimesh.visual.material import PBRMaterial

import racer
from racer import InputError
from racer.cli.main import main
from racer.formats import body_mesh
from racer.formats.body_mesh import read_body
from racer.formats.ini.chassis import style_for
from racer.formats.library import CAR
from racer.game.storage.lap_names import lap_names
from racer.recording.reader import Recording
from racer.render.scene import CarLook
from racer.render.shapes.bodies import car_meshes

BODY = racer.Simulation(track="flat").setup.car.body


def van(path, wheel=True, turn=0.0):
    """In cm, with +Y up and +Z forward: a painted hull, and a yellow lamp at the front left."""
    scene = trimesh.Scene()
    for name, size, place, material, colour in (
        ("hull", (150, 50, 390), (0, 45, -5), "Paint", (1.0, 1, 1, 1)),
        ("lamp", (30, 20, 10), (55, 55, 195), "lamp", (1.0, 1, 0, 1)),
        ("Wheel_FL", (20, 60, 60), (85, 30, 120), "rubber", (0.0, 1, 0, 1)),
    )[: 2 + wheel]:
        part = trimesh.creation.box(size).apply_translation(place)
        part.apply_transform(trimesh.transformations.rotation_matrix(turn, (0, 1, 0)))
        paint = PBRMaterial(name=material, baseColorFactor=colour)
        part.visual = trimesh.visual.TextureVisuals(material=paint)
        scene.add_geometry(part, name, name)
    scene.export(path)
    return replace(BODY, mesh=str(path))


@pytest.mark.parametrize("name", ["van.glb", "van.gltf", "vän 1.obj"])
def test_it_is_scaled_to_the_car_and_loses_its_wheels(tmp_path, name):
    places, _, colours = read_body(van(tmp_path / name))
    scale = BODY.length / 400
    assert places.min(axis=(0, 1)) == pytest.approx(scale * np.array([-200, -75, 20]))
    assert places.max(axis=(0, 1)) == pytest.approx(scale * np.array([200, 75, 70]))
    lamp = ~np.isnan(colours[..., 0])
    assert (colours[lamp] == (1, 1, 0)).all()
    assert places[lamp].mean(axis=0) == pytest.approx(scale * np.array([195, 55, 55]), abs=0.02)


def test_without_wheels_its_floor_is_at_the_ride_height(tmp_path):
    places = read_body(van(tmp_path / "van.glb", wheel=False)).places
    assert places[..., 2].min() == pytest.approx(BODY.ride_height)


def test_one_that_faces_another_way_says_how_to_turn_it(tmp_path):
    body = van(tmp_path / "side.glb", turn=-np.pi / 2)
    with pytest.raises(InputError, match="mesh_turn_deg"):
        read_body(body)
    turned = read_body(replace(body, mesh_turn_deg=90)).places
    assert turned == pytest.approx(read_body(van(tmp_path / "van.glb")).places, abs=1e-5)


def test_too_many_triangles_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(body_mesh, "MOST_TRIANGLES", 20)
    with pytest.raises(InputError, match="at most 20 triangles"):
        read_body(van(tmp_path / "van.glb"))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(st.sampled_from(["van.glb", "van.obj"]), st.integers(0, 10_000), st.binary(max_size=6))
def test_a_damaged_file_gives_a_body_or_a_message(tmp_path_factory, name, place, junk):
    body = van(path := tmp_path_factory.mktemp("mesh") / name)
    data = path.read_bytes()
    place %= len(data)
    path.write_bytes(data[:place] + junk + data[place + len(junk) :] * bool(junk))
    try:
        assert np.isfinite(read_body(body).places).all()
    except InputError as error:
        assert name in str(error)


def test_a_car_file_names_it_and_neither_recordings_nor_best_laps_depend_on_it(tmp_path):
    van(tmp_path / "van.glb")
    (car := tmp_path / "van.toml").write_text('extends = "roadster"\n[body]\nmesh = "van.glb"')
    sim = racer.Simulation(car)
    body = car_meshes(CarLook.of(sim.setup))["body"]
    assert len(body.triangles) == 24
    assert {tuple(255 * row) for row in body.vertices[:, 6:9]} == {(200, 40, 30), (255, 255, 0)}
    assert lap_names(sim.build) == lap_names(
        racer.Simulation(car, settings={"car.body.mesh": ""}).build
    )
    sim.run(None, 0.1).save(path := tmp_path / "drive.racer")
    assert Recording(path).build_at(0).setup.car.body.mesh == ""
    racer.verify(path, car=car, exact=True)
    assert main(["check", str(car)]) == 0
    (tmp_path / "van.glb").write_text("no mesh")
    assert main(["check", str(car)]) == 2


@pytest.mark.parametrize(
    ("size", "style"),
    [
        ((600, 4.4, 2.0, 0.95), "formula"),  # a single-seater
        ((1200, 3.9, 1.7, 1.48), "hatch"),
        ((1500, 4.6, 1.95, 1.2), "gt"),
        ((1000, 3.9, 1.7, 1.22), "roadster"),
    ],
)
def test_an_imported_car_gets_the_style_of_its_size(size, style):
    assert style_for(*size) == style


@pytest.mark.parametrize("car", list(CAR.bundled()))
def test_a_best_lap_is_found_from_when_the_car_had_the_roadsters_shape(car):
    now, then = (
        racer.Simulation(car, settings=s).build for s in ({}, {"car.body.style": "roadster"})
    )
    assert lap_names(then)[0] in lap_names(now)
