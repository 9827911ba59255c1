"""A user's own model and method, as the manual shows them."""

import json
import math
import re
import shlex

import numpy as np
import pytest

import racer
from racer import Controls, InputError, Simulation, Tire
from racer.cli.main import main
from racer.formats.sources import Sources
from racer.game.storage.choices import Choices
from tests.support import ROOT, run_python

MANUAL = (ROOT / "docs" / "your-own-model.md").read_text("utf-8")
SOURCE = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
GIVEN = {"tire.stiffness": 60000, "tire.mu": 1}
HEAD = "import math, racer\n@racer.tire_model(k=5e4)\ndef bad(c, fz, kappa, alpha, gamma):\n"


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "mine.py").write_text(SOURCE, "utf-8")
    return path


def functions():
    exec(SOURCE, names := {})
    return names["mine"], names["ellipse"]


def test_it_gives_the_hand_value_and_the_bundled_dugoffs_forces():
    own = Tire.load("sport_205", "mine.py:mine", GIVEN)
    assert own.forces(4000, 0, math.atan(0.1)).fy == pytest.approx(-10000 / 3)
    same = {"kx": 60000, "ky": 60000, "mu": 1, "kx_fade": 1, "ky_fade": 1}
    bundled = Tire(own.description, "dugoff", same)
    kappa, alpha = np.meshgrid(np.linspace(-0.9, 1, 20), np.linspace(-1, 1, 21))
    for grip in (1, 0.4):
        ours, theirs = (t.forces(4000, kappa, alpha, grip=grip) for t in (own, bundled))
        assert ours.fx == pytest.approx(theirs.fx, abs=0.01 if grip == 1 else 60)
        assert ours.fy == pytest.approx(theirs.fy, abs=0.01 if grip == 1 else 60)
        assert ours.psi == pytest.approx(theirs.psi, rel=0.04)


def test_other_methods_take_its_pure_curves_and_its_method_takes_any_models():
    model, method = functions()
    own = Tire.load("sport_205", model, GIVEN)
    apart = own.forces(4000, [0.1, 0.1, 0], [0.1, 0, 0.1], method="none")
    assert (apart.fx[0], apart.fy[0]) == (apart.fx[1], apart.fy[2])
    for name in ("mf52", model):
        tire = Tire.load("sport_205", name, {"method": method, "tire.power": 1.5})
        pure, mixed = (tire.forces(3000, 0.03, 0.1, method=m) for m in ("none", method))
        left = (1 - (pure.fx / pure.peak_x) ** 1.5) ** (1 / 1.5)
        assert (mixed.fx, mixed.fy) == pytest.approx((pure.fx, left * pure.fy))


def test_it_is_fitted_to_the_tire_in_use_and_a_set_coefficient_wins():
    for name in ("sport_205", "slick_300"):
        source, own = Tire.load(name), Tire.load(name, "mine.py:mine")
        peaks = source.forces(source.nominal_load)
        assert own.coefficients["mu"] * source.nominal_load == pytest.approx(peaks.peak_y, rel=0.12)
    sim = Simulation(track="flat", tire_model="mine.py:mine", settings={"tire.mu": 0.5})
    sim.apply({"aids.abs": False})
    sim.reset(speed=10)
    assert sim.run(Controls(brake=1), 1)["ax"][-1] == pytest.approx(-0.5 * 9.81, rel=0.02)


def test_a_fitted_file_holds_the_coefficients_and_does_not_name_the_code(capsys):
    main(shlex.split("tire fit sport_205 --tire-model mine.py:mine --out f.toml --json"))
    fitted = json.loads(capsys.readouterr().out)["coefficients"]
    tire = Tire.load("f.toml", "mine.py:mine")
    assert (tire.coefficients, tire.derivation) == (fitted, None)
    with pytest.raises(InputError, match=r"--tire-model FILE\.py:NAME"):
        Tire.load("f.toml")


def test_a_sweeps_workers_need_no_file(mine):
    model, method = functions()
    mine.unlink()
    vary = {"method": [8, method]}
    swept = racer.sweep("step_steer", vary, jobs=2, tire_model=model).table
    alone = racer.run("step_steer", tire_model=model, friction_circle_method=method).metrics
    assert {name: swept[name][1].as_py() for name in alone} == alone


def test_a_recording_plays_without_the_code_and_verifies_with_it(mine):
    sim = Simulation(track="flat")
    sim.reset(speed=20)
    sim.record("drive.racer")
    for changes in ({"tire_model": "mine.py:mine"}, {"tire_model": "brush"}):
        sim.step(Controls(steer=0.2, throttle=1), 500)
        sim.apply(changes)
    sim.step(Controls(), 500)
    sim.stop_recording()

    def command(line):
        return run_python("-m", "racer", *line.split(), cwd=mine.parent, SDL_VIDEODRIVER="dummy")

    assert command("verify drive.racer --exact --tire-model mine.py:mine").returncode == 0
    mine.write_text(SOURCE.replace("c.mu * fz", "c.mu * min(fz, 3000)"), "utf-8")
    assert "FAILED" in command("verify drive.racer --tire-model mine.py:mine").stdout
    mine.unlink()
    assert command("export drive.racer --out drive.csv").returncode == 0
    shown = "replay drive.racer --frames 45 --view plan --set graphics.overlays=curves"
    assert command(shown).returncode == 0
    refused = command("verify drive.racer")
    assert (refused.returncode, "--tire-model FILE.py:mine" in refused.stderr) == (2, True)


def test_no_file_can_make_code_run(mine, tmp_path):
    mine.write_text(f"open('ran', 'w')\n{SOURCE}", "utf-8")
    (tmp_path / "s.toml").write_text('[physics]\ntire_model = "mine.py:mine"')
    (tmp_path / "t.toml").write_text('extends = "sport_205"\nmodel = "mine.py:mine"')
    for arguments in ({"config": "s.toml"}, {"tire": "t.toml"}):
        with pytest.raises(InputError, match=r"mine\.py:mine"):
            Simulation(**arguments)
    choices = Choices(tmp_path)
    choices.file.set(("chosen", "physics.tire_model"), "mine.py:mine")
    assert choices.recall(Sources.read(), None, False).resolve().tire_model.name == "mf52"
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("    return (", "line 4: SyntaxError"),
        ("    return c.kk * kappa, 0, 0", "line 4: AttributeError: there is no 'kk'"),
        ("    return fz, fz", "must return fx, fy, mz"),
        ("    if fz > 9e3:\n        return c.kk, 0, 0\n    return 0, 0, 0", "line 5: .*'kk'"),
        ("    a = [kappa]\n    return a[0], 0, 0", "line 4: .* a list"),
        ("    assert kappa < 1\n    return kappa, 0, 0", "line 4: it cannot raise"),
        ("    return math.sqrt(0.5 - kappa), alpha, 0", "line 4: ValueError.* no finite force"),
    ],
)
def test_a_mistake_gets_its_line_and_a_short_message(mine, body, message):
    mine.write_text(HEAD + body)
    with pytest.raises(InputError, match=rf"mine\.py.*{message}") as caught:
        Simulation(track="flat", tire_model="mine.py:bad")
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("fx", "fy", "failure"),
    [
        ("x", "y", "Fx has the sign"),
        ("x", "-y + 0.2 * fz * (1 - y * y / fz / fz)", "Left mirrors"),
        ("x * (0.8 if abs(kappa) > 0.15 else 1)", "-y", "No jump"),
        ("c.k * kappa", "-y", "Finite and bounded"),
        ("x * (1 + abs(y) / fz)", "-y", "No more than"),
        ("x * (1 if alpha == 0 else 0.7)", "-y", "Both stiffnesses"),
    ],
)
def test_the_conformance_suite_finds_a_fault_of_each_kind(mine, capsys, fx, fy, failure):
    pure = "    x, y = fz * math.tanh(20 * kappa), fz * math.tanh(20 * alpha)\n"
    mine.write_text(f"{HEAD}{pure}    return {fx}, {fy}, 0.0")
    assert main(["check", "mine.py:bad", "--json"]) == 1
    checks = json.loads(capsys.readouterr().out)["files"][0]["checks"]
    assert any(c["check"].startswith(failure) for c in checks if not c["passed"])
