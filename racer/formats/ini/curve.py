"""Racer's .crv curves: linear between their points, and level beyond their ends."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from racer.formats.ini.importer import Importer, rounded
from racer.formats.ini.syntax import read_ini

Points = NDArray[np.float64]  # rows of x and y, with x rising


def find_beside(folder: Path, name: str) -> Path | None:
    """Find a file as Windows would: in any letter case, and with either kind of slash."""
    path = folder
    try:
        for part in name.replace("\\", "/").split("/"):
            if not (path / part).exists():
                part = min(p.name for p in path.iterdir() if p.name.lower() == part.lower())
            path /= part
        return path if path.is_file() else None
    except (OSError, ValueError):
        return None


def read_curve(path: Path, owner: Importer) -> Points:
    """Read a curve for the car that names it, which takes over any remarks on it."""
    curve = Importer(read_ini(path))
    if (count := curve.whole("curve.points", 1, 10**6)) is None:
        raise curve.missing("curve.points")
    listed = [
        (rounded(curve.needed(f"curve.point{n}.x")), curve.needed(f"curve.point{n}.y"))
        for n in range(count)
    ]
    points = sorted(dict(reversed(listed)).items())
    if points != listed:
        owner.assume(
            f"{path.name}: its points are put in order, and of two at one x the first counts"
        )
    if curve.has(f"curve.point{count}"):
        owner.assume(f"{path.name}: only the first {count} points count, as curve.points says")
    owner.inputs.append(path)
    owner.doubts += curve.doubts
    return np.array(points)


def thinned(points: Points, most: int) -> tuple[Points, float]:
    """Return at most `most` of the points, and the greatest error in y that this leaves."""
    if len(points) <= most:
        return points, 0.0
    x, y = points.T
    kept = sorted({0, int(y.argmax()), len(x) - 1})
    while True:  # take in the point that is furthest from the curve so far
        errors = abs(np.interp(x, x[kept], y[kept]) - y)
        if len(kept) == most or not errors.any():
            return points[kept], float(errors.max())
        kept = sorted([*kept, int(errors.argmax())])
