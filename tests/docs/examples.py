"""Finding a page's examples, and making the files that they take for granted."""

import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.io import savemat

import racer
from racer.formats.tire_files import write_tire
from tests.formats.ini_cars import write_car
from tests.formats.loggers import write_csv
from tests.samples import SAMPLES
from tests.support import ROOT

_FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_FILE = re.compile(
    r"[\w/-]+\.(?:tir|toml|ini|csv|mat|racer|geojson|gpx|yaml)\b|(?<= )cars/\w+(?=\s|$)"
)
_OUTPUT = re.compile(r"--(?:out|record|plot|screenshot)[ =]\S+")


class Example(NamedTuple):
    language: str
    text: str

    @property
    def file_name(self):
        """Return the name that a first line such as `# cruise.py` gives it."""
        return (named := re.match(r"# ([\w-]+\.\w+)\n", self.text)) and named[1]

    @property
    def commands(self):
        """Return the words after `racer` of each line that starts with it."""
        lines = self.text.replace("\\\n", "").split("\n") if self.language in ("", "sh") else []
        return [shlex.split(line, True)[1:] for line in lines if line.split()[:1] == ["racer"]]


def examples_in(page):
    return [Example(*block) for block in _FENCE.findall(page.read_text("utf-8"))]


def provide_files(text):
    """Make each input that some text names, unless an earlier example has."""
    for name in _FILE.findall(_OUTPUT.sub("", text)):
        if not (path := Path(name)).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            if (ROOT / name).is_file():
                shutil.copy(ROOT / name, path)
            else:
                _make(path)


def _make(path):
    match path.suffix:
        case ".tir":
            tire = racer.Tire.load("sport_205")
            write_tire(path, tire.description, tire.set.model, tire.coefficients, {})
        case ".mat":
            savemat(path, _rig_data(cornering="corner" in path.stem))
        case ".racer":
            racer.run({"t": [0, 1], "steer": [0, 0.1]}, speed=20).log.save(path)
        case ".gpx":
            shutil.copy(ROOT / "tests/formats/files/lap.gpx", path)
        case ".toml":
            path.write_text("" if path.stem == "racer" else 'extends = "roadster"')
        case "":
            path.mkdir()
            write_car(path)
        case ".ini" if path.stem == "car":
            write_car(path.parent)
        case ".csv" if path.stem == "laps":
            t = np.arange(0, 6, 0.02)
            log = racer.run({"t": t, "steer": 0.06 * np.sin(2 * t)}, speed=20).log
            write_csv(path, {name: log[name] for name in ("t", "speed", "steer_angle", "yaw_rate")})
        case ".csv" if path.stem == "points":
            path.write_text("fz,kappa,alpha,gamma\n4000,0.05,0.02,0\n")
        case ".csv" | ".ini" | ".geojson":
            alike = [name for name in SAMPLES if Path(name).stem in path.stem]
            usual = {".csv": "controls.csv", ".ini": "racer.ini", ".geojson": "map.geojson"}
            same = [name for name in alike if name.endswith(path.suffix)] + [usual[path.suffix]]
            path.write_text(SAMPLES[same[0]], "utf-8")


def _rig_data(cornering):
    sweep, fz = np.meshgrid(np.linspace(-1, 1, 21), [2000, 4000])
    sweep, fz = sweep.ravel(), fz.ravel()
    kappa, degrees = (0 * sweep, 12 * sweep) if cornering else (0.3 * sweep, 0 * sweep)
    f = racer.Tire.load("sport_205").forces(fz, kappa, np.radians(degrees))
    slips = {"SL": kappa, "SA": -degrees, "IA": 0 * fz, "P": 83 + 0 * fz}
    return slips | {"FZ": -fz, "FX": f.fx, "FY": -f.fy, "MZ": -f.mz}
