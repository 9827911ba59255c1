"""Choosing the car, the track, the tire, its model and method, and the aids."""

import contextlib
import functools
import os
import string
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import pygame

from racer.config.errors import InputError
from racer.config.settings import AUTO, find_method
from racer.formats import kinds
from racer.formats.ini.curve import find_beside
from racer.formats.library import CAR, IN_FOLDERS, TIRE, TRACK
from racer.formats.sources import Sources
from racer.formats.toml import read_toml
from racer.game.actions import AIDS, aid_is_on, set_aid, setting_of
from racer.game.app.drive_screen import DriveScreen
from racer.game.core.titles import title_of
from racer.game.menus.settings import meaning
from racer.game.storage.paths import own_folder
from racer.physics.registry import METHODS, MODELS
from racer.physics.tire.interface import Part
from racer.render.menus.pictures import car_picture, track_picture
from racer.render.menus.rows import Button, Heading, Link, Page, Row, Text, Toggle
from racer.render.plan.sketch import outline_of
from racer.render.scene import CarLook

_KINDS = {kind.noun: kind for kind in (CAR, TRACK, TIRE)}
_MOST_LISTED = 500


@functools.cache
def _bundled(noun: str) -> list[tuple[str, str, str]]:
    """Return each one's reference, name and description."""
    found = []
    for reference, path in _KINDS[noun].bundled().items():
        with contextlib.suppress(InputError):
            file = read_toml(path)
            found.append((reference, file.get("name") or reference, file.get("description") or ""))
    return found


@functools.lru_cache(maxsize=32)
def _picture(noun: str, name: str, height: int) -> pygame.Surface:
    setup = Sources.read().changed({noun: name}).resolve()
    if noun == "car":
        return car_picture(CarLook.of(setup), height)
    return track_picture(outline_of(setup.track), height)


def _contents(folder: Path, noun: str) -> tuple[list[Path], list[Path]]:
    """Return the folders in a folder, and the files that may be of this kind."""
    try:
        paths = sorted(p for p in folder.iterdir() if not p.name.startswith("."))
        folders = [path for path in paths if path.is_dir()]
    except OSError:
        return [], []
    suffixes = kinds.suffixes_of(noun)
    files = [p for p in paths if p.suffix.lower() in suffixes and p.is_file()]
    return folders[:_MOST_LISTED], files[:_MOST_LISTED]


def _drives() -> list[Path]:
    """Return the roots that Windows has, since going up leads from none to another."""
    letters = string.ascii_uppercase if sys.platform == "win32" else ""
    return [Path(f"{letter}:/") for letter in letters if os.access(f"{letter}:/", os.R_OK)]


def part_page(game: DriveScreen, noun: str, idle: bool = False) -> Page:
    """Return the list of cars, of tracks or of tires."""

    def button(reference: str, name: str, about: str) -> Button:
        chosen = reference == getattr(game.sides.setup_of(idle).settings.race, noun)
        choose = partial(game.changer.choose_part, noun, reference, idle)
        is_pictured = noun != "tire" and reference in _KINDS[noun].bundled()
        picture = partial(_picture, noun, reference) if is_pictured else None
        return Button(name, choose, chosen=chosen, help=about, picture=picture)

    def file_button(path: Path) -> Button:
        in_own_folder = path.name.lower() in IN_FOLDERS.values()
        name = f"{path.parent.name} (Racer)" if in_own_folder else path.name.removesuffix(".toml")
        return button(str(path), name, str(path))

    def rows() -> list[Row]:
        folders, own = _contents(own_folder(noun), noun)
        if noun != "tire":
            own += filter(None, (find_beside(f, IN_FOLDERS[_KINDS[noun]]) for f in folders))
        current = Path(getattr(game.sides.setup_of(idle).settings.race, noun))
        own += [current] if current.is_absolute() and current not in own else []
        standard = [("", "The car's own", "The tires that the car's file names.")] * (
            noun == "tire"
        )
        return [
            *(button(*entry) for entry in (*standard, *_bundled(noun))),
            Heading("Your own"),
            *map(file_button, own),
            Link(
                "Open a file",
                _browser(noun, file_button),
                help=f"Files in {own_folder(noun)} are always listed here.",
            ),
        ]

    return Page(noun.capitalize(), rows)


def _browser(noun: str, file_button: Callable[[Path], Button]) -> Page:
    trail = [Path.cwd()]

    def rows() -> list[Row]:
        here = trail[-1]
        folders, files = _contents(here, noun)
        others = [drive for drive in _drives() if drive != here] if here == here.parent else []
        return [
            Text(str(here)[-46:]),
            Button("Up one folder", partial(trail.append, here.parent)),
            *(Button(str(drive), partial(trail.append, drive), "drive") for drive in others),
            *(Button(path.name, partial(trail.append, path), "folder") for path in folders),
            *map(file_button, files),
        ]

    return Page(f"Open a {noun}", rows)


def _physics_rows(
    game: DriveScreen, key: str, now: str, options: Iterable[tuple[str, str, str]], idle: bool
) -> list[Row]:
    """Each option is a value, its label and its explanation."""
    return [
        Button(
            label, partial(game.changer.choose, {key: value}, idle), chosen=value == now, help=about
        )
        for value, label, about in options
    ]


def _about(part: Part) -> str:
    return part.summary.rstrip(".") + f". Files and flags call it {part.name}." * bool(part.title)


def model_page(game: DriveScreen, idle: bool = False) -> Page:
    def rows() -> list[Row]:
        options = [(AUTO, "Automatic", "The model that the tire's file is written for.")]
        options += [
            (model.key, title_of(model), _about(model)) for model in game.changer.offered(MODELS)
        ]
        now = game.sides.setup_of(idle).settings.physics.tire_model
        return _physics_rows(game, "physics.tire_model", now, options, idle)

    return Page("Tire model", rows)


def method_page(game: DriveScreen, idle: bool = False) -> Page:
    def rows() -> list[Row]:
        options = [
            (
                AUTO,
                "Automatic",
                "Method 8, but the model's own for a tread spring, a brush and yours.",
            )
        ]
        options += [(m.key, title_of(m), _about(m)) for m in game.changer.offered(METHODS)]
        asked = game.sides.setup_of(idle).settings.physics.friction_circle_method
        now = AUTO if asked == AUTO else find_method(asked).key
        return _physics_rows(game, "physics.friction_circle_method", now, options, idle)

    return Page("Combined-slip method", rows)


def aids_page(game: DriveScreen) -> Page:
    def rows() -> list[Row]:
        return [
            Toggle(
                aid.name,
                aid_is_on(game, aid),
                partial(set_aid, game, aid),
                help=meaning(setting_of(aid)),
            )
            for aid in AIDS
        ]

    return Page("Aids", rows)
