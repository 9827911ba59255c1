"""The car, tire, track and Python files behind a setup, and noticing when one is saved."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from racer.config.document import Document, Key
from racer.formats.library import AERO_MAP, CAR, CAR_PARTS, MAP_TABLE, TIRE, TRACK, Kind
from racer.formats.sources import Sources
from racer.formats.user_code import reference_of
from racer.physics.tire.interface import TireModel

TUNED = "a slider"  # the origin of the tuning sliders' changes, as messages name it
_LOOK_EVERY = 0.25  # s
_RECORDED = ("recorded", "recorded front", "recorded rear")  # parts of a drive that was taken over
_PLACE = re.compile(r"(, line \d+)?( \([^/\\()]*\))?$")  # after a file's name, in an origin

Stamp = tuple[int, int] | None


def car_file(sources: Sources) -> Document:
    """Return the car as it was read, with no changes. The sources must have been resolved."""
    return sources.files[CAR, sources.settings.get("race", "car")]


def files_in_use(sources: Sources) -> dict[tuple[Kind, str], Document]:
    named = {(kind, sources.settings.get("race", kind.noun)) for kind in (CAR, TRACK, TIRE)}
    if car := sources.files.get((CAR, sources.settings.get("race", "car"))):
        for key, kind in (CAR_PARTS | {MAP_TABLE: AERO_MAP}).items():
            changed, _ = sources.changes.get(("car", *key), (None, ""))
            named.add((kind, changed or car.get(*key)))
    return {at: document for at, document in sources.files.items() if at in named}


def paths_of(document: Document) -> set[str]:
    """Return its file, those that it extends, and the curves beside any Racer car among them."""
    paths = {document.source, *(_PLACE.sub("", place) for place in document.origins.values())}
    cars = [Path(path) for path in paths if path.lower().endswith(".ini")]
    return paths | {str(curve) for car in cars for curve in car.parent.glob("*.[cC][rR][vV]")}


def without_changes(sources: Sources, drop: Callable[[Key, str], bool]) -> Sources:
    """`drop` gets each change's key and origin."""
    kept = {key: change for key, change in sources.changes.items() if not drop(key, change[1])}
    return replace(sources, changes=kept, files=files_in_use(sources))


def read_again(sources: Sources, paths: Collection[str]) -> Sources:
    kept = {
        at: file for at, file in files_in_use(sources).items() if paths_of(file).isdisjoint(paths)
    }
    saved = {key: name for key, name in code_in_use(sources).items() if _file_of(name) in paths}
    return replace(sources, files=kept).changed(saved)


def code_in_use(sources: Sources) -> dict[str, str]:
    """Return the FILE.py:NAME of the user's own model and method, by the key that picks each."""
    names = {isinstance(part, TireModel): reference_of(part) for part in sources.users_parts()}
    return {"tire_model" if model else "method": name for model, name in names.items() if name}


def _file_of(reference: str) -> str:
    return reference.rpartition(":")[0]


def stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116  # a Path would cost more than the call
    except OSError:
        return None  # an editor may be replacing it
    return status.st_mtime_ns, status.st_size


class FileWatch:
    def __init__(self, *sides: Sources) -> None:
        self._read: dict[str, Stamp] = {}  # as each was when it was last read or tried
        self._seen: dict[str, Stamp] = {}
        self._waited = 0.0
        self._follow(sides)

    def saved(self, seconds: float, *sides: Sources) -> list[str]:
        """Return the files that have changed and then kept still, and so are written in full."""
        self._waited += seconds
        if self._waited < _LOOK_EVERY:
            return []
        self._waited = 0.0
        if any(now is not then for now, then in zip(sides, self._sides, strict=True)):
            self._follow(sides)
        before, self._seen = self._seen, {path: stamp(path) for path in self._read}
        settled = {path: now for path, now in self._seen.items() if now and now == before.get(path)}
        saved = sorted(path for path, now in settled.items() if now != self._read[path])
        self._read |= settled
        return saved

    def _follow(self, sides: tuple[Sources, ...]) -> None:
        self._sides = sides
        in_use = (item for sources in sides for item in files_in_use(sources).items())
        documents = (file for (_, name), file in in_use if name not in _RECORDED)
        paths = set().union(*map(paths_of, documents))
        paths |= {_file_of(name) for sources in sides for name in code_in_use(sources).values()}
        self._read = {path: self._read.get(path) or stamp(path) for path in paths}
