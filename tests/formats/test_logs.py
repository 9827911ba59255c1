"""Loggers' files: each gives the same drive, in SI and with our signs."""

import contextlib
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import racer
from racer import InputError, InputWarning, Log
from racer.cli.main import main
from racer.formats.logs import signals
from tests.formats.loggers import DEGREES, WRITERS, G, figure_of_eight, write_csv, write_ld
from tests.support import ENCODINGS, shared_file, write_toml

DRIVE = figure_of_eight()
PLAIN = {name: DRIVE[name] for name in ("t", "speed", "yaw_rate", "ay", "steer_angle")}


def load(path, **more):
    """Return the log, and all that was said of it."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        return Log.load(path, **more), " ".join(str(remark.message) for remark in said)


def assert_is_the_drive(log, names):
    for name in names:
        assert log[name] == pytest.approx(DRIVE[name], abs=1e-3), name


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_drive(tmp_path, name):
    log, said = load(WRITERS[name](tmp_path / name, DRIVE))
    assert_is_the_drive(log, ("t", "speed", "yaw_rate", "ay", "ax"))
    assert "the sign of ay" in said and "yaw_rate" not in said
    assert log["x"] == pytest.approx(DRIVE["x"] - DRIVE["x"][0], abs=0.05)
    assert [np.ptp(lap["t"]) for lap in log.laps()][:2] == pytest.approx([40, 40], abs=0.06)
    if name != "box.vbo":
        assert log["steering_wheel_angle"] == pytest.approx(14 * DRIVE["steer_angle"], abs=1e-3)
        oil = next(name for name in log if name.startswith("Oil Temp"))
        assert log[oil][:-10] == pytest.approx(90 + DRIVE["t"][:-10] / 10, abs=1e-3)


def test_motecs_whole_numbers_are_scaled_and_its_rates_joined(tmp_path):
    channels = [
        ("Speed", "m/s", 10, np.arange(20, dtype="<i2"), (3, 2, 4, 1)),
        ("Gear", "", 1, np.array([2, 3], "<i2"), (0, 1, 1, 0)),
    ]
    log, _ = load(write_ld(tmp_path / "a.ld", channels))
    assert log["speed"] == pytest.approx((np.arange(20) / 4 / 10 + 3) * 2)
    assert log["gear"].tolist() == [2] * 10 + [3] * 10


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (";", ","), ("\t", "."), (" ", ".")])
def test_it_may_be_saved_in_any_way(tmp_path, encoding, delimiter, mark):
    columns = PLAIN | {"yaw_rate": None, "yaw_rate[°/s]": DEGREES * DRIVE["yaw_rate"]}
    del columns["yaw_rate"]
    text = write_csv(path := tmp_path / "a.csv", columns, delimiter).read_text("utf-8")
    path.write_bytes(ENCODINGS[encoding](text.replace(".", mark)))
    assert_is_the_drive(Log.load(path), PLAIN)


@pytest.mark.parametrize(
    ("name", "scale", "unit"),
    [
        ("yaw_rate", DEGREES, "deg/s"),
        ("ay", 1 / G, "g"),
        ("speed", 3.6, "km/h"),
        ("steer_angle", DEGREES, "deg"),
    ],
)
def test_a_missing_unit_is_told_from_the_other_channels(tmp_path, name, scale, unit):
    log, said = load(write_csv(tmp_path / "a.csv", PLAIN | {name: scale * DRIVE[name]}))
    assert_is_the_drive(log, PLAIN)
    assert f"{name} has no unit, and by its size is in {unit}" in said


@pytest.mark.parametrize("name", ["yaw_rate", "ay", "steer_angle"])
def test_a_sign_is_outvoted(tmp_path, name):
    log, said = load(write_csv(tmp_path / "a.csv", PLAIN | {name: -DRIVE[name]}))
    assert_is_the_drive(log, PLAIN)
    assert f"the sign of {name} contradicts" in said


@pytest.mark.parametrize(("ratio", "name"), [(1, "steer_angle"), (5, "steering_wheel_angle")])
def test_the_cars_answer_tells_which_steering_it_is(tmp_path, ratio, name):
    columns = {n: PLAIN[n] for n in ("t", "speed", "yaw_rate")}
    columns["Steering Angle (deg)"] = ratio * DEGREES * DRIVE["steer_angle"]
    log, _ = load(write_csv(tmp_path / "a.csv", columns))
    assert log[name] == pytest.approx(ratio * DRIVE["steer_angle"], abs=1e-6)


def test_spikes_gaps_and_dropouts_are_found(tmp_path):
    columns = {name: values.copy() for name, values in PLAIN.items()}
    columns["steer_angle"][200] += 0.5
    columns["ay"][600:660] = np.nan
    columns = {name: np.delete(values, slice(1000, 1100)) for name, values in columns.items()}
    text = write_csv(path := tmp_path / "a.csv", columns).read_text()
    path.write_text(text.replace("nan", "")[:-30])
    log, said = load(path)
    assert "steer_angle has spikes, which are left out, at 10.00 s" in said
    assert "ay drops out at 29.95 s" in said and "gaps of up to 5.05 s, at 49.95 s" in said
    assert "cut short" in said
    assert log["steer_angle"][200] == pytest.approx(DRIVE["steer_angle"][200], abs=1e-4)
    assert np.flatnonzero(np.isnan(log["ay"])).tolist() == [*range(600, 660)]


def test_a_map_names_the_columns_and_the_sensors(tmp_path):
    columns = {
        "Zeit": 1000 * DRIVE["t"],
        "v": DRIVE["speed"],
        "Gier": 2 - DEGREES * DRIVE["yaw_rate"],
    }
    gyro = {"column": "Gier", "unit": "deg/s", "sign": -1, "offset": 2, "lag": 0.3}
    described = {"t": {"column": 1, "unit": "ms"}, "speed": {"column": "v"}, "yaw_rate": gyro}
    path = write_csv(tmp_path / "a.csv", columns)
    log = Log.load(path, channels=write_toml(tmp_path / "map.toml", described))
    assert_is_the_drive(log, ("t", "speed", "yaw_rate"))
    assert log.sensors == {"car.sensors.yaw_rate.lag": 0.3, "car.sensors.yaw_rate.offset": 0}
    with pytest.raises(InputError, match="Did you mean 'yaw_rate'"):
        Log.load(path, channels=write_toml(tmp_path / "map.toml", {"yawrate": gyro}))
    with racer.table_layout({"t": "Zeit", "speed": "v"}, {"t": "ms"}):
        assert_is_the_drive(Log.load(path), ("t", "speed"))


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".mf4"])
def test_an_export_of_ours_comes_back_as_it_was(tmp_path, suffix):
    own = racer.run("step_steer").log
    own.save(path := tmp_path / f"drive{suffix}")
    assert Log.load(path) == own


def test_an_export_has_no_channel_that_the_log_lacks_and_its_text_stays_text(tmp_path):
    path, out = write_csv(tmp_path / "a.csv", PLAIN | {"=cmd()": DRIVE["t"]}), tmp_path / "b.csv"
    assert main(["export", str(path), "--out", str(out)]) == 0
    assert out.read_text().partition("\n")[0] == 't,ay,speed,yaw_rate,steer_angle,"\'=cmd()"'
    with pytest.raises(KeyError, match="there is no channel 'throttle'"):
        Log.load(out)["throttle"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("speed,ay\n1,2\n3,4\n", "no column of time"),
        ("t,speed\n0,1\n", "fewer than two rows"),
        ("t,speed\n0,1\n5,1\n6,1\n0,1\n", "its time goes back from 6 to 0 s"),
        ("t,speed\n0,1\n10,1\n20,1\n", "--unit t=ms"),
        ("t,speed\n0,0,1,5\n0,1,1,6\n0,2,1,7\n", "With decimal commas"),
        ("t,speed\n" + "1" * 2_000_000, "a line may have at most"),
    ],
    ids=range(6),
)
def test_a_bad_one_gets_the_reason(tmp_path, text, said):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=said):
        Log.load(tmp_path / "a.csv")


@pytest.mark.parametrize("name", WRITERS)
def test_one_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(signals, "MOST_VALUES", 5000)
    with pytest.raises(InputError, match="5,000 values"):
        Log.load(WRITERS[name](tmp_path / name, DRIVE))


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder, drive = tmp_path_factory.mktemp("logs"), figure_of_eight(0.15)
    return {name: write(folder / name, drive).read_bytes() for name, write in WRITERS.items()}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=40)
@given(
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=6)), max_size=4
    )
)
def test_a_damaged_one_loads_or_is_refused(tmp_path, samples, name, edits):
    data = samples[name]
    for share, cut, new in edits:
        at = int(share**3 * len(data))
        data = data[:at] + new + data[at + (cut if cut % 2 else len(new)) :]
    (path := tmp_path / name).write_bytes(data)
    with contextlib.suppress(InputError), warnings.catch_warnings(action="ignore"):
        assert (np.diff(Log.load(path)["t"]) > 0).all()
    assert path.read_bytes() == data


@pytest.mark.parametrize(
    ("name", "top_speed", "turned", "laps"),
    [
        ("aim_and_vbo/racebox-lignano.vbo", 83, ["ay"], [74.75, 68.1]),
        ("aim_and_vbo/vbox-modena.vbo", 68, [], [45.0, 44.8, 45.2]),
        ("aim_and_vbo/racestudio3-aim.csv", 77, ["yaw_rate", "ay"], []),
        ("racechrono/session_20251231_111318_tianma_lap9_v3.csv", 162, [], [76.3]),
        ("trackaddict_android/STC_log.csv", 150, [], []),
        ("trackaddict_laptimer/goodwood.csv", 125, [], [177.5]),
        ("vbox3i/Example_File.VBO", 1.4, [], []),
    ],
)
def test_real_files(name, top_speed, turned, laps):
    log, said = load(shared_file(f"logs/formats/{name}"))
    assert 3.6 * np.nanmax(log["speed"]) == pytest.approx(top_speed, rel=0.05)
    assert [n for n in ("yaw_rate", "ay", "ax") if f"sign of {n}" in said] == turned
    assert [np.ptp(lap["t"]) for lap in log.laps()] == pytest.approx(laps, abs=0.6)
    if top_speed > 10:
        driven = np.nansum(np.hypot(np.diff(log["x"]), np.diff(log["y"])))
        assert driven == pytest.approx(np.nansum(log["speed"][1:] * np.diff(log["t"])), rel=0.1)
    if top_speed > 10 and "ay" in log:
        t = np.arange(log["t"][0], log["t"][-1], 0.5)
        heading, speed, ay = (np.interp(t, log["t"], log[n]) for n in ("heading", "speed", "ay"))
        turning = -np.gradient(heading, t) * speed
        assert np.polyfit(turning, ay, 1)[0] == pytest.approx(1, abs=0.25)


def test_real_files_that_hold_little():
    with pytest.raises(InputError, match=r"only raw bus frames \(5,588\)"):
        Log.load(shared_file("logs/formats/mdf4/00000001.MF4"))
    with pytest.warns(InputWarning, match="gaps"):
        log = Log.load(shared_file("logs/formats/gpx/around-visnjan-with-car.gpx"))
    assert (len(log.rows), log["t"][-1]) == (104, 514)
