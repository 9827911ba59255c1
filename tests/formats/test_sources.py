"""Settings, car, tire and track files, with `extends`, formulas and changes."""

import msgspec
import pytest
import tomli

from racer import InputError
from racer.config.schema import all_keys, type_of
from racer.config.settings import Settings
from racer.folders import ASSETS
from racer.formats.library import CAR
from racer.formats.sources import Sources
from racer.formats.toml import parse_assignment
from tests.support import ENCODINGS


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def resolve(*assignments, files=()):
    return Sources.read(files).changed(dict(map(parse_assignment, assignments)), "--set").resolve()


def test_the_bundled_settings_file_has_every_key_at_its_default():
    values = tomli.loads((ASSETS / "racer.toml").read_text("utf-8"))
    assert msgspec.convert(values, Settings) == Settings()
    keys = {(table, key) for table in values for key in values[table]}
    assert keys == {key for key, _ in all_keys(type_of(Settings)) if len(key) == 2}


def test_later_settings_win_and_paths_start_at_their_file(tmp_path):
    folder = tmp_path / "my cars é"
    folder.mkdir()
    (folder / "light.toml").write_text(
        'extends = "roadster"\nfront.tire = "wet.toml"\nbody.mass = 900'
    )
    (folder / "wet.toml").write_text('extends = "sport_205"\n[mf52]\nLMUY = 0.6')
    (folder / "a.toml").write_text(
        'race.car = "light.toml"\nenvironment = {grip = 0.5, gravity = 5}'
    )
    (tmp_path / "b.toml").write_text("environment.grip = 0.7\nphysics.friction_circle_method = 3")
    setup = resolve("method=genta", files=[folder / "a.toml", tmp_path / "b.toml"])
    assert (setup.settings.environment.grip, setup.settings.environment.gravity) == (0.7, 5)
    assert setup.settings.physics.friction_circle_method == "genta"
    assert (setup.car.name, setup.car.body.mass, setup.car.body.wheelbase) == ("light", 900, 2.31)
    assert setup.front_tire.mf52["LMUY"] == 0.6 and "LMUY" not in setup.rear_tire.mf52


def test_changes_come_before_formulas():
    car = resolve("car.parameters.k_front=30000", "car.brakes.torque==4 * kerb_mass").car
    assert (car.front.spring, car.rear.spring, car.brakes.torque) == (30000, 28500, 4060)


@pytest.mark.filterwarnings("ignore:tire.a3 has no effect")
def test_changes_reach_into_tires_and_tracks():
    setup = resolve(
        "tire.LMUY=0.7", "tire.FNOMIN=3000", "tire.a3=1000", "track.road.slope=[0.2, '=1/10']"
    )
    assert (setup.rear_tire.mf52["LMUY"], setup.front_tire.pacejka89["a3"]) == (0.7, 1000)
    assert (setup.front_tire.nominal_load, setup.track.road.slope) == (3000, (0.2, 0.1))


def test_a_name_that_looks_like_a_formula_stays_text():
    assert resolve("car.name==cmd()").car.name == "=cmd()"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_car_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = CAR.bundled()["roadster"].read_text("utf-8").replace("Roadster", "Coupé für zwei")
    (tmp_path / "car.toml").write_bytes(ENCODINGS[encoding](text))
    assert resolve("car=car.toml").car == resolve("car.name=Coupé für zwei").car


@pytest.mark.parametrize(
    ("assignment", "complaint"),
    [
        ("car.body.mas=1", "--set: body.mas: unknown key. Did you mean 'mass'"),
        ("car.Body.mass=1", "Did you mean 'body'"),
        ("car.mass=1", "Did you mean 'body.mass'"),
        ("gravity=1", "Did you mean 'environment.gravity'"),
        ("metod=1", "Did you mean 'method'"),
        ("method=5", "reserved.*0 genta, 1 vector, 2 none, 3 slip_vector, 8 gafvert"),
        ("method=gafert", "Did you mean 'gafvert'"),
        ("method=true", "expected a whole number"),
        ("tire_model=mf53", "Did you mean 'mf52'"),
        ("tire.lmuy=1", "Did you mean 'LMUY'"),
        ("tire.LMUY=0", "LMUY: may not be 0"),
        ("tire.mf52.PDY9=1", "unknown coefficient"),
        ("car=roadstr", "Did you mean 'roadster'"),
        ("track=nowhere.toml", "nowhere.toml: there is no such file"),
        ("car.body.mass=-5", "body.mass: expected a number >= 20.0, not -5"),
        ("car.body.mass=nan", "finite"),
        ("car.body.mass=1e999", "finite"),
        ("car.body.mass=heavy", "expected a number, not 'heavy'"),
        ("car.body.mass=1,5", "expected a number, not '1,5'"),
        ("car.body.inertia=[1, 2]", "expected 3 values"),
        ("car.body=3", "expected a table"),
        ("car.engine.torque=[[2000, 1], [1000, 2]]", "rpm must rise"),
        ("car.rear.differential.type=lsd", "Choose from: clutch_pack, locked"),
        ("car.parameters.kerb_mass==kerb_mass + 1", "depends on itself"),
        ("aids.abs=1", "expected true or false"),
        ("track.road.slope=[0.2", "track.road.slope: Unclosed array"),
        (
            "track.road.harmonics=[{amplitude = 1}]",
            r"harmonics\[0\].wavelength: this key is needed",
        ),
        ("track.road.slope=" + "[" * 70 + "]" * 70, "at most 64 deep"),
        ("car.body.mass", "must be KEY=VALUE"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_value_is_named_with_its_mend(assignment, complaint):
    with pytest.raises(InputError, match=complaint):
        resolve(assignment)


def test_an_error_names_the_file_that_holds_the_key(tmp_path):
    (tmp_path / "base.toml").write_text('extends = "roadster"\n[body]\nmass = "=2 * nothing"')
    (tmp_path / "top.toml").write_text('extends = "base.toml"\n[body]\nheight = 1.3')
    with pytest.raises(InputError, match=r"base\.toml: body\.mass: unknown name 'nothing'"):
        resolve("car=top.toml")
    (tmp_path / "base.toml").write_text('extends = "top.toml"')
    with pytest.raises(InputError, match="extends itself"):
        resolve("car=top.toml")
    (tmp_path / "top.toml").write_text("[body]\nmass = 1,5")
    with pytest.raises(InputError, match=r"top\.toml, line 2: .*mass = 1,5"):
        resolve("car=top.toml")


def test_limits_on_size_and_depth(tmp_path):
    with (tmp_path / "huge.toml").open("wb") as file:
        file.truncate(64 * 2**20 + 1)
    with pytest.raises(InputError, match="at most 64 MB"):
        resolve("car=huge.toml")
    for n in range(70):
        (tmp_path / f"{n}.toml").write_text(f'extends = "{n + 1}.toml"')
    with pytest.raises(InputError, match="at most 64 deep"):
        resolve("car=0.toml")
    (tmp_path / "binary.toml").write_bytes(bytes(range(256)) * 9)
    with pytest.raises(InputError, match=r"binary\.toml"):
        resolve("car=binary.toml")


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        (r'front.tire = "C:\Users\me\my.tir"', "write / for each backslash"),
        ("body.mass = 1100,5", "decimal point"),
        ("body.cg_height = .45", "digit on each side"),
        ("body.mass = 1100 kg", "number alone"),
        ("name = My car", "plain quotes"),
        ("name = “My car”", "plain quotes"),
        ("abs = True", "true or false"),
    ],
)
def test_a_slip_of_toml_syntax_gets_its_mend(tmp_path, line, mend):
    (tmp_path / "car.toml").write_text(f'extends = "roadster"\n{line}\n', "utf-8")
    with pytest.raises(InputError, match=f"line 2: .*{mend}"):
        Sources.read().changed({"car": tmp_path / "car.toml"}).resolve()
