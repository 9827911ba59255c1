import json
from types import SimpleNamespace

import pytest

from racer.cli.main import main


@pytest.fixture
def racer(tmp_path, monkeypatch, capsys):
    """Return a function that runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*words, status=0):
        found = main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert found == status, err
        return SimpleNamespace(
            out=out, err=err, json=json.loads(out) if "--json" in words else None
        )

    return command
