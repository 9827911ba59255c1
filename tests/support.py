"""What tests of several packages share."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"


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
