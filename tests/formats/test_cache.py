import itertools
import os

import numpy as np
import pytest

from racer.formats import cache


@pytest.fixture
def was_made(tmp_path, monkeypatch):
    """Return a function that asks for a key, ten seconds after the last, and says if it missed."""
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)

    def ask(key, numbers=1):
        for path in tmp_path.glob("tires/*"):
            os.utime(path, (path.stat().st_mtime - 10,) * 2)
        calls = itertools.count()
        found = cache.disk_cached("tires", key, lambda: {"x": np.full(numbers, next(calls))})
        assert found["x"].tolist() == [0] * numbers
        return next(calls) > 0

    return ask


def test_what_is_in_use_outlasts_a_sweep(was_made, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_FILES", 3)
    assert was_made("usual")
    for run in range(6):
        assert was_made(run) and not was_made("usual")
    assert not was_made(4) and was_made(3)


def test_large_files_go_by_their_size_but_the_newest_stays(was_made, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 20_000)
    assert all(was_made(key, 1000) for key in "abc")
    assert not was_made("b", 1000) and was_made("a", 1000)
    assert was_made("huge", 5000) and not was_made("huge", 5000)
