"""Watching a logger's file."""

import math

import numpy as np
import pytest

from racer.cli.main import main
from racer.game.app import play
from tests.formats.loggers import figure_of_eight, write_csv


@pytest.mark.usefixtures("start_game")
def test_it_shows_the_logs_own_channels_and_no_others(tmp_path, monkeypatch):
    drive, viewers = figure_of_eight(0.5), []
    drive["ay"][100:200] = np.nan
    path = write_csv(
        tmp_path / "a.csv", {name: drive[name] for name in ("t", "x", "y", "speed", "ay")}
    )
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(play, "run", lambda viewer, *_: viewers.append(viewer))
    assert main(["replay", str(path), "--view", "plan"]) == 0
    (viewer,) = viewers
    viewer.seek(7)
    viewer.draw()
    speed, ay = (readout := viewer._picture()[1]).logged
    assert speed.value == pytest.approx(3.6 * drive["speed"][140]) and math.isnan(ay.value)
    pose = [readout.channels[name] for name in ("x", "y", "yaw")]
    assert pose == pytest.approx([drive[name][140] for name in ("x", "y", "yaw")], abs=0.15)
    viewer.player.close()
