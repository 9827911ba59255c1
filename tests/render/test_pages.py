"""The patch, curve and energy pages agree with the channels and the patch."""

import dataclasses

import numpy as np
import pytest

from racer import Controls, Simulation
from racer.physics.channels import CHANNEL_NAMES, WHEELS
from racer.render.overlays import style
from racer.render.overlays.history import History
from racer.render.overlays.hud import Hud
from racer.render.overlays.pages import curves, energy, patches
from racer.render.overlays.panel import Readout
from tests.render.noting import changed, drawn


def readout_of(sim):
    build = sim.build
    details = {"tires": build.tires, "method": build.method, "contact_patch": sim.contact_patch}
    return Readout(sim.channels(), History(), sim.setup.car, build.summary, {}, **details)


def braking_in_a_turn(**setup):
    sim = Simulation(track="flat", **setup)
    sim.reset(speed=24)
    sim.step(Controls(steer=0.06, brake=0.15), 1200)
    return sim


def value_of(text):
    number, unit = text.split()
    return float(number) * {"k": 1e3, "M": 1e6}.get(unit[0], 1)


def inside(pen, colour, box):
    x, y = pen.where(colour)
    kept = (x >= box.x) & (x < box.x + box.width) & (y >= box.y) & (y < box.y + box.height)
    return x[kept], y[kept]


@pytest.fixture(scope="module", params=["mf52", "brush"])
def sim(request):
    return braking_in_a_turn(tire_model=request.param)


@pytest.mark.parametrize("wheel", WHEELS)
def test_a_patch_panel_shows_its_wheels_totals_and_slides_at_the_back(sim, wheel):
    pen, patch = drawn(patches.PatchPanel(wheel), readout_of(sim)), sim.contact_patch(wheel)
    share = patch.force[patch.sliding, 2].sum() / patch.total_force[2]
    sliding, load, loss = pen.texts[-3:]
    assert float(sliding.split("%")[0]) == pytest.approx(100 * share, abs=0.5)
    assert share == pytest.approx(sim[f"sliding_share_{wheel}"], abs=0.1)  # bristles count in rows
    assert value_of(load) == pytest.approx(sim[f"fz_{wheel}"], abs=6)
    assert value_of(loss) == pytest.approx(sim[f"power_loss_{wheel}"], rel=0.01)

    box, pressed = patches.maps(pen)[0], patch.force[:, 2] > 0
    (_, grips), (_, slides) = (inside(pen, c, box) for c in (style.GRIPPING, style.SLIDING))
    area = patch.patch_area[patch.sliding & pressed].sum() / patch.patch_area[pressed].sum()
    assert len(slides) / (len(slides) + len(grips)) == pytest.approx(area, abs=0.05)
    assert grips.mean() < slides.mean()


def test_a_patch_is_drawn_with_left_left_and_in_the_legends_colours():
    sim = braking_in_a_turn(tire_model="brush")
    real = sim.contact_patch("fr")
    left = real.position[:, 1] > 0.01
    lopsided = dataclasses.replace(
        real,
        peak_pressure=left * patches.MOST_PRESSURE,
        power_loss=left * real.patch_area * 10 ** patches.LOSS_DECADES[1],
    )
    readout = dataclasses.replace(readout_of(sim), contact_patch=lambda _: lopsided)
    pen = drawn(patches.PatchPanel("fr"), readout)
    for box, ramp in zip(patches.maps(pen)[1:], (patches.PRESSURES, patches.LOSSES), strict=True):
        assert inside(pen, ramp[-1], box)[0].max() < inside(pen, ramp[0], box)[0].min()


@pytest.mark.parametrize("page", ["patches", "curves"])
def test_wheels_in_the_air_and_at_rest_are_drawn(sim, page):
    still = sim.twin()
    at_rest = Hud().layers(readout_of(still), page, (1280, 720))
    still.reset(height=1)
    panel = (patches if page == "patches" else curves).PANELS[0]
    assert "In the air" in drawn(panel, readout_of(still)).texts
    assert len(at_rest) > 4


# Offsets and camber make the tire lopsided, so a mistake in mirroring shows.
@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("method", [3, 8])
def test_each_operating_point_lies_on_its_curves(side, method):
    lopsided = {"tire.side": side, "tire.PHY1": 0.01, "tire.PVY1": 0.05}
    sim = braking_in_a_turn(friction_circle_method=method, settings=lopsided)
    for wheel in WHEELS:
        along, across = curves.CurvePanel(wheel).curves(readout_of(sim))
        for curve, slip, force in ((along, "kappa", "fx"), (across, "alpha", "fy")):
            on_curve = np.interp(sim[f"{slip}_{wheel}"], curve.slips, curve.forces)
            assert on_curve == pytest.approx(sim[f"{force}_{wheel}"], abs=0.02 * sim[f"fz_{wheel}"])
        assert abs(along.pure_forces).max() == pytest.approx(sim[f"peak_fx_{wheel}"], rel=0.03)


def test_the_dot_is_drawn_on_the_drawn_curve(sim):
    panel = curves.CurvePanel("fr")
    pen = drawn(panel, readout_of(sim))
    along, across = panel.plots(pen)
    for plot, force in ((along, "fx_fr"), (across, "fy_fr")):
        x, y = (part.mean() for part in inside(pen, style.GRIPPING, plot))
        assert (y < plot.y + plot.height / 2) == (sim[force] > 0)
        beside = [pen.surface.get_at((round(2 * x) + dx, round(2 * y) + dy)).r
                  for dx in range(-14, 15) for dy in range(-14, 15)]  # fmt: skip
        assert max(beside) > 200


def test_the_legend_owns_up_to_the_closed_form(sim):
    texts = drawn(curves.CurveLegend(), readout_of(sim)).texts
    assert ("closed form" in texts[-1]) == (sim.build.summary["tire_model"] == "brush")


def test_the_energy_page_shows_the_air_and_the_whole_ledger():
    sim = Simulation(car="gt", track="flat", settings={"environment.wind": [8, 0, 0]})
    stored = sim["energy_stored"]
    sim.step(Controls(throttle=1), 6000)
    sim.step(Controls(brake=0.5), 500)
    readout = readout_of(sim)
    *forces, ratio = drawn(energy.AirPanel(), readout).texts[-4:]
    air = [sim[name] for name in ("drag", "downforce", "dynamic_pressure")]
    assert list(map(value_of, forces)) == pytest.approx(air, rel=0.005, abs=0.5)
    assert ratio == f"{sim['drag_gravity_ratio']:.1%}"

    rows, now = energy.LEDGER_ROWS, sim.channels()
    terms = {name for name in CHANNEL_NAMES if name.startswith(("work_", "lost_"))}
    assert terms - {"lost_motors"} < set(rows)
    electric = Simulation("formula_awd", "flat")
    electric.step(Controls(throttle=1), 2000)
    losses = map(value_of, drawn(energy.LedgerPanel(), readout_of(electric)).texts[-len(rows) :])
    assert pytest.approx(electric["lost_motors"], rel=0.005) in [*losses]
    now["stored_since_reset"] = sim["energy_stored"] - stored
    shown = map(value_of, drawn(energy.LedgerPanel(), readout).texts[-len(rows) :])
    assert list(shown) == pytest.approx([now[name] for name in rows], rel=0.005, abs=0.5)

    pen = drawn(energy.LedgerPanel(), changed(readout, lost_brakes=sim["work_engine"] / 2))
    x, y = pen.where(style.SLIDING)
    length = np.ptp(x[y == rows["lost_brakes"]])
    assert length == pytest.approx(energy.LEDGER_BAR.width / 2, abs=1)


@pytest.mark.parametrize("page", ["patches", "curves", "energy"])
def test_a_paused_page_shows_the_very_moment(sim, page):
    def pixels(hud, readout):
        return [layer.surface.get_buffer().raw for layer in hud.layers(readout, page, (1280, 720))]

    used, before = Hud(), readout_of(sim)
    pixels(used, before)
    later = changed(before, t=before.channels["t"] + 1e-4, fz_fl=0.0, drag=1.0)
    paused = dataclasses.replace(later, paused=True)
    assert pixels(used, paused) == pixels(Hud(), paused)
