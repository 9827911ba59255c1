"""`racer replay`, and the same viewer with several cars."""

import re

import numpy as np
import pygame
import pytest

import racer
from racer.cli.main import main
from racer.formats.sources import Sources
from racer.game.replay import open
from racer.game.replay.viewer import VIEWER_ACTIONS
from racer.physics.channels import CHANNEL_NAMES
from racer.recording.reader import Recording
from racer.render.overlays.pages import PAGES
from tests.game.playing import holding, play_for, tap
from tests.support import ROOT, lacking


def settings(view="plan"):
    return Sources.read().changed({"graphics.view": view, "audio.volume": 0}).resolve().settings


@pytest.fixture
def path(start_game, tmp_path):
    """Return four seconds that run over a cone, with a change of method half way."""
    game = start_game({"track.cones": [[100, 50], [8, 0]]}, record=tmp_path / "drive.racer")
    holding(game, 2, pygame.K_UP)
    tap(game, pygame.K_f)
    holding(game, 2, pygame.K_UP)
    game.close()
    return tmp_path / "drive.racer"


@pytest.fixture
def viewer(path):
    return open.open_replay(Recording(path), settings())


def test_it_plays_pauses_steps_and_slows(viewer):
    play_for(viewer, 1)
    tap(viewer, pygame.K_SPACE)
    play_for(viewer, 1)
    assert viewer.time == pytest.approx(1)
    for key in (pygame.K_PERIOD, pygame.K_PERIOD, pygame.K_COMMA):
        tap(viewer, key)
    assert viewer.time == pytest.approx(1.01)
    for key in (pygame.K_DOWN, pygame.K_DOWN, pygame.K_SPACE):
        tap(viewer, key)
    play_for(viewer, 1)
    assert viewer.time == pytest.approx(1.26)
    tap(viewer, pygame.K_END)
    assert (viewer.time, viewer.paused) == (4, True)
    tap(viewer, pygame.K_SPACE)
    assert (viewer.time, viewer.paused) == (0, False)


def test_keys_and_the_mouse_scrub(viewer):
    holding(viewer, 0.6, pygame.K_RIGHT)
    holding(viewer, 0.2, pygame.K_LEFT)
    assert viewer.time == pytest.approx(2)
    for kind, place, time in (
        (pygame.MOUSEBUTTONDOWN, (334, 400), 2),
        (pygame.MOUSEBUTTONDOWN, (487, 78), 1),
        (pygame.MOUSEMOTION, (1200, 300), 4),
        (pygame.MOUSEBUTTONUP, (1200, 300), 4),
        (pygame.MOUSEMOTION, (640, 78), 4),
    ):
        pygame.event.post(pygame.Event(kind, pos=place, button=pygame.BUTTON_LEFT))
        viewer.update(0)
        assert viewer.time == pytest.approx(time)


def test_it_shows_the_setup_cones_and_traces_of_the_moment_on_every_page(viewer):
    for time, method, fallen in ((3.9, 3, [False, True]), (0.5, 8, [False, False])):
        viewer.seek(time)
        scene, readout = viewer._picture()
        assert readout.method.number == method
        assert ((scene.cones["hit"] > 0) & (scene.cones["hit"] <= time)).tolist() == fallen
        assert readout.history["t"][-1] == pytest.approx(time, abs=0.04)
    pictures = set()
    for viewer.page in PAGES:
        viewer.draw()
        pictures.add(pygame.image.tobytes(viewer.window.canvas.image(), "RGB"))
    assert len(pictures) == len(PAGES)


def take_over(viewer, time):
    viewer.seek(time)
    tap(viewer, pygame.K_RETURN)
    viewer.frame(0)
    return viewer.successor()


def test_the_car_is_taken_over_where_it_was_and_that_drive_is_recorded(viewer, path):
    game, log = take_over(viewer, 3), racer.Log.load(path)
    assert not viewer.running
    assert (game.sim["x"], game.sim.build.method.number) == (log["x"][300], 3)
    holding(game, 1, pygame.K_DOWN)
    tap(game, pygame.K_f)
    holding(game, 0.2, pygame.K_z)
    assert game.sim["speed"] < log["speed"][300]
    recorded = game.file.recorder.path
    game.close()
    racer.verify(recorded, exact=True)


def test_taking_over_is_declined_if_the_physics_gives_another_drive(path):
    recording = Recording(path)
    recording.changes[0].build.spec["gravity"] += 0.01
    recording.changes[0].car.spec["gravity"] += 0.01
    viewer = open.open_replay(recording, settings())
    assert take_over(viewer, 1) is None
    assert viewer.running
    assert "no longer reproduces" in viewer.notices.shown[-1]


def test_a_cut_recording_plays_up_to_the_cut_and_says_so(path):
    path.write_bytes(path.read_bytes()[:-70_000])
    with pytest.warns(racer.InputWarning):
        viewer = open.open_replay(Recording(path), settings())
    assert "cut short" in viewer.notices.shown[-1]
    play_for(viewer, 4)
    assert 1 < viewer.time < 4


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("value", [1e7, -1e30, np.inf, np.nan])
def test_the_channels_of_a_car_that_ran_away_are_drawn_on_every_page(path, value):
    recording = Recording(path)
    checked = re.compile("t|.*lap_fault|surface_..")  # as the file opens
    places = [n for n, name in enumerate(CHANNEL_NAMES) if not checked.fullmatch(name)]
    for turn, some in enumerate((*(places[n::3] for n in range(3)), places)):
        recording.log.rows[20 + 80 * turn : 100 + 80 * turn : 2, some] = value
    viewer = open.open_replay(recording, settings())
    for _ in range(40):
        tap(viewer, pygame.K_o)
        viewer.frame(0.09)
    assert viewer.time == pytest.approx(3.6)


def test_the_command_saves_a_frame_and_refuses_other_files(path, tmp_path, capsys):
    picture = tmp_path / "last.png"
    words = "--view", "plan", "--frames", "2", "--set", "graphics.width=700"
    assert main(["replay", str(path), *words, "--screenshot", str(picture)]) == 0
    assert pygame.image.load(picture).size == (700, 720)
    assert main(["replay", str(picture)]) == 2
    assert "not a recording" in capsys.readouterr().err


def test_other_cars_are_ghosts_in_3d_and_tab_follows_them(start_game, x_server):
    start_game(display=x_server).window.close()
    drives = []
    for label, ahead in (("A", 0), ("B", 6)):
        sim = racer.Simulation(track="flat")
        sim.reset(position=(ahead, ahead / 2))
        drives.append((label, sim.run(duration=0.1), sim.build))

    def beside_the_car(shown):
        viewer = open.open_viewer(shown, settings("3d"))
        if not viewer.window.gl:
            lacking("there is no OpenGL driver")
        viewer.draw()
        area = pygame.transform.average_color(viewer.window.canvas.image(), (400, 290, 100, 50))
        return viewer, sum(area[:3])

    alone, bare = beside_the_car(drives[:1])
    alone.window.close()
    viewer, with_ghost = beside_the_car(drives)
    assert with_ghost > bare + 15
    tap(viewer, pygame.K_TAB)
    scene, _ = viewer._picture()
    assert [round(car.channels["x"]) for car in (*scene.cars, *scene.ghosts)] == [6, 0]


def test_the_manual_lists_the_viewers_keys():
    manual = (ROOT / "docs" / "replays.md").read_text("utf-8")
    assert len({action.key for action in VIEWER_ACTIONS.values()}) == len(VIEWER_ACTIONS)
    for action in VIEWER_ACTIONS.values():
        assert f"| {action.meaning} | {action.label} |" in manual
