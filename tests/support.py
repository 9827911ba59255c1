"""What tests of several packages share."""

import contextlib
import math
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import tomlkit

ROOT = Path(__file__).parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"
# Options that keep the longest maneuvers short.
BRIEFLY = {"lane_change": {"speed": 15}, "stint": {"laps": 2}, "race": {"laps": 1, "opponents": 1}}


def shared_file(relative):
    """Return a third party's file, which is read in place, or skip."""
    path = SHARED_DATA / relative
    if not path.exists():
        pytest.skip(f"the third-party file {relative} is not beside this checkout")
    return path


def lacking(reason):
    """Skip for want of a system package, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need_program(name):
    if not shutil.which(name):
        lacking(f"{name} is not installed")


def run_python(*arguments, cwd=None, **environment):
    """Run this checkout in a new process."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )


def every_model_and_method():
    """Return (model, method) for each pair that runs a law of its own, and not a fallback."""
    from racer.physics.registry import METHODS, MODELS, NATIVE

    return [
        (model.name, method.number)
        for model in MODELS
        for method in METHODS
        if method is not NATIVE or model.combine or model.roll
    ]


@contextlib.contextmanager
def in_haste(practice_laps=5):
    """Cut the computer driver's practice short, for tests that do not depend on its pace."""
    from racer.driver import lanes, laps
    from racer.lab.comparison import sides

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(laps, "FLAT_OUT", laps.FLAT_OUT._replace(laps=practice_laps))
        patch.setattr(lanes, "RACING", lanes.RACING._replace(laps=3))
        patch.setattr(sides, "_NEIGHBOURS", sides._NEIGHBOURS[:0])  # so there is no scatter
        yield


def write_toml(path, values):
    path.write_text(tomlkit.dumps(values), "utf-8")
    return path


def worked_tire(folder):
    """Write the Pacejka 89 tire of the worked values, adapted from the 1987 paper's car tire."""
    series = {
        "a": (1.3, -22.1, 1011, 1078, 4.8, 0.022, -0.354, 0.707, 0.028),
        "b": (1.65, -21.3, 1144, 49.6, 226, 0.069, -0.006, 0.056, 0.486),
        "c": (2.4, -2.72, -2.28, -1.86, -2.73, 0.11, 0.03, -0.07, 0.643, -4.04),
    }
    table = {f"{axis}{n}": v for axis, values in series.items() for n, v in enumerate(values)}
    tire = {"radius": 0.3, "nominal_load": 4000, "half_length": 0.075, "optimal_slip_ratio": 0.1}
    tire |= {"optimal_slip_angle_deg": math.degrees(0.16), "pacejka89": table | {"a112": 14.8}}
    return write_toml(folder / "worked.toml", tire)


def elastic_tire(folder, ky=60000, **bristles):
    """Write a tire with Kx = 80000 and P = 4000 N at 4000 N, as a brush and as a spring."""
    rates = {"kx": 80000, "ky": ky, "mu": 1}
    tire = {"radius": 0.3, "nominal_load": 4000, "half_length": 0.075}
    return write_toml(
        folder / "elastic.toml", tire | {"brush": rates | bristles, "spring3d": rates}
    )


# The ways in which editors and spreadsheets save one text.
ENCODINGS = {
    "utf-8": lambda text: text.encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "latin-1": lambda text: text.encode("latin-1"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def start_racer(*words, cwd):
    """Start the command in a process group of its own, as a terminal would."""
    return subprocess.Popen(
        [sys.executable, "-m", "racer", *map(str, words)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
