"""The report, opened from a file in a real browser."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import racer
from tests.support import lacking

HOSTILE = '</script><script>window.ran=1</script><img src=x onerror="window.ran=1">=cmd()[bold]'
PLOTS = "[...document.querySelectorAll('.js-plotly-plot')]"
RANGES = "[...document.querySelectorAll('#traces .js-plotly-plot')].map(p => p.layout.xaxis.range)"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        lacking("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser, tmp_path):
    """Return a function that opens a comparison's report. Any error or request fails the test."""
    page, path = browser.new_page(offline=True), tmp_path / "report.html"
    errors, requests = [], []
    page.on("console", lambda said: said.type == "error" and errors.append(said.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))

    def open_report(comparison):
        comparison.save(path)
        page.goto(path.as_uri())
        page.wait_for_selector("body.drawn", timeout=120_000)
        return page

    yield open_report
    page.close()
    assert errors == [] and requests == [path.as_uri()]


@pytest.mark.parametrize(("mode", "plots"), [("line", 26), ("slip", 24)])
def test_every_plot_draws_and_a_hostile_name_stays_text(opened, mode, plots):
    b = {"car.name": HOSTILE, "tire.name": HOSTILE, "tire_model": "brush"}
    page = opened(racer.compare("step_steer", b=b, mode=mode, duration=2))
    marks = page.evaluate(f"{PLOTS}.map(p => p.querySelectorAll('.js-line, .point').length)")
    assert len(marks) == plots and all(marks)
    assert HOSTILE in page.inner_text("#differences") and HOSTILE in page.inner_text("#setups")
    assert "tire_set" in page.inner_text("#setups")
    assert page.evaluate("window.ran") is None and page.locator("img").count() == 0


def test_zoom_and_cursor_are_linked(opened):
    result = racer.compare("braking", b={"tire.LMUX": 0.7})
    page = opened(result)
    last_dots = f"{PLOTS}.at(-1).data[0].x.length"
    whole, dots = page.evaluate(RANGES), page.evaluate(last_dots)
    trace = page.locator("#traces .nsewdrag").first
    trace.scroll_into_view_if_needed()
    box = trace.bounding_box()

    def move_to(share):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=2)

    move_to(0.25)
    page.mouse.down()
    move_to(0.5)
    page.mouse.up()
    page.wait_for_selector("#whole:enabled")
    end = result.b.log["t"][-1]
    assert np.allclose(page.evaluate(RANGES), [0.25 * end, 0.5 * end], atol=0.02 * end)
    assert page.evaluate(last_dots) < dots / 2

    move_to(0.8)
    page.wait_for_selector(".cursor:visible")
    assert page.locator(".cursor:visible").count() == len(whole)
    place, reading = page.evaluate(
        "['#place', '.reading.b'].map(s => document.querySelector(s).innerText)"
    )
    speed = 3.6 * np.interp(float(place.split()[1]), result.b.log["t"], result.b.log["speed"])
    assert float(reading.split()[1]) == pytest.approx(speed, abs=0.05)

    page.click("#whole")
    assert page.evaluate(RANGES) == whole


def test_a_ten_minute_drive_makes_a_file_that_can_be_mailed(tmp_path):
    short = racer.compare({"t": [0, 6], "throttle": 0.3}, track="flat")
    log = racer.Log(np.tile(short.a.log.rows, (100, 1)))
    log["t"][:] = np.arange(len(log["t"])) / 100
    side = replace(short.a, log=log)
    replace(short, a=side, b=side).save(tmp_path / "long.html")
    assert (tmp_path / "long.html").stat().st_size < 10e6
