"""Sliders, saving a tuned car, and reloading files: with the game's side of hard case 18."""

import os
import shutil

import pygame
import pytest
from msgspec.structs import replace

import racer
from racer.formats.library import AXLES, CAR, TIRE, TRACK
from racer.formats.sources import Sources
from racer.game.setup.files import car_file, paths_of
from racer.render.menus.rows import Slider
from tests.formats import ini_cars
from tests.game.playing import (
    VirtualDevice,
    click,
    go_to,
    hold,
    pick,
    play_for,
    settle,
    tap,
    type_text,
)


def nudge(game, label, notches=1):
    if not game.sliders:
        tap(game, pygame.K_TAB)
    go_to(game, label, game.sliders)
    for _ in range(abs(notches)):
        tap(game, pygame.K_RIGHTBRACKET if notches > 0 else pygame.K_LEFTBRACKET)
    play_for(game, 0.15)


def save_as(game, name):
    go_to(game, "Save as a new car", game.sliders)
    tap(game, pygame.K_RETURN)
    type_text(game, name)
    tap(game, pygame.K_RETURN)
    settle(game)


def test_a_parameter_moves_its_formulas_while_the_car_drives_and_the_drive_replays(start_game):
    game = start_game()
    hold(pygame.K_UP)
    nudge(game, "k_front", 5)
    car = game.sim.setup.car
    assert (car.front.spring, car.rear.spring) == (25_000, 0.95 * 25_000)
    play_for(game, 1)
    assert game.sim["speed"] > 2
    tap(game, pygame.K_DELETE)
    assert game.sim.setup.car.front.spring == 24_000
    path = game.file.recorder.path
    game.close()
    racer.verify(path, exact=True)


def test_a_pads_cross_works_the_sliders_and_not_its_usual_jobs(start_game):
    game, pad = start_game(), VirtualDevice(gamepad=True)
    game.update(0)
    for button in ("LEFTSTICK", "DPAD_DOWN", "DPAD_DOWN", "DPAD_RIGHT"):
        click(game, pad, getattr(pygame, f"CONTROLLER_BUTTON_{button}"))
    assert game.sim.setup.car.body.mass == 1020 + 75
    assert (game.page, game.sim.setup.settings.physics.tire_model) == ("compact", "auto")


@pytest.mark.parametrize("car", list(CAR.bundled()))
def test_every_slider_changes_the_car_and_the_saved_file_is_that_car(start_game, data, car):
    game = start_game({"car": car})
    tap(game, pygame.K_TAB)
    for place, row in enumerate(game.sliders.rows):
        if isinstance(row, Slider):
            before, row = game.sim.setup, game.sliders.rows[place]
            row.adjust(1 if row.value < row.most else -1)
            game.tuning.advance(1)
            assert game.sim.setup != before, (row.label, game.notices.shown)
    tuned = game.sim.setup
    save_as(game, "Mine")
    path = data / "cars" / "Mine.toml"
    saved = Sources.read().changed({"car": path}).resolve()
    axles = {a: replace(getattr(tuned.car, a), tire=getattr(saved.car, a).tire) for a in AXLES}
    assert saved.car == replace(tuned.car, name="Mine", **axles)
    usual = Sources.read().changed({"car": car}).resolve()
    for tire, name in (("front_tire", "LKY"), ("rear_tire", "LMUX")):
        before = getattr(usual, tire).mf52.get(name, 1)
        assert getattr(saved, tire).mf52[name] == pytest.approx(1.02 * before)
    comments = [
        line.partition("# ")[2] for line in CAR.bundled()[car].read_text("utf-8").split("\n")
    ]
    assert all(comment in path.read_text("utf-8") for comment in comments)
    assert (game.sim.setup.car.name, game.tuning.changed) == ("Mine", False)


def test_a_value_that_the_car_refuses_springs_back(start_game):
    game = start_game()
    nudge(game, "Gear 6", 40)
    assert "smaller than the one before" in game.notices.shown[-1]
    assert game.sliders.focused.value == game.sim.setup.car.transmission.gears[-1] < 1.29


@pytest.fixture
def files(tmp_path):
    """Return a car that extends another file, with its tire and a track."""
    (folder := tmp_path / "own").mkdir()
    shutil.copy(TIRE.bundled()["sport_205"], folder / "tire.toml")
    shutil.copy(TRACK.bundled()["flat"], folder / "track.toml")
    (folder / "base.toml").write_text('extends = "roadster"\nbrakes.torque = 5000\n')
    tires = 'front.tire = "tire.toml"\nrear.tire = "tire.toml"\n'
    (folder / "car.toml").write_text(f'extends = "base.toml"\n{tires}body.mass = 1100\n')
    return folder


@pytest.fixture
def moving(start_game, files):
    game = start_game({"car": files / "car.toml", "track": files / "track.toml"})
    game.sim.reset(speed=20)
    return game


def edit(game, path, old, new):
    """Save as editors do, through another file."""
    text = path.read_text("utf-8")
    assert old in text
    path.with_suffix(".new").write_text(text.replace(old, new, 1), "utf-8")
    os.replace(path.with_suffix(".new"), path)  # noqa: PTH105
    play_for(game, 0.6)
    settle(game)


def test_a_saved_car_finds_its_files_from_its_new_folder_and_overwrites_nothing(moving, data):
    nudge(moving, "Camber", -2)
    tuned = moving.sim.setup
    save_as(moving, "../Mine")
    assert moving.sim.setup.drives_like(tuned)
    assert moving.sim["speed"] > 19
    [path] = (data / "cars").iterdir()
    saved = path.read_bytes()
    nudge(moving, "Camber", -2)
    save_as(moving, "../Mine")
    assert "already" in moving.save_dialog.prompt.complaint
    assert path.read_bytes() == saved


def test_a_car_its_base_its_tire_and_the_track_are_reloaded_in_place_on_both_sides(moving, files):
    edit(moving, files / "car.toml", "1100", "1200")
    edit(moving, files / "base.toml", "5000", "4000")
    edit(moving, files / "tire.toml", "name = ", 'name = "Edited" # ')
    edit(moving, files / "track.toml", "name = ", "cones = [[500, 9]]\nname = ")
    assert moving.notices.shown == ["Reloaded track.toml"]
    for _ in "AB":
        setup = moving.sim.setup
        assert (setup.car.body.mass, setup.car.brakes.torque) == (1200, 4000)
        assert (setup.rear_tire.name, len(moving.sim.road.cones)) == ("Edited", 1)
        tap(moving, pygame.K_f)
    assert (moving.sim["t"], moving.sim["x"] > 40) == (pytest.approx(2.4), True)


@pytest.mark.parametrize("typo", ["mass = 12o0", "mas = 1200", "mass = 1"])
def test_a_typo_leaves_the_old_car_driving_until_it_is_mended(moving, files, typo):
    edit(moving, files / "car.toml", "mass = 1100", typo)
    assert "car.toml" in moving.notices.shown[-1]
    tap(moving, pygame.K_m)
    tap(moving, pygame.K_f)
    assert (moving.sim.setup.car.body.mass, moving.sim["speed"] > 19) == (1100, True)
    edit(moving, files / "car.toml", typo, "mass = 1300")
    assert moving.sim.setup.car.body.mass == 1300


def test_a_file_that_goes_away_changes_nothing(moving, files):
    (files / "car.toml").rename(files / "away")
    play_for(moving, 1)
    nudge(moving, "Mass")
    assert (moving.sim.setup.car.body.mass, moving.notices.shown) == (1120, [])
    play_for(moving, 1)
    (files / "car.toml").write_text((files / "away").read_text().replace("1100", "1250"))
    play_for(moving, 0.6)
    settle(moving)
    assert moving.sim.setup.car.body.mass == 1250


def test_a_slider_outlasts_a_reload_unless_its_own_value_was_edited(moving, files):
    nudge(moving, "Mass")
    nudge(moving, "Brake torque")
    edit(moving, files / "base.toml", "5000", "4000")
    car = moving.sim.setup.car
    assert (car.body.mass, car.brakes.torque) == (1120, 4000)


@pytest.mark.filterwarnings("ignore:.*Racer car")
def test_a_racer_car_is_listed_by_its_folder_and_reloaded_with_its_curve(start_game, data):
    (data / "cars").mkdir(parents=True)
    folder = ini_cars.write_car(data / "cars" / "Coupé (1968)").parent
    game = start_game()
    pick(game, "Car", "Coupé (1968) (Racer)")
    settle(game)
    before = game.sim.setup.car.engine.torque
    play_for(game, 0.6)
    halved = [(rpm, torque / 2) for rpm, torque in ini_cars.TORQUE]
    edit(game, folder / "torque.crv", *map(ini_cars.curve_text, (ini_cars.TORQUE, halved)))
    peaks = [max(torque for _, torque in at) for at in (before, game.sim.setup.car.engine.torque)]
    assert peaks[1] == pytest.approx(peaks[0] / 2)
    assert paths_of(car_file(game.sim.sources)) == {str(path) for path in folder.iterdir()}
