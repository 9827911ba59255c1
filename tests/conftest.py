import os
from pathlib import Path

# Before racer is imported. The folder outlasts the run, so that the kernels compile only once.
os.environ["RACER_HOME"] = str(Path(__file__).parent.parent / ".pytest_cache" / "racer-home")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more only slow the fits down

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
