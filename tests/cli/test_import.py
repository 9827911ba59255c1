import shutil
import warnings
from pathlib import Path

import pytest

from racer import Controls, InputError, InputWarning, Simulation
from tests.formats.ini_cars import edited, line_of, write_car
from tests.support import shared_file

direct_use = pytest.mark.filterwarnings("ignore:.*ignored or assumed")
SETTINGS = """\
ini
{
  track=somewhere
}
dev
{
  car=something
}
environment
{
  gravity=3.7
  air_density=0.02 ; thin
}
assist
{
  auto_clutch=0
}
dbg_car
{
  friction_circle_method=1
}
"""


def drive(car):
    sim = Simulation(car=car, track="flat")
    sim.run(Controls(throttle=1, steer=0.1), duration=3)
    return sim.state_hash(), sim["speed"]


@direct_use
@pytest.mark.parametrize("real", [None, "Alfa_Romeo_GT_Junior", "Bugatti_Veyron"])
def test_the_written_car_stands_alone_and_drives_exactly_as_the_ini(racer, tmp_path, real):
    ini = shared_file(f"racer/{real}/car.ini") if real else write_car(tmp_path / "mine")
    Path("out").mkdir()
    report = racer("import", ini, "--out", "out/my car.toml", "--json").json
    assert [Path(file).name for file in report["files"]] == [
        "my car.toml",
        "my car_front_tire.toml",
        "my car_rear_tire.toml",
    ]
    assert report["ignored"][0].startswith("meshes: ") and report["assumed"]
    direct = drive(ini)
    shutil.move("out", "moved")
    shutil.rmtree("mine", ignore_errors=True)
    assert drive("moved/my car.toml") == direct and direct[1] > 5


def test_without_an_output_it_only_lists(racer, tmp_path):
    write_car(tmp_path / "mine", edited(("a112=12", "a112=-12")))
    result = racer("import", "mine")
    assert "sounds: growl.wav" in result.out and "Assumed:" in result.out
    assert "camber thrust" in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


def test_no_file_is_replaced_unasked_and_an_input_never(racer, tmp_path):
    write_car(tmp_path)
    Path("a_rear_tire.toml").write_text("mine")
    assert "--force" in racer("import", "car.ini", "--out", "a.toml", status=2).err
    assert [path.name for path in tmp_path.glob("*.toml")] == ["a_rear_tire.toml"]
    assert Path("a_rear_tire.toml").read_text() == "mine"
    racer("import", "car.ini", "--out", "a.toml", "--force")
    assert "a good tire" in racer("check", "a_rear_tire.toml").out

    Path("b.toml").symlink_to("torque.crv")
    assert "also an input" in racer("import", "car.ini", "--out", "b.toml", "--force", status=2).err
    assert "an input" in racer("import", "car.ini", "--out", "car.ini", "--force", status=2).err
    assert "end in .toml" in racer("import", "car.ini", "--out", "new.ini", status=2).err


def test_a_value_out_of_our_range_names_its_line_and_writes_nothing(racer, tmp_path):
    write_car(tmp_path, edited(("camber=-1", "camber=-40")))
    for words in (("import", "car.ini", "--out", "a.toml"), ("check", "car.ini")):
        assert f"line {line_of('camber=')} (wheel0.camber)" in racer(*words, status=2).err
    assert not list(tmp_path.glob("*.toml"))


def test_a_name_stays_text(racer, tmp_path):
    name = '=cmd() [bold] "\\ \x1b[2J'
    write_car(tmp_path, edited(("Coupé", name), ("shell.dof", "\x1b[2J\x0c.dof")))
    assert "\x1b" not in racer("import", "car.ini", "--out", "a.toml").out
    assert Simulation(car="a.toml", track="flat").setup.car.name == name


def test_check_tells_a_car_from_settings_and_from_other_files(racer, tmp_path):
    write_car(tmp_path / "mine")
    Path("RACER.INI").write_text(SETTINGS)
    Path("tuned.toml").write_text('extends = "mine/car.ini"')
    files = racer("check", "mine", "mine/car.ini", "RACER.INI", "tuned.toml", "--json").json[
        "files"
    ]
    assert [file["kind"] for file in files] == ["car", "car", "settings file", "car"]
    Path("other.ini").write_text("[HEADER]\nVERSION=1\n")
    assert "neither a Racer car nor" in racer("check", "other.ini", status=2).err
    with pytest.raises(InputError, match="is a Racer settings file, not a car"):
        Simulation(car="RACER.INI")


def test_direct_use_warns_once_and_takes_changes(tmp_path):
    write_car(tmp_path / "mine")
    (tmp_path / "tuned.toml").write_text('extends = "mine/car.ini"\n[rear]\nspring = 25000')
    changes = {"car.body.mass": 1200, "tire.a3": 1500}
    with pytest.warns(InputWarning, match="racer import") as caught:
        setup = Simulation(car=tmp_path / "tuned.toml", track="flat", settings=changes).setup
    assert len(caught) == 1
    assert (setup.car.body.mass, setup.car.rear.spring, setup.car.rear.track) == (1200, 25000, 1.4)
    assert [setup.rear_tire.pacejka89[name] for name in ("a2", "a3")] == [1300, 1500]


@direct_use
def test_naming_the_car_again_reads_its_tires_again(tmp_path):
    write_car(tmp_path)
    sim = Simulation(car=tmp_path, track="flat")
    write_car(tmp_path, edited(("a2=1300", "a2=1400")))
    sim.apply({"car": tmp_path})
    assert sim.setup.rear_tire.pacejka89["a2"] == 1400


@direct_use
def test_settings_directly_and_imported(racer):
    Path("racer.ini").write_text(SETTINGS)
    assert "'something'" in racer("import", "racer.ini", "--out", "mars.toml").out
    settings = Simulation(config="racer.ini", track="flat").setup.settings
    with warnings.catch_warnings():
        warnings.simplefilter("error", InputWarning)
        assert Simulation(config="mars.toml", track="flat").setup.settings == settings
    assert (settings.environment.gravity, settings.environment.air_density) == (3.7, 0.02)
    assert (settings.physics.friction_circle_method, settings.aids.auto_clutch) == (1, False)
    assert settings.race.car == "roadster"

    Path("racer.ini").write_text(SETTINGS.replace("method=1", "method=5"))
    error = racer("check", "racer.ini", status=2).err
    assert "line 20 (dbg_car.friction_circle_method)" in error and "reserved" in error


@direct_use
def test_racers_own_settings():
    main, debug = (
        Simulation(config=shared_file(f"racer/{name}.ini"), track="flat").setup.settings
        for name in ("racer", "debug")
    )
    assert (main.environment.gravity, debug.physics.friction_circle_method) == (9.80665, 3)
