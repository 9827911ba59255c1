import re
from pathlib import Path

import pandas as pd
import pytest

from racer.folders import config_folder
from racer.lab.maneuvers import MANEUVERS
from racer.lab.metrics import METRICS
from racer.physics.registry import METHODS, MODELS
from tests.support import BRIEFLY, run_python

CONTROLS = "t,throttle,steer\n0,1,0\n2,1,0.1\n"


@pytest.fixture(autouse=True)
def _controls(racer):
    Path("in.csv").write_text(CONTROLS)


def test_run_turns_controls_into_channels_and_takes_its_own_export(racer):
    result = racer("run", "in.csv", "--track", "flat", "--speed", 10, "--out", "a.csv", "--json")
    first = pd.read_csv("a.csv")
    assert len(first) == 201 and first.speed[0] == pytest.approx(10) and first.y.iloc[-1] > 1
    assert result.json["metrics"]["distance"] == pytest.approx(first.distance.iloc[-1])
    assert result.json["setup"]["method"] == "8 gafvert"
    racer("run", "a.csv", "--track", "flat", "--speed", 10, "--out", "b.csv")
    assert pd.read_csv("b.csv").y.to_numpy() == pytest.approx(first.y.to_numpy(), abs=1e-6)


def test_a_spreadsheets_controls_give_the_same_drive(racer):
    text = "My test\n\nSteer [%];Time [ms];Gear;Throttle\n0;0;auto;1,0\n10;2000;;1,0\n"
    Path("sheet.csv").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert (
        racer("run", "sheet.csv", "--json").json["metrics"]
        == racer("run", "in.csv", "--json").json["metrics"]
    )


def test_the_method_comes_from_the_file_then_the_flag_but_not_the_users_folder(racer, monkeypatch):
    def method(*flags):
        return racer("run", "in.csv", "--track", "flat", "--json", *flags).json["setup"]["method"]

    monkeypatch.setenv("RACER_HOME", "home")  # other tests are reading the shared one
    config_folder().mkdir(parents=True)
    (config_folder() / "racer.toml").write_text("physics.friction_circle_method = 2")
    assert method() == "8 gafvert"
    Path("racer.toml").write_text("[physics]\nfriction_circle_method = 3")
    Path("other.toml").write_text('[physics]\nfriction_circle_method = "vector"')
    assert method() == "3 slip_vector"
    assert method("--config", "other.toml") == "1 vector"
    assert method("--method", "0") == "0 genta"
    assert method("--set", "friction_circle_method=100") == "100 similarity"


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("run in.csv --method 5", "reserved"),
        ("drive --method 5", "reserved"),
        ("--set car.body.mas=1", "Did you mean 'mass'"),
        ("run missing.csv", "missing.csv: cannot be read: no such file"),
        ("run in.csv --car missing.toml", "no such file"),
        ("run in.csv --config missing.toml", "no such file"),
        ("run in.csv --tire in.csv", "is a text table, not a tire"),
        ("run in.csv --car .", "cannot be read"),
        ("run in.csv --out in.csv", "also an input"),
        ("run in.csv --out no/out.csv", "no folder"),
        ("run in.csv --duration 1e9", "24 hours"),
        ("run in.csv --speed fast", "invalid float"),
        ("run in.csv --metod 3", "unrecognized"),
        ("rn in.csv", "Did you mean 'run'"),
        ("init roadstr", "Did you mean 'roadster'"),
        ("tire eval sport_205 in.csv", "names the columns: fz"),
        ("tire eval sport_205 p.csv --out a.parquet", "must end in .csv"),
        (f"run in.csv --out {'long' * 99}.csv", "cannot be written"),
        (f"check {'long' * 99}", "long"),
        ("tire plot sport_205 --out a.gif", "must end in"),
        ("tire plot sport_205 --loads heavy", "--loads"),
        ("tire fit sport_205 --tire-model brush --out a.tir", "holds mf52 or mf61"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(racer, words, complaint):
    result = racer(*words.split(), status=2)
    assert complaint in result.err and result.err.count("\n") == 1 and not result.out
    assert Path("in.csv").read_text() == CONTROLS and len(list(Path().iterdir())) == 1


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("t,throtle\n0,1\n", "Did you mean 'throttle'"),
        ("t,steer_deg,brake\n0,1,0\n", "Did you mean 'steer'"),
        ("t,throttle\n0,0\n1,80\n", "line 3: throttle must be from 0 to 1, not 80"),
        ("t,brake\n0,0\n\n2,0\n1,0\n", "line 5: t must be later"),
        ("t,gear\n0,9\n", "line 2: gear must be a whole number from -1 to 6"),
        ("t,speed\n0,9\n", "has no controls"),
    ],
)
def test_bad_controls_name_their_line(racer, text, complaint):
    Path("in.csv").write_text(text)
    assert complaint in racer("run", "in.csv", status=2).err


def test_the_real_process_exits_with_2_and_no_traceback(tmp_path):
    result = run_python("-m", "racer", "--method", "5", cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n"), result.stdout) == (2, 1, "")


def test_an_ascii_terminal_is_no_obstacle():
    result = run_python("-m", "racer", "list", PYTHONIOENCODING="ascii")
    assert result.returncode == 0 and "G?fvert" in result.stdout


def test_list_shows_the_registry(racer):
    listed = racer("list", "--json").json
    assert [m["name"] for m in listed["models"]] == [model.name for model in MODELS]
    assert [m["number"] for m in listed["methods"]] == [method.number for method in METHODS]
    assert all(word in racer("list").out for word in ("roadster", "club", "flat", "sport_205"))


def test_what_init_copies_out_passes_check_and_is_never_overwritten(racer):
    for name in ("settings", "roadster", "sport_205", "club"):
        racer("init", name)
    Path("mine.toml").write_text('extends = "roadster.toml"\nname = "Mine"')
    files = ["racer.toml", "roadster.toml", "sport_205.toml", "club.toml", "mine.toml", "in.csv"]
    kinds = [file["kind"] for file in racer("check", *files, "--json").json["files"]]
    assert kinds == ["settings file", "car", "tire", "track", "car", "controls file"]
    Path("roadster.toml").write_text("[body]\nmas = 1")
    assert "already there" in racer("init", "roadster", status=2).err
    result = racer("check", "roadster.toml", "club.toml", status=2)
    assert "roadster.toml: body.mas: unknown key" in result.err and "a good track" in result.out


def test_a_report_says_what_was_changed_and_gives_units(racer):
    flags = "--set", "car.body.mass=1500", "--set", "aids.abs=false"
    changes = "car.body.mass=1500, aids.abs=false"
    result = racer("run", "braking", *flags, "--plot", "run.svg", "--json")
    assert result.json["setup"]["changes"] == changes in Path("run.svg").read_text("utf-8")
    assert "aids.abs=false" in racer("compare", "braking", *flags).out
    sweep = racer("sweep", "braking", *flags, "--vary", "speed=9", "--json")
    assert sweep.json["setup"]["aids.abs"] is False
    assert re.search(r"Stopping time +[\d.]+ +s", racer("run", "braking", "--speed", 5).out)


def test_a_name_stays_text_in_the_terminal(racer):
    out = racer("run", "in.csv", "--set", 'car.name="[bold]:smile:\\u001b[31m"').out
    assert "[bold]:smile:" in out and "\x1b" not in out


@pytest.mark.parametrize("name", MANEUVERS)
@pytest.mark.usefixtures("hasty_driver")
def test_every_maneuver_gives_metrics_a_log_and_a_plot(racer, name):
    quicker = [f"--{key}={value}" for key, value in BRIEFLY.get(name, {}).items()]
    result = racer("run", name, *quicker, "--out", "log.csv", "--plot", "plot.svg", "--json").json
    assert result["setup"]["track"] == ("Club" if MANEUVERS[name].on_circuit else "Flat")
    assert pd.read_csv("log.csv").t[0] == 0
    assert all(METRICS[m].label in Path("plot.svg").read_text("utf-8") for m in result["metrics"])


def test_aero_tabulates_drag_and_downforce(racer):
    flags = "--car", "gt", "--speeds", "0,50", "--set", "environment.air_density=1.2"
    still, fast = racer("aero", *flags, "--plot", "aero.png", "--json").json["rows"]
    assert still["valid"] and still["drag"] == 0 and Path("aero.png").exists()
    assert fast["downforce"] == pytest.approx(1500 * (0.63 + 0.9 + 0.55 * 1.9))
    assert fast["drag_gravity_ratio"] == pytest.approx(fast["drag"] / (1330 * 9.81))
    assert "3862" in racer("aero", *flags).out
