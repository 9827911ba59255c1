"""The best valid laps of each car, track and tire setup: the person's, and the computer's."""

import contextlib
import itertools
from collections import deque
from collections.abc import Callable
from pathlib import Path

import msgspec
import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, reason
from racer.formats.output import replacing
from racer.game.replay.ghost import Ghost, Lap, best_lap
from racer.game.storage.lap_names import lap_names
from racer.game.storage.paths import laps_folder
from racer.render.overlays.history import INTERVAL
from racer.render.overlays.laps import clock_text
from racer.render.scene import CarLook, Channels
from racer.sim.build import Build
from racer.telemetry.container import ContainerWriter, read_container
from racer.telemetry.log import CHANNEL_PLACES, Log

_LONGEST_LAP = 15 * 60  # s; a slower one is not kept
_LAP, _TIME = CHANNEL_PLACES["lap"], CHANNEL_PLACES["t"]


def _lap_path(name: str, by_person: bool) -> Path:
    return laps_folder() / f"{name}{'' if by_person else '.computer'}.lap"


def read_lap(path: Path) -> Lap | None:
    with contextlib.suppress(InputError):  # a missing or damaged one is there to be beaten
        if not (stored := read_container(path)).damage:
            return best_lap(Log(stored.rows))
    return None


def followed_a_plan(lap: Lap) -> bool:
    """Version 0.1 kept the computer's laps under the person's name. Only they have a path."""
    return bool(np.ptp(lap.log["path_offset"]) > 0)


class BestLaps:
    """A script counts as the computer. A lap that both had a part in counts for neither."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._rows: deque[tuple[Numbers, bool]] = deque(maxlen=round(_LONGEST_LAP / INTERVAL))
        self._build: Build | None = None
        self._names: list[str] = []
        self._laps: dict[bool, Lap] = {}  # by whether the person drove it
        self.ghost: Ghost | None = None  # the person's best, or else the computer's

    @property
    def best(self) -> Lap | None:
        """Return the ghost's lap."""
        return self._laps.get(True) or self._laps.get(False)

    def follow(self, build: Build) -> None:
        """Take up the best laps of the setup that runs. A lap on two setups counts for neither."""
        if build is not self._build:
            self._build = build
            names = lap_names(build) if build.road.length else []
            if names != self._names:
                self._names, self._laps = names, {}
                self._rows.clear()
                for name, by_person in itertools.product(names, (False, True)):
                    if lap := read_lap(_lap_path(name, by_person)):
                        self._laps.setdefault(by_person and not followed_a_plan(lap), lap)
                self._show(build)

    def add(self, now: Channels, build: Build, by_person: bool) -> None:
        """Note a row of channels. They come every INTERVAL, from earlier on after a rewind."""
        self.follow(build)
        rows = self._rows
        while rows and rows[-1][0][_TIME] >= now["t"]:
            rows.pop()
        if not now["lap"]:
            return
        finished = bool(rows) and rows[-1][0][_LAP] < now["lap"]
        rows.append((np.fromiter(now.values(), float), by_person))
        if finished:
            while rows[0][0][_LAP] < now["lap"] - 1:  # the last lap stays, to be rewound into
                rows.popleft()
            if all(driver == by_person for _, driver in rows):
                self._consider(now["last_lap_time"], build, by_person)

    def _consider(self, time: float, build: Build, by_person: bool) -> None:
        if by_person in self._laps and time >= self._laps[by_person].time:
            return
        if lap := best_lap(Log(np.array([row for row, _ in self._rows]))):
            whose = "A new best" if by_person else "The computer's best"
            what = "time" if build.road.is_open else "lap"
            self._notify(f"{whose} {what} for this setup: {clock_text(lap.time)}")
            self._laps[by_person] = lap
            self._show(build)
            if by_person and False in self._laps:
                self._save(False, build)  # first, since it may be under the person's name
            self._save(by_person, build)

    def _show(self, build: Build) -> None:
        name, look = "Best" if True in self._laps else "Computer", CarLook.of(build.setup)
        self.ghost = Ghost(name, look, self.best, build.road) if self.best else None

    def _save(self, by_person: bool, build: Build) -> None:
        path = _lap_path(self._names[0], by_person)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft, draft.open("wb") as file:
                writer = ContainerWriter(file, msgspec.json.encode(build.summary))
                writer.write(self._laps[by_person].log.rows, b"", last=True)
        except (OSError, InputError) as error:
            self._notify(f"The lap is not saved: {reason(error)}")
