"""The release's own manual, on today's code. Run, in a clone: pytest tests/released/manual.py"""

import subprocess

import pytest

from tests.docs import test_manual
from tests.docs.test_manual import briefly  # noqa: F401
from tests.support import ROOT

RELEASE = "e423747"


def git(*words):
    return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, check=True).stdout


@pytest.mark.filterwarnings("ignore::racer.InputWarning")
@pytest.mark.usefixtures("briefly")
@pytest.mark.parametrize(
    "name",
    [n for n in git("ls-tree", "-r", "--name-only", RELEASE).decode().split() if n.endswith(".md")],
)
def test_its_commands_and_examples_still_run(name, tmp_path, capsys):
    (page := tmp_path / "page.md").write_bytes(git("show", f"{RELEASE}:{name}"))
    test_manual.test_the_commands_and_examples_run(page, None, capsys)
