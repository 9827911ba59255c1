"""Compiled code is cached, and is never stale."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import ROOT, run_python

# The cached entry is in one file and the tire kernel in another, which numba's own key misses.
PROBE = """
import numpy as np
from racer.physics.compile import Entry
from racer.physics.tire.utilisation import sliding_load_share

@Entry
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
