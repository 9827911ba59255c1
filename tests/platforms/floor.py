"""Test with the oldest versions that we allow. Run: python -m tests.platforms.floor [TESTS...]"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.platforms.wheels import uv
from tests.support import ROOT

USUAL = "tests/replays tests/released tests/formats tests/config tests/lab/test_notebook.py"


def main(scratch, tests):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    floors = [
        line.partition(";") for line in project["dependencies"] if ">=" in line.partition(";")[0]
    ]
    pins = (name.replace(">=", "==").split(",")[0] + "".join(rest) for name, *rest in floors)
    (scratch / "floor.txt").write_text("\n".join(pins))
    uv("venv", "--python", sys.executable, scratch / "venv")
    python = scratch / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    uv("pip", "install", "--python", python, "-c", scratch / "floor.txt", "-e", ".[test]")
    return subprocess.run([python, "-m", "pytest", "-q", "-n", "2", *tests], cwd=ROOT).returncode


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder), sys.argv[1:] or USUAL.split()))
