"""Formula Student's maps are timed as their events are."""

import contextlib
import math
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import racer
from racer import InputError, Simulation
from racer.driver import paths
from racer.driver.pilot import Pilot
from tests.formats.tracks import convert_circuit, length_of, write_rows

FILES = Path(__file__).with_name("files")


def moved(name, folder, turn, without=()):
    """Write a map again, turned, shifted and shuffled. Also return a way back to its axes."""
    rows = [line.split(",") for line in (FILES / name).read_text().split()[1:]]
    spin, shift = np.exp(1j * turn), 40 - 25j
    places = [complex(float(x), float(y)) * spin + shift for _, x, y in rows]
    rows = [[tag, z.real, z.imag] for (tag, _, _), z in zip(rows, places, strict=True)]
    rows = [rows[n] for n in np.random.default_rng(0).permutation(len(rows))]
    path = write_rows(folder / name, "tag,x,y", (row for row in rows if row[0] not in without))
    return path, lambda log: (log["x"] + 1j * log["y"] - shift) / spin


@pytest.mark.parametrize("without", [(), ("big_orange",)])
@pytest.mark.usefixtures("hasty_driver")
def test_a_gate_or_a_gap_in_place_of_a_pair_of_cones_closes_the_loop(tmp_path, without):
    path, own = moved("cones_gate_gap.csv", tmp_path, 1, without)
    lap = racer.run("lap", car="formula", track=path)
    assert lap.build.road.length == pytest.approx(131, abs=1) and not lap.build.road.is_open
    assert lap.metrics["lap_valid"] and lap.metrics["cones_hit"] == 0
    assert without or abs(own(lap.log)[np.argmax(lap.log["lap"] == 1)].real) < 0.8


@pytest.mark.parametrize("turn", [0, 2.5])
@pytest.mark.usefixtures("hasty_driver")
def test_acceleration_is_from_rest_at_car_start_and_timed_from_gate_to_gate(tmp_path, turn):
    path, own = moved("cones_acceleration.csv", tmp_path, turn)
    lap = racer.run("lap", car="formula", track=path)
    along = own(lap.log).real
    assert (along[0], lap.log["speed"][0]) == pytest.approx((-2, 0), abs=0.02)
    between_gates = np.diff(np.interp([0, 75], along, lap.log["t"]))[0]
    assert lap.metrics["lap_time"] == pytest.approx(between_gates, abs=0.005)
    free = racer.run("acceleration", car="formula").log
    flat_out = np.diff(np.interp([2, 77], free["distance"], free["t"]))[0]
    assert lap.metrics["lap_time"] == pytest.approx(flat_out, rel=0.01)


@pytest.mark.parametrize(("turn", "without"), [(0, ()), (2, ()), (4, ("car_start",))])
def test_the_skid_pad_is_twice_right_and_twice_left_and_takes_the_mean(tmp_path, turn, without):
    path, own = moved("cones_skidpad.csv", tmp_path, turn, without)
    lap = racer.run("lap", car="formula", track=path)
    place, t = own(lap.log), lap.log["t"]
    assert place[0] == pytest.approx(-15 if without else -14, abs=0.1)
    passes = np.flatnonzero((place.real[:-1] < 0) & (place.real[1:] >= 0))
    assert [np.sign(part.imag.mean()) for part in np.split(place, passes)[1:5]] == [-1, -1, 1, 1]
    laps = np.diff(t[passes])
    assert lap.metrics["lap_time"] == pytest.approx((laps[1] + laps[3]) / 2, abs=0.015)
    assert lap.metrics["lap_valid"] and lap.metrics["cones_hit"] == 0
    assert 1.2 < math.tau**2 * 9 / lap.metrics["lap_time"] ** 2 / 9.81 < 1.5  # of its 1.52 g


@pytest.mark.parametrize("name", ["cones_lists.yaml", "cones_nested.yaml", "cones_small_loop.csv"])
@pytest.mark.usefixtures("hasty_driver")
def test_other_forms_and_sizes_of_loop(name):
    lap = racer.run("lap", car="formula", track=FILES / name)
    track = lap.build.setup.track  # whose cones are listed in order
    length = np.mean([length_of(np.array(side)) for side in (track.blue_cones, track.yellow_cones)])
    assert lap.metrics["lap_valid"] and lap.build.road.length == pytest.approx(length, rel=0.02)


def lane_as_pacsim_has_it():
    def side(y, colour):
        classes = {0: "invisible", 75: "invisible", 80: "small-orange", 85: "small-orange"}
        return [{"position": [x, y, 0], "class": classes.get(x, colour)} for x in range(0, 90, 5)]

    timers = [{"position": [x, y, 0], "class": "timekeeping"} for x in (0, 75) for y in (4, -4)]
    start = {"position": [-1.98, 0, 0], "orientation": [0, 0, 0]}
    lanes = {"left": side(1.9, "blue"), "right": side(-1.9, "unknown")}
    return yaml.safe_dump({"track": lanes | {"start": start, "time_keeping": timers}})


def test_timekeepers_and_marks_that_are_no_cones(tmp_path):
    (tmp_path / "lane.yaml").write_text(lane_as_pacsim_has_it())
    road = Simulation(car="formula", track=tmp_path / "lane.yaml").road
    assert (road.length, road.start.x, len(road.cones)) == pytest.approx((75, -1.98, 32), abs=0.01)


def test_car_start_is_where_a_loops_car_stands(tmp_path):
    text = (FILES / "cones_gate_gap.csv").read_text() + "car_start,-5.5,0.3\n"
    (tmp_path / "a.csv").write_text(text)
    assert Simulation(car="formula", track=tmp_path / "a.csv")["x"] == pytest.approx(-5.5, abs=0.2)


@pytest.mark.parametrize("side", [1, -1])
def test_a_lap_that_goes_round_the_outside_of_one_cone_is_invalid(side):
    sim = Simulation(car="formula", track=FILES / "cones_gate_gap.csv")
    nodes = sim.road.nodes
    wide = side * 2.9 * np.exp(-(((np.arange(len(nodes)) - 65) / 9) ** 2))
    faults = []
    for left in (0 * wide, wide):
        line = paths.through(
            nodes["x"] - left * nodes["tangent_y"], nodes["y"] + left * nodes["tangent_x"], True
        )
        sim.reset()
        log = sim.run(Pilot(sim.build).plan(line, 5.0, closed=True), 35)
        faults.append((log["lap"][-1], log["last_lap_fault"][-1] > 0))
    assert faults == [(2, False), (2, True)]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(
    st.integers(0, 9999), st.sampled_from(["", "-", "9", "1e99", "[", "x", "null", "\n", "{}", "0"])
)
@pytest.mark.parametrize(
    "name", ["lane.yaml", "cones_lists.yaml", "cones_skidpad.csv", "racer_oval/spline.ini"]
)
def test_any_edit_gives_a_track_or_an_input_error(tmp_path, name, place, insert):
    text = lane_as_pacsim_has_it() if name == "lane.yaml" else (FILES / name).read_text()
    place = place * 7919 % len(text)
    (path := tmp_path / Path(name).name).write_text(text[:place] + insert + text[place + 1 :])
    with contextlib.suppress(InputError):
        assert np.isfinite(convert_circuit(path).document.get("circuit", "points") or 0).all()
