"""Playing from a script, apart from the user's own drives and best laps."""

import contextlib
import tempfile
from pathlib import Path
from unittest import mock

from racer.formats.sources import Sources
from racer.game.app import play
from racer.game.app.probe import GlProbe
from racer.game.setup.ab_setups import Pair
from racer.game.storage import paths


@contextlib.contextmanager
def game_apart(settings, computer=True, b=None):
    sources = Sources.read().changed(settings)
    probe = GlProbe() if sources.settings.get("graphics", "view") == "3d" else None
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        stack.enter_context(mock.patch.object(paths, "data_folder", lambda: Path(folder)))
        stack.enter_context(mock.patch.object(play, "say"))
        game = play.start(sources, probe, computer, b and Pair(sources, {}, b))
        for part in (game.window, game.player, game):
            stack.callback(part.close)
        yield game
