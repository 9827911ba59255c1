"""`racer drive --driver my.py:function`."""

import sys

import pygame
import pytest

from racer.config.errors import InputError
from racer.game.core.script import Script
from tests.game.playing import hold, play_for, tap

DRIVER = """import racer
times = []
def drive(sim):
    times.append(sim["t"])
    if sim["t"] > 0.995:
        {ending}
    return racer.Controls(throttle=0.5)
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(ending="pass"):
        (tmp_path / "my.py").write_text(DRIVER.format(ending=ending))
        return f"{tmp_path / 'my.py'}:drive"

    return write


@pytest.mark.parametrize("step", [0.0005, 0.002])
def test_it_is_called_at_100_hz_of_simulated_time(start_game, write, step):
    game = start_game({"physics.step": step}, script=Script(write()))
    tap(game, pygame.K_MINUS)
    play_for(game, 1)
    assert sys.modules["racer_driver"].times == pytest.approx([n / 100 for n in range(50)])
    assert game.sim["throttle"] == 0.5


@pytest.mark.parametrize(
    ("ending", "message", "traced"),
    [
        ("1 / 0", "ZeroDivisionError", True),
        ("raise SystemExit(3)", "SystemExit", True),
        ("racer.Controls(steer=2)", "steer must be", True),
        ("return", "not None", False),
        ("return racer.Controls(gear=9)", "gear must be", False),
    ],
)
def test_a_failure_hands_the_car_back_until_the_file_is_mended(
    start_game, write, capsys, ending, message, traced
):
    game = start_game(script=Script(write(ending)))
    hold(pygame.K_LEFT)
    play_for(game, 1.5)
    assert message in game.notices.shown[-1]
    assert ('my.py", line 6' in capsys.readouterr().err) == traced
    assert (game.sim["throttle"], game.sim["steer"] > 0.5) == (0, True)
    write()
    tap(game, pygame.K_c)
    play_for(game, 0.1)
    assert (game.sim["throttle"], game.sim["steer"]) == (0.5, 0)


def test_a_file_that_cannot_drive_is_bad_input(write):
    with pytest.raises(InputError, match="Did you mean 'drive'"):
        Script(write() + "r")
    with pytest.raises(InputError, match="SyntaxError"):
        Script(write("1 +"))
