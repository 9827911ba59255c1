"""OpenCRG road surfaces, through pycrg. It opens many a damaged file, so the values are checked."""

import contextlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.config.document import Document
from racer.config.errors import DEEPEST_NESTING, InputError, reason, warn
from racer.config.track import LONGEST_TRACK, RECORDED, Track
from racer.formats.conversion import Conversion

LARGEST_CRG = 2 * 2**30  # bytes
_ROUGHEST = 50.0  # m between the grid and its reference line; flipped bits give far more
_MOST_GRIP = 5.0


@dataclass(frozen=True)
class Crg:
    """A grid of cross sections along a reference line."""

    line: Numbers  # [section, (x, y)] in m
    along: Numbers  # m of each section from the first
    offsets: Numbers  # m to the left, rising
    values: Numbers  # [section, offset]
    closed: bool


def files_of(reference: str) -> list[Path]:
    """Return a road's file, and then the one that it includes, and so on."""
    if reference.startswith(RECORDED):
        name = reference.removeprefix(RECORDED)
        raise InputError(f"the recorded road cannot be changed without {name}. Give it to --track")
    try:
        import pycrg
    except ImportError:
        raise InputError(
            f'{reference}: OpenCRG needs the crg extra, and a C compiler: pip install ".[crg]"'
        ) from None

    files = [Path(reference)]
    while len(files) <= DEEPEST_NESTING:
        try:
            if (path := files[-1]).stat().st_size > LARGEST_CRG:
                raise InputError(
                    f"{path}: an OpenCRG file may be at most {LARGEST_CRG // 2**30} GB"
                )
            named = pycrg.read_header(path).file_reference
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(f"{path}: cannot be read: {reason(error)}") from None
        if not named:
            return files
        here, beside = Path(os.path.expandvars(named)), path.parent / os.path.expandvars(named)
        if here.exists() and beside.exists() and not here.samefile(beside):
            raise InputError(
                f"{path}: includes {named}, and OpenCRG would take the one in the working folder "
                "for the one beside it. Run from another folder"
            )
        files.append(here if here.exists() else beside)
    raise InputError(f"{reference}: includes itself")


def identity_of(reference: str) -> tuple[tuple[str, int, int], ...]:
    """Return what tells this road from another, and from its own earlier self."""
    files = files_of(reference)
    return tuple(
        (str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files
    )


def including(data: bytes, name: str) -> bytes:
    """Return a file's bytes, with another name for the file that it includes."""
    return re.sub(
        rb"(?ims)^( *\$ROAD_CRG_FILE[^\n]*\n).*?^(?=\$[^A-Z{]|\$\Z)",
        lambda found: found[1] + f"{name}\n".encode(),
        data,
        count=1,
    )


def _closes(grid: Any, options: Mapping[str, float]) -> bool:
    """OpenCRG says only whether a line can be closed, by any length of road."""
    gap = np.hypot(grid.x[-1] - grid.x[0], grid.y[-1] - grid.y[0])
    is_near = gap <= max(2 * (grid.u[1] - grid.u[0]), grid.v[-1] - grid.v[0])
    return bool(is_near or options.get("refline_continuation") == 1)


def _opened(path: Path, modified: bool) -> tuple[Any, bool]:
    files = files_of(str(path))
    import pycrg

    headers = [pycrg.read_header(file) for file in files]
    remarks: list[tuple[int, str]] = []
    pycrg.set_message_callback(lambda *remark: remarks.append(remark))
    try:
        with pycrg.DataSet.open(path, apply_modifiers=False) as data:
            _refuse_holes(path, data.grid())
            if modified:
                if data.modifier_get_int(pycrg.MOD_GRID_NAN_MODE) is None:  # as with own modifiers
                    data.modifier_set_int(pycrg.MOD_GRID_NAN_MODE, pycrg.GRID_NAN_KEEP_LAST)
                data.modifiers_apply()
            grid, closable, stated = data.grid(), data.closed_track_data()[1], headers[-1].road
    except InputError:
        raise
    except (pycrg.OpenCRGError, OSError, ValueError, MemoryError) as error:
        raise InputError(f"{path}: is not a whole OpenCRG file: {error}") from None
    finally:
        pycrg.clear_message_callback()
    # A text file that is cut short opens as a shorter road.
    start, end, step = (
        stated.get(f"reference_line_{k}") for k in ("start_u", "end_u", "increment")
    )
    with contextlib.suppress(TypeError, ZeroDivisionError):  # the header need not say
        if (wanted := (end - (start or 0)) / step + 1) > len(grid.u) + 0.5:
            raise InputError(
                f"{path}: is cut short, or its last line has no end: it has {len(grid.u)} of the "
                f"{wanted:.0f} cross sections that its header states"
            )
    if doubts := [text.strip() for level, text in remarks if level <= pycrg.MSG_LEVEL_WARN]:
        warn(f"{path}: OpenCRG says: {' '.join(doubts[:3])}")
    options = {k: v for header in reversed(headers) for k, v in (header.options or {}).items()}
    return grid, bool(closable) and _closes(grid, options)


def _checked(path: Path, grid: Any, values: Numbers, closed: bool) -> Crg:
    line = np.column_stack([grid.x, grid.y])
    if min(values.shape) < 2:
        raise InputError(f"{path}: needs at least two cross sections and two long sections")
    with np.errstate(all="ignore"):
        ways = np.diff(line, axis=0)
        onward = np.append((ways[1:] * ways[:-1]).sum(axis=1) > 0, True)
        wrong = np.flatnonzero(~onward | ~(abs(line[1:]) < 1e7).all(axis=1))
    if len(wrong) or not (np.diff(grid.v) > 0).all() or not abs(grid.v).max() <= 50:
        place = f"its reference line at u = {grid.u[wrong[0]]:g} m" if len(wrong) else "its v range"
        raise InputError(f"{path}: is damaged: {place} makes no sense")
    if not 0 < grid.u[-1] - grid.u[0] <= LONGEST_TRACK:
        raise InputError(f"{path}: a track may be at most {LONGEST_TRACK // 1000} km long")
    return Crg(line, grid.u - grid.u[0], grid.v, values, closed)


def _refuse(path: Path, grid: Any, wrong: NDArray[np.bool_], problem: str) -> None:
    for i, j in np.argwhere(wrong)[:1]:
        raise InputError(f"{path}: {problem} at u = {grid.u[i]:g} m, v = {grid.v[j]:g} m")


def _refuse_holes(path: Path, grid: Any) -> None:
    """The standard lets values be missing at the sides only, but its modifiers fill any."""
    known = ~np.isnan(grid.z)
    from_right, from_left = (np.logical_or.accumulate(k, axis=1) for k in (known, known[:, ::-1]))
    _refuse(path, grid, ~known & from_right & from_left[:, ::-1], "is damaged: there is a hole")


def read_heights(path: Path) -> Crg:
    """Return heights [m], with the file's modifiers applied."""
    grid, closed = _opened(path, modified=True)
    with np.errstate(all="ignore"):
        heights = grid.elevation
        _refuse(path, grid, np.isnan(heights), "has no height")
        absurd = ~(abs(grid.z - np.median(grid.z)) < _ROUGHEST) | ~(abs(heights) < 1e4)
    _refuse(path, grid, absurd, "is damaged: the height is absurd")
    return _checked(path, grid, heights, closed)


def read_grip(path: Path) -> Crg:
    """Return grip as it is stored, since the usual modifiers would move its start to zero."""
    grid, closed = _opened(path, modified=False)
    grip = np.nan_to_num(grid.z, nan=1.0)
    _refuse(path, grid, ~((grip > 0) & (grip <= _MOST_GRIP)), "the grip is not from 0 to 5")
    return _checked(path, grid, grip, closed)


def convert_crg(path: Path) -> Conversion:
    """Return a track that names the file. Its heights are read when the road is built."""
    values = {"name": path.stem, "road": {"crg": str(path.absolute())}}
    assumed = ["Beyond the grid its edge is held, and then fades into grass"]
    return Conversion("track", Track, Document(values, str(path)), [path], [], assumed)
