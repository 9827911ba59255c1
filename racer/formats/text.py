"""The one way in for text files, and the one way out for any file."""

import contextlib
import os
import re
import shutil
import threading
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import charset_normalizer

from racer.config.errors import InputError

LARGEST_TEXT = 64 * 2**20  # bytes
# Possessive, or a long run of digits with a letter after it would take its length squared.
DECIMAL = re.compile(r"[-+]?(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
# The first encoding that fits the whole file. Judged as prose, tables of numbers look like noise.
_DECODING: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "cp1252", "latin_1"],
    "steps": 1,
    "chunk_size": 1,
    "threshold": 100,
    "preemptive_behaviour": False,
}


def read_bytes(path: Path, noun: str = "a text file") -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_TEXT + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {reason(error)}") from None
    if len(data) > LARGEST_TEXT:
        raise InputError(f"{path}: {noun} may be at most {LARGEST_TEXT // 2**20} MB")
    return data


def read_text(path: Path) -> str:
    """Return a file's text, with plain newlines, from UTF-8, UTF-16 or Latin-1."""
    data = read_bytes(path)
    text = str(charset_normalizer.from_bytes(data, **_DECODING).best())
    if "\0" in text:
        raise InputError(f"{path}: is not text that we can read. Save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def reason(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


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
