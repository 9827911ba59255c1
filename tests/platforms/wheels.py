"""Check that no compiler is needed. Run, with the dev extra: python -m tests.platforms.wheels

pip takes the newest version of each package, wheel or not. So what it would take must be the same
as what it could take with wheels alone.
"""

import itertools
import os
import re
import subprocess
import sys

from tests.support import ROOT

PLATFORMS = "x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-manylinux_2_28"
PYTHONS = re.findall(r"Python :: (3\.\d+)", (ROOT / "pyproject.toml").read_text("utf-8"))


def uv(*words, check=True, **options):
    command = [sys.executable, "-m", "uv", "--quiet", "--system-certs", *map(str, words)]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    return subprocess.run(command, cwd=ROOT, env=environment, text=True, check=check, **options)


def lacking(platform, python, *extras):
    """Return what would have to be compiled there."""
    words = [
        "pip",
        "compile",
        "pyproject.toml",
        "--no-annotate",
        "--no-header",
        "--python-platform",
    ]
    words += [platform, "--python-version", python, *extras]
    newest, built = (
        uv(*words, *more, capture_output=True, check=False)
        for more in ((), ("--only-binary", ":all:"))
    )
    if problem := newest.stderr or built.stderr:
        return " ".join(problem.split())
    return ", ".join(sorted({*newest.stdout.split()} - {*built.stdout.split()}))


def main():
    failed = False
    for platform, python in itertools.product(PLATFORMS, PYTHONS):
        found = [lacking(platform, python, *extras) for extras in ((), ("--extra", "test"))]
        print(f"{platform:24}{python:6}game: {found[0] or 'wheels'}; tests: {found[1] or 'wheels'}")
        failed |= any(found)
    return failed


if __name__ == "__main__":
    sys.exit(main())
