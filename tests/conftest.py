import gc
import os
import signal
from importlib.util import find_spec
from pathlib import Path

# Before racer is imported. The folder outlasts the run, so that the kernels compile only once.
os.environ["RACER_HOME"] = str(Path(__file__).parent.parent / ".pytest_cache" / "racer-home")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more only slow the fits down
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command that is started compiles anew

import pytest
from hypothesis import HealthCheck, settings

from tests.support import in_haste

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60 if os.environ.get("CI") else 25,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")
gc.set_threshold(20_000, 20, 50)  # compiled kernels leave millions of objects to sift each time

# The tests of stopping need the signals that a background job, or one under nohup, ignores.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture
def hasty_driver():
    with in_haste():
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Skip a test that met a format whose library has no wheel for this Python."""
    report = yield
    for extra, library in {"crg": "pycrg", "mdf": "asammdf"}.items():
        if report.failed and not find_spec(library) and f"the {extra} extra" in report.longreprtext:
            report.outcome, report.longrepr = "skipped", (str(item.path), 0, f"needs {library}")
    return report
