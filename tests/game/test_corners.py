"""Editing hardpoints while driving."""

import os

from racer.cli.main import main
from tests.game.playing import play_for, settle


def save(game, path, old, new):
    path.with_suffix(".new").write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    os.replace(path.with_suffix(".new"), path)  # noqa: PTH105
    play_for(game, 0.6)
    settle(game)


def test_a_saved_model_or_table_reaches_the_moving_car_and_a_typo_does_not(start_game, tmp_path):
    main(["init", "formula", "--out", str(tmp_path / "car.toml")])
    game = start_game({"car": tmp_path / "car.toml", "track": "flat"})
    game.sim.reset(speed=15)

    def toe_in_bump():
        return game.sim.build.spec["linkage"]["tan_toe"][0, ::2, -1].tolist()

    front, rear = toe_in_bump()
    save(game, tmp_path / "car_corner.yaml", "0.591, 0.180", "0.591, 0.190")
    assert toe_in_bump()[0] < front - 0.01 and toe_in_bump()[1] == rear
    save(game, tmp_path / "car_rear.csv", "-1640,550,160", "-1640,550,170")
    assert toe_in_bump()[1] > rear + 0.01
    assert game.notices.shown[-1] == "Reloaded car_rear.csv"
    good = toe_in_bump()
    save(game, tmp_path / "car_rear.csv", "550,170", "550,17o")
    assert "car_rear.csv, line 11" in game.notices.shown[-1]
    assert toe_in_bump() == good and game.sim["speed"] > 10
