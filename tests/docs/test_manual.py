import contextlib
import itertools
import re
from pathlib import Path

import pytest
import tomli

import racer
from racer.cli.main import COMMANDS, main
from racer.folders import cache_folder
from racer.game.app import play
from tests.docs.examples import examples_in, provide_files
from tests.docs.tables import refreshed
from tests.support import ROOT, in_haste

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@every_page
def test_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    assert text == refreshed(text), "run: python -m tests.docs.tables"
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.fixture
def briefly(tmp_path, monkeypatch):
    """Work in an empty folder, and let every window be unseen and close after two frames."""
    run = play.run
    monkeypatch.setattr(play, "run", lambda screen, _=None, shot=None: run(screen, 2, shot))
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    # The shared caches serve, but the game's drives and choices must reach no other test.
    (home := tmp_path / "home").mkdir()
    with contextlib.suppress(OSError):  # Windows may refuse a link, which only costs time
        (home / "cache").symlink_to(cache_folder(), target_is_directory=True)
    monkeypatch.setenv("RACER_HOME", str(home))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with in_haste(12):  # slicks in the wet take some learning
        yield


def quickly(words):
    """Cut laps short, and a sweep to a few runs in this process. No scheduler is reached."""
    if "--laps" in words:
        words = [*words, "--laps", "1"]
    if words[:1] != ["sweep"]:
        return words
    pairs = itertools.pairwise(["", *words])
    kept = [word for flag, word in pairs if "--scheduler" not in (flag, word)]
    return [*kept, "--jobs", "1", *["--samples", "4"] * ("--samples" in words)]


@pytest.mark.filterwarnings("ignore::racer.InputWarning")
@pytest.mark.parametrize("page", [p for p in PAGES if examples_in(p)], ids=lambda page: page.name)
def test_the_commands_and_examples_run(page, briefly, capsys):
    names = {"racer": racer, "__name__": "example"}
    for example in examples_in(page):
        if example.file_name:
            Path(example.file_name).write_text(example.text, "utf-8")
        for words in example.commands:
            provide_files(" ".join(["", *words]))
            assert main(quickly(words)) == 0, f"racer {' '.join(words)}: {capsys.readouterr().err}"
        if example.language == "toml":
            tomli.loads(example.text)
            if example.file_name:
                provide_files(example.text)
                assert main(["check", example.file_name]) == 0, capsys.readouterr().err
        if example.language == "python":
            provide_files(example.text)
            exec(compile(example.text, page.name, "exec"), names)
            for test in [names.pop(name) for name in list(names) if name.startswith("test_")]:
                test()


def test_the_examples_are_found():
    examples = [example for page in PAGES for example in examples_in(page)]
    shown = {words[0] for example in examples for words in example.commands if words}
    assert set(COMMANDS) <= shown
    assert sum(example.language == "python" for example in examples) >= 10


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest -n 2$", PAGES[0].read_text("utf-8"), re.MULTILINE)
    assert command in (ROOT / ".ci/run").read_text("utf-8")
