"""The one way out for any file: checked before the work, and whole or not at all."""

import contextlib
import os
import shutil
import threading
from collections.abc import Collection, Iterator
from pathlib import Path

from racer.config.errors import InputError, reason


def check_output(path: Path, *inputs: Path, endings: Collection[str] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or is also an input."""
    try:
        if path.is_dir() or not path.parent.is_dir():
            problem = "is a folder" if path.is_dir() else f"there is no folder {path.parent}"
            raise InputError(f"{path}: cannot be written: {problem}")
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path}: is also an input. Choose another name for the output")
        if endings and path.suffix.lower() not in endings:
            raise InputError(f"{path}: the name must end in {' or '.join(endings)}")
        if path.is_file():  # Windows refuses this while a spreadsheet has it open
            path.open("r+b").close()
        if not os.access(path.resolve().parent, os.W_OK):
            raise InputError(f"{path}: cannot be written: its folder is read-only")
    except OSError as error:
        raise _unwritable(path, error) from None


def for_unfinished(path: Path) -> Path:
    """Return where to keep the results of interrupted work, which must not replace whole ones."""
    return path.with_name(f"{path.stem}.unfinished{path.suffix}") if path.exists() else path


def _unwritable(path: Path, error: OSError) -> InputError:
    advice = ". Is it open in another program?" * isinstance(error, PermissionError)
    return InputError(f"{path}: cannot be written: {reason(error)}{advice}")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only once it is whole."""
    check_output(path)
    target = path.resolve()  # through a link
    draft = target.with_name(
        f".{target.stem[:50]}.{os.getpid()}-{threading.get_ident()}{path.suffix}"
    )
    try:
        yield draft
        with contextlib.suppress(OSError):  # there may be no old file
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
