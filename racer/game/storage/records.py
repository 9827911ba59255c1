"""Your records: the best score in each challenge and the best lap of each track, by setup."""

import contextlib
import datetime
import functools
import hashlib
import math
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from racer.config.challenge import Challenge
from racer.config.errors import InputError
from racer.formats.challenges import bundled_challenges
from racer.game.storage import paths
from racer.game.storage.best_laps import followed_a_plan, read_lap
from racer.game.storage.stored import StoredFile
from racer.lab.challenges.references import is_better
from racer.render.overlays.laps import clock_text
from racer.sim.build import Build
from racer.telemetry.container import read_container


class Record(msgspec.Struct, frozen=True):
    """A row of records.toml. Its keys are part of that file's format."""

    score: float  # s, or m of a drift
    goal: Literal["laps", "stop", "drift"] = "laps"
    medal: Literal["", "bronze", "silver", "gold"] = ""
    date: str = ""
    car: str = ""
    tire: str = ""
    tire_model: str = ""
    method: str = ""

    def __post_init__(self) -> None:
        if not 0 <= self.score < math.inf:
            raise ValueError("the score must be a positive number")


class Listed(NamedTuple):
    of: str  # the challenge or the track
    record: Record


def score_text(goal: str, score: float) -> str:
    if goal == "drift":
        return f"{score:.1f} m"
    return clock_text(score) if score >= 60 else f"{score:.{2 if goal == 'stop' else 3}f} s"


def _title(challenge: Challenge) -> str:
    """One of your own is another challenge whenever its rules change."""
    if challenge in bundled_challenges():
        return challenge.name
    rules = msgspec.structs.replace(challenge, description="", medals=(1, 1, 1))
    return f"{challenge.name} ({hashlib.sha256(msgspec.json.encode(rules)).hexdigest()[:6]})"


class Records:
    """Each keeps the medal that it earned on the day."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._path, self._notify = paths.records_file(), notify
        self._unsaved: dict[tuple[str, str], Record] = {}

    def of_challenges(self) -> list[Listed]:
        return [Listed(title, record) for (title, _), record in sorted(self._read().items())]

    def of(self, challenge: Challenge) -> list[Record]:
        """Return the best first."""
        found = (record for title, record in self.of_challenges() if title == _title(challenge))
        return sorted(found, key=lambda record: record.score, reverse=challenge.goal == "drift")

    def note(self, challenge: Challenge, build: Build, score: float, medal: str) -> bool:
        """Keep a score if it is the best on its setup, and say whether it was."""
        key = _title(challenge), f"{build.setup.tire_model.key} {build.method.choice}"
        if (old := self._read().get(key)) and not is_better(challenge, score, old.score):
            return False
        values = build.summary | {"score": score, "goal": challenge.goal, "medal": medal}
        record = msgspec.convert(values | {"date": str(datetime.date.today())}, Record)
        self._unsaved[key] = record  # so that it stands for this game, if the disk fails
        (file := StoredFile(self._path, self._notify)).set(key, msgspec.to_builtins(record))
        file.save()
        return True

    def _read(self) -> dict[tuple[str, str], Record]:
        """Read it each time, since another game may have written to it."""
        file, found = StoredFile(self._path, self._notify), dict(self._unsaved)
        for title in file.table().keys() - {"format"}:
            for setup, values in file.table(title).items():
                try:
                    found[title, setup] = msgspec.convert(values, Record)
                except msgspec.ValidationError as error:
                    file.pass_over((title, setup), error)
        return found


@functools.cache
def _lap_entry(path: Path, modified: float) -> Listed | None:
    with contextlib.suppress(InputError, msgspec.MsgspecError, KeyError):
        if (lap := read_lap(path)) and not followed_a_plan(lap):
            setup = msgspec.json.decode(read_container(path).header, type=dict[str, str])
            when = str(datetime.date.fromtimestamp(modified))
            return Listed(
                setup["track"], msgspec.convert(setup | {"score": lap.time, "date": when}, Record)
            )
    return None


def best_laps() -> list[Listed]:
    """Return the person's, by track and then from the quickest."""
    found = []
    for path in paths.laps_folder().glob("*.lap"):
        with contextlib.suppress(OSError):
            if ".computer" not in path.suffixes:
                found.append(_lap_entry(path, path.stat().st_mtime))
    return sorted(filter(None, found), key=lambda entry: (entry.of, entry.record.score))
