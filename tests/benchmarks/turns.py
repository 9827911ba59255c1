"""Timing programs in turns, so that a busy machine slows all alike."""

import math
import os
import platform
import re
import time
from importlib.metadata import version
from pathlib import Path


def machine():
    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"model name\s*: (.*)", listing.read_text())
    return (
        f"{named[1] if named else platform.processor()}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}, numba {version('numba')}"
    )


def best_microseconds(programs, rounds, clock=time.process_time):
    """Return each program's least time for one step.

    A program is a pair of functions: one sets it up, and one runs it and returns its steps.
    """
    best = dict.fromkeys(programs, math.inf)
    for _ in range(rounds):
        for name, (prepare, run) in programs.items():
            prepare()
            before = clock()
            steps = run()
            best[name] = min(best[name], (clock() - before) / steps * 1e6)
    return best
