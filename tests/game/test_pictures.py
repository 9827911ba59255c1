"""The pictures of the game in the README and the manual."""

import re

import numpy as np
from PIL import Image

from tests.docs import pictures
from tests.support import ROOT, lacking


def shown_in(*pages):
    text = "".join(page.read_text("utf-8") for page in pages)
    return set(re.findall(r"images/([\w.]+)\)", text))


def test_the_readmes_pictures_come_from_the_script_and_are_under_3_mb():
    names = shown_in(ROOT / "README.md")
    assert names & set(pictures.PICTURES)
    assert sum((pictures.IMAGES / name).stat().st_size for name in names) < 3e6


def test_every_picture_that_the_script_makes_is_shown():
    assert set(pictures.PICTURES) <= shown_in(ROOT / "README.md", *(ROOT / "docs").glob("*.md"))


def test_the_script_still_makes_the_picture_that_is_shown(start_game, x_server):
    if not start_game(display=x_server).window.gl:  # the script uses the same display
        lacking("there is no OpenGL driver")
    made, stored = pictures.PICTURES["drive.jpg"](), Image.open(pictures.IMAGES / "drive.jpg")
    assert made.size == stored.size
    # Coarsely, since figures and the car's place move with the physics.
    small = [np.asarray(picture.resize((16, 9), Image.BOX), int) for picture in (made, stored)]
    assert abs(small[0] - small[1]).mean() < 10
