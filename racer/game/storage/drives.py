"""The user's recorded drives. Each is unkept, and in time deleted, until it is given a name."""

import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from racer.config.errors import InputError, reason
from racer.game.storage.paths import file_name, kept_folder, unkept_folder
from racer.recording.writer import Recorder
from racer.sim.simulation import Simulation


def _claim(descriptor: int) -> None:
    """Mark an open file as in use, or raise OSError if it is. Windows deletes no open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def prune(megabytes: float) -> None:
    """Delete the oldest unkept drives past a total size.

    The newest always stays, as does one that a game is writing. A drive that is past the size by
    itself pushes out no other: as the newest it does not count, and later it is the first to go.
    """
    found = []
    with contextlib.suppress(OSError):
        for path in unkept_folder().glob("*.racer"):
            with contextlib.suppress(OSError):  # another game may be pruning too
                found.append((path.stat().st_mtime, path.stat().st_size, path))
    found.sort()
    newest = found.pop()[1] if found else 0
    excess = (
        sum(size for _, size, _ in found) + newest * (newest <= 1e6 * megabytes) - 1e6 * megabytes
    )
    for _, size, path in sorted(found, key=lambda drive: drive[1] <= 1e6 * megabytes):
        if excess <= 0:
            break
        with contextlib.suppress(OSError):
            with path.open("rb") as file:
                _claim(file.fileno())
            path.unlink()
            excess -= size


class DriveFile:
    """Records a game, into `target` or else among the unkept drives. Trouble is only a notice."""

    def __init__(
        self, sim: Simulation, target: Path | None, megabytes: float, notify: Callable[[str], None]
    ) -> None:
        self._sim, self.target, self._megabytes, self._notify = sim, target, megabytes, notify
        self.recorder: Recorder | None = None
        self._claimed: int | None = None
        self._start()

    def check(self) -> None:
        if self.recorder and self.recorder.failure:
            self._notify(self.recorder.failure)
            self._stop()

    def flush(self) -> None:
        if self.recorder:
            self.recorder.flush()

    def usual_name(self) -> str:
        setup, when = self._sim.setup, time.strftime("%Y-%m-%d %H.%M.%S")
        return f"{setup.car.name[:19]} {setup.track.name[:19]} {when}"

    def keep(self, name: str) -> Path:
        """Finish the drive so far under a name, and record on into a new file."""
        if not self.recorder:
            raise InputError("This drive is not being recorded")
        unkept, kept = self.recorder.path, kept_folder() / file_name(name)
        try:
            kept.parent.mkdir(parents=True, exist_ok=True)
            if os.path.lexists(kept):
                raise InputError("A drive has that name already. Choose another")
            kept.touch(exist_ok=False)
        except OSError as error:
            raise InputError(f"It cannot be kept: {reason(error)}") from None
        self._stop()
        try:
            unkept.replace(kept)
        except OSError as error:
            kept.unlink(missing_ok=True)
            raise InputError(f"It stays in {unkept}: {reason(error)}") from None
        finally:
            self._start()
        return kept

    @contextlib.contextmanager
    def between_drives(self) -> Iterator[None]:
        """Give what follows a file of its own, unless the user has named the one file."""
        if self.target:
            yield
            return
        self._stop()
        try:
            yield
        finally:
            self._start()

    def close(self) -> None:
        self._stop()
        prune(self._megabytes)

    def _start(self) -> None:
        prune(self._megabytes)
        try:
            self.recorder = self._sim.record(self.target or self._new_unkept_file())
        except (OSError, InputError) as error:
            self._stop()
            why = f"{unkept_folder()}: {reason(error)}" if isinstance(error, OSError) else error
            self._notify(f"This drive is not recorded. {why}")

    def _new_unkept_file(self) -> str:
        unkept_folder().mkdir(parents=True, exist_ok=True)
        prefix = file_name(self.usual_name(), "") + " "
        self._claimed, path = tempfile.mkstemp(".racer", prefix, unkept_folder())
        with contextlib.suppress(OSError):  # a file system without locks still records
            _claim(self._claimed)
        return path

    def _stop(self) -> None:
        self._sim.stop_recording()
        if self._claimed is not None:
            os.close(self._claimed)
        self.recorder = self._claimed = None
