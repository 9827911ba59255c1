import gc
import os
from importlib.util import find_spec
from pathlib import Path

# Before racer is imported. The folder outlasts the run, so that the kernels compile only once.
os.environ["RACER_HOME"] = str(Path(__file__).parent.parent / ".pytest_cache" / "racer-home")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more only slow the fits down

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")
gc.set_threshold(20_000, 20, 50)  # compiled kernels leave millions of objects to sift each time


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Skip a test that met a format whose library has no wheel for this Python."""
    report = yield
    for extra, library in {"crg": "pycrg", "mdf": "asammdf"}.items():
        if report.failed and not find_spec(library) and f"the {extra} extra" in report.longreprtext:
            report.outcome, report.longrepr = "skipped", (str(item.path), 0, f"needs {library}")
    return report
