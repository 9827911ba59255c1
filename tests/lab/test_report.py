"""The report, opened from a file in a real browser."""

import io
import re
import shutil
from dataclasses import replace

import numpy as np
import pygame
import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

import racer
from racer.lab.plots.figures import COLOURS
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
    path, errors, requests, pages = tmp_path / "report.html", [], [], []

    def open_report(comparison, width=1366, height=768):
        size, may = {"width": width, "height": height}, ["clipboard-read", "clipboard-write"]
        page = browser.new_page(offline=True, viewport=size, has_touch=width < 500, permissions=may)
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        comparison.save(path)
        page.goto(path.as_uri())
        page.wait_for_selector("body.drawn", timeout=120_000)
        pages.append(page)
        return page

    yield open_report
    pages[0].close()
    assert errors == [] and [url for url in requests if not url.startswith("blob:")] == [
        path.as_uri()
    ]


@pytest.fixture(scope="module")
def stop():
    return racer.compare("braking", b={"tire.LMUX": 0.7})


def speed_trace(page):
    frame = page.locator("#traces .frame").nth(1)
    frame.scroll_into_view_if_needed()
    box = frame.bounding_box()
    return frame, lambda share: (box["x"] + 54 + share * (box["width"] - 64), box["y"] + 50)


def assert_reads_bs_speed(page, result):
    time = float(page.inner_text("#place").split()[1])
    reading = page.locator("#traces figure").nth(1).locator(".reading").last.inner_text()
    speed = 3.6 * np.interp(time, result.b.log["t"], result.b.log["speed"])
    assert float(reading.split()[1]) == pytest.approx(speed, abs=0.25)
    return time


@pytest.mark.parametrize(("mode", "plots"), [("line", 29), ("slip", 25)])
def test_every_plot_draws_and_a_hostile_name_stays_text(opened, mode, plots):
    b = {"car.name": HOSTILE, "tire.name": HOSTILE, "tire_model": "brush"}
    page = opened(result := racer.compare("step_steer", b=b, mode=mode, duration=2))
    marks = page.evaluate(f"{PLOTS}.map(p => p.querySelectorAll('.js-line, .point').length)")
    assert len(marks) == plots and all(marks)
    assert page.inner_text("#verdict") == result.verdict.text
    assert HOSTILE in page.inner_text("#differences") and HOSTILE in page.inner_text("#setups")
    assert "derived from" in page.inner_text("#setups")
    assert page.evaluate("window.ran") is None and page.locator("img").count() == 0


def test_zoom_and_cursor_are_linked(opened, stop):
    page = opened(stop)
    last_dots = f"{PLOTS}.at(-1).data[0].x.length"
    whole, dots = page.evaluate(RANGES), page.evaluate(last_dots)
    _, place = speed_trace(page)
    page.mouse.move(*place(0.25))
    page.mouse.down()
    page.mouse.move(*place(0.5), steps=2)
    page.mouse.up()
    page.wait_for_selector("#whole:enabled")
    end = whole[0][1]
    assert np.allclose(page.evaluate(RANGES), [0.25 * end, 0.5 * end], atol=0.01 * end)
    assert page.evaluate(last_dots) < dots / 2
    page.mouse.move(*place(0.8))
    assert page.locator(".cursor:visible").count() == len(whole)
    assert assert_reads_bs_speed(page, stop) == pytest.approx(0.45 * end, rel=0.02)
    page.click("#whole")
    assert page.evaluate(RANGES) == whole


@pytest.mark.usefixtures("hasty_driver")
def test_on_a_small_laptop_every_trace_has_its_axis_and_the_map_fits(opened):
    page = opened(racer.compare("lap", vary={"car": ["hatch", "gt", "roadster"]}))
    assert page.locator("#traces .xtitle").count() == page.locator("#traces figure").count()
    speed_trace(page)
    box = page.locator("#map").bounding_box()
    assert box["y"] + box["height"] < 768
    assert {"Start", "S2", "S3", "1", "8"} <= {
        *page.locator("#map .annotation-text").all_text_contents()
    }
    assert page.locator("#ranking tbody tr").first.inner_text().split()[:3] == ["1", "B", "car=gt"]


def test_on_a_phone_a_tap_reads_and_a_swipe_scrolls(opened, stop):
    page = opened(stop, 390, 800)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate(
        "[...document.querySelectorAll('.key')].every(k => k.scrollWidth <= k.clientWidth)"
    )
    _, place = speed_trace(page)
    page.touchscreen.tap(*place(0.5))
    assert assert_reads_bs_speed(page, stop) > 1
    (x, y), top, ranges = place(0.5), page.evaluate("scrollY"), page.evaluate(RANGES)
    touch = page.context.new_cdp_session(page)
    for n, kind in enumerate(["touchStart", *["touchMove"] * 8, "touchEnd"]):
        points = [{"x": x + 2 * n, "y": y - 12 * n}] * (kind != "touchEnd")
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function(f"() => scrollY > {top + 40}")
    assert page.evaluate(RANGES) == ranges


def test_the_keyboard_reaches_a_trace_reads_it_and_zooms(opened, stop):
    page = opened(stop)
    for _ in range(12):
        if not page.evaluate("document.activeElement.matches('#traces .frame')"):
            page.keyboard.press("Tab")
    whole = page.evaluate(RANGES)
    for key in ("Home", "Shift+ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert assert_reads_bs_speed(page, stop) == pytest.approx(0.11 * whole[0][1], abs=0.006)
    page.keyboard.press("+")
    assert np.ptp(page.evaluate(RANGES)[-1]) == pytest.approx(whole[0][1] / 2)
    page.keyboard.press("0")
    assert page.evaluate(RANGES) == whole


def test_a_table_pastes_with_each_heading_over_its_values_and_no_formula(opened):
    result = racer.compare("braking", b={"tire.LMUX": 0.7, "car.name": "=1+1"})
    page = opened(result)

    def copied(table):
        page.click(f"[data-table={table}]")
        text, html = page.evaluate(
            """async () => { const [item] = await navigator.clipboard.read();
            const read = async (type) => (await item.getType(type)).text();
            return Promise.all(["text/plain", "text/html"].map(read)); }"""
        )
        rows = [line.split("\t") for line in text.splitlines()]
        assert re.findall(r"<th\b[^>]*>([^<]+)</th>", html) == rows[0]
        return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]

    row = copied("metrics")[0]
    assert [float(row[side]) for side in "AB"] == pytest.approx(result.verdict[1:3], abs=0.005)
    assert next(row["B"] for row in copied("setups") if row["Part"] == "car") == "\u2060=1+1"


def test_a_plot_is_saved_as_a_picture_with_both_sides(opened, stop):
    page = opened(stop)
    assert page.locator("button.save").count() == page.locator(".js-plotly-plot").count()
    with page.expect_download() as saving:
        page.locator("#traces .save").nth(1).click()
    assert saving.value.suggested_filename == "Speed km h.png"
    with open(saving.value.path(), "rb") as file:  # noqa: PTH123
        pixels = pygame.surfarray.array3d(pygame.image.load(file, "a.png"))
    assert all((pixels == pygame.Color(c)[:3]).all(-1).sum() > 1000 for c in COLOURS[:2])


def test_every_printed_page_has_the_key_and_no_plot_is_cut(opened, stop):
    page = opened(stop)
    titles = page.locator("#traces h3").all_inner_texts()
    sheets = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages]
    assert len(sheets) > 3 and all("tire.LMUX=0.7" in sheet for sheet in sheets)
    for sheet in sheets:  # a trace's title and its axis are on the same page
        lines = sheet.splitlines()
        assert sum(title in lines for title in titles) == lines.count("Time [s]")
    assert sum(sheet.splitlines().count("Time [s]") for sheet in sheets) == len(titles)
    assert "Save" not in "".join(sheets) and not page.evaluate("document.body.matches('.paper')")


def test_a_ten_minute_drive_makes_a_file_that_can_be_mailed(tmp_path):
    short = racer.compare({"t": [0, 6], "throttle": 0.3}, track="flat")
    log = racer.Log(np.tile(short.a.log.rows, (100, 1)))
    log["t"][:] = np.arange(len(log["t"])) / 100
    side = replace(short.a, log=log)
    replace(short, a=side, b=side).save(tmp_path / "long.html")
    assert (tmp_path / "long.html").stat().st_size < 10e6
