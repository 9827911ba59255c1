"""The user's recorded drives: watching one, or racing against it."""

import contextlib
import time
import warnings
from functools import partial
from pathlib import Path

from racer.config.errors import InputWarning
from racer.game.actions import keep
from racer.game.app.drive_screen import DriveScreen
from racer.game.replay.ghost import Ghost
from racer.game.storage.paths import kept_folder, unkept_folder
from racer.recording.reader import Recording
from racer.render.menus.rows import Button, Heading, Link, Page, Row, Text

_MOST_LISTED = 200


def _newest(folder: Path) -> list[tuple[float, int, Path]]:
    found = []
    with contextlib.suppress(OSError):
        for path in folder.glob("*.racer"):
            with contextlib.suppress(OSError):  # another game may be pruning
                found.append((path.stat().st_mtime, path.stat().st_size, path))
    return sorted(found, reverse=True)[:_MOST_LISTED]


def _track_file(game: DriveScreen) -> str | None:
    """Return the file of a road that may have been too large to be recorded."""
    track = game.sim.setup.settings.race.track
    return track if Path(track).is_absolute() and Path(track).exists() else None


def _watch(game: DriveScreen, path: Path, unfinished: bool = False) -> None:
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # the viewer tells them
        game.file.flush()
        recording = Recording(path, _track_file(game))
    if unfinished:
        recording.damage = ""
    game.watch("This drive" if unfinished else path.stem, recording)


def _race(game: DriveScreen, path: Path) -> None:
    game.given_ghost = Ghost.load(path, _track_file(game), game.sim.build)
    game.showing_ghost = True
    game.close_menu()
    game.restart()


def _drive_page(game: DriveScreen, path: Path) -> Page:
    rows = [
        Button("Watch", lambda: game.attempt(partial(_watch, game, path)), help=str(path)),
        Button(
            "Race against it",
            lambda: game.attempt(partial(_race, game, path)),
            help="Restart, with its best lap as the ghost. It must be of this track.",
        ),
    ]
    return Page(path.stem, lambda: rows)


def recordings_page(game: DriveScreen) -> Page:
    def forget_ghost() -> None:
        game.given_ghost = None

    def rows() -> list[Row]:
        listed: list[Row] = []
        current = game.file.recorder.path if game.file.recorder else None
        if current:
            watch = partial(game.attempt, partial(_watch, game, current, unfinished=True))
            listed += [
                Button("Watch this drive", watch),
                Button("Keep this drive", partial(keep, game), help="Give it a name."),
            ]
        if game.given_ghost:
            listed.append(Button("Race your best lap again", forget_ghost))
        for heading, folder in (("Kept", kept_folder()), ("Recent", unkept_folder())):
            drives = [drive for drive in _newest(folder) if drive[2] != current]
            listed += [Heading(heading), *([] if drives else [Text("None yet")])]
            for modified, size, path in drives:
                when = time.strftime("%Y-%m-%d %H:%M", time.localtime(modified))
                label = path.stem if folder == kept_folder() else path.stem.rsplit(" ", 3)[0]
                about = f"{size / 1e6:.1f} MB. {path.name}"
                listed.append(Link(label, _drive_page(game, path), when, help=about))
        return listed

    return Page("Recordings", rows)
