"""A line of points becomes the track that its owner meant."""

import contextlib
import math
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import racer
from racer import InputError, InputNote, InputWarning, Simulation
from racer.driver.optimum.course import course_of
from tests.formats.tracks import (
    KIDNEY_LENGTH,
    convert_circuit,
    degrees,
    kidney,
    length_of,
    points_of,
    write_rows,
)
from tests.support import shared_file

FILES = Path(__file__).with_name("files")


@pytest.mark.parametrize(
    "name",
    [
        "three_laps.csv",
        "logger_preamble.csv",
        "two_altitudes.csv",
        "three_header_rows.csv",
        "lap.gpx",
    ],
)
@pytest.mark.usefixtures("hasty_driver")
def test_loggers_files_give_one_lap(name):
    lap = racer.run("lap", track=FILES / name)
    assert lap.build.road.length == pytest.approx(801, abs=1.5) and not lap.build.road.is_open
    assert lap.metrics["lap_valid"] and lap.metrics["max_lateral_g"] < 1


@pytest.mark.filterwarnings("ignore:.*own accuracy")
@pytest.mark.parametrize(
    ("name", "length"),  # the circuits' published lengths, and the round trip's own
    [
        ("racechrono/session_20251231_111318_tianma_lap9_v3.csv", 2063),
        ("trackaddict_laptimer/goodwood.csv", 3830),
        ("trackaddict_android/STC_log.csv", 2700),
        ("gpx/around-visnjan-with-car.gpx", 2700),
    ],
)
def test_real_logs_give_their_circuits(name, length):
    lap = racer.run("lap", track=shared_file(f"logs/formats/{name}"))
    assert lap.build.road.length == pytest.approx(length, rel=0.05) and not lap.build.road.is_open
    assert lap.metrics["lap_valid"]
    course = course_of(lap.build.road, 0)  # the noise in a logger's heights makes no jumps
    assert abs(course.ground(course.centre).dip).max() < 1 / 200


def test_a_real_log_of_half_a_lap_says_so():
    with pytest.warns(InputWarning, match="no whole lap: its ends are 93 m apart"):
        Simulation(track=shared_file("logs/formats/aim_and_vbo/racestudio3-aim.csv"))


@pytest.mark.usefixtures("hasty_driver")
def test_an_overlap_is_trimmed():
    lap = racer.run("lap", track=FILES / "past_the_start.csv")
    assert lap.build.road.length == pytest.approx(1586.5, abs=1.5) and lap.metrics["lap_valid"]


@pytest.mark.parametrize("seed", range(30))
def test_any_number_of_noisy_laps_from_any_start_gives_the_one_circuit(tmp_path, seed):
    rng = np.random.default_rng(seed)
    laps, per_lap = rng.choice([1.003, 1.02, 1.3, 2, 2.6, 7]), rng.choice([60, 200, 1500])
    turn = rng.uniform(0, 7) + math.tau / per_lap * np.arange(round(laps * per_lap) + 1)
    line = kidney(turn) + 2 * np.column_stack([np.sin(0.7 * turn), np.cos(1.3 * turn)])
    line += rng.normal(0, rng.choice([0, 40 / per_lap]), line.shape)
    if seed % 3 == 0:  # it stands for a while first
        line = np.vstack([line[0] + rng.normal(0, 0.5, (40, 2)), line])
    header, rows = ("x,y", line) if seed % 3 == 1 else ("lon,lat", degrees(line))
    track = convert_circuit(write_rows(tmp_path / "log.csv", header, rows)).document
    points = np.array(track.get("circuit", "points"))
    assert track.get("circuit", "closed")
    assert length_of(points) == pytest.approx(KIDNEY_LENGTH, rel=0.02)
    ways = np.diff(points[:, :2], axis=0, append=points[:2, :2])
    assert (ways[1:] * ways[:-1]).sum(axis=1).min() > 0  # it never doubles back


def test_the_lap_is_not_one_through_the_pits_and_starts_where_the_logger_counts(tmp_path):
    turn = np.arange(-0.3, 4 * math.tau + 0.3, 0.03)
    in_pits = np.clip(2 - abs(turn[:, None] - [0, 2 * math.tau, 4 * math.tau]) / 0.3, 0, 1).max(1)
    line = kidney(turn) * (1 + 0.05 * in_pits)[:, None]
    rows = np.column_stack([line, (turn - 2) // math.tau])
    points = points_of(write_rows(tmp_path / "log.csv", "x,y,Lap", rows))
    angles = np.arctan2(points[:, 1], points[:, 0])
    assert np.hypot(*(points[:, :2] - kidney(angles)).T).max() < 1
    assert angles[0] == pytest.approx(2, abs=0.05)


def test_rows_without_a_fix_and_fixes_that_jump_are_left_out(tmp_path):
    rows = degrees(kidney(np.arange(0, math.tau, 0.05))).tolist()
    clean = length_of(
        points_of(write_rows(tmp_path / "a.csv", "lon,lat,rpm", [[*r, 1] for r in rows]))
    )
    rows[40][0] += 0.004
    rows = [[0, 0, 1], *(row for fix in rows for row in ([*fix, 1], ["", "", 1]))]
    with pytest.warns(InputNote) as said:
        road = Simulation(track=write_rows(tmp_path / "a.csv", "lon,lat,rpm", rows)).road
    assert road.length == pytest.approx(clean, rel=0.002)
    assert all(any(word in str(n.message) for n in said) for word in ("no fix", "jump", "'rpm'"))


@pytest.mark.parametrize(("gap", "rise"), [(0.28, 300), (0.28, 0), (0.012, 300)])
def test_a_line_whose_ends_do_not_meet_is_a_stage_unless_told(tmp_path, gap, rise):
    turn = np.linspace(0, math.tau - gap, 1000)
    rows = np.column_stack([1000 * np.cos(turn), 1000 * np.sin(turn), rise * turn / turn[-1]])
    path = write_rows(tmp_path / "climb.csv", "x,y,z", rows)
    with pytest.warns(InputWarning, match="no whole lap"):
        assert Simulation(track=path).road.length == pytest.approx(1000 * turn[-1], rel=1e-3)
    assert not Simulation(track=path, settings={"track.circuit.closed": True}).road.is_open


def test_a_stage_that_loops_round_a_bale_or_over_itself_stays_a_stage(tmp_path):
    turn, straight = np.linspace(0, math.tau, 40)[1:-1], np.arange(0, 400, 5.0)
    loop = np.column_stack([20 * np.sin(turn), 20 - 20 * np.cos(turn)])
    line = np.vstack([np.c_[straight - 395, 0 * straight], loop, np.c_[straight, 0 * straight]])
    track = convert_circuit(write_rows(tmp_path / "stage.csv", "x,y", line))
    assert not track.document.get("circuit", "closed")
    turn = np.arange(0, 2.5 * math.tau, 0.05)
    ramp = np.column_stack([60 * np.cos(turn), 60 * np.sin(turn), 4 * turn])
    assert points_of(write_rows(tmp_path / "ramp.csv", "x,y,z", ramp))[-1, 2] > 60


def test_other_names_for_height_width_and_bank(tmp_path):
    road = Simulation(track=FILES / "elev_width.csv").road
    assert (np.ptp(road.nodes["z"]), road.nodes["edge"].max()) == pytest.approx((20, 2.5), rel=0.01)
    rows = np.column_stack([kidney(np.arange(0, math.tau, 0.1)), np.tile((30, 5, 3), (63, 1))])
    path = write_rows(
        tmp_path / "a.csv", "Pos X,Pos Y,GPS Altitude,road_width_m,camber [deg]", rows
    )
    assert points_of(path)[0, 2:] == pytest.approx([30, 5, 3])


def test_a_models_line_is_recognised_and_its_assumed_width_is_not_scaled():
    with pytest.warns(InputWarning, match="looks like a model"):
        Simulation(track=FILES / "model_line.csv")
    big = {"track.circuit.scale": 10}
    for name, settings, width in (
        ("model_line.csv", big, 12),
        ("model_line.csv", big | {"track.circuit.width": 8}, 8),
        ("model_with_widths.csv", big, 18),
    ):
        road = Simulation(track=FILES / name, settings=settings).road  # and no advice
        assert 2 * road.nodes["edge"].max() == pytest.approx(width) and road.length > 500


RING = degrees(kidney(np.linspace(0, math.tau, 80)))
KML = """<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2">
<Document><Placemark><name>Gate</name><Point><coordinates>7,60</coordinates></Point></Placemark>
<Folder><Placemark><name>Crêt</name>{}</Placemark></Folder></Document></kml>"""
PLACES = "\n\t".join(f"{east:.8f}, {north:.8f},0" for east, north in RING)
FIXES = [f'lat="{north:.8f}" lon="{east:.8f}"' for east, north in RING]
MAPS = {
    "path.kml": KML.format(f"<LineString><coordinates>{PLACES}</coordinates></LineString>"),
    "polygon.xml": KML.format(
        f"<Polygon><outerBoundaryIs><LinearRing><coordinates>{PLACES}</coordinates></LinearRing>"
        "</outerBoundaryIs></Polygon>"
    ),
    "track.kml": KML.format(
        "<gx:Track>{}</gx:Track>".format(
            "".join(f"<gx:coord>{e} {n} 0</gx:coord>" for e, n in RING)
        )
    ),
    "route.txt": "<gpx><rte><name>Crêt</name>{}</rte></gpx>".format(
        "".join(f"<rtept {fix}/>" for fix in FIXES)
    ),
    "segments.gpx": "<gpx><wpt lat='1' lon='1'/><trk><name>Crêt</name>{}</trk></gpx>".format(
        "".join(f"<trkseg><trkpt {fix}><ele>9</ele></trkpt></trkseg>" for fix in FIXES)
    ),
}


@pytest.mark.parametrize("name", [*MAPS, "zipped.kmz"])
def test_gpx_and_kml_by_any_name(tmp_path, name):
    if name in MAPS:
        (tmp_path / name).write_text(MAPS[name], "utf-8")
    else:
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("doc.kml", MAPS["path.kml"])
    sim = Simulation(track=tmp_path / name)
    assert (sim.setup.track.name, sim.road.length) == (
        "Crêt",
        pytest.approx(KIDNEY_LENGTH, rel=0.002),
    )


LAUGHS = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (f'<!DOCTYPE gpx [<!ENTITY a0 "ha">{LAUGHS}]><gpx>&a9;</gpx>', "entities"),
        ('<!DOCTYPE gpx [<!ENTITY a SYSTEM "lap.gpx">]><gpx>&a;</gpx>', "entities"),
        ("<gpx>" + "<a>" * 100_000, "64 deep"),
        (MAPS["segments.gpx"][:-30], "not whole XML"),
        ("<gpx><trk><trkpt lat='47,1' lon='7'/></trk></gpx>", "not a longitude"),
        ("<gpx/>", "has no track"),
    ],
    ids=range(6),
)
def test_bad_xml_and_its_bombs_are_refused(tmp_path, text, complaint):
    (tmp_path / "a.gpx").write_text(text, "utf-8")
    with pytest.raises(InputError, match=complaint):
        convert_circuit(tmp_path / "a.gpx")


@given(st.sampled_from(list(MAPS)), st.integers(0, 5000), st.text('<>/&"-9e., n', max_size=5))
def test_any_edit_to_xml_gives_a_track_or_an_input_error(tmp_path, name, place, insert):
    place %= len(MAPS[name])
    (tmp_path / name).write_text(MAPS[name][:place] + insert + MAPS[name][place + 2 :], "utf-8")
    with contextlib.suppress(InputError):
        assert np.isfinite(points_of(tmp_path / name)).all()


@pytest.mark.usefixtures("hasty_driver")
def test_a_racer_tracks_folder_is_in_racers_axes_and_starts_at_its_grid(tmp_path):
    lap = racer.run("lap", track=FILES / "racer_oval")
    points = np.array(lap.build.setup.track.circuit.points)
    assert lap.metrics["lap_valid"] and len(points) == 24  # its count says 22
    assert points[0, [0, 1, 3]] == pytest.approx([0, 120, 10]) and points[1, :3:2] == pytest.approx(
        [20.7, 0.518], abs=0.01
    )
    (tmp_path / "Spline.ini").write_bytes((FILES / "racer_oval" / "spline.ini").read_bytes())
    for tail, way in ((4, -1), (-4, 1)):  # `from` is the car's nose
        grid = f"grid\n{{\npos0\n{{\nfrom\n{{\nx=-120\ny=0\nz=0\n}}\nto=-120 0 {tail}\n}}\n}}\n"
        (tmp_path / "special.ini").write_text(grid)
        start = Simulation(track=tmp_path).road.start
        assert math.dist(start[:2], (0, -120)) < 15 and way * math.cos(start.yaw) > 0.9
