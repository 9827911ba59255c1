"""The best valid lap of each car, track and tire setup, which becomes the ghost."""

import contextlib
import hashlib
from collections import deque
from collections.abc import Callable
from pathlib import Path

import msgspec
import numpy as np

from racer.config.errors import InputError, reason
from racer.formats.output import replacing
from racer.game.ghost import Ghost, Lap, best_lap
from racer.game.places import laps_folder
from racer.render.overlays.history import INTERVAL
from racer.render.overlays.laps import clock_text
from racer.render.scene import CarLook, Channels
from racer.sim.build import Build
from racer.telemetry.container import ContainerWriter, read_container
from racer.telemetry.log import CHANNEL_PLACES, Log, Numbers

_LONGEST_LAP = 15 * 60  # s; a slower one is not kept
_LAP, _TIME = CHANNEL_PLACES["lap"], CHANNEL_PLACES["t"]


def lap_path(build: Build) -> Path:
    """Return where a setup's best lap is kept. The aids and the controls make no difference."""
    setup = build.setup
    tires = setup.front_tire, setup.rear_tire, setup.tire_model.name, build.method.number
    described = msgspec.json.encode((setup.car, setup.track, tires, setup.settings.environment))
    return laps_folder() / f"{hashlib.sha256(described).hexdigest()[:32]}.lap"


def read_lap(path: Path) -> Lap | None:
    with contextlib.suppress(InputError):  # a missing or damaged one is there to be beaten
        if not (stored := read_container(path)).damage:
            return best_lap(Log(stored.rows))
    return None


class BestLaps:
    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._rows: deque[Numbers] = deque(maxlen=round(_LONGEST_LAP / INTERVAL))
        self._build: Build | None = None
        self._path: Path | None = None
        self.best: Lap | None = None
        self.ghost: Ghost | None = None

    def follow(self, build: Build) -> None:
        """Take up the best lap of the setup that runs. A lap on two setups counts for neither."""
        if build is not self._build:
            self._build = build
            path = lap_path(build) if build.road.length else None
            if path != self._path:
                self._path = path
                self._rows.clear()
                self._take(read_lap(path) if path else None, build)

    def add(self, now: Channels, build: Build) -> None:
        """Note a row of channels. They come every INTERVAL, from earlier on after a rewind."""
        self.follow(build)
        rows = self._rows
        while rows and rows[-1][_TIME] >= now["t"]:
            rows.pop()
        if not now["lap"]:
            return
        finished = bool(rows) and rows[-1][_LAP] < now["lap"]
        rows.append(np.fromiter(now.values(), float))
        if finished:
            while rows[0][_LAP] < now["lap"] - 1:  # the last lap stays, to be rewound into
                rows.popleft()
            quicker = not self.best or now["last_lap_time"] < self.best.time
            if quicker and (lap := best_lap(Log(np.array(rows)))):
                what = "time" if build.road.is_open else "lap"
                self._notify(f"A new best {what} for this setup: {clock_text(lap.time)}")
                self._take(lap, build)
                self._save(lap, build)

    def _take(self, lap: Lap | None, build: Build) -> None:
        self.best = lap
        self.ghost = Ghost("Best", CarLook.of(build.setup), lap, build.road) if lap else None

    def _save(self, lap: Lap, build: Build) -> None:
        assert self._path
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as draft, draft.open("wb") as file:
                writer = ContainerWriter(file, msgspec.json.encode(build.summary))
                writer.write(lap.log.rows, b"", last=True)
        except (OSError, InputError) as error:
            self._notify(f"The lap is not saved: {reason(error)}")
