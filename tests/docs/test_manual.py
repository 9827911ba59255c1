import re

import pytest

from racer.cli.main import main
from tests.docs.tables import refreshed
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@every_page
def test_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    assert text == refreshed(text), "run: python -m tests.docs.tables"
    links = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL
    ):
        exec(example, names)
    assert (tmp_path / "stop.csv").exists()


def test_the_replay_test_example_passes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / "docs/recordings.md").read_text("utf-8"), {}
    assert main(["init", "roadster", "--out", "my_car.toml"]) == 0
    assert main(re.search(r"Record once, with `racer (.*?)`", page)[1].split()) == 0
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    tests = [test for name, test in names.items() if name.startswith("test_")]
    assert [test() for test in tests] == [None, None]


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest$", PAGES[0].read_text("utf-8"), re.MULTILINE)
    assert command in (ROOT / ".ci/run").read_text("utf-8")
