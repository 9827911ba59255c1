"""Opening the viewer, on several drives or on a recording."""

from collections.abc import Sequence
from pathlib import Path

from racer.config.settings import Settings
from racer.formats.sources import Sources
from racer.game.app import play
from racer.game.app.game import Game
from racer.game.app.loading import Compiling
from racer.game.app.probe import GlProbe
from racer.game.replay.viewer import ShownDrive, Viewer
from racer.game.storage.choices import Choices
from racer.recording.reader import Recording
from racer.sim.build import Build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log


def open_viewer(
    drives: Sequence[tuple[str, Log, Build]],
    settings: Settings,
    recording: Recording | None = None,
    choices: Choices | None = None,
) -> Viewer:
    probe = GlProbe() if settings.graphics.view == "3d" else None
    window = play.open_window(settings, probe)
    # The views survey the road, the curves page runs the tires, and the car can be taken over.
    Compiling(*(build.setup for _, _, build in drives)).finish_or_quit(window)
    player = play.seat_player(settings, choices)
    return Viewer([ShownDrive(*drive) for drive in drives], window, player, Game, recording)


def open_replay(recording: Recording, settings: Settings, choices: Choices | None = None) -> Viewer:
    drive = recording.path.name, recording.log, recording.build_at(0)
    return open_viewer([drive], settings, recording, choices)


def open_log(log: Log, sources: Sources, settings: Settings, choices: Choices | None) -> Viewer:
    from racer.game.replay.logged import LogViewer

    sources = sources.changed({"track": "flat"})
    window = play.open_window(settings, GlProbe() if settings.graphics.view == "3d" else None)
    Compiling(sources.resolve()).finish_or_quit(window)
    return LogViewer(log, Simulation(config=sources), window, play.seat_player(settings, choices))


def watch(
    drives: Sequence[tuple[str, Log, Build]],
    settings: Settings,
    frames: int | None = None,
    screenshot: Path | None = None,
    choices: Choices | None = None,
) -> None:
    """Show drives, each a label, its channels and its setup, together. The first is followed."""
    play.run(open_viewer(drives, settings, None, choices), frames, screenshot)
