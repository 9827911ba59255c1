"""Make the pictures of the game in docs/images, by playing it off screen.

Run `python -m tests.docs.pictures`, or name some. It needs OpenGL, and takes a few minutes.
"""

import argparse
import contextlib
import io
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pygame
from PIL import Image
from playwright.sync_api import sync_playwright

from racer import Controls, Simulation
from racer.cli.main import main as racer
from racer.formats.lessons import read_lesson
from racer.game.app.window import NO_OPENGL
from racer.game.replay import open
from racer.recording.reader import Recording
from racer.render.cameras import Viewpoint
from racer.render.gl.canvas import GlCanvas
from racer.render.scene import CarLook, Scene, ShownCar
from racer.render.shapes.bodies import BODY_SHAPES
from racer.tires.tire import Tire
from tests.game.apart import game_apart
from tests.support import ROOT

IMAGES = ROOT / "docs" / "images"
_TILE = {"graphics.width": 640, "graphics.height": 360}
_FILM, _FILM_RATE = {"graphics.width": 928, "graphics.height": 522}, 20
_USUAL = {"graphics.vsync": False, "graphics.antialiasing": True, "audio.volume": 0}
_RACE = {
    "race.opponents": 7,
    "race.grid": 6,
    "race.rivals": [{}, {"car": "hatch"}, {"car": "rally"}],
}
_NO_AIDS = {"aids.abs": False, "aids.traction_control": False}


@contextlib.contextmanager
def playing(settings=None, b=None, computer=True):
    with game_apart(_USUAL | (settings or {}), computer, b) as game:
        assert NO_OPENGL not in game.window.missing, "the pictures need OpenGL"
        yield game


def drive(screen, seconds):
    """Draw only the last second, in which the camera settles."""
    for left in range(round(10 * seconds), 0, -1):
        screen.update(0.1)
        if left <= 10:
            screen.draw()


def drive_to(game, station, lap=1):
    while (game.sim["lap"], game.sim["lap_distance"] + game.sim["speed"]) < (lap, station):
        game.update(0.05)
    drive(game, 1)


def take_the_wheel(game, **controls):
    game.autopilot.wanted = False
    game.router.controls = lambda _: Controls(**controls)


def shot(screen, overlays=True):
    if overlays:
        screen.draw()
    else:
        screen.painter.draw(
            screen.window.canvas, screen._picture()[0], None, screen.settings.graphics
        )
    picture = screen.window.canvas.image()
    return Image.frombytes("RGB", picture.size, pygame.image.tobytes(picture, "RGB"))


def tiled(pictures):
    rows = [np.hstack(pictures[n : n + 2]) for n in range(0, len(pictures), 2)]
    return Image.fromarray(np.vstack(rows))


def into_the_bend(settings=None, b=None, then=None):
    with playing(settings, b) as game:
        drive_to(game, 205)
        if then:
            game.perform(then)
        return shot(game)


def sliding(settings):
    with playing(_NO_AIDS | {"graphics.force_arrows": True} | settings) as game:
        drive_to(game, 215)
        take_the_wheel(game, steer=0.1, handbrake=1)
        drive(game, 1.1)
        return shot(game)


def ghost():
    with playing() as game:
        drive_to(game, 10, lap=3)  # the second lap is the first flying one
        take_the_wheel(game, brake=0.15)
        drive(game, 0.9)
        game.hand_over()
        drive_to(game, 190, lap=3)
        game.notices.age(60)
        return shot(game)


def replay():
    with tempfile.TemporaryDirectory() as folder:
        sim = Simulation(settings=_USUAL | _NO_AIDS | {"graphics.camera": "trackside"})
        sim.reset(speed=24)
        sim.record(path := Path(folder) / "spin.racer")
        sim.step(Controls(throttle=0.5), 2200)
        sim.apply({"tire_model": "brush"})
        sim.step(Controls(steer=0.06, handbrake=1), 4000)
        sim.stop_recording()
        viewer = open.open_replay(Recording(path), sim.setup.settings)
        viewer.seek(3.6)
        viewer.change_pace(-2)
        picture = shot(viewer)
        viewer.player.close()
        viewer.window.close()
    return picture


def cameras():
    pictures = []
    with playing(_TILE) as game:
        drive_to(game, 205)
        for camera in ("cockpit", "bonnet", "trackside", "orbit"):
            game.player.set("graphics.camera", camera)
            pictures.append(shot(game, overlays=False))
    return tiled(pictures)


def tracks():
    pictures = []
    for track, car, station in (
        ("speedway", "gt", 1050), ("stage", "rally", 880), ("autocross", "formula", 60)
    ):  # fmt: skip
        with playing(_TILE | {"track": track, "car": car}) as game:
            drive_to(game, station)
            pictures.append(shot(game, overlays=False))
    with playing(_TILE | {"track": "proving_ground", "car": "hatch"}, computer=False) as game:
        game.sim.reset(position=(38, 62), yaw=0.1)
        game.stepper.jump()
        return tiled([*pictures, shot(game, overlays=False)])


def cars():
    sims = [Simulation(car=name, track="flat") for name in BODY_SHAPES]
    shown = [
        ShownCar(CarLook.of(sim.setup), sim.channels() | {"x": 55, "y": 33.4 - 4.2 * n, "yaw": 2.4})
        for n, sim in enumerate(sims)
    ]
    canvas = GlCanvas.off_screen((1280, 400), antialiasing=True)
    view = Viewpoint(np.array([26.0, 25, 6.5]), np.array([29.0, 0, -5.9]), 0.235)
    canvas.draw_scene(Scene(sims[0].road, shown), view)
    pixels = pygame.surfarray.array3d(canvas.image())
    canvas.release()
    return Image.fromarray(pixels.swapaxes(0, 1))


def film():
    frames = []

    def record(game, seconds, **graphics):
        for key, value in graphics.items():
            game.player.set(f"graphics.{key}", value)
        for _ in range(round(_FILM_RATE * seconds)):
            game.update(1 / _FILM_RATE)
            frames.append(shot(game))

    with playing(_FILM | _RACE) as game:
        drive_to(game, 150)
        record(game, 2.5)
    with playing(_FILM | _NO_AIDS | {"graphics.overlays": "all"}) as game:
        drive_to(game, 180)
        record(game, 1.5, force_arrows=True)
        take_the_wheel(game, steer=0.1, handbrake=1)
        record(game, 1.2)
        record(game, 1.3, camera="trackside", overlays="chassis")
    with playing(_FILM | {"car": "gt", "tire_model": "brush"}) as game:
        drive_to(game, 215)
        record(game, 1.6, camera="cockpit", overlays="patches")
    with playing(_FILM | {"track": "stage", "car": "rally"}) as game:
        drive_to(game, 870)
        record(game, 1.4, overlays="none")
    return frames


def lesson():
    with playing(computer=False) as game:
        game.begin_lesson(read_lesson("methods_8_and_3"), watching=True)
        game.changer.finish()
        drive(game, 6)
        return shot(game)


def report():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        racer(["compare", "lap", "-b", "environment.grip=0.9", "--out", f"{folder}/report.html"])
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 1560})
        page.goto(f"file://{folder}/report.html")
        page.wait_for_selector("body.drawn")
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB").quantize(64)


def drawn_by(*words):
    with tempfile.TemporaryDirectory() as folder:
        racer([*words, path := f"{folder}/picture.png"])
        return Image.open(path).convert("RGB")


def tire_fit():
    """Three loads at two cambers, with noise."""
    random, sweep = np.random.default_rng(0), np.linspace(-1, 1, 120)
    slip, fz, gamma, turns = (
        a.ravel() for a in np.meshgrid(sweep, [1500, 3000, 4500], [0, 0.07], [0, 1])
    )
    columns = {
        "fz": fz,
        "kappa": 0.3 * slip * (1 - turns),
        "alpha": 0.2 * slip * turns,
        "gamma": gamma,
    }
    forces = Tire.load("sport_205").forces(**columns)
    for name, noise in {"fx": 50, "fy": 50, "mz": 2}.items():
        columns[name] = getattr(forces, name) + random.normal(0, noise, len(fz))
    with tempfile.TemporaryDirectory() as folder:
        table = np.transpose([*columns.values()])
        np.savetxt(
            path := f"{folder}/rig.csv", table, delimiter=",", header=",".join(columns), comments=""
        )
        return drawn_by("tire", "fit", path, "--set", "tire.radius=0.3", "--plot").quantize(96)


PICTURES = {
    "fit.png": tire_fit,
    "game.webp": film,
    "drive.jpg": lambda: into_the_bend({"graphics.overlays": "all"}),
    "race.jpg": lambda: into_the_bend(_RACE),
    "chassis.jpg": lambda: sliding({"graphics.overlays": "chassis"}),
    "patches.jpg": lambda: into_the_bend({"tire_model": "brush", "graphics.overlays": "patches"}),
    "plan.png": lambda: sliding({"graphics.view": "plan", "graphics.overlays": "tires"}),
    "shadow.jpg": lambda: into_the_bend(
        {"graphics.overlays": "all"}, b={"method": 3, "tire.LMUY": 0.7}
    ),
    "keep.jpg": lambda: into_the_bend(then="keep"),
    "menu.jpg": lambda: into_the_bend(then="menu"),
    "tuning.jpg": lambda: into_the_bend({"graphics.overlays": "chassis"}, then="tune"),
    "lesson.jpg": lesson,
    "report.png": report,
    "ghost.jpg": ghost,
    "replay.jpg": replay,
    "cameras.jpg": cameras,
    "tracks.jpg": tracks,
    "cars.jpg": cars,
    "corner.jpg": lambda: drawn_by("model", "view", "pushrod", "--frames", "25", "--screenshot"),
    "rig.png": lambda: drawn_by("model", "rig", "pushrod", "--plot").quantize(64),
    "limits.png": lambda: drawn_by("run", "yaw_moment", "--car", "gt", "--plot").quantize(64),
}


def save(picture, path):
    if path.suffix == ".webp":
        first, *rest = picture
        timing = {"duration": 1000 // _FILM_RATE, "loop": 0}
        first.save(path, save_all=True, append_images=rest, quality=18, method=5, **timing)
    elif path.suffix == ".png":
        picture.save(path, optimize=True)
    else:
        picture.save(path, quality=80, optimize=True, progressive=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(PICTURES))
    parser.add_argument("--out", type=Path, default=IMAGES, help="the folder to write to")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(PICTURES):
        parser.error(f"there is no picture {unknown.pop()}")
    os.environ["SDL_VIDEODRIVER"] = "offscreen"
    for name in arguments.names or PICTURES:
        save(PICTURES[name](), path := arguments.out / name)
        print(f"{name:12} {path.stat().st_size / 1000:6.0f} kB", flush=True)


if __name__ == "__main__":
    main()
