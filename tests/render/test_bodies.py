"""The five shapes, at the sizes of any car file."""

import dataclasses
import typing

import numpy as np
import pygame
import pytest
from msgspec.structs import replace

from racer.config.aero import Wing
from racer.config.car import Body
from racer.formats.sources import Sources
from racer.render.plan.overhead import PIXELS_A_METRE, seen_from_above
from racer.render.scene import CarLook
from racer.render.shapes import bodies
from racer.render.shapes.bodies import BODY_SHAPES, camera_mounts, car_meshes
from racer.render.shapes.wings import wing_meshes

ODD_SIZES = {
    "kart": {"length": 1.8, "width": 1.2, "height": 0.6, "wheelbase": 1.05},
    "bus": {"length": 12, "width": 2.5, "height": 3.2, "wheelbase": 6},
    "smaller than its wheels": {"length": 0.6, "width": 0.4, "height": 0.35, "wheelbase": 0.5},
}


def look_of(car, **body):
    changes = {"car": car} | {f"car.body.{key}": value for key, value in body.items()}
    return CarLook.of(Sources.read().changed(changes).resolve())


def test_every_style_of_the_car_file_has_a_shape():
    assert set(BODY_SHAPES) == set(typing.get_args(Body.__annotations__["style"].__origin__))


@pytest.mark.parametrize("style", BODY_SHAPES)
@pytest.mark.parametrize(
    "body", [{}, {"length": 5.2, "width": 2.1, "height": 1.6, "wheelbase": 3.1}]
)
def test_the_body_has_the_size_in_the_car_file(style, body):
    look = look_of(style, **body)
    vertices, stated = BODY_SHAPES[style](look)[0].vertices, look.body
    assert vertices[:, 2].max() == pytest.approx(stated.height, rel=0.04)
    if style == "formula":  # its wings make up its width and its tail
        assert vertices[:, 0].max() == pytest.approx(look.ends[1])
        return
    assert np.ptp(vertices[:, 0]) == pytest.approx(stated.length, rel=0.02)
    low = vertices[vertices[:, 2] < 0.55 * stated.height]  # below the mirrors
    assert np.ptp(low[:, 1]) == pytest.approx(stated.width, rel=0.04)


@pytest.mark.parametrize("style", BODY_SHAPES)
@pytest.mark.parametrize("size", ODD_SIZES)
def test_an_odd_size_stays_finite_and_about_its_wheels(style, size):
    look = look_of("gt", style=style, **ODD_SIZES[size])
    vertices, (tail, nose) = car_meshes(look)["body"].vertices, look.ends
    assert np.isfinite(vertices).all()
    x, y, z = vertices[:, :3].T
    assert tail - 0.8 < x.min() < x.max() < nose + 0.8
    assert y.max() < max(look.body.width / 2, look.wheels[0].y) + 0.5
    assert -0.1 < z.min() < z.max() < max(look.body.height, 1.2) + 0.2


def test_a_wing_is_drawn_where_its_force_acts():
    wing = Wing(area=0.5, cl=1.0, position=(-1.7, 0.1, 0.9))
    hidden = replace(wing, position=(0, 0, -0.3)), replace(wing, position=(-9, 0, 1))
    look = dataclasses.replace(look_of("roadster"), wings=(wing, *hidden))
    [mesh] = wing_meshes(look)
    height = look.body.cg_height + 0.9
    x, y, z = mesh.vertices[abs(mesh.vertices[:, 1] - 0.1) > 0.5, :3].T  # outside the struts
    middle = [(part.min() + part.max()) / 2 for part in (x, y, z)]
    assert middle == pytest.approx([-1.7, 0.1, height], abs=0.02)
    assert np.ptp(x) * np.ptp(y) == pytest.approx(1.2 * wing.area, rel=0.05)  # with the end plates
    assert car_meshes(look)["body"].vertices[:, 2].max() > height


def test_from_above_the_nose_is_up_and_the_roof_hides_what_is_under_it():
    look = look_of("rally")
    picture = seen_from_above(look)
    (tail, nose), outline = look.ends, picture.get_bounding_rect(128)
    ends = picture.height / 2 - PIXELS_A_METRE * np.array([nose, tail])
    assert (outline.top, outline.bottom) == pytest.approx(ends, abs=2)
    roof = pygame.surfarray.array3d(picture)[picture.width // 2, picture.height // 2 + 25]
    assert roof.min() > 220  # white, over green paint


def test_moving_the_weight_moves_the_body_with_its_wheels_and_does_not_make_it_again(monkeypatch):
    usual = look_of("hatch")
    tuned = look_of("hatch", mass=1500, front_share=usual.body.front_share - 0.1, cg_height=0.4)
    before, (seat, _) = car_meshes(usual)["glass"].vertices, camera_mounts(usual)
    monkeypatch.setattr(bodies, "disk_cached", lambda *_: pytest.fail("it was made again"))
    shift = [0.1 * usual.body.wheelbase, 0, 0]
    assert car_meshes(tuned)["glass"].vertices[:, :3] == pytest.approx(before[:, :3] + shift)
    assert camera_mounts(tuned)[0].eye == pytest.approx(np.add(seat.eye, shift))
