import contextlib
import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import racer
from racer import InputError, InputWarning, Simulation
from racer.cli.main import main
from tests.formats.tracks import convert_circuit, points_of
from tests.support import ENCODINGS, shared_file

TURN = np.linspace(0, math.tau, 90, endpoint=False)


@pytest.mark.parametrize(
    ("name", "length"),
    [
        ("Monza.csv", 5790),
        ("Norisring.csv", 2296),
        ("Suzuka.csv", 5803),
        ("Monza_raceline.csv", 5758),
        ("it-1922.geojson", 5793),
    ],
)
def test_real_circuits_have_their_stated_lengths_and_are_lapped(name, length):
    lap = racer.run("lap", track=shared_file(f"tracks/{name}"))
    assert lap.build.road.length == pytest.approx(length, rel=0.005)
    assert lap.metrics["lap_valid"] and lap.metrics["lap_time"] < length / 25


@pytest.mark.usefixtures("hasty_driver")
def test_a_model_track_is_recognised_and_can_be_scaled(tmp_path):
    path = shared_file("tracks/Oschersleben_centerline.csv")
    with pytest.warns(InputWarning, match="looks like a model"):
        assert Simulation(track=path).road.length == pytest.approx(261, rel=0.005)
    assert main(["import", str(path), "--scale", "10", "--out", str(tmp_path / "big.toml")]) == 0
    lap = racer.run("lap", track=tmp_path / "big.toml")
    assert lap.metrics["lap_valid"] and lap.build.road.length == pytest.approx(2610, rel=0.005)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_centre_line_with_uneven_sides_heights_and_banking(tmp_path, encoding):
    rows = "".join(
        f"7;{5e5 + 80 * math.cos(a)};{80 * math.sin(a)};3;120;-5\n" for a in TURN
    ).replace(".", ",")
    text = "Ring\nw_tr_right_m;X;Y;w_tr_left_m;Elevation;bank [°]\n" + rows
    (tmp_path / "ring.csv").write_bytes(ENCODINGS[encoding](text))
    points = points_of(tmp_path / "ring.csv")
    assert np.hypot(points[:, 0] + 82, points[:, 1]) == pytest.approx(82, abs=0.002)
    assert points[:, 2:] == pytest.approx(np.tile((120, 10, -5), (90, 1)))


def test_geojson_is_measured_on_the_ellipsoid(tmp_path):
    """At 60° north a degree is 55,800 m east and 111,412 m north."""
    ring = [[179.999 + 300 * math.cos(a) / 55800, 60 + 300 * math.sin(a) / 111412] for a in TURN]
    ring = [[(east + 180) % 360 - 180, north] for east, north in ring]
    features = [
        {"geometry": {"type": "LineString", "coordinates": ring[:5]}, "properties": None},
        {
            "geometry": {"type": "Polygon", "coordinates": [[*ring, ring[0]]]},
            "properties": {"Name": "Ring"},
        },
    ]
    (tmp_path / "ring.geojson").write_text(json.dumps({"features": features}))
    sim = Simulation(track=tmp_path / "ring.geojson")
    assert (sim.setup.track.name, sim.road.length) == (
        "Ring",
        pytest.approx(600 * math.pi, rel=2e-4),
    )


def cone_list(folder, way=1, without=slice(0)):
    """A kidney-shaped track, 4 m wide, with its cones in no order."""
    radius = 40 + 12 * np.cos(2 * TURN) + 5 * np.sin(3 * TURN)
    centre = radius * np.array([np.cos(TURN), np.sin(TURN)])
    ahead = np.roll(centre, -1, 1) - np.roll(centre, 1, 1)
    left = 2 * way * np.array([-ahead[1], ahead[0]]) / np.hypot(*ahead)
    rows = [
        f"{'big_orange'},{x},{y}"
        for x, y in ((centre + side * left * 1.3).T[30] for side in (1, -1))
    ]
    for name, side in (("blue", 1), ("Yellow", -1)):
        rows += [f"{name},{x},{y}" for x, y in np.delete((centre + side * left).T, without, 0)]
    np.random.default_rng(0).shuffle(rows)
    (folder / "cones.csv").write_text("\n".join(["tag,x,y", *rows]))
    return folder / "cones.csv", centre.T


@pytest.mark.parametrize("way", [1, -1])
def test_a_cone_list_becomes_a_track_with_blue_on_the_left(tmp_path, way):
    path, centre = cone_list(tmp_path, way)
    points = points_of(path)
    assert math.dist(points[0, :2], centre[30]) < 1 and points[:, 3] == pytest.approx(4, abs=0.15)
    assert np.sign(np.linalg.det(points[:2, :2])) == way
    lap = racer.run("lap", car="formula", track=path)
    assert len(lap.build.road.cones) == 182
    assert lap.metrics["lap_valid"] and lap.metrics["cones_hit"] == 0


def test_cones_with_a_gap_are_a_stage_and_say_so(tmp_path):
    with pytest.warns(InputWarning, match="m apart, so it is taken as a stage"):
        lap = racer.run("lap", track=cone_list(tmp_path, without=slice(5, 15))[0], car="formula")
    assert lap.build.road.is_open
    assert lap.metrics["lap_valid"] and lap.metrics["cones_hit"] == 0


@pytest.mark.parametrize("count", [40, 400])  # the denser one is rounded
def test_an_open_centre_line_is_a_stage_from_its_first_point_to_its_last(tmp_path, count):
    turn = np.linspace(0, math.pi, count)
    rows = [f"{100 * math.sin(a)},{100 - 100 * math.cos(a)},4,4" for a in turn]
    (tmp_path / "arc.csv").write_text("\n".join(["x,y,left,right", *rows]))
    with pytest.warns(InputWarning, match="200 m apart"):
        road = Simulation(track=tmp_path / "arc.csv").road
    assert road.length == pytest.approx(100 * math.pi, abs=0.1)
    assert road.pose_at(road.length)[:2] == pytest.approx((0, 200), abs=0.6)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("a.csv", "x,y\n0,0\n9,9\n", "at least 4"),
        ("a.csv", "x,y,widht\n0,0,5\n", "Did you mean 'width'"),
        ("a.csv", "x,y,z_yd\n0,0,5\n", "Did you mean 'z'"),
        ("a.csv", "0,0,5,5\n9,9,5,5\n", "names the columns: x, y"),
        ("a.csv", "x,y,w_tr_left\n0,0,5\n", "only one side"),
        ("a.csv", "x,y,bank\n0,0,0\n5,0,8\n", "line 3: the bank is over 40"),
        ("a.csv", "x,y\n0,0\n2e5,0\n2e5,2e5\n0,2e5\n", "at most 300 km"),
        (
            "a.csv",
            "color,x,y\nbleu,0,0\n",
            "line 2: colour 'bleu' is not known. Did you mean 'blue'",
        ),
        ("a.geojson", '{\n"type": }', "line 2: is not JSON"),
        ("a.geojson", '{"type": "Point", "coordinates": [1, 2]}', "no LineString"),
        ("a.geojson", '{"type": "LineString", "coordinates": [[5e5, 4e6]]}', "in degrees"),
        ("a.geojson", "[" * 100_000, "at most 64 deep"),
    ],
    ids=lambda value: value[:16],
)
def test_bad_files(tmp_path, name, text, complaint):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=complaint):
        convert_circuit(tmp_path / name)


values = st.recursive(
    st.none() | st.floats(-200, 200) | st.sampled_from(["LineString", "Polygon", "1"]),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(
            st.sampled_from(["type", "coordinates", "features", "geometry", "properties"]), inner
        )
    ),
)


@given(values | values.map(lambda line: {"type": "LineString", "coordinates": line}))
def test_any_json_gives_a_track_or_an_input_error(tmp_path, value):
    (tmp_path / "any.geojson").write_text(json.dumps(value))
    with contextlib.suppress(InputError):
        assert np.isfinite(points_of(tmp_path / "any.geojson")).all()


def test_a_cone_list_needs_no_header_and_may_hold_strays_and_marks_that_are_no_cones(tmp_path):
    path, _ = cone_list(tmp_path)
    clean, rows = points_of(path), path.read_text().split("\n")[1:]
    rows += ["blue,200,0", "yellow,200,4", "blue,203,0", "midpoint,1,1"]
    path.write_text("".join(f"{row},0.0,0.0,0.0,0.0\n" for row in rows))
    assert points_of(path)[:, :2].std(axis=0) == pytest.approx(clean[:, :2].std(axis=0), rel=1e-3)
    assert len(Simulation(track=path).cones) == 185


def test_cones_that_make_no_lane_stand_on_open_ground(tmp_path):
    (tmp_path / "slalom.csv").write_text("color,x,y\nunit,cm,cm\norange,1800,0\norange,3600,0\n")
    with pytest.warns(InputWarning, match="no single lane"):
        sim = Simulation(track=tmp_path / "slalom.csv")
    assert (sim.cones["x"].tolist(), sim.road.length) == ([18, 36], 0)
    path, _ = cone_list(tmp_path, without=[*range(5, 15), *range(50, 60)])
    with pytest.warns(InputWarning, match=r"the longest ends at \(.*\) and \("):
        assert len(Simulation(track=path).cones) == 142


def test_cones_without_their_colours_are_not_taken_for_a_centre_line(tmp_path):
    path, _ = cone_list(tmp_path)
    path.write_text("\n".join(row.partition(",")[2] for row in path.read_text().split("\n")))
    with pytest.raises(InputError, match="add a column `color`"):
        convert_circuit(path)


def on_the_globe(radius, angles):
    return [[7 + radius * math.cos(a) / 55800, 60 + radius * math.sin(a) / 111412] for a in angles]


def test_a_gps_log_is_a_centre_line(tmp_path):
    rows = [f"{n},{north},{east},12" for n, (east, north) in enumerate(on_the_globe(300, TURN))]
    (tmp_path / "gps.csv").write_text("\n".join(["Time,Lat,Lon,Alt [ft]", *rows]))
    points = points_of(tmp_path / "gps.csv")
    assert np.hypot(points[:, 0] + 300, points[:, 1]) == pytest.approx(300, abs=0.05)
    assert points[:, 2] == pytest.approx(12 * 0.3048, abs=0.001)
    assert main(["check", str(tmp_path / "gps.csv")]) == 0


def test_two_edges_give_the_width_and_the_bank(tmp_path):
    header = ",".join(f"{side}_bound_{axis}" for side in ("right", "left") for axis in "xyz")
    rows = [
        f"{85 * math.cos(a)},{85 * math.sin(a)},1,{75 * math.cos(a)},{75 * math.sin(a)},0"
        for a in TURN
    ]
    (path := tmp_path / "edges.csv").write_text("\n".join([header, *rows]))
    points = points_of(path)
    assert np.hypot(*points.T[:2]) == pytest.approx(80, abs=0.002)
    expected = 0.5, 10, -math.degrees(math.atan(0.1))
    assert points[:, 2:] == pytest.approx(np.tile(expected, (90, 1)), abs=0.001)
    path.write_text("\n".join([header, *reversed(rows)]))
    with pytest.raises(InputError, match="left edge is on the right"):
        convert_circuit(path)


@pytest.mark.parametrize("turned", [False, True])
def test_a_circuit_that_a_map_holds_in_pieces_is_joined(tmp_path, turned):
    def write(**more):
        features = [
            {"properties": {"name": name}, "geometry": {"type": "LineString", "coordinates": line}}
            for name, line in (pieces | more).items()
        ]
        (tmp_path / "map.geojson").write_text(json.dumps({"features": features}))
        return tmp_path / "map.geojson"

    ring = on_the_globe(300, [*TURN, 0])
    pieces = {
        "Back": ring[60:][:: -1 if turned else 1],
        "Pit Straight": ring[:21],
        "Pit Lane": [ring[0], *on_the_globe(330, TURN[2:19]), ring[20]],
        "Esses": ring[20:61],
        "Way in": [*on_the_globe(900, [0]), ring[0]],
    }
    assert Simulation(track=write()).road.length == pytest.approx(600 * math.pi, rel=2e-4)
    with pytest.warns(InputWarning, match=r"more than one circuit.*\(188\d m\)"):
        Simulation(track=write(Shortcut=[ring[20], ring[60]]))
