"""The game's own recordings: hard cases 8 and 18, keeping and pruning."""

import json
import os
import shutil
import signal
import socket

import pygame
import pytest

import racer
from racer.folders import BUNDLED
from racer.game.app import play
from racer.game.storage import drives
from racer.game.storage.paths import file_name
from racer.recording.reader import Recording
from tests.game import keyboard_drive
from tests.game.playing import holding, play_for, tap, type_text
from tests.support import run_python


def keep(game, name):
    tap(game, pygame.K_k)
    type_text(game, name)
    tap(game, pygame.K_RETURN)


def test_a_drive_with_a_pause_a_rewind_an_edit_a_swap_and_a_reset_replays(start_game, tmp_path):
    car, path = tmp_path / "mine.toml", tmp_path / "drive.racer"
    shutil.copy(next(BUNDLED.glob("cars/roadster*.toml")), car)
    game = start_game({"car": car}, b={"tire_model": "brush"}, record=path)
    holding(game, 1.5, pygame.K_UP, pygame.K_LEFT)
    tap(game, pygame.K_p)
    play_for(game, 0.5)
    tap(game, pygame.K_p)
    assert game.apply({"car.body.mass": 1200})
    holding(game, 0.5, pygame.K_UP)
    tap(game, pygame.K_f)
    holding(game, 0.5, pygame.K_UP, pygame.K_RIGHT)
    holding(game, 0.4, pygame.K_z)
    holding(game, 0.5, pygame.K_DOWN)
    tap(game, pygame.K_BACKSPACE)
    holding(game, 0.5, pygame.K_UP)
    game.close()

    recording = Recording(path)
    assert recording.log["t"][-1] == pytest.approx(3.5)
    assert recording.checkpoints[-1].state_hash == game.sim.state_hash()
    assert racer.verify(path, exact=True) == racer.verify(path, exact=True)
    car.unlink()
    result = run_python("-m", "racer", "verify", "--exact", path)
    assert result.returncode == 0, result.stderr


def test_the_script_for_the_keyboard_replay_still_drives(start_game, tmp_path):
    start_game()  # for its unseen display
    keyboard_drive.record(tmp_path / "keys.racer")
    log = racer.verify(tmp_path / "keys.racer", exact=True)
    assert log["steer"].min() < 0 < log["steer"].max()
    assert log["speed"].max() > 10


def test_a_pause_puts_all_so_far_on_disk(start_game):
    game = start_game()
    play_for(game, 0.3)
    tap(game, pygame.K_p)
    with pytest.warns(racer.InputWarning, match="cut short"):
        assert racer.Log.load(game.file.recorder.path)["t"][-1] == pytest.approx(0.3)


@pytest.mark.parametrize("ending", [None, KeyboardInterrupt, ZeroDivisionError])
def test_quitting_ctrl_c_and_errors_finish_the_file(start_game, ending):
    game = start_game()
    path, read = game.file.recorder.path, game.router.keyboard.read

    def end_soon():
        if game.sim.steps == 200:
            if ending is KeyboardInterrupt:
                signal.raise_signal(signal.SIGINT)
            elif ending:
                raise ending
            else:
                pygame.event.post(pygame.Event(pygame.QUIT))
        return read()

    game.router.keyboard.read = end_soon
    if ending:
        with pytest.raises(ending):
            play.run(game, frames=100)
    else:
        play.run(game, frames=100)
    assert 0.2 <= racer.verify(path, exact=True)["t"][-1] < 0.3


def test_keeping_finishes_one_file_and_starts_the_next(start_game, data):
    game = start_game()
    holding(game, 1, pygame.K_UP)
    tap(game, pygame.K_k)
    assert game.save_dialog.prompt.text.startswith("Roadster")
    tap(game, pygame.K_BACKSPACE)  # which edits the name, and does not restart
    play_for(game, 1)
    type_text(game, "hairpin")
    tap(game, pygame.K_RETURN)
    assert racer.verify(data / "drives" / "hairpin.racer", exact=True)["t"][-1] == 1
    play_for(game, 0.5)
    keep(game, "exit")
    later = racer.verify(data / "drives" / "exit.racer", exact=True)
    assert later["t"][-1] == 0.5
    assert later["speed"][0] > 1


def test_a_name_that_is_taken_is_asked_for_again(start_game, data):
    game = start_game()
    keep(game, "one")
    first = (data / "drives" / "one.racer").read_bytes()
    play_for(game, 0.5)
    keep(game, "one")
    game.draw()
    assert "already" in game.save_dialog.prompt.complaint
    tap(game, pygame.K_ESCAPE)
    assert (game.save_dialog, game.running) == (None, True)
    assert (data / "drives" / "one.racer").read_bytes() == first


@pytest.mark.parametrize("name", ["../up", "a/b\\c", "..hidden", "<b>\0\n", "雪" * 200])
def test_any_name_stays_one_visible_file_in_the_folder(start_game, data, name):
    keep(start_game(), name)
    (kept,) = (data / "drives").iterdir()
    assert Recording(kept).damage is None
    assert not kept.name.startswith(".")


def test_pruning_takes_the_oldest_unkept_drives_and_none_that_is_kept_or_open(start_game, data):
    game = start_game()
    keep(game, "precious")
    kept, running = data / "drives" / "precious.racer", game.file.recorder.path
    old = [data / "unkept" / f"{name}.racer" for name in "cab"]
    for age, path in enumerate([kept, running, *old]):
        if path in old:
            path.write_bytes(bytes(1_000_000))
        os.utime(path, (age, age))
    drives.prune(2.5)
    assert [path.exists() for path in old] == [False, True, True]
    drives.prune(0)
    assert set(data.rglob("*.racer")) == {kept, running, old[2]}


def test_a_long_drive_is_neither_pruned_at_once_nor_pushes_out_the_others(data):
    (data / "unkept").mkdir(parents=True)
    paths = [data / "unkept" / f"{name}.racer" for name in ("old", "long", "next")]
    for age, (path, size) in enumerate(zip(paths, (100, 3_000_000, 100), strict=True)):
        path.write_bytes(bytes(size))
        os.utime(path, (age, age))
        drives.prune(1)
        assert path.exists() and paths[0].exists()
    assert not paths[1].exists()


def test_the_game_prunes_by_the_setting(start_game, data):
    start_game().close()
    (first,) = (data / "unkept").iterdir()
    os.utime(first, (1, 1))
    start_game({"telemetry.unkept_megabytes": 0}).close()
    assert len(list((data / "unkept").iterdir())) == 1 and not first.exists()


def test_a_data_folder_that_cannot_be_made_is_only_a_notice(start_game, data):
    data.write_text("a file is in the way")
    game = start_game()
    assert "not recorded" in game.notices.shown[-1]
    tap(game, pygame.K_k)
    holding(game, 1, pygame.K_UP)
    assert game.sim["speed"] > 1


def test_each_frame_is_streamed(start_game):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(10)
        port = listener.getsockname()[1]
        play_for(start_game({"telemetry.stream": "json", "telemetry.stream_port": port}), 0.1)
        assert [json.loads(listener.recv(65536))["t"] for _ in range(2)] == [0.05, 0.1]


@pytest.mark.parametrize(
    ("typed", "stem"),
    [
        ("Nu\u0308rburg", "Nürburg"),
        ("हिन्दी", "हिन्दी"),
        ("aux", "_aux"),
        ("COM1.fast", "_COM1.fast"),
        ("console", "console"),
        ('1:02 "best"?', "1_02 _best__"),
    ],
)
def test_a_name_keeps_its_accents_and_suits_windows_too(typed, stem):
    assert file_name(typed) == f"{stem}.racer"
