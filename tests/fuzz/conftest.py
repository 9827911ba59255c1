"""For a long run: pytest tests/fuzz --hypothesis-profile=long"""

import faulthandler
import sys

import pytest
from hypothesis import settings

settings.register_profile(
    "long", settings.get_profile("seeded"), derandomize=False, max_examples=1000, print_blob=True
)


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    """Keep hundreds of odd tracks from pushing the other tests' out of the shared cache."""
    monkeypatch.setenv("RACER_HOME", str(tmp_path / "home"))


@pytest.fixture
def watchdog():
    """Return a function that allows two more minutes. Python cannot stop a kernel that hangs."""
    yield lambda: faulthandler.dump_traceback_later(120, exit=True, file=sys.__stderr__)
    faulthandler.cancel_dump_traceback_later()
