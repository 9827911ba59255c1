"""Dealing runs to a pool in batches, a few at a time, and finding the one that kills its worker."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait

from racer.config.errors import InputError
from racer.lab.sweeps.design import Design
from racer.lab.sweeps.outcomes import Outcome
from racer.lab.sweeps.pools import Pool

DIED = "its worker died, also when it ran alone. It may need more memory than there is"
_BATCH_TIME = 1.0  # s from sending a batch to having its rows: long enough to hide the sending
_LARGEST_BATCH = 200
_LOOK_EVERY = 0.5  # s; Windows lets Ctrl-C in only between waits, and a cluster may grow


def deal(pool: Pool, design: Design, runs: Sequence[int]) -> Iterator[list[Outcome]]:
    """Yield the outcomes of these runs as they come."""
    try:
        yield from _deal(pool, design, runs)
    except (Exception, CancelledError) as error:
        why = str(error).strip() or type(error).__name__
        raise InputError(f"a worker or the scheduler failed: {why}") from None


def _deal(pool: Pool, design: Design, runs: Sequence[int]) -> Iterator[list[Outcome]]:
    under_way: dict[Future[list[Outcome]], tuple[Sequence[int], float]] = {}
    suspects: deque[int] = deque()  # were under way when a worker died, so each is run alone
    dealt, size, room, looked = 0, 1, 0, -_LOOK_EVERY

    def send(batch: Sequence[int]) -> None:
        start = time.monotonic()
        under_way[pool.submit([(int(run), design.values(run)) for run in batch])] = batch, start

    alone = False
    while under_way or suspects or dealt < len(runs):
        if time.monotonic() - looked >= _LOOK_EVERY:
            room, looked = pool.room(), time.monotonic()
        if not under_way and (alone := bool(suspects)):
            send([suspects.popleft()])
        while not (alone or suspects) and len(under_way) < room and dealt < len(runs):
            share = max((len(runs) - dealt) // room, 1)  # so that all workers finish together
            send(runs[dealt : (dealt := dealt + min(size, share))])
        for future in wait(under_way, _LOOK_EVERY, FIRST_COMPLETED).done:
            batch, start = under_way.pop(future)
            try:
                outcomes = future.result()
            except pool.lost:
                suspects += [] if alone else batch
                outcomes = [Outcome(int(batch[0]), {}, DIED)] if alone else []
            fitting = int(len(batch) * _BATCH_TIME / max(time.monotonic() - start, 1e-3))
            size = max(min(fitting, 2 * len(batch), _LARGEST_BATCH), 1)
            yield outcomes
