import csv
import math

import numpy as np
import pytest

import racer
from racer.config.track import RoadSurface, Track
from racer.roads.road import Road
from tests.support import shared_file

pycrg = pytest.importorskip("pycrg")
FILES = (
    "Barber", "belgian_block", "detrended_rms_course_1in", "halfround_4in", "handmade_circle",
    "handmade_curved_banked_sloped", "handmade_curved_minimalist", "handmade_straight",
    "handmade_straight_double",
)  # fmt: skip
ACROSS = np.linspace(-3, 3, 13)


def road_of(path, **keys):
    return Road(Track(road=RoadSurface(crg=str(path), **keys)))


@pytest.fixture
def bend(tmp_path):
    """60 m of a banked left bend that climbs, with waves along and across."""
    u = np.arange(121) * 0.5
    waves = 0.02 * np.sin(u)[:, None] * np.cos(ACROSS)
    pycrg.write(tmp_path / "bend.crg", waves, 0.5, ACROSS, u / 50, slope=0.04, banking=-0.05)
    return tmp_path / "bend.crg"


@pytest.mark.parametrize("name", FILES)
def test_real_roads_have_the_reference_heights_and_are_driven(name):
    path = shared_file(f"crg/{name}.crg")
    with shared_file("crg/reference_points.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["file"] == path.name]
    x, y, z = (np.array([float(row[axis]) for row in rows]) for axis in "xyz")
    assert len(rows) == 30
    assert road_of(path).survey(x, y)["height"] == pytest.approx(z, abs=1e-4)
    assert racer.run("lap", track=path).metrics["lap_valid"]


def test_heights_are_those_of_the_library_wherever_the_road_is_put(bend):
    random = np.random.default_rng(0)
    u, v = random.uniform(-10, 70, 500), random.uniform(-3.9, 3.9, 500)  # past every edge too
    with pycrg.RoadSurface.open(bend) as surface:
        (x, y), z = surface.uv_to_xy_many(u, v), surface.uv_to_z_many(u, v)
    moved = road_of(bend, position=(100, -40, 7), heading=math.pi / 2)
    assert moved.survey(100 - y, x - 40)["height"] == pytest.approx(z + 7, abs=1e-6)


def test_slopes_are_the_gradient_of_the_height(bend):
    road, random = road_of(bend), np.random.default_rng(1)
    x, y = random.uniform(0, 20, 200), random.uniform(0, 2, 200)
    here = road.survey(x, y)
    for slope, dx, dy in (("slope_x", 1e-7, 0), ("slope_y", 0, 1e-7)):
        rise = road.survey(x + dx, y + dy)["height"] - here["height"]
        assert here[slope] == pytest.approx(rise / 1e-7, abs=2e-3)


def test_a_finer_grid_of_grip_keeps_its_detail(tmp_path):
    pycrg.write(tmp_path / "flat.crg", np.zeros((3, 2)), 20.0, [-3.0, 3.0])
    grip = np.full((41, 13), 0.8)
    grip[10:13, 7:] = 0.2
    pycrg.write(tmp_path / "ice.crg", grip, 1.0, ACROSS)
    road = road_of(tmp_path / "flat.crg", crg_friction=str(tmp_path / "ice.crg"), friction=0.5)
    felt = road.survey([11, 11, 14, 12.5], [2, -2, 2, 2])["grip"]
    assert felt == pytest.approx([0.1, 0.4, 0.4, 0.25])


def test_a_tire_wraps_round_a_narrow_ridge_and_the_ledger_closes(tmp_path):
    heights = np.zeros((2001, 2))
    heights[1000:1003] = 0.02  # 3 cm wide, with walls at 63°
    pycrg.write(tmp_path / "ridge.crg", heights, 0.01, [-3.0, 3.0])
    sim = racer.Simulation(track=tmp_path / "ridge.crg")
    sim.reset(5.0)
    log = sim.run(racer.Controls(gear=0), 6, rate=1000)
    assert log["x"][-1] > 13
    pressed = sim.setup.front_tire.vertical_stiffness * 0.02
    assert 100 < log["fz_fl"].max() - log["fz_fl"][0] < pressed
    assert abs(log["energy_error"]).max() < 0.01 * log["energy_lost"][-1]


def cut(data):
    return data[: len(data) * 2 // 3]


def absurd(data):
    return data[:-2000] + b"\x7e" * 8 + data[-1992:]


def holed(data):
    middle = data.rindex(b"$\n") + 2 + 4 * (14 * 60 + 7)  # of row 60; one at an edge is filled in
    return data[:middle] + b"\xff" * 4 + data[middle + 4 :]


@pytest.mark.parametrize("damage", [cut, absurd, holed, lambda data: b"", lambda data: data[200:]])
def test_a_damaged_road_is_refused(bend, damage):
    bend.write_bytes(damage(bend.read_bytes()))
    with pytest.raises(racer.InputError, match=r"bend\.crg"):
        racer.Simulation(track=bend)


def test_a_text_file_that_is_cut_between_two_rows_is_refused(tmp_path):
    path = tmp_path / "text.crg"
    pycrg.write(path, np.zeros((30, 3)), 1.0, [-2.0, 0.0, 2.0], fmt="LRFI")
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-5]))
    with pytest.raises(racer.InputError, match="25 of the 30 cross sections"):
        road_of(path)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "vast.crg").open("wb") as file:
        file.truncate(2 * 2**30 + 1)
    with pytest.raises(racer.InputError, match="at most 2 GB"):
        racer.Simulation(track=tmp_path / "vast.crg")


def test_a_recording_holds_the_road_and_never_opens_its_file(bend, tmp_path):
    (tmp_path / "track.toml").write_text('[road]\ncrg = "bend.crg"\n')
    sim = racer.Simulation(track=tmp_path / "track.toml")
    sim.run(racer.Controls(throttle=0.5), 4).save(tmp_path / "drive.racer")
    racer.verify(tmp_path / "drive.racer", track=tmp_path / "track.toml")
    bend.unlink()
    racer.verify(tmp_path / "drive.racer", exact=True)
    assert str(tmp_path).encode() not in (tmp_path / "drive.racer").read_bytes()
    with pytest.raises(racer.InputError, match=r"without bend\.crg"):
        racer.verify(tmp_path / "drive.racer", settings={"track.road.friction": 0.5})


@pytest.mark.parametrize(
    ("keys", "problem"),
    [({"crg": "a.crg", "slope": [0.1, 0]}, "does not go with"), ({"heading": 1}, "needs `crg`")],
)
def test_keys_of_the_two_kinds_of_road_do_not_mix(keys, problem):
    with pytest.raises(racer.InputError, match=problem):
        racer.Simulation(track="flat", settings={f"track.road.{k}": v for k, v in keys.items()})


@pytest.mark.parametrize(("turn", "is_open"), [(5, True), (2 * np.pi - 0.01, False)])
def test_a_road_is_closed_only_if_its_ends_meet(tmp_path, turn, is_open):
    count = 600
    rows = "".join(f"{turn * n / count:10.5f}{0:10.4f}{0:10.4f}\n" for n in range(count + 1))
    (tmp_path / "arc.crg").write_text(
        f"$CT\n$\n$ROAD_CRG\nREFERENCE_LINE_END_U = {count}\nREFERENCE_LINE_INCREMENT = 1\n"
        "LONG_SECTION_V_RIGHT = -4\nLONG_SECTION_V_LEFT = 4\nLONG_SECTION_V_INCREMENT = 8\n$\n"
        "$KD_DEFINITION\n#:LRFI\nD:reference line phi,rad\nD:long section 1,m\n"
        f"D:long section 2,m\n$\n{'$' * 72}\n{rows}"
    )
    road = road_of(tmp_path / "arc.crg")
    assert (road.is_open, road.length) == (is_open, pytest.approx(count, abs=2))
