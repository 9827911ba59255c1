"""Colours that must be told apart still can be, under each of the three dichromacies."""

import itertools

import numpy as np
import pytest

from racer.render.overlays import style
from racer.render.overlays.pages import patches

# Machado, Oliveira and Fernandes (2009), at severity 1. They act on linear sRGB.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [
        [0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deuteranopia": [
        [0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ],
    "tritanopia": [
        [1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602],
        [0.004733, 0.691367, 0.303900],
    ],
}  # fmt: skip
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
CLEARLY_APART = 25  # ΔE in CIELAB, of which about 2.3 is just noticeable

TOGETHER = {
    "the wheels' traces": tuple(style.WHEEL_COLOURS.values()),
    "a tire's force, load and shadow": (style.GRIPPING, style.SLIDING, style.TEXT, style.SHADOW),
    "gaining and losing": (style.GOOD, style.SLIDING),
    "throttle and brake": (style.GOOD, style.ALERT),
    "revs": (style.TEXT, style.ALERT),
}


def lab(colours, vision):
    share = np.asarray(colours)[..., :3] / 255
    light = np.where(share > 0.04045, ((share + 0.055) / 1.055) ** 2.4, share / 12.92)
    xyz = (light @ np.transpose(VISIONS[vision])).clip(0, 1) @ TO_XYZ.T / TO_XYZ.sum(1)
    x, y, z = np.where(xyz > 216 / 24389, np.cbrt(xyz), (24389 / 27 * xyz + 16) / 116).T
    return np.transpose([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def least_difference(colours, vision):
    return min(np.linalg.norm(a - b) for a, b in itertools.combinations(lab(colours, vision), 2))


def test_the_simulation_confuses_what_dichromats_confuse():
    assert lab((255, 0, 0), "normal") == pytest.approx([53.24, 80.09, 67.20], abs=0.05)
    red_and_green = (200, 70, 40), (100, 135, 30)
    assert least_difference(red_and_green, "normal") > 70
    assert least_difference(red_and_green, "deuteranopia") < 10


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("group", TOGETHER)
def test_colours_that_are_seen_together_differ_from_each_other_and_the_panel(group, vision):
    assert least_difference([*TOGETHER[group], style.WELL[:3]], vision) > CLEARLY_APART


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("ramp", [patches.PRESSURES, patches.LOSSES], ids=["pressure", "heat"])
def test_a_scale_of_colours_gets_lighter_all_the_way(ramp, vision):
    assert np.diff(lab(ramp[::7], vision)[:, 0]).min() > 1
