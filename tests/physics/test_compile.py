"""Compiled code is cached, and is never stale."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import ROOT, run_python

# The cached entry is in one file and the tire kernel in another, which numba's own key misses.
PROBE = """
import numpy as np
from racer.physics.jit.entries import EntryPoint
from racer.physics.tire.utilisation import sliding_load_share

@EntryPoint
def probe(out):
    out[0] = sliding_load_share(0.5)

was_cached, out = probe.is_cached(), np.zeros(1)
probe(out)
print(out[0], was_cached)
"""


@pytest.fixture
def install(tmp_path):
    shutil.copytree(ROOT / "racer", tmp_path / "racer", ignore=shutil.ignore_patterns("*.pyc"))
    (tmp_path / "probe.py").write_text(PROBE)
    return tmp_path


def probe(install, home="home"):
    result = run_python("probe.py", cwd=install, RACER_HOME=str(install / home))
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def edit_tire_kernel(install):
    path = install / "racer/physics/tire/utilisation.py"
    path.write_text(
        path.read_text("utf-8").replace("return p * p * (", "return p * p * p * ("), "utf-8"
    )


def test_an_edit_to_a_tire_kernel_runs_in_the_next_process(install):
    assert probe(install) == ["0.5", "False"]
    assert probe(install) == ["0.5", "True"]
    edit_tire_kernel(install)
    assert probe(install) == ["0.25", "False"]


def test_two_first_runs_at_once_and_then_a_cut_cache_file(install):
    with ThreadPoolExecutor() as pool:
        assert [out[0] for out in pool.map(probe, [install] * 2)] == ["0.5", "0.5"]
    (cached,) = (install / "home").rglob("*.1.nbc")
    cached.write_bytes(cached.read_bytes()[:100])
    assert probe(install)[0] == "0.5"


def test_with_no_writable_cache_nothing_is_left_in_the_install_to_go_stale(install):
    unwritable = "probe.py/home"  # no one can make a folder inside a file, not even root
    assert probe(install, unwritable) == ["0.5", "False"]
    edit_tire_kernel(install)
    assert probe(install, unwritable) == ["0.25", "False"]
    assert not list(install.rglob("*.nbc"))


DRIVE = """
import racer
sim = racer.Simulation(track="flat")
sim.reset(speed=20)
sim.step(racer.Controls(steer=0.2, throttle=1), 3000)
print(sim.state_hash())
"""


def test_a_drive_gives_the_same_bits_in_a_new_process(capsys):
    exec(DRIVE)
    assert run_python("-c", DRIVE).stdout == capsys.readouterr().out


KEYS = """
from racer.formats.sources import Sources
from racer.physics.jit.digests import cache_key
from racer.sim.build import units_for
for each in units_for(Sources.chosen(track="flat").resolve()):
    print(each.function.__module__, each.function.__name__, cache_key(each.function, ()))
"""


def test_a_setup_needs_its_own_model_only_and_an_edit_reaches_only_its_own_unit(install):
    for name in ("assets", "cars", "tracks"):
        shutil.copytree(ROOT / name, install / name)
    (install / "keys.py").write_text(KEYS)
    before = run_python("keys.py", cwd=install).stdout
    assert "models.mf52" in before and "gafvert" in before
    assert not any(name in before for name in ("mf61", "brush", "genta", "circuit"))
    path = install / "racer/physics/vehicle/powertrain/driveline.py"
    path.write_text(path.read_text("utf-8").replace(" 0.5 ", " 0.6 ", 1), "utf-8")
    changed = set(run_python("keys.py", cwd=install).stdout.splitlines()) - set(before.splitlines())
    assert len(changed) == 1


AT_THE_PROMPT = """
import importlib, inspect, pkgutil, numpy as np, racer.physics
from racer.physics.jit import maths
called = 0
for found in pkgutil.walk_packages(racer.physics.__path__, "racer.physics."):
    for helper in [*vars(importlib.import_module(found.name)).values()]:
        if callable(helper) and type(helper).__module__.startswith(("racer.physics", "numba")):
            for count in range(1, 7):
                try:
                    function = getattr(helper, "function", helper)
                    inspect.signature(function).bind(*[0.5] * count)
                    if type(helper).__name__ != "EntryPoint":
                        helper(*[0.5] * count)
                        called += 1
                except Exception:
                    pass
print(called > 30, round(4 * maths.atan(1.0), 9))
"""


def test_a_helper_called_from_python_works_or_raises():
    assert run_python("-c", AT_THE_PROMPT).stdout.split() == ["True", "3.141592654"]
