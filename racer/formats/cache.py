"""Keeping arrays that take a while to work out, so that the next start is quick."""

import contextlib
import hashlib
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from racer.common import source_digest
from racer.config.errors import InputError
from racer.folders import cache_folder
from racer.formats.output import replacing

Arrays = dict[str, NDArray[Any]]
_ALSO_RESTS_ON = {"driver": ("sim",), "lab/challenges": ("sim", "driver")}
_MOST_FILES, _MOST_BYTES = 2000, 10**9  # for each package


def disk_cached(package: str, inputs: object, make: Callable[[], Arrays]) -> Arrays:
    """Return make(), which may depend only on `inputs`, the kernels and `package`'s code."""
    code = source_digest("physics", package, *_ALSO_RESTS_ON.get(package, ()))
    digest = hashlib.sha256(code.encode() + msgspec.json.encode(inputs)).hexdigest()
    path = cache_folder() / package / f"{digest[:32]}.npz"
    missing_or_damaged = (OSError, ValueError, EOFError, zipfile.BadZipFile)
    with contextlib.suppress(*missing_or_damaged), path.open("rb") as file:
        with contextlib.suppress(OSError):  # a read-only cache is still read
            os.utime(path)
        return dict(np.load(file))
    arrays = make()
    with contextlib.suppress(OSError, InputError):  # without a cache it is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            np.savez(draft, allow_pickle=False, **arrays)
        _evict(path.parent)
    return arrays


def _evict(folder: Path) -> None:
    """Delete the least recently used files that are past the limits, but never the newest."""
    files, size = {path: path.stat() for path in folder.iterdir()}, 0
    for newer, path in enumerate(sorted(files, key=lambda path: -files[path].st_mtime)):
        size += files[path].st_size
        if newer and (newer >= _MOST_FILES or size > _MOST_BYTES):
            path.unlink()
