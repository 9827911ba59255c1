"""Where the followed car's tires have slid: the one source of skid marks, smoke, dust and spray.

All of it follows from rows of channels, so a moment looks the same however it was reached.
"""

import math

import numpy as np

from racer.common import Numbers
from racer.physics.channels import CHANNEL_NAMES, WHEELS
from racer.physics.road import SURFACES
from racer.render.overlays.history import INTERVAL
from racer.render.scene import CarLook, Scene
from racer.render.surfaces import is_loose
from racer.roads.road import Road

MOST_MARKS = 6000  # pieces, each of one wheel for one INTERVAL; the oldest go first
SMOKE_LIFE = 2.4  # s

# The columns of a piece. It has a start and an end, each with a place [m], the way from there to
# its left edge [m], and a darkness from 0 to 1. Smoke (0 to 1) leaves it with the car's velocity.
START, END, TIME, SMOKE, SURFACE, VELOCITY = slice(0, 6), slice(6, 12), 12, 13, 14, slice(15, 17)
COLUMNS = 17

# From none to full, on a hard surface and on a loose one.
_MARKING = np.array([(2_500, 14_000), (300, 4_000)])  # J for each m² that the tread passes over
_SMOKING = np.array([(90e3, 400e3), (3e3, 60e3)])  # W for each m of the tread's width
_SPRAYING = np.array([5.0, 45.0])  # m/s, from none to full
_DEEP = 0.002  # m of water, which throws the most spray
_LEAST_POWER = 600.0  # W; below it a tire leaves nothing, however slowly it moves
_LOOSE = np.array([is_loose(name) for name in SURFACES], int)
_LOOSE_KINDS = frozenset(np.flatnonzero(_LOOSE).tolist())
_LONGEST_GAP = 0.25  # s between two rows that are joined
_ROWS_AT_ONCE = 20_000

_CAR = [CHANNEL_NAMES.index(n) for n in ("t", "x", "y", "yaw", "speed", "lap_distance")]
_SPEED = CHANNEL_NAMES.index("speed")
_WETNESS = CHANNEL_NAMES.index("wetness")
_POWER, _SURFACE, _WATER = (
    slice(first := CHANNEL_NAMES.index(f"{name}_{WHEELS[0]}"), first + len(WHEELS))
    for name in ("power_loss", "surface", "water_depth")
)


class Slides:
    def __init__(self) -> None:
        self.pieces = np.zeros((0, COLUMNS))  # oldest first; a new array after every change
        self._road: Road | None = None
        self._last = np.zeros((0, len(CHANNEL_NAMES)))  # the latest row that was taken in
        self._time = -math.inf  # and its time
        self._shown = -math.inf  # the time of the last scene

    @property
    def _due(self) -> float:
        return (
            (math.floor(self._time / INTERVAL + 1e-6) + 0.999) * INTERVAL
            if len(self._last)
            else -math.inf
        )

    def follow(self, scene: Scene) -> None:
        """Take in the scene's past up to now, and forget whatever is later."""
        past, (look, now) = scene.past, scene.cars[0]
        if past is None:
            return
        times, time = past[:, 0], now["t"] + 1e-9
        before, self._shown = self._shown, time
        if scene.road is self._road and before < time < self._due:
            return  # the usual case: time has gone on, but the next row is not due yet
        if scene.road is not self._road or (time >= self._time and not self._is_of(past)):
            self._road = scene.road
            self._go_back(-math.inf, past)
        elif time < self._time:
            whole = len(self.pieces) == MOST_MARKS and len(past) and times[0] < self.pieces[0, TIME]
            self._go_back(-math.inf if whole else time, past)  # the oldest ones come back
        first, end = times.searchsorted((self._time, time), "right").tolist()
        for start in range(first, end, _ROWS_AT_ONCE):
            self._take(past[start : min(start + _ROWS_AT_ONCE, end)], look, scene.road)

    def smoking(self, time: float) -> Numbers:
        """Return the pieces whose smoke is still in the air."""
        recent = self.pieces[self.pieces[:, TIME].searchsorted(time - SMOKE_LIFE) :]
        return recent[recent[:, SMOKE] > 0]

    def _is_of(self, past: Numbers) -> bool:
        """Say whether these rows are of the same drive as the last one taken in."""
        row = past[:, 0].searchsorted(self._time, "right") - 1
        known = len(self._last) and row >= 0 and past[row, 0] == self._time
        return not known or past[row, 1:3].tobytes() == self._last[0, 1:3].tobytes()

    def _go_back(self, time: float, past: Numbers) -> None:
        rows = past[: past[:, 0].searchsorted(time, "right")]
        beats = _beats(rows[-1000:, 0])
        self._last = rows[-1000:][beats == beats[-1:]][:1].astype(float)
        self._time = float(self._last[0, 0]) if len(self._last) else -math.inf
        self.pieces = self.pieces[: self.pieces[:, TIME].searchsorted(self._time, "right")]

    def _take(self, rows: Numbers, look: CarLook, road: Road) -> None:
        """Keep the first row of each interval."""
        rows = np.concatenate([self._last, rows])
        beats = _beats(rows[:, 0])
        rows = rows[np.append(True, beats[1:] != beats[:-1])]
        self._last, self._time = rows[-1:].copy(), float(rows[-1, 0])
        if len(rows) > 1 and (len(rows) > 4 or _may_show(rows, look)):
            new = _pieces(rows, look, road)
            if len(new):
                self.pieces = np.concatenate([self.pieces, new])[-MOST_MARKS:]


def _beats(times: Numbers) -> Numbers:
    return np.floor(times / INTERVAL + 1e-6)


def _may_show(rows: Numbers, look: CarLook) -> bool:
    """Rule out ordinary driving, in a fraction of the time that `_pieces` would take."""
    width = min(wheel.width for wheel in look.wheels)
    for row in rows.tolist():
        loose = not _LOOSE_KINDS.isdisjoint(row[_SURFACE])
        least = min(_MARKING[int(loose), 0] * max(row[_SPEED], 1.0), _SMOKING[int(loose), 0])
        is_wet = row[_WETNESS] > 0 or max(row[_WATER]) > 0
        if is_wet or not max(row[_POWER]) <= max(least * width, _LEAST_POWER):
            return True
    return False


def _share(values: Numbers, spans: Numbers) -> Numbers:
    return np.minimum(np.maximum(values - spans[..., 0], 0) / (spans[..., 1] - spans[..., 0]), 1)


def _pieces(rows: Numbers, look: CarLook, road: Road) -> Numbers:
    time, x, y, yaw, speed, station = rows[:, _CAR].T[..., None]
    ahead, left, _, _, width = np.array(look.wheels).T
    power = rows[:, _POWER] / width * (rows[:, _POWER] > _LEAST_POWER)
    surface = np.fmax(rows[:, _SURFACE], 0).astype(int)
    loose = _LOOSE.take(surface, mode="clip")
    dark = _share(power / np.maximum(speed, 1.0), _MARKING[loose])
    smoke = _share(power, _SMOKING[loose])
    deep = np.minimum(np.fmax(rows[:, _WATER], 0) / _DEEP, 1)
    wet = np.fmax(rows[:, _WETNESS, None], deep > 0).clip(0, 1)
    spray = (0.12 * wet + 0.5 * deep) * (1 - loose) * _share(speed, _SPRAYING)
    dark, smoke = dark * np.maximum(1 - wet, loose), smoke * (1 - wet) + spray
    row, wheel = np.nonzero(dark[:-1] + dark[1:] + smoke[1:] > 0)
    if not len(row):
        return np.zeros((0, COLUMNS))

    both = np.array([row, row + 1])  # by end and piece; places in the plane are complex
    facing = np.exp(1j * yaw[both, 0])
    centre = x[both, 0] + 1j * y[both, 0]
    place = centre + facing * (ahead + 1j * left)[wheel]
    elapsed, way = time[row + 1, 0] - time[row, 0], place[1] - place[0]
    # A mark lies across its own course. A wheel that spins on the spot leaves its patch's length.
    still = abs(way) < 0.02
    place += still * facing * [[-0.07], [0.07]]
    course = np.where(still, facing[1], way)
    edge = 0.5j * width[wheel] * course / abs(course)
    node = -1 if not road.length else (station[both, 0] + road.table["run_up"]) // road.spacing
    pieces = np.empty((len(row), COLUMNS))
    heights = road.survey(place.real, place.imag, node)["height"]
    for end, columns in enumerate((START, END)):
        parts = place[end].real, place[end].imag, heights[end], edge.real, edge.imag
        pieces[:, columns].T[:] = *parts, dark[both[end], wheel]
    pieces[:, TIME], pieces[:, SMOKE] = time[row + 1, 0], smoke[row + 1, wheel]
    pieces[:, SURFACE], pieces[:, VELOCITY].T[:] = surface[row + 1, wheel], (way.real, way.imag)
    pieces[:, VELOCITY] /= elapsed[:, None]
    driven = abs(centre[1] - centre[0]) < 1.5 * elapsed * speed[both, 0].max(0) + 0.1
    return pieces[driven & (elapsed < _LONGEST_GAP)]
