"""Keeping arrays that take a while to work out, so that the next start is quick."""

import contextlib
import functools
import hashlib
import zipfile
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError
from racer.folders import PACKAGE, cache_folder
from racer.formats.output import replacing
from racer.physics.compile import SOURCE_DIGEST

Arrays = dict[str, NDArray[Any]]
_MOST_KEPT = 200  # files for each package; the least lately made go first


@functools.cache
def _code_digest(package: str) -> bytes:
    sources = b"".join(path.read_bytes() for path in sorted((PACKAGE / package).glob("*.py")))
    return hashlib.sha256(SOURCE_DIGEST.encode() + sources).digest()


def remembered(package: str, inputs: object, make: Callable[[], Arrays]) -> Arrays:
    """Return make(), which may depend only on `inputs`, the kernels and `package`'s code."""
    digest = hashlib.sha256(_code_digest(package) + msgspec.json.encode(inputs)).hexdigest()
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
