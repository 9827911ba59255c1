"""The menus, and what they remember."""

import pygame
import pytest

import racer
from racer.folders import config_folder
from racer.formats.library import TRACK
from racer.formats.sources import Sources
from racer.game.storage.choices import Choices
from racer.render.menus import drawing
from racer.render.menus.rows import Link
from racer.render.overlays.hud import scale_for
from tests.game.playing import (
    VirtualDevice,
    bound_wheel,
    click,
    go_to,
    holding,
    leave_menu,
    pick,
    play_for,
    settle,
    sweep,
    tap,
)
from tests.support import ENCODINGS


@pytest.fixture
def config():
    config_folder().mkdir()
    return config_folder()


def test_the_menu_stops_the_car_and_every_page_can_be_drawn(start_game):
    game = start_game()
    bound_wheel(game)
    holding(game, 0.5, pygame.K_UP)
    tap(game, pygame.K_ESCAPE)
    titles = []

    def visit():
        titles.append(game.menu.page.title)
        game.frame(0.05)
        for link in [row for row in game.menu.rows if isinstance(row, Link)]:
            game.menu.open(link.page)
            visit()
            game.menu.back()

    visit()
    wanted = "Car Track Tire Aids Recordings Controls Graphics Sound Keys Wheel Steering"
    assert {*wanted.split(), "Tire model", "Combined-slip method"} <= set(titles)
    assert game.sim.steps == 500


def test_every_kind_of_choice_takes_effect_and_is_there_at_the_next_start(start_game):
    game = start_game()
    for path in (
        ("Car", "Hatch"), ("Tire", Sources.read().tire("sport_205").name),
        ("Tire model", "Magic Formula 5.2"),
        ("Method", "Slip vector (3)"), ("Aids", "ABS"), ("Aids", "Steering aid"),
        ("Graphics", "Camera"),
    ):  # fmt: skip
        pick(game, *path)
        settle(game)
        leave_menu(game)
    pick(game, "Sound")
    go_to(game, "Wind")
    tap(game, pygame.K_LEFT)
    for each in (game, start_game()):
        setup, own = each.sim.setup, each.settings
        assert (setup.car.name, setup.settings.race.tire) == ("Hatch", "sport_205")
        assert (setup.tire_model.name, each.sim.build.method.number) == ("mf52", 3)
        assert (setup.settings.aids.abs, own.controls.steering_aid) == (False, False)
        assert (own.graphics.camera, own.audio.wind) == ("bonnet", 0.95)


def test_a_pad_alone_or_a_wheels_hat_or_the_mouse_works_the_menu(start_game):
    game, pad, wheel = start_game(), VirtualDevice(gamepad=True), VirtualDevice()
    game.update(0)
    click(game, pad, pygame.CONTROLLER_BUTTON_START)
    car = [row.label for row in game.menu.rows].index("Car")
    for _ in range(car - 2):  # a heading stands before it
        click(game, pad, pygame.CONTROLLER_BUTTON_DPAD_DOWN)
    sweep(game, pad, pygame.CONTROLLER_AXIS_LEFTY, 0.7, 1, 0)
    click(game, pad, pygame.CONTROLLER_BUTTON_A)
    assert game.menu.page.title == "Car"
    click(game, pad, pygame.CONTROLLER_BUTTON_B)
    for bits in (pygame.HAT_DOWN, pygame.HAT_CENTERED):
        wheel.tilt_hat(bits)
        game.update(0)
    click(game, wheel, 0)
    assert game.menu.page.title == "Track"
    click(game, pad, pygame.CONTROLLER_BUTTON_START)
    assert (game.menu, game.autopilot.wanted) == (None, False)

    tap(game, pygame.K_ESCAPE)
    game.draw()
    scale, top = scale_for((640, 360)), dict(drawing.placed(game.menu.rows, 0, 500))[car]
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(50, scale * (top + 9)), button=1))
    game.update(0)
    assert game.menu.page.title == "Car"


def test_a_key_is_rebound_and_leaves_its_old_job(start_game):
    game = start_game()
    pick(game, "Controls", "Keys", "Throttle")
    tap(game, pygame.K_p)
    assert "no longer does: Pause" in game.notices.shown[-1]
    game = start_game()
    holding(game, 0.5, pygame.K_UP)
    assert game.sim["throttle"] == 0
    holding(game, 0.5, pygame.K_p)
    assert (game.sim["throttle"], game.paused) == (1, False)
    assert ("P", "Throttle") in game.player.keys.listed
    pick(game, "Controls", "Keys")
    tap(game, pygame.K_DELETE)
    game = start_game()
    tap(game, pygame.K_p)
    assert game.paused


@pytest.mark.parametrize("track", list(TRACK.bundled()))
def test_each_track_is_chosen_in_a_drive_and_both_recordings_replay(start_game, track):
    game = start_game({"track.road.slope": [0.1, 0]})
    holding(game, 0.5, pygame.K_UP)
    first = game.file.recorder.path
    game.changer.choose_part("track", track)
    settle(game)
    assert game.sim.state_hash() == racer.Simulation(track=track).state_hash()
    holding(game, 1, pygame.K_UP)
    tap(game, pygame.K_f)
    game.frame(0.05)
    assert game.sim.setup.track == Sources.read().changed({"track": track}).resolve().track
    second = game.file.recorder.path
    game.close()
    assert first != second
    for path in (first, second):
        racer.verify(path, exact=True)


def test_a_file_is_opened_by_browsing_and_a_bad_one_changes_nothing(
    start_game, tmp_path, monkeypatch
):
    (folder := tmp_path / "garage").mkdir()
    (folder / "bad.toml").write_text("[body]\nmas = 1")
    (folder / "mine.toml").write_text('extends = "hatch"')
    monkeypatch.chdir(tmp_path)
    game = start_game()
    pick(game, "Car", "Open a file", "garage", "bad")
    settle(game)
    assert "bad.toml" in game.notices.shown[-1]
    assert game.sim.setup.car.name == "Roadster"
    pick(game, "mine")
    settle(game)
    assert start_game().sim.setup.car.name == "mine"
    (folder / "mine.toml").unlink()
    game = start_game()
    assert game.sim.setup.car.name == "Roadster"
    assert "race.car is not used" in game.notices.shown[0]


def test_a_drive_is_watched_from_the_menu_and_then_driven_on(start_game):
    game = start_game()
    holding(game, 1, pygame.K_UP)
    pick(game, "Recordings", "Watch this drive")
    viewer = game.successor()
    assert (game.running, viewer.end, viewer.notices.shown) == (False, 1, [])
    play_for(viewer, 0.5)
    pick(viewer, "Back to your drive")
    assert viewer.successor() is game
    leave_menu(game)
    play_for(game, 0.5)
    assert (game.running, game.sim.steps, game.file.recorder.clock) == (True, 1500, 1500)


def test_a_drive_that_has_not_begun_can_be_watched(start_game):
    pick(game := start_game(), "Recordings", "Watch this drive")
    (viewer := game.successor()).frame(0.05)
    assert viewer.end == 0


def test_a_kept_drive_becomes_the_ghost_and_a_damaged_one_is_a_notice(start_game, data):
    game = start_game()
    holding(game, 1, pygame.K_UP)
    game.file.keep("Launch")
    (data / "drives" / "Broken.racer").write_bytes(b"not a drive")
    pick(game, "Recordings", "Broken", "Watch")
    assert game.running
    assert "Broken.racer" in game.notices.shown[-1]
    tap(game, pygame.K_ESCAPE)
    pick(game, "Launch", "Race against it")
    play_for(game, 1)
    assert game.ghost.cars(game.stepper.now)[0].channels["x"] > game.sim["x"] + 0.2


def recalled(config, *files, flags=None, given=None):
    sources = Sources.read(files).changed(flags or {}, "--set")
    choices = Choices(config)
    return choices, choices.recall(sources, given and str(given), False).resolve().settings


def test_the_later_of_a_choice_and_an_edit_of_the_settings_wins_and_flags_always_do(config):
    file = config / "racer.toml"
    file.write_text('race.car = "hatch"')
    choices, _ = recalled(config, file)
    choices.remember({"race.car": "gt", "race.tire": "sport_205"})
    choices.file.save()
    assert recalled(config, file)[1].race.car == "gt"
    assert recalled(config, file, given=file)[1].race.car == "hatch"
    race = recalled(config, file, flags={"car": "formula"})[1].race
    assert (race.car, race.tire) == ("formula", "")
    file.write_text('race.car = "rally"')
    assert recalled(config, file)[1].race.car == "rally"


# As the first version wrote them. Every later one must keep reading these.
CHOICES_1 = """format = 1
[chosen]
"race.car" = "hatch"  # é
"graphics.seat" = [0.1, 0.0]
[instead_of]
"""
BINDINGS_1 = """format = 1
[keys]
throttle = ["I", "Keypad 8"]
[devices."Wheel (1209:0001, 4 axes, 15 buttons)"]
steer = {input = "Axis 0", full = -1.0, opposite = 1.0}
brake = {input = "Axis 2", rest = 1.0, full = -1.0, dead_zone = 0.03, saturation = 0.98}
shift_up = {input = "Button 4"}
wheel = {direct = true, rotation_deg = 540.0, force_direction = 1}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "latin-1"])
def test_files_of_the_first_format_open_and_keep_comments_and_unknown_keys(
    start_game, config, encoding
):
    later = 'horn = {input = "Button 9"}\n'
    (config / "choices.toml").write_bytes(ENCODINGS[encoding](CHOICES_1))
    (config / "bindings.toml").write_bytes(ENCODINGS[encoding](BINDINGS_1 + later))
    game, wheel = start_game(), VirtualDevice()
    assert (game.sim.setup.car.name, game.settings.graphics.seat) == ("Hatch", (0.1, 0))
    sweep(game, wheel, 2, 1, -1)
    holding(game, 0.5, pygame.K_KP8)
    assert (game.sim["throttle"], game.sim["brake"]) == (1, 1)
    tap(game, pygame.K_b)
    game.player.devices.wheel.profile.set_wheel(rotation_deg=900)
    game.player.save()
    assert "# é" in (config / "choices.toml").read_text("utf-8")
    assert later in (config / "bindings.toml").read_text("utf-8")


@pytest.mark.parametrize("name", ["choices", "bindings"])
@pytest.mark.parametrize(
    "damage",
    [b"format = 1\n[keys", b"", b"\0\0\0\0\0\0\0", b"format = 1\nkeys = 3\nchosen = 3"],
)
def test_a_damaged_file_gets_a_notice_and_is_set_aside_when_there_is_more_to_store(
    start_game, config, name, damage
):
    (path := config / f"{name}.toml").write_bytes(damage)
    game = start_game()
    game.player.save()
    assert str(path) in game.notices.shown[0]
    assert path.read_bytes() == damage
    tap(game, pygame.K_b)
    game.player.keys.bind("throttle", pygame.K_i)
    game.player.save()
    assert "is kept as" in game.notices.shown[-1]
    assert (config / f"{name}.damaged-1.toml").read_bytes() == damage
    game = start_game()
    assert (game.player.keys.label("throttle"), game.settings.graphics.camera) == ("I", "bonnet")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("rest = 1.0", "rest = -1.0"), ("rest = 1.0", "rest = nan"), ("540.0", "0"),
        ("opposite = 1.0", "opposite = -0.5"), ('"I"', '"No such key"'), ('["I", "Keypad 8"]', "7"),
        ('"hatch"', "3"), ("graphics.seat", "graphics.sate"), ("[0.1, 0.0]", "[9, 9]"),
    ],
)  # fmt: skip
def test_one_bad_entry_gets_a_notice_and_the_rest_are_used(start_game, config, capsys, old, new):
    (config / "choices.toml").write_text(CHOICES_1.replace(old, new), "utf-8")
    (config / "bindings.toml").write_text(BINDINGS_1.replace(old, new), "utf-8")
    game, _ = start_game(), VirtualDevice()
    play_for(game, 0.1)
    assert capsys.readouterr().err.count("is not used") == 1
    assert "shift_up" in next(iter(game.player.devices)).profile.bindings
    assert game.sim.setup.car.name == "Hatch" or game.settings.graphics.seat == (0.1, 0)


def test_a_later_format_is_neither_used_nor_written(start_game, config):
    (path := config / "choices.toml").write_text(text := CHOICES_1.replace("= 1", "= 2"), "utf-8")
    game = start_game()
    tap(game, pygame.K_b)
    game.player.save()
    assert (game.sim.setup.car.name, path.read_text("utf-8")) == ("Roadster", text)
    assert "later version" in game.notices.shown[-1]


def test_a_folder_that_cannot_be_written_is_only_a_notice(start_game):
    config_folder().write_text("a file, where the folder should be")
    game = start_game()
    tap(game, pygame.K_b)
    play_for(game, 1)
    assert "not remembered" in game.notices.shown[-1]
    assert game.settings.graphics.camera == "bonnet"


def test_the_computers_plan_does_not_outlast_its_track(start_game):
    game = start_game({"track": "club"}, computer_drives=True)
    game.changer.choose_part("track", "flat")
    settle(game)
    assert (game.autopilot.plan, "needs a circuit" in game.notices.shown[-1]) == (None, True)
