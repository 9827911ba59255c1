"""Work that takes seconds, done beside the game. Quitting does not wait for it to finish."""

import atexit
import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from racer.physics.jit.workers import stop_workers

Result = TypeVar("Result")
_LONGEST_CALL = 2.0  # s; a thread can be stopped only between two calls of compiled code
_NAME = "racer background"


def in_background(work: Callable[[], Result]) -> Future[Result]:
    result = Future[Result]()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, name=_NAME, daemon=True).start()
    return result


@atexit.register
def _stop_all() -> None:
    """Unwind each thread. Python would end it inside scipy or numba, which can spoil the exit."""
    stop_workers()
    workers = [thread for thread in threading.enumerate() if thread.name == _NAME]
    for worker in workers:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(worker.ident or 0), ctypes.py_object(SystemExit)
        )
    for worker in workers:
        worker.join(_LONGEST_CALL)
