"""Where runs are made: in this process, in local ones, or on a Dask cluster."""

import multiprocessing
import pickle
import warnings
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future
from typing import Any, Protocol

from racer.config.errors import InputError, quoted
from racer.lab.sweeps import worker
from racer.lab.sweeps.job import Job, Task
from racer.lab.sweeps.outcomes import Outcome

_CONNECTING = 10  # s
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Pool(Protocol):
    lost: tuple[type[BaseException], ...]  # what a batch raises if its worker died

    def room(self) -> int:
        """Return how many batches should be under way."""

    def submit(self, tasks: Sequence[Task]) -> Future[list[Outcome]]: ...

    def close(self) -> None: ...


class ThisProcess:
    lost: tuple[type[BaseException], ...] = ()

    def __init__(self, job: Job) -> None:
        self._job = job

    def room(self) -> int:
        return 1

    def submit(self, tasks: Sequence[Task]) -> Future[list[Outcome]]:
        future: Future[list[Outcome]] = Future()
        future.set_result(self._job.perform(tasks))
        return future

    def close(self) -> None:
        pass


class Processes:
    lost: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, job: Job, count: int) -> None:
        self._job, self._count = pickle.dumps(job), count
        self._their_end, self._lifeline = multiprocessing.Pipe(duplex=False)
        self._executor = self._start()

    def room(self) -> int:
        return 2 * self._count

    def submit(self, tasks: Sequence[Task]) -> Future[list[Outcome]]:
        try:
            return self._executor.submit(worker.perform, tasks)
        except BrokenExecutor:
            self._executor = self._start()
            return self._executor.submit(worker.perform, tasks)

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)
        self._lifeline.close()

    def _start(self) -> Any:
        import loky

        arguments = self._job, self._their_end
        return loky.ProcessPoolExecutor(
            self._count, initializer=worker.start, initargs=arguments, env=_ONE_THREAD
        )


class Cluster:
    """Dask itself gives a dead worker's batches to another, up to three times."""

    def __init__(self, job: Job, address: str) -> None:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise InputError(
                'a scheduler needs the cluster extra: pip install ".[cluster]"'
            ) from None
        self.lost: tuple[type[BaseException], ...] = (KilledWorker,)
        try:
            self._client = Client(address, timeout=_CONNECTING, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"no Dask scheduler answers at {quoted(address)}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        # As a task's result it is sent once, and is made again if the workers that hold it die.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of a large graph
            self._job = self._client.submit(
                pickle.loads, pickle.dumps(job.with_roads()), pure=False
            )

    def room(self) -> int:
        return 2 * max(sum(self._client.nthreads().values()), 1)

    def submit(self, tasks: Sequence[Task]) -> Future[list[Outcome]]:
        # Pickled, or Dask would search the user's values for its own keys and tasks.
        return self._executor.submit(_perform, self._job, pickle.dumps(tasks))

    def close(self) -> None:
        self._client.close(timeout=2)


def _perform(job: Job, tasks: bytes) -> list[Outcome]:
    return job.perform(pickle.loads(tasks))


def open_pool(job: Job, runs: int, jobs: int | None, scheduler: str | None) -> Pool:
    import loky

    if scheduler is not None:
        return Cluster(job, scheduler)
    count = min(jobs or loky.cpu_count(), runs)
    return Processes(job, count) if count > 1 else ThisProcess(job)
