"""Compiling units side by side, in processes of their own, since numba holds Python's lock.

Every worker gets the whole list, and claims each unit by making a file of its number.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numba

from racer.common import gc_paused
from racer.folders import PACKAGE
from racer.physics.jit.digests import size_of
from racer.physics.jit.units import KERNEL_CACHE, Compilable

_MOST_WORKERS = 8  # each takes 300 MB, and a second to start
_WORTH_A_WORKER = 12_000  # of `size_of`: about a second and a half
_COMMAND = "from racer.physics.jit.workers import serve; serve()"
_RUNNING: set[subprocess.Popen[bytes]] = set()


def missing(units: Iterable[Compilable]) -> list[Compilable]:
    return [each for each in dict.fromkeys(units) if not each.is_cached()]


def _take_turns(units: Sequence[Compilable], claims: Path) -> None:
    for number, each in enumerate(units):
        with contextlib.suppress(FileExistsError):
            (claims / str(number)).touch(exist_ok=False)
            if not each.is_cached():
                each.load()


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with gc_paused():
        _take_turns(
            pickle.loads((claims := Path(sys.argv[1])).joinpath("units").read_bytes()), claims
        )
    os._exit(0)  # freeing all that numba made would take a second


def stop_workers() -> None:
    for worker in [*_RUNNING]:
        worker.kill()


def prepare(units: Iterable[Compilable]) -> None:
    """Return once all are in the cache.

    The main thread takes its turn too. Any other only waits, so that a window keeps drawing.
    """
    if not (wanted := missing(units)):
        return
    sizes = {each: size_of(each.function) for each in wanted}
    wanted.sort(key=sizes.__getitem__, reverse=True)
    joins_in = threading.current_thread() is threading.main_thread()
    cores = min(getattr(numba.config, "NUMBA_DEFAULT_NUM_THREADS", 1), _MOST_WORKERS)
    count = min(cores, len(wanted), 1 + sum(sizes.values()) // _WORTH_A_WORKER) - joins_in
    with contextlib.suppress(OSError):  # with no cache to share, or no process to be had
        KERNEL_CACHE.mkdir(parents=True, exist_ok=True)
        if count and os.access(KERNEL_CACHE, os.W_OK):
            _share(wanted, count, joins_in)
    for each in missing(wanted):  # a worker's failure is met again here, and so reported
        each.load()


def _share(units: Sequence[Compilable], count: int, joins_in: bool) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as claims:
        Path(claims, "units").write_bytes(pickle.dumps(units))
        paths = os.pathsep.join([str(PACKAGE.parent), *filter(None, sys.path)])
        command = [sys.executable, "-P", "-c", _COMMAND, claims]
        workers: list[subprocess.Popen[bytes]] = []
        try:
            for _ in range(count):
                quiet: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
                workers.append(
                    subprocess.Popen(command, env=os.environ | {"PYTHONPATH": paths}, **quiet)
                )
                _RUNNING.add(workers[-1])
            if joins_in:
                _take_turns(units, Path(claims))
            for worker in workers:
                worker.wait()
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
                _RUNNING.discard(worker)
