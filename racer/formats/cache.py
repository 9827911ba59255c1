"""Keeping arrays that take a while to work out, so that the next start is quick."""

import contextlib
import hashlib
import zipfile
from collections.abc import Callable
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
_MOST_KEPT = 200  # files for each package; the least lately made go first


def disk_cached(package: str, inputs: object, make: Callable[[], Arrays]) -> Arrays:
    """Return make(), which may depend only on `inputs`, the kernels and `package`'s code."""
    code = source_digest("physics", package, *_ALSO_RESTS_ON.get(package, ()))
    digest = hashlib.sha256(code.encode() + msgspec.json.encode(inputs)).hexdigest()
    path = cache_folder() / package / f"{digest[:32]}.npz"
    missing_or_damaged = (OSError, ValueError, EOFError, zipfile.BadZipFile)
    with contextlib.suppress(*missing_or_damaged), path.open("rb") as file:
        return dict(np.load(file))
    arrays = make()
    with contextlib.suppress(OSError, InputError):  # without a cache it is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            np.savez(draft, allow_pickle=False, **arrays)
        for old in sorted(path.parent.iterdir(), key=lambda p: p.stat().st_mtime)[:-_MOST_KEPT]:
            old.unlink()
    return arrays
