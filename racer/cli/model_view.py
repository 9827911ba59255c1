"""racer model view"""

import argparse
from functools import partial

from racer.cli.model_options import read_with_changes, start_model
from racer.cli.window_options import with_window_options
from racer.config.schema import describe
from racer.config.settings import Settings
from racer.formats.sources import Sources


def execute(arguments: argparse.Namespace) -> int:
    from racer.game.app import play, window
    from racer.game.app.probe import GlProbe
    from racer.game.core.notices import say
    from racer.game.multibody.bench import Bench
    from racer.game.multibody.viewer import ModelViewer

    settings = describe(with_window_options(Sources.read(), arguments).settings, Settings)
    bench = Bench(partial(read_with_changes, arguments), partial(start_model, arguments))
    opened = window.Window(settings.graphics, GlProbe() if settings.graphics.view == "3d" else None)
    try:
        for lack in opened.missing:
            say(lack.replace("this is the plan view", "the model is drawn more plainly"))
        viewer = ModelViewer(bench, opened, settings)
        play.play(viewer, arguments.frames)
        if arguments.screenshot:
            play.save_screenshot(viewer, arguments.screenshot)
    finally:
        opened.close()
    return 0
