"""The overlays say what the channels say."""

import dataclasses
import math

import numpy as np
import pygame
import pytest

from racer import Controls, Simulation
from racer.physics.channels import WHEELS
from racer.physics.timing.laps import LAP_FAULTS
from racer.render.overlays import style, wheels
from racer.render.overlays.dashboard import Dashboard
from racer.render.overlays.history import INTERVAL, SPAN, History
from racer.render.overlays.hud import Hud
from racer.render.overlays.laps import LapTimer, clock_text
from racer.render.overlays.pages import PAGES, chassis, tires, traces
from racer.render.overlays.panel import Readout, StillPanel
from racer.render.overlays.setup import SetupCard
from racer.render.overlays.status import Status
from racer.render.overlays.strips import Caption
from tests.render.noting import changed, drawn


@pytest.fixture(scope="module")
def readout():
    """Braking in a left turn, so that no two wheels are alike."""
    sim, history = Simulation(track="flat"), History()
    sim.reset(speed=25)
    for row in range(40):
        sim.step(Controls(steer=0.08, brake=0.3 * (row > 25)), 40)
        history.add(sim.channels())
    return Readout(sim.channels(), history, sim.setup.car, sim.build.summary, {"ABS": True})


@pytest.mark.parametrize("wheel", WHEELS)
def test_a_tire_panel_shows_its_own_wheel(readout, wheel):
    pen = drawn(tires.TirePanel(wheel), readout)
    now = {name[:-3]: value for name, value in readout.channels.items() if name.endswith(wheel)}
    load, kappa, alpha, *psi, gripping, sliding = pen.texts[-8:]
    assert float(load.removesuffix(" kN")) == pytest.approx(now["fz"] / 1000, abs=0.005)
    assert float(kappa) == pytest.approx(now["kappa"], abs=0.0005)
    assert float(alpha.removesuffix("°")) == pytest.approx(math.degrees(now["alpha"]), abs=0.05)
    assert list(map(float, psi)) == pytest.approx(
        [now["psi_x"], now["psi_y"], now["psi"]], abs=0.005
    )
    assert sliding == f"Sliding {now['sliding_share']:.0%}"
    assert gripping == f"Gripping {1 - now['sliding_share']:.0%}"


@pytest.mark.parametrize(("fx", "fy"), [(3000, 0), (0, 2000), (-2100, -1400)])
def test_a_force_at_the_peak_ends_on_the_ellipse_with_forward_up_and_left_left(readout, fx, fy):
    forces = {"fx_rl": fx, "fy_rl": fy, "peak_fx_rl": 3000, "peak_fy_rl": 2000, "psi_rl": 1.2}
    pen = drawn(tires.TirePanel("rl"), changed(readout, **forces))
    per_newton = tires.REACH / (wheels.FULL_SCALE * readout.car.body.mass * 9.81 / 4)

    def in_plot(colour):
        offsets = pen.where(colour).T - tires.CENTRE
        return offsets[abs(offsets).max(1) < tires.REACH]

    half_axes = abs(in_plot(tires.ELLIPSE)).max(0)
    assert half_axes == pytest.approx(per_newton * np.array([2000, 3000]), abs=2)
    vector, tip = in_plot(style.SLIDING), -per_newton * np.array([fy, fx])
    farthest = vector[np.argmax(np.hypot(*vector.T))]
    assert math.dist(farthest, tip) < 5  # the radius of the dot


@pytest.mark.parametrize(("psi", "colour"), [(0.5, style.GRIPPING), (1.5, style.SLIDING)])
def test_a_psi_bar_passes_its_mark_at_one(readout, psi, colour):
    pen = drawn(tires.TirePanel("fl"), changed(readout, psi_fl=psi))
    bar, row = tires.PSI_BAR, tires.PSI_ROWS[-1][2]

    def along_bar(colour):
        x, y = pen.where(colour)
        return x[(y == row) & (x >= bar.x) & (x <= bar.x + bar.width)] - bar.x

    assert along_bar(colour).max() / along_bar(style.TEXT).mean() == pytest.approx(psi, abs=0.04)


def test_a_trace_runs_from_the_past_to_now_at_the_right(readout):
    history = History()
    for time in np.arange(0, 3 * SPAN, INTERVAL):  # a ramp, which ends at 1.5
        history.add(readout.channels | {"t": time, "psi_rr": 1.5 + (time - 3 * SPAN) / SPAN})
    panel = traces.PANELS[1]
    pen = drawn(panel, dataclasses.replace(readout, history=history))
    [(_, plot)] = panel.plots(pen)
    x, y = pen.where(style.WHEEL_COLOURS["rr"])
    x, y = (x[y > plot.y] - plot.x) / plot.width, 2 * (1 - (y[y > plot.y] - plot.y) / plot.height)
    assert np.ptp(x) > 0.99
    assert y == pytest.approx(0.5 + x, abs=0.03)


def test_the_dashboard_and_the_setup_card(readout):
    pen = drawn(Dashboard(), changed(readout, speed=27.8, gear_engaged=-1, rpm=4321, throttle=0.5))
    assert pen.texts[-3:] == ["100", "R", "4320"]
    floored = drawn(Dashboard(), changed(readout, throttle=1))
    assert pen.where(style.GOOD).size / floored.where(style.GOOD).size == pytest.approx(0.5)
    assert {"mf52", "8 gafvert"} <= set(drawn(SetupCard(), readout).texts)


def test_the_lap_timer_says_why_a_lap_is_invalid(readout):
    lap = {"lap": 3, "lap_time": 12.3456, "last_lap_time": 91.2, "best_lap_time": 88.0}
    texts = drawn(LapTimer(), changed(readout, **lap, lap_fault=1)).texts
    assert texts[5:9] == ["Lap 3", "0:12.346", "1:31.200", "1:28.000"]
    assert texts[-1] == "Invalid: all four wheels left the track"
    assert clock_text(119.9996) == "2:00.000"


@pytest.mark.parametrize("fault", range(1, len(LAP_FAULTS)))
def test_every_reason_fits_the_lap_timer(readout, fault):
    pen = drawn(LapTimer(), changed(readout, lap=2, last_lap_fault=fault))
    assert pen.texts[-1] == f"Last lap: {LAP_FAULTS[fault]}"
    assert pen.where(style.SLIDING)[0].max() < pen.width - 4


def test_the_running_sector_counts_on_from_those_before_it(readout):
    sectors = {"sector_1_time": 20.5, "sector_2_time": 31.0, "sector_3_time": 25.25}
    pen = drawn(LapTimer(), changed(readout, lap=2, lap_time=27.75, sector=2, **sectors))
    assert pen.texts[-3:] == ["20.50", "7.25", "25.25"]


def test_the_status_counts_cones_only_where_there_are_any(readout):
    driven = dataclasses.replace(changed(readout, cones_hit=2), driver="You drive")
    assert drawn(Status(), driven).texts == ["You drive"]
    assert "Cones hit 2 of 9" in drawn(Status(), dataclasses.replace(driven, cones=9)).texts


@pytest.mark.parametrize("page", PAGES)
def test_every_page_is_whole_at_720p_and_draws_from_channels_alone(readout, page):
    shown = dataclasses.replace(readout, driver="You drive")
    layers = Hud().layers(shown, page, (1280, 720))
    assert len(layers) == 4 * (page != "none") + sum(
        bool(panel.place(1280, 720, shown)) for panel in PAGES[page].panels
    )


@pytest.mark.parametrize(
    ("size", "panels"),
    [((640, 360), 7), ((800, 600), 9), ((1280, 720), 10), ((1920, 1080), 10), ((3440, 1440), 10)],
)
def test_panels_fit_the_window_and_never_overlap(readout, size, panels):
    layers = Hud().layers(readout, "all", size)
    areas = [layer.surface.get_rect(topleft=layer.place) for layer in layers]
    assert len(areas) == panels
    assert all(pygame.Rect((0, 0), size).contains(area) for area in areas)
    assert all(area.collidelistall(areas) == [n] for n, area in enumerate(areas))


def test_panels_that_are_kept_between_frames_never_go_stale(readout):
    def pixels(hud, shown):
        return [layer.surface.get_buffer().raw for layer in hud.layers(shown, "all", (1280, 720))]

    history, used = History(), Hud()
    for row in range(4):
        history.add(readout.channels | {"t": row})
        shown = dataclasses.replace(
            changed(readout, t=row, speed=row, fx_fl=100 * row),
            history=history,
            summary=readout.summary | {"method": str(row)},
            aids={"ABS": row % 2 == 0},
            notices=[f"notice {row}"],
        )
        assert pixels(used, shown) == pixels(Hud(), shown)


@pytest.mark.parametrize(
    "name", ["<script>", "a\0b\n\x1b[31m", "\ud800", "車" * 10_000, "", "\u200b"]
)
def test_any_name_stays_text_inside_its_card(readout, name):
    summary = readout.summary | {"car": name, "tire": name}
    shown = dataclasses.replace(readout, summary=summary, notices=[name])
    pen = drawn(SetupCard(), shown)
    assert pen.where(style.TEXT)[0].max() < pen.width - 10
    assert len(Hud().layers(shown, "compact", (1280, 720))) >= 4


def test_speeds_are_in_the_chosen_unit_on_every_page(readout):
    imperial = dataclasses.replace(changed(readout, speed=44.704), units="mph")
    panels = {Dashboard(), *(panel for page in PAGES.values() for panel in page.panels)}
    panels = [panel for panel in panels if panel.place(1280, 720, imperial)]
    texts = [text for panel in panels for text in drawn(panel, imperial).texts]
    assert {"100", "mph", "Curves are the steady state at 45 mph"} <= set(texts)
    assert not [text for text in texts if "km/h" in text or "m/s" in text]


@pytest.mark.parametrize("page", [page for page in PAGES if page != "none"])
def test_each_pages_explanation_fits_on_its_line(readout, page):
    text = PAGES[page].explanation
    pen = drawn(Caption(), dataclasses.replace(readout, caption=text))
    assert pen.texts == [text]
    assert 200 < pen.measure(text, style.SMALL) < pen.width - 16


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize(("ax", "ay"), [(-9.81, 0), (3, 8), (0, -60)])
def test_the_gg_dot_is_at_the_acceleration_or_on_the_rim(readout, large, ax, ay):
    panel = chassis.GgPlot(large)
    pen = drawn(panel, changed(readout, ax=ax, ay=ay))
    centre, radius = panel.plot(pen)
    offsets = pen.where(style.TEXT).T - centre
    dot = offsets[np.hypot(*offsets.T) < radius + 5].mean(0)
    assert dot == pytest.approx(-radius * np.array([ay, ax]) / max(1.5 * 9.81, abs(ay)), abs=1)


@pytest.mark.parametrize("wheel", WHEELS)
def test_load_and_travel_bars_are_to_scale_and_a_stop_is_orange(readout, wheel):
    panel, car = chassis.Suspension(), readout.car
    bump = (car.front if wheel[0] == "f" else car.rear).bump_travel
    load, travel = panel.bars(wheel)

    def height(colour, bar, **channels):
        x, y = drawn(panel, changed(readout, **channels)).where(colour)
        ys = y[(x == bar.x + 8) & (y >= bar.y) & (y < bar.y + bar.height)]
        return len(ys) / 2

    half = {f"fz_{wheel}": 0.5 * chassis.MOST_LOAD * car.body.mass * 9.81 / 4}
    assert height(style.GRIPPING, load, **half) == pytest.approx(load.height / 2, abs=2.5)
    free, stopped = ({f"travel_{wheel}": share * bump} for share in (0.5, 1.0))
    on_stop = height(style.SLIDING, travel, **stopped)
    assert on_stop > 20
    assert height(style.MUTED, travel, **free) == pytest.approx(on_stop / 2, abs=2.5)


def test_a_panel_must_say_where_it_goes():
    with pytest.raises(TypeError, match="place"):
        StillPanel()


def test_in_the_smallest_window_the_keys_fit_and_beside_a_menu_the_page_gives_way(readout):
    listing = dataclasses.replace(readout, key_list=[("A", "B")] * 44)
    surface, place, _ = Hud().layers(listing, "none", (640, 360))[-1]
    assert pygame.Rect(0, 0, 640, 360).contains(surface.get_rect(topleft=place))
    counts = [len(Hud().layers(readout, page, (352, 360))) for page in ("all", "tires")]
    assert counts == [2, 2]
