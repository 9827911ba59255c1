"""Lessons, the twin, and choosing and tuning A and B at the wheel."""

import re

import numpy as np
import pygame
import pytest

from racer import InputError
from racer.cli.main import main
from racer.formats.lessons import BUNDLED_LESSONS, LESSON, read_lesson
from racer.game.core.twin import FURTHEST, apart
from racer.render.overlays import style
from tests.game.playing import hold, holding, pick, play_for, settle, tap

# What each must show when it drives itself, by far more than a reader could miss.
EFFECTS = {
    "friction_circle": lambda f: f["left"] < 0.25 * f["turning"],
    "methods_8_and_3": lambda f: f["gap"] > 500 and f["apart"] > 2,
    "no_combined_slip": lambda f: f["theirs"] > 5 * f["yours"] and f["apart"] > 4,
    "load_sensitivity": lambda f: f["outer"] < 0.9 * f["inner"] and f["apart"] > 1.5,
    "relaxation": lambda f: f["gap"] > 1000,
    "contact_patch": lambda f: f["late"] > f["early"] + 40,
    "overheating": lambda f: f["rear"] > f["front"] + 50 and f["grip"] < 85,
}


def choose(game, *labels):
    pick(game, *labels)
    settle(game)


def finish(game):
    while not game.lesson_outcome:
        game.update(0.1)
    return game.lesson_outcome


def test_every_bundled_lesson_is_listed():
    assert {*BUNDLED_LESSONS} == LESSON.bundled().keys() == EFFECTS.keys()


@pytest.mark.parametrize("name", BUNDLED_LESSONS)
def test_a_lesson_shows_its_effect_and_does_not_claim_it_of_an_idle_driver(start_game, name):
    game, lesson = start_game(), read_lesson(name)
    for watching in (True, False):
        game.close_menu()
        game.begin_lesson(lesson, watching)
        game.changer.finish()
        shown, text, figures = finish(game)
        assert shown == EFFECTS[name](figures) == watching
        assert game.menu.rows[1].label == text and len(re.findall(r"\.( |$)", text)) == 2
        game.draw()


def test_8_against_3_is_four_keys_from_the_first_start_and_can_be_seen(start_game):
    game = start_game({"graphics.width": 1280, "graphics.height": 720})
    game.welcome()
    assert "lessons" in game.notices.shown[-1]
    for key in (pygame.K_i, pygame.K_DOWN, pygame.K_RETURN, pygame.K_RETURN):
        tap(game, key)
    game.changer.finish()
    assert (game.sim.build.method.number, game.sides.twin.build.method.number) == (8, 3)
    play_for(game, 2)
    hold(pygame.K_DOWN)
    play_for(game, 2.5)
    game.frame(0.05)
    panel = pygame.surfarray.array3d(game.window.canvas.image())[:400, 200:590]
    tips = [np.argwhere((panel == colour).all(-1)) for colour in (style.GRIPPING, style.SHADOW)]
    a, b = (points[points[:, 1] > points[:, 1].max() - 10].mean(0) for points in tips)
    assert np.hypot(*(a - b)) > 15
    assert finish(game).shown
    (later := start_game()).welcome()
    assert not any("lessons" in notice for notice in later.notices.shown)


def test_a_lesson_keeps_its_setup_and_gives_the_users_own_back(start_game):
    game = start_game({"car": "hatch", "car.body.mass": 1500}, b={"method": 0})
    own, page = game.sim.setup, game.page
    tap(game, pygame.K_i)
    choose(game, "No combined slip at all", "Watch it")
    lessons = game.sim.setup
    for key in (pygame.K_m, pygame.K_1, pygame.K_f, pygame.K_TAB):
        tap(game, key)
    assert game.sim.setup is lessons and lessons.car.name == "Roadster" and not game.sliders
    finish(game)
    choose(game, "Back to your own drive")
    assert game.sim.setup == own and (game.page, game.pace, game.lesson) == (page, 1, None)
    assert game.sides.idle_build.method.number == 0 and game.sim.shadow_channels()
    assert start_game().sim.setup.settings.aids.abs


def test_the_command_plays_a_users_lesson_and_refuses_a_mistaken_one(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    text = LESSON.bundled()["load_sensitivity"].read_text("utf-8")
    (path := tmp_path / "mine.toml").write_text(text.replace("0.6, 5]", "0.6, 2]"), "utf-8")
    assert main(["lesson", str(path), "--watch", "--view", "plan", "--frames", "125"]) == 0
    assert "times the inner one's load" in capsys.readouterr().out
    for old, new, message in (
        ("fz_fr / fz_fl", "fz_fr / fz_lf", "unknown name 'fz_lf'"),
        ("{outer} against", "{outr} against", "no figure 'outr'"),
        ("tire.PDX2=0", "tire_model=mine.py:mine", "code runs only"),
    ):
        path.write_text(text.replace(old, new), "utf-8")
        assert main(["lesson", str(path)]) == 2 and message in capsys.readouterr().err
    with pytest.raises(InputError, match="Did you mean 'relaxation'"):
        read_lesson("relaxing")


@pytest.mark.parametrize("computer", [False, True])
def test_a_twin_of_the_same_setup_stays_on_the_car(start_game, computer):
    game = start_game({"track": "club"}, b={"car.name": "Twin"}, computer_drives=computer)
    tap(game, pygame.K_y)
    hold(pygame.K_UP)
    play_for(game, 3)
    holding(game, 0.5, pygame.K_LEFT)
    assert game.sim["speed"] > 8
    assert apart(game.sim.channels(), game.sides.twin.channels())[0] < 0.01


def test_a_twin_is_put_back_at_a_key_and_once_it_has_strayed(start_game):
    game = start_game(b={"car.body.mass": 2000})
    tap(game, pygame.K_y)
    hold(pygame.K_UP)

    def distance():
        return apart(game.sim.channels(), game.sides.twin.channels())[0]

    play_for(game, 3)
    assert 3 < distance() < FURTHEST
    tap(game, pygame.K_u)
    assert distance() < 0.1
    distances = []
    for _ in range(60):
        play_for(game, 0.1)
        distances.append(distance())
    assert FURTHEST - 1 < max(distances) < FURTHEST + 0.5 and distances[-1] < max(distances)


def test_the_method_key_leads_to_3_and_a_flip_leaves_no_notice_of_the_other_side(start_game):
    game = start_game()
    tap(game, pygame.K_m)
    assert game.sim.build.method.number == 3
    tap(game, pygame.K_f)
    assert game.sim.build.method.number == 8
    assert not any("Method" in notice for notice in game.notices.shown)


def test_b_is_chosen_from_the_menu_and_a_stays(start_game):
    game = start_game()
    before = game.sim.setup
    tap(game, pygame.K_ESCAPE)
    choose(game, "A against B", "Twin")
    for _ in range(9):
        tap(game, pygame.K_DOWN)
    choose(game, "Tire model", "Dugoff")
    assert game.sides.twin.build.summary["tire_model"] == "dugoff" and game.sim.setup is before


@pytest.mark.parametrize("model", ["mf52", "brush", "pacejka89"])
def test_the_tires_sliders_change_one_axle_and_are_saved_with_the_car(start_game, model):
    game = start_game({"tire_model": model})

    def traits():
        forces = [tire.forces(3200) for tire in game.sim.build.tires]
        return np.array([(f.peak_x, f.peak_y, f.stiffness_x, f.stiffness_y) for f in forces])

    before = traits()
    tap(game, pygame.K_TAB)
    for label in ("Grip across", "Slip stiffness", "Cornering stiffness"):
        next(row for row in game.sliders.rows if row.label == label).change(0.8)
        game.tuning.advance(1)
    tuned = traits()
    assert tuned / before == pytest.approx(np.array([[1, 0.8, 0.8, 0.8], [1] * 4]), abs=0.04)
    game.tuning.save("Mine")
    game.changer.finish()
    assert not game.tuning.changed and traits() == pytest.approx(tuned)
    game = start_game()
    assert traits() == pytest.approx(tuned)


def test_the_patch_has_its_pressure_in_a_rewind(start_game):
    game = start_game()
    play_for(game, 1)
    hold(pygame.K_z)
    play_for(game, 0.1)
    patch = game._picture()[1].contact_patch("fl")
    assert game.rewind.under_way
    assert patch.force[:, 2].sum() == pytest.approx(game.sim["fz_fl"], rel=0.01)


def test_the_menu_turns_on_heat_and_rain_for_both_sides(start_game):
    game = start_game({"graphics.overlays": "condition"}, b={"method": 3})
    game.draw()
    tap(game, pygame.K_ESCAPE)
    choose(game, "Condition and weather", "Heat and wear")
    rows = {row.label: row for row in game.menu.rows}
    rows["Cold pressure, rear"].change(180)
    rows["Standing water"].change(0.5)
    game.close_menu()
    play_for(game, 0.5)
    game.draw()
    assert (game.sim["pressure_fl"], game.sim["pressure_rl"]) == pytest.approx((220e3, 180e3), 0.01)
    assert game.sim["water_depth_fl"] == 0.0005 and game.sim["grip_left_fl"] < 0.8
    assert game.sides.idle_build.setup.settings.physics.tire_condition
