"""How long a run may be, and the ways in which it is cut short."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, quoted
from racer.sim.car_data import new_rows
from racer.telemetry.log import Log

LONGEST_RUN = 24 * 3600  # s
_INTERRUPTS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGHUP", "SIGBREAK")]


class NotFiniteError(InputError):
    """The car's state ran away. From `run`, `log` has the rows before that, and can be saved."""

    log: Log | None = None
    kept: Path | None = None  # where the rows were saved, if they were


class Interrupted(KeyboardInterrupt):
    """Ctrl-C in `run`. `log` has the rows before that, and can be saved."""

    log: Log | None = None
    kept: Path | None = None  # where the rows were saved, if they were


def checked_steps(steps: object, step_rate: float) -> int:
    most = round(LONGEST_RUN * step_rate)
    if not isinstance(steps, int | np.integer) or not 0 <= steps <= most:
        raise InputError(f"steps must be a whole number from 0 to {most}, not {quoted(steps)}")
    return int(steps)


def room_for(rows: int) -> NDArray[np.void]:
    try:
        return new_rows(rows)
    except MemoryError:
        raise InputError(f"{rows:,} rows do not fit in memory. Lower the rate") from None


@contextlib.contextmanager
def interrupts_deferred(ask_to_stop: Callable[[], object]) -> Iterator[None]:
    """Let Ctrl-C, or the terminal's closing, wait for the block's end.

    Inside a step it would leave the recording wrong.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupted = False

    def stop(*_: object) -> None:
        nonlocal interrupted
        if interrupted:  # a second one does not wait
            raise KeyboardInterrupt
        interrupted = True
        ask_to_stop()

    usual = {
        number: signal.signal(number, stop)
        for number in _INTERRUPTS
        if signal.getsignal(number) != signal.SIG_IGN  # as under nohup
    }
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if interrupted:
        raise Interrupted
