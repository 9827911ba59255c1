"""Opening the viewer, on several drives or on a recording."""

from collections.abc import Sequence
from pathlib import Path

from racer.config.settings import Settings
from racer.formats.sources import Sources
from racer.game import play
from racer.game.choices import Choices
from racer.game.loading import compile_or_quit, kernels_are_cached
from racer.game.probe import GlProbe
from racer.game.viewer import Drive, Viewer
from racer.sim.build import Build
from racer.sim.recording import Recording
from racer.telemetry.log import Log


def open_viewer(
    drives: Sequence[tuple[str, Log, Build]],
    settings: Settings,
    recording: Recording | None = None,
    choices: Choices | None = None,
) -> Viewer:
    probe = GlProbe() if settings.graphics.view == "3d" else None
    window = play.open_window(settings, probe)
    if not kernels_are_cached():  # the views survey the road, and the curves page runs the tires
        compile_or_quit(window, Sources.read(), drives[0][2])
    player = play.seat_player(settings, choices)
    return Viewer([Drive(*drive) for drive in drives], window, player, recording)


def open_replay(recording: Recording, settings: Settings, choices: Choices | None = None) -> Viewer:
    drive = recording.path.name, recording.log, recording.build_at(0)
    return open_viewer([drive], settings, recording, choices)


def watch(
    drives: Sequence[tuple[str, Log, Build]],
    settings: Settings,
    frames: int | None = None,
    screenshot: Path | None = None,
    choices: Choices | None = None,
) -> None:
    """Show drives, each a label, its channels and its setup, together. The first is followed."""
    play.run(open_viewer(drives, settings, None, choices), frames, screenshot)
