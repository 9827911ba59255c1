"""A local worker process. This module is light, so as to take over Ctrl-C before slow imports."""

import contextlib
import os
import pickle
import signal
import threading
from multiprocessing.connection import Connection
from typing import Any

_job: Any = None


def start(job: bytes, lifeline: Connection) -> None:
    """Take the job, and live for as long as the sweep holds the lifeline's other end."""
    global _job

    def follow_the_sweep() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_the_sweep, daemon=True).start()
    _job = pickle.loads(job)


def perform(tasks: Any) -> Any:
    return _job.perform(tasks)
