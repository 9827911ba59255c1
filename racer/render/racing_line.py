"""A line laid on the road, coloured by what the pedals do along it."""

from typing import Any

import numpy as np

from racer.common import Numbers
from racer.render import skids
from racer.roads.road import Road

# Kinds of piece, which stand where a skid mark has its surface.
THROTTLE, ROLLING, BRAKING = range(3)
COLOURS = (86, 180, 233), (244, 220, 70), (235, 70, 50)  # none is the white of the road's lines
MOST_PIECES = 600
_AHEAD, _BEHIND = 400.0, 30.0  # m that are shown
_HALF_WIDTH, _BAR = 0.16, (0.3, 1.1)  # m; the bar at a braking point, along and across
_SHORTEST_BRAKING = 3.0  # m


class RacingLine:
    def __init__(self, road: Road, points: Any, stations: Numbers, kinds: Any) -> None:
        """`points` (x + iy) and their `stations` [m] are the pieces' ends."""
        self._length = 0.0 if road.is_open else road.length
        along = abs(np.diff(points, prepend=points[0])).cumsum()
        way = np.gradient(points, along)
        way /= abs(way)
        ends = np.array([np.arange(len(kinds)), np.arange(len(kinds)) + 1])
        onsets = np.flatnonzero(np.diff(kinds == BRAKING, prepend=kinds[-1] == BRAKING))
        span = round(_SHORTEST_BRAKING / np.diff(along).mean())
        bars = np.array([n for n in onsets if (kinds[n : n + span] == BRAKING).all()], int)
        places = np.hstack([points[ends], points[bars] + _BAR[0] * way[bars] * [[-1], [1]]])
        ends = np.hstack([ends, [bars, bars]])
        edges = 1j * way[ends] * np.repeat([_HALF_WIDTH, _BAR[1]], [len(kinds), len(bars)])
        nodes = np.array([road.node_at(at) for at in stations])[ends]
        pieces = np.zeros((ends.shape[1], skids.COLUMNS))
        for end, columns in enumerate((skids.START, skids.END)):
            x, y = places[end].real, places[end].imag
            height = road.survey(x, y, nodes[end])["height"]
            pieces[:, columns].T[:] = (
                x,
                y,
                height,
                edges[end].real,
                edges[end].imag,
                np.ones(len(x)),
            )
        pieces[:, skids.SURFACE] = kinds[ends[0]]
        order = np.argsort(ends[0], kind="stable")
        self._pieces, self._stations = pieces[order], stations[ends[0]][order]
        self._shown: tuple[int, Numbers] | None = None

    def near(self, station: float) -> Numbers:
        """Return the pieces around a place [m]. It is the same array for some metres."""
        stretch = round(station / 10) * 10
        if not self._shown or self._shown[0] != stretch:
            ahead = self._stations - stretch + _BEHIND
            ahead = ahead % self._length if self._length else ahead
            rows = np.flatnonzero((ahead >= 0) & (ahead < _AHEAD + _BEHIND))
            self._shown = stretch, self._pieces[rows[ahead[rows].argsort()][:MOST_PIECES]]
        return self._shown[1]
