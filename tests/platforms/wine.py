"""Racer's Windows wheels under Wine. Run: python -m tests.platforms.wine FOLDER [TESTS...]

It needs wine, xvfb-run, micromamba and the dev extra. FOLDER keeps the installation for next time.
"""

import os
import subprocess
import sys
from pathlib import Path

from tests.platforms.wheels import uv
from tests.support import ROOT

PYTHON = "3.11"  # later ones ask WMI for the platform, which Wine 8 cannot answer
USUAL = "tests/replays", "tests/released", "tests/game/test_devices.py"
# SDL unloads these between tests, while Wine's own threads still run in them.
PYTEST = """import ctypes, sys, pytest
kept = [ctypes.WinDLL(name) for name in ("dinput8", "xinput1_4", "hid", "setupapi")]
sys.exit(pytest.main())"""


def install(prefix):
    if not prefix.exists():
        create = (
            "micromamba create --yes --quiet --platform win-64 --override-channels -c conda-forge"
        )
        subprocess.run([*create.split(), "--prefix", prefix, f"python={PYTHON}"], check=True)
    target = (
        "--target",
        prefix / "Lib" / "site-packages",
        "--python-platform",
        "x86_64-pc-windows-msvc",
    )
    uv(
        "pip",
        "install",
        *target,
        "--python-version",
        PYTHON,
        ".[gym]",
        "pytest-xdist",
        "hypothesis",
    )


def main(folder, tests):
    install(prefix := folder / "python")
    environment = os.environ | {
        "WINEPREFIX": str(folder / "wine"),
        "WINEDEBUG": "-all",
        # Wine's own C runtime lacks functions that numpy calls. A crash must not wait in a dialog.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",
        "WINEPATH": f"Z:{prefix / 'Library' / 'bin'}",
        "RACER_HOME": f"Z:{folder / 'home'}",
    }

    def python(*words):
        command = ["xvfb-run", "-a", "wine", prefix / "python.exe", *words]
        # Under Wine, Python cannot start with a file as its input or output.
        done = subprocess.run(command, cwd=ROOT, env=environment, input=b"", capture_output=True)
        print((done.stdout + done.stderr).decode(errors="replace"), flush=True)
        return done.returncode

    statuses = [
        python("-m", "racer", "doctor"),
        python("-m", "racer", "--frames", "3", "--screenshot", f"Z:{folder / 'frame.png'}"),
        python("-m", "racer", "verify", "--exact", r"tests\replays\mf*.racer"),
        python("-c", PYTEST, "-q", "-p", "no:cacheprovider", *tests),
    ]
    print(f"{'Failed' if any(statuses) else 'Passed'}. Look at {folder / 'frame.png'}")
    return any(statuses)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).absolute(), sys.argv[2:] or USUAL) if sys.argv[1:] else __doc__)
