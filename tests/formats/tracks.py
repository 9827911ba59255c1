"""Invented circuits, and the means to write them as other programs do."""

import numpy as np

from racer.formats import kinds
from racer.formats.circuits import CONVERTERS


def convert_circuit(path):
    return CONVERTERS[kinds.expect(path, "track")](path)


def points_of(path):
    return np.array(convert_circuit(path).document.get("circuit", "points"))


def kidney(turn, size=150):
    """Return rows of x and y on a loop with bends both ways."""
    radius = size * (1 + 0.3 * np.cos(2 * turn) + 0.1 * np.sin(3 * turn))
    return np.column_stack([radius * np.cos(turn), radius * np.sin(turn)])


def length_of(points, closed=True):
    return np.hypot(*np.diff(np.vstack([points, points[:closed]])[:, :2], axis=0).T).sum()


KIDNEY_LENGTH = length_of(kidney(np.linspace(0, 2 * np.pi, 5000)))


def degrees(points):
    """Return rows of longitude and latitude. At 60° north a degree is 55,800 m and 111,412 m."""
    return np.array([7, 60]) + points[:, :2] / (55800, 111412)


def write_rows(path, header, rows):
    lines = (",".join(c if isinstance(c, str) else f"{c:.10g}" for c in row) for row in rows)
    path.write_text("\n".join([header, *lines, ""]), "utf-8")
    return path
