"""Every command takes a file for what it holds, and says what it left out or assumed."""

import datetime
import shutil
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import racer as library
from racer.cli.main import main
from racer.formats.sources import Sources
from racer.lab.sweeps.design import Design
from racer.lab.sweeps.job import Job
from tests.formats.tracks import kidney, write_rows
from tests.samples import SAMPLES

FILES = Path(__file__).parent.parent / "formats" / "files"
PLAIN = "t,steer,throttle\n0,0,0.3\n1,0.1,0.3\n5,0.1,0.3\n"


def played(racer, text, *flags):
    Path("c.csv").write_text(text, "utf-8")
    return racer("run", "c.csv", *flags, "--json")


@pytest.mark.parametrize(
    "text",
    [
        "time,steer,throttle\n1520.0,0,0.3\n1521,0.1,0.3\n1525,0.1,0.3\n",
        "timestamp,steer,Throttle Pos\nunix time,,%\n1767150797.44,0,30\n"
        "1767150798.44,0.1,30\n1767150802.44,0.1,30",
        "Time,1:34 PM\n\nTime,Steer,Throttle\n"
        "13:59:59,0%,30%\n14:00:00,10%,30%\n14:00:04,10%,30%\n",
        "t,steer_angle [deg],throttle\n0,0,0.3\n1,{angle},0.3\n5,{angle},0.3\n",
        "t,Steering Wheel Angle (deg),throttle\n0,0,0.3\n1,{wheel},0.3\n5,{wheel},0.3\n",
    ],
    ids=["logger's clock", "unix time", "time of day", "road wheels", "steering wheel"],
)
def test_controls_start_at_their_first_time_on_flat_and_may_steer_by_angle(racer, text):
    steering = library.Simulation(track="flat").setup.car.steering
    text = text.format(angle=steering.lock_deg / 10, wheel=steering.lock_deg * steering.ratio / 10)
    usual, found = (played(racer, table, "--speed", 15).json for table in (PLAIN, text))
    assert found["metrics"] == pytest.approx(usual["metrics"], rel=1e-5)
    assert (found["setup"]["track"], found["metrics"]["duration"]) == ("Flat", 5)
    assert found["metrics"]["max_lateral_g"] > 0.4


def test_controls_start_at_their_first_speed_unless_told_another(racer):
    text = "t,steer,speed [km/h],yaw_rate\n0,0,72,0\n1,0.1,72,0\n"
    result = played(racer, text)
    assert result.json["metrics"]["top_speed"] == pytest.approx(20, abs=0.01)
    assert "not used: 'yaw_rate'" in result.err
    assert played(racer, text, "--speed", 5).json["metrics"]["top_speed"] < 5.1
    rows = racer("sweep", "c.csv", "--vary", "method=3,8", "--jobs", 1, "--json").json["rows"]
    assert rows[0]["top_speed"] == pytest.approx(20, abs=0.01)
    stop = racer("run", "braking", "--out", "b.csv", "--json").json["metrics"]
    again = racer("run", "b.csv", "--json").json["metrics"]
    assert again["distance"] == pytest.approx(stop["stopping_distance"], abs=0.1)


def test_degrees_given_as_radians_are_refused(racer):
    Path("c.csv").write_text("t,steer_angle\n0,0\n1,4\n")
    assert "line 3: steer_angle is 229.2°" in racer("run", "c.csv", status=2).err
    racer("run", "c.csv", "--unit", "steer_angle=deg")


def test_column_and_unit_reach_every_table(racer):
    rows = np.column_stack([1000 * kidney(np.arange(0, 6.28, 0.1)), np.full(63, 7)])
    write_rows(Path("t.csv"), "Rechts,Hoch,Breite", rows)
    flags = [
        "--column",
        "x=Rechts",
        "--column",
        "y=2",
        "--column",
        "width=breite",
        "--unit",
        "x=mm",
        "--unit",
        "y=mm",
    ]
    assert "--column x=1" in racer("check", "t.csv", status=2).err
    racer("check", "t.csv", *flags)
    racer("import", "t.csv", "--out", "t.toml", *flags)
    times = [
        racer("run", "lap", "--track", *track, "--json").json["metrics"]["lap_time"]
        for track in (["t.toml"], ["t.csv", *flags])
    ]
    assert times[0] == times[1]
    assert (
        "no column 'Hohe'. Did you mean 'Hoch'"
        in racer("check", "t.csv", *flags, "--column", "z=Hohe", status=2).err
    )
    assert "Did you mean 'width'" in racer("check", "t.csv", "--column", "widht=3", status=2).err
    Path("p.csv").write_text("4,3\n")
    flags = [
        "--column",
        "fz=1",
        "--column",
        "alpha=2",
        "--unit",
        "fz=kN",
        "--unit",
        "alpha=deg",
        "--unit",
        "t=ms",
    ]
    result = racer("tire", "eval", "sport_205", "p.csv", *flags, "--json")
    assert [result.json["fz"], result.json["alpha"]] == [[4000], [pytest.approx(np.radians(3))]]
    assert "'t', which none of these tables takes" in result.err
    with library.table_layout({"x": 1, "y": 2}, {"x": "mm", "y": "mm"}):
        assert library.Simulation(track="t.csv").road.length > 1000


def test_repeated_names_are_told_apart_by_source_or_by_place(racer):
    text = "t,steer,speed,speed\ns,,m/s,m/s\n{}0,0,20,12\n1,0,20,12\n"
    result = played(racer, text.format(",,100: gps,200: obd\n"))
    assert "100: gps" in result.err and result.json["metrics"]["top_speed"] > 19
    Path("c.csv").write_text(text.format(""))
    assert "--column speed=3 or =4" in racer("run", "c.csv", status=2).err
    assert racer("run", "c.csv", "--column", "speed=4", "--json").json["metrics"]["top_speed"] < 13


@pytest.mark.parametrize("mark", ["\t", ";", " "])
def test_points_between_thousands_are_refused_as_ambiguous(racer, mark):
    Path("p.csv").write_text("fz,alpha_deg\n4.000,2\n800,2\n".replace(",", mark))
    assert "decimals or thousands" in racer("tire", "eval", "sport_205", "p.csv", status=2).err


def write_workbook(name, text):
    def typed(cell):
        try:
            return float(cell)
        except ValueError:
            return cell

    book = openpyxl.Workbook()
    book.active.append(["Notes", datetime.date(2026, 5, 1)])
    sheet = book.create_sheet("Data")
    sheet.append(["A title"])
    sheet.append([])
    for line in text.splitlines():
        sheet.append([None, *map(typed, line.split(","))])
    book.save(name)
    return book


@pytest.mark.parametrize("name", ["line.csv", "cones.csv", "controls.csv", "gps.csv"])
def test_a_workbook_reads_as_the_same_table_does(racer, name):
    Path(name).write_text(SAMPLES[name], "utf-8")
    write_workbook("a.xlsx", SAMPLES[name])
    words = ["run"] if name == "controls.csv" else ["run", "lap", "--track"]
    text, book = (racer(*words, file, "--json") for file in (name, "a.xlsx"))
    assert book.json["metrics"] == text.json["metrics"] and "not used: 'Sheet'" in book.err


def test_a_workbooks_numbers_are_never_ambiguous_and_percent_is_as_shown(racer):
    write_workbook("p.xlsx", "fz [kN],alpha\n4.125,0\n8,0")
    assert racer("tire", "eval", "sport_205", "p.xlsx", "--json").json["fz"] == [4125, 8000]
    book = write_workbook("p.xlsx", "fz,kappa [%]\n4000,0.05")
    book["Data"]["C4"].number_format = "0%"
    book.save("p.xlsx")
    assert racer("tire", "eval", "sport_205", "p.xlsx", "--json").json["kappa"] == pytest.approx(
        [0.05]
    )


def rewrite_sheet(name, change):
    with zipfile.ZipFile(name) as old:
        members = {member: old.read(member) for member in old.namelist()}
    members["xl/worksheets/sheet2.xml"] = change(members["xl/worksheets/sheet2.xml"])
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as new:
        for member, data in members.items():
            new.writestr(member, data)


FAR_CELLS = b"".join(b'<row r="%d"><c r="XFD%d"><v>1</v></c></row>' % (n, n) for n in range(9, 999))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda xml: xml + b" " * 70_000_000, "unpack to at most 64 MB"),
        (lambda xml: xml.replace(b"</sheetData>", FAR_CELLS + b"</sheetData>"), "5,000,000 cells"),
        (lambda xml: b'<!DOCTYPE w [<!ENTITY a "b">]>' + xml, "cannot be read as a workbook"),
    ],
    ids=["zip", "cells", "entities"],
)
def test_a_workbooks_bombs_are_refused(racer, change, complaint):
    write_workbook("a.xlsx", PLAIN)
    rewrite_sheet("a.xlsx", change)
    assert complaint in racer("check", "a.xlsx", status=2).err


@given(st.integers(0, 9999), st.binary(max_size=3), st.booleans())
def test_any_damage_to_a_workbook_gives_a_table_or_a_message(tmp_path, place, insert, inside):
    def change(data):
        at = place * 7919 % len(data)
        return data[:at] + insert + data[at + 1 :]

    write_workbook(path := tmp_path / "a.xlsx", PLAIN)
    rewrite_sheet(path, change) if inside else path.write_bytes(change(path.read_bytes()))
    assert main(["check", str(path)]) in (0, 2)


@pytest.mark.parametrize(
    "name", [name for name in SAMPLES if name not in ("torque.crv", "car.ini")]
)
def test_a_file_is_known_by_its_content(racer, name):
    for own in (name, "export.txt", "download"):
        Path(own).write_text(SAMPLES[name], "utf-8")
    found = racer("check", name, "export.txt", "download", "--json").json["files"]
    assert len({file["kind"] for file in found}) == 1


@pytest.mark.parametrize(
    ("content", "seems"),
    [
        (b'<?xml version="1.0"?>\n<!-- a -->\n<OpenDRIVE><road/></OpenDRIVE>', "an OpenDRIVE road"),
        (b"<!DOCTYPE html>\n<html lang='en'>", "a web page"),
        (b"\x89PNG\r\n\x1a\n\0\0", "a picture"),
        (b"Dear all,\nhere is the track.\n", "of no kind that Racer knows"),
        (SAMPLES["my.tir"].encode("utf-16"), "a .tir tire file, not a track"),
    ],
    ids=range(5),
)
def test_another_kind_is_told_what_it_seems_to_be_and_what_is_read(racer, content, seems):
    Path("road.xyz").write_bytes(content)
    said = racer("run", "lap", "--track", "road.xyz", status=2).err
    assert seems in said and "GPX" in said and "OpenCRG" in said


def test_check_takes_what_the_other_commands_take(racer):
    Path("bare.csv").write_text(SAMPLES["cones.csv"].partition("\n")[2])
    Path("points.csv").write_text("fz,alpha\n4000,0.1\n")
    files = "bare.csv", FILES / "racer_oval", FILES / "cones_lists.yaml", "points.csv"
    kinds = [file["kind"] for file in racer("check", *files, "--json").json["files"]]
    assert kinds == ["track", "track", "track", "table of points for `tire eval`"]


def test_a_tir_file_without_a_radius_takes_the_given_one_or_the_cars(racer):
    path = FILES / "no_radius.tir"
    with pytest.warns(library.InputWarning) as said:
        given = library.Simulation("formula", "flat", path, settings={"tire.radius": 0.23})
    assert given.setup.front_tire.radius == 0.23 and "RADIUS" not in str([*map(str, said)])
    with pytest.warns(library.InputWarning) as said:
        setup = library.Simulation("formula", "flat", path).setup
    assert setup.front_tire.radius == library.Simulation("formula", "flat").setup.front_tire.radius
    assert any("the car's own tire" in str(warning.message) for warning in said)
    Path("p.csv").write_text("fz,alpha\n900,0.3\n")
    assert racer("tire", "eval", path, "p.csv", "--json").json["fy"][0] < -1300


def test_hardpoints_with_x_rearward_are_turned_round(racer):
    words = "model", "rig", "pushrod", "--json"
    turned = racer(*words, "--hardpoints", FILES / "hardpoints_x_rearward.csv")
    assert "lower_front lies behind lower_rear" in turned.err
    rows = [
        line.split(",")
        for line in (FILES / "hardpoints_x_rearward.csv").read_text().split("\n")[1:-1]
    ]
    write_rows(
        Path("forward.csv"), "name,x_mm,y_mm,z_mm", ([n, -float(x), y, z] for n, x, y, z in rows)
    )
    assert turned.json == racer(*words, "--hardpoints", "forward.csv").json
    assert turned.json["travel"]["caster_deg"][10] == pytest.approx(5.285, abs=0.001)


def test_opencrg_fills_its_edges_and_follows_an_include_through_the_cache_and_a_sweep(racer):
    Path("roads").mkdir()
    shutil.copy(FILES / "edge_gaps.crg", "roads/inner.crg")
    Path("roads/outer.crg").write_text("$CT\nA wrapper\n$\n$ROAD_CRG_FILE\ninner.crg\n$\n")
    before = library.Simulation(track="roads/outer.crg").road
    text = Path("roads/inner.crg").read_text()
    Path("roads/inner.crg").write_text(text.replace("    0.0084", "    0.0500") + "\n")
    after = library.Simulation(track="roads/outer.crg").road
    heights = [float(road.survey(2, 0)["height"]) for road in (before, after)]
    assert heights == pytest.approx([0.0084, 0.05], abs=1e-4)

    lap = library.run("lap", track="roads/outer.crg").metrics
    design, options = Design({"method": "8"}, None, 0), {"speed": None, "duration": None}
    job = Job.prepare("lap", design, Sources.chosen(track="roads/outer.crg"), options).with_roads()
    shutil.rmtree("roads")
    assert job.perform([(0, {"method": 8})])[0].metrics == lap
