"""Menu rows, and working them by keys and the mouse."""

from functools import partial

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from racer.render.menus import drawing
from racer.render.menus.menu import Menu
from racer.render.menus.rows import Button, Choice, Heading, Link, Page, Slider, Text, Toggle


@pytest.fixture
def values():
    return {"mass": 1015.0, "abs": True, "units": "km/h", "picked": 40}


@pytest.fixture
def menu(values):
    def setter(name):
        return partial(values.__setitem__, name)

    def cars():
        pick = setter("picked")
        return [
            Button(f"car {n}", partial(pick, n), chosen=n == values["picked"]) for n in range(60)
        ]

    def rows():
        reset = partial(setter("mass"), 1015.0)
        return [
            Heading("Setup"),
            Slider("Mass", values["mass"], 500, 1500, 10, setter("mass"), "kg", clear=reset),
            Toggle("ABS", values["abs"], setter("abs")),
            Choice("Units", values["units"], ("km/h", "mph", "m/s"), setter("units")),
            Link("Car", Page("Car", cars)),
            Text("Something to read " * 9),
        ]

    return Menu(Page("Main", rows))


def tap(menu, *keys):
    for key in keys:
        menu.handle(pygame.Event(pygame.KEYDOWN, key=key))
        menu.handle(pygame.Event(pygame.KEYUP, key=key))


def test_keys_change_rows_and_pass_over_headings(menu, values):
    tap(menu, pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_DOWN, pygame.K_RETURN)
    tap(menu, pygame.K_DOWN, pygame.K_LEFT)
    assert values == {"mass": 1030, "abs": False, "units": "m/s", "picked": 40}
    tap(menu, pygame.K_DOWN, pygame.K_DOWN, pygame.K_DELETE)
    assert (menu.focused.label, values["mass"]) == ("Mass", 1015)


def test_a_list_opens_on_its_chosen_row_and_escape_goes_back_and_then_closes(menu, values):
    tap(menu, pygame.K_UP, pygame.K_RETURN, pygame.K_DOWN, pygame.K_RETURN, pygame.K_ESCAPE)
    assert (values["picked"], menu.focused.label, menu.closed) == (41, "Car", False)
    tap(menu, pygame.K_ESCAPE)
    assert menu.closed


def test_a_held_key_repeats_up_to_the_end(menu, values):
    menu.press("right")
    for frames, mass in ((15, 1020), (300, 1500)):
        for _ in range(frames):
            menu.advance(1 / 60)
        assert values["mass"] == mass


@pytest.mark.parametrize("scale", [1, 2])
def test_the_mouse_drags_clicks_and_scrolls(menu, values, scale):
    def mouse(kind, x, y, button=pygame.BUTTON_LEFT):
        menu.layer((1280 * scale, 720 * scale))
        return menu.handle(pygame.Event(kind, pos=(x * scale, y * scale), button=button))

    tops, (left, right) = dict(drawing.placed(menu.rows, 0, 720)), drawing.TRACK
    mouse(pygame.MOUSEBUTTONDOWN, (left + right) / 2, tops[1] + 9)
    assert values["mass"] == 1000
    assert mouse(pygame.MOUSEMOTION, 900, 600)
    mouse(pygame.MOUSEBUTTONUP, 900, 600)
    assert values["mass"] == 1500
    assert not mouse(pygame.MOUSEMOTION, 900, 600)
    mouse(pygame.MOUSEBUTTONDOWN, 60, tops[4] + 9)
    for _ in range(30):
        mouse(pygame.MOUSEBUTTONDOWN, 60, 200, pygame.BUTTON_WHEELUP)
    mouse(pygame.MOUSEBUTTONDOWN, 60, drawing.TITLE_HEIGHT + 9)
    mouse(pygame.MOUSEBUTTONDOWN, 60, 20)
    assert (values["picked"], menu.page.title) == (0, "Main")


def test_it_is_drawn_again_only_when_it_changes(menu):
    first = menu.layer((640, 360))
    menu.refresh()
    assert menu.layer((640, 360)) is first
    tap(menu, pygame.K_RIGHT)
    pixels = [pygame.image.tobytes(one.surface, "RGBA") for one in (first, menu.layer((640, 360)))]
    assert pixels[0] != pixels[1]


@given(st.floats(-1e12, 1e12).filter(lambda usual: usual == 0 or abs(usual) > 1e-12))
def test_a_slider_around_any_number_moves_both_ways_in_small_steps(usual):
    moved = []
    slider = Slider.around("k", usual, usual, moved.append)
    slider.adjust(-1), slider.adjust(1)
    assert moved[0] < usual < moved[1]
    assert moved[1] - moved[0] < 0.05 * (slider.most - slider.least)
    assert len(slider.text) < 12
