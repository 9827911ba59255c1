"""Every number of a verdict and a table is read back from the data that the report plots."""

import base64
import functools
import json
import re

import numpy as np
import pytest

import racer
from racer.cli.main import main
from racer.lab.comparison import charts
from racer.lab.comparison.tables import tables_of
from racer.lab.maneuvers import MANEUVERS
from racer.lab.metrics import METRICS
from racer.physics.channels import WHEELS
from racer.roads.corners import turns_of
from tests.support import BRIEFLY, write_toml

LESS_GRIP = {"tire.LMUX": 0.8, "tire.LMUY": 0.8, "tire.LKY": 0.8, "car.aero.cd": 0.5}
WEAVE = {"t": [0, 1, 2, 3, 4], "steer": [0, 0.1, -0.1, 0.1, 0], "throttle": 0.3, "speed": 20}
G = 9.81


@pytest.fixture(autouse=True)
def _every_row(monkeypatch):
    monkeypatch.setattr(charts, "MOST_ROWS", 10**6)


def unpack(text):
    return np.frombuffer(base64.b64decode(text), "<f4").astype(float)


def plotted(result):
    data = charts.chart_data(result, [])
    sides = [{name: unpack(text) for name, text in side.items()} for side in data["sides"]]
    for plot in data["own"]:
        for side, line in zip(sides, plot["lines"], strict=True):
            side[plot["title"]] = [*map(unpack, line)]
    return sides


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text)]


def first_at(level, rising, values):
    row = (rising >= level).argmax()
    return np.interp(level, rising[row - 1 : row + 1], values[row - 1 : row + 1])


def way(side):
    return np.trapezoid(side["speed"] / 3.6, side["along"])


def excess_yaw(side):
    return side["yaw_rate"] - side["speed"] * side["yaw_rate"][0] / side["speed"][0]


def bandwidth(side):
    frequency, gain = side["Gain, over that at 0.1 Hz: yaw_rate"]
    return first_at(-(0.5**0.5), -gain, frequency)


def yaw_gain(side):
    """After a step, or else in the first and slowest swing of a sweep."""
    rows = slice(-1, None) if abs(side["steer_angle"][-1]) > 0.1 else slice(400)
    return side["yaw_rate"][rows].max() / side["steer_angle"][rows].max()


def lap_time(side):
    return np.sum(3.6 * np.hypot(np.diff(side["x"]), np.diff(side["y"])) / side["speed"][1:])


def response(side, name):
    return first_at(0.9 * side[name][-1], side[name], side["along"]) - 1.05


# What a reader would take from the plots, in the shown unit, and how near that comes.
READINGS = {
    "time_0_100_kmh": (lambda s: first_at(100, s["speed"], s["along"]), 0.002),
    "time_0_60_mph": (lambda s: first_at(96.56, s["speed"], s["along"]), 0.002),
    "top_speed": (lambda s: s["speed"].max(), 0.11),
    "stopping_distance": (way, 0.02),
    "stopping_time": (lambda s: s["along"][-1], 0.011),
    "mean_deceleration_g": (lambda s: (s["speed"][0] / 3.6) ** 2 / (2 * G * way(s)), 0.002),
    "speed_at_max": (lambda s: s["speed"][-150:-50].mean(), 0.5),
    "yaw_gain": (yaw_gain, 0.15),
    "yaw_response_time": (lambda s: response(s, "yaw_rate"), 0.002),
    "lateral_response_time": (lambda s: response(s, "ay"), 0.003),
    "yaw_overshoot": (lambda s: 100 * (s["yaw_rate"].max() / s["yaw_rate"][-1] - 1), 0.15),
    "steer_angle": (lambda s: s["steer_angle"][-1], 0.01),
    "sideslip": (lambda s: s["sideslip"][-1], 0.01),
    "yaw_bandwidth_hz": (bandwidth, 0.01),
    "entry_speed": (lambda s: s["speed"][0], 0.06),
    "max_entry_speed": (lambda s: s["speed"][0], 0.06),
    "yaw_rate_deviation": (lambda s: excess_yaw(s)[100], 0.01),
    "peak_yaw_rate_deviation": (lambda s: max(excess_yaw(s), key=abs), 0.01),
    "max_sideslip": (lambda s: np.nanmax(abs(s["sideslip"][s["speed"] > 7.2])), 0.01),
    "deceleration_g": (lambda s: -s["ax"][100], 0.001),
    "lap_time": (lap_time, 0.1),
    "final_speed": (lambda s: s["speed"][-1], 0.06),
    "max_yaw_rate": (lambda s: abs(s["yaw_rate"]).max(), 0.01),
    "max_psi": (lambda s: s["psi"].max(), 0.01),
    "max_lateral_g": (lambda s: np.nanmax(abs(s["ay"])), 0.03),
}  # fmt: skip


@functools.cache
def compared(what, mode=None):
    options = BRIEFLY[what] if what in ("stint", "race") else {}
    options = options | {"track": "autocross"} if what == "race" else options
    return racer.compare(WEAVE if what == "weave" else what, b=LESS_GRIP, mode=mode, **options)


@pytest.mark.parametrize("mode", ["inputs", "line", "slip"])
@pytest.mark.parametrize("what", [*MANEUVERS, "weave"])
@pytest.mark.usefixtures("hasty_driver")
def test_the_verdict_and_the_table_agree_with_the_plots(what, mode):
    result = compared(what, mode)
    verdict, sides = result.verdict, plotted(result)
    rows = dict(zip(result.a.metrics, tables_of(result)["metrics"].rows, strict=True))
    assert (verdict.a, verdict.b) == tuple(side.metrics[verdict.metric] for side in result.sides)
    for name, (_, _, a, b, gap, *_) in rows.items():
        if gap != "–":
            assert float(gap) == pytest.approx(float(b) - float(a), abs=1e-9)
        for cell, side in zip((a, b), sides, strict=True):
            if cell != "–" and name in READINGS and mode != "slip":
                read, slack = READINGS[name]
                assert float(cell) == pytest.approx(read(side), abs=slack), name
    if verdict.better:
        _, _, a, b, gap, *_ = rows[verdict.metric]
        told = numbers_in(verdict.text.replace("100 km/h", ""))[:3]
        assert told == pytest.approx([abs(abs(float(b)) - abs(float(a))), float(b), float(a)])
    if mode == "slip":
        a, b = sides
        gaps = [np.hypot(*(b[f"{f}_{w}"] - a[f"{f}_{w}"] for f in ("fx", "fy"))) for w in WHEELS]
        assert numbers_in(verdict.text)[0] == pytest.approx(np.max(gaps), abs=0.6)


@pytest.mark.parametrize("what", MANEUVERS)
def test_a_against_a_is_no_difference_in_the_mode_that_suits_the_question(what):
    result = racer.compare(what)
    has_driver = what in ("lap", "stint", "race", "skidpad", "lane_change")
    assert result.mode == ("line" if has_driver else "inputs")
    assert result.verdict.better is None and result.verdict.text.startswith("No difference")


@pytest.mark.parametrize(("track", "b"), [("club", {"car": "gt"}), ("stage", LESS_GRIP)])
@pytest.mark.usefixtures("hasty_driver")
def test_the_time_plot_ends_at_the_gap_in_lap_time_and_the_corners_add_up_to_it(track, b):
    result = racer.compare("lap", {"car": "hatch"}, {"car": "hatch"} | b, track=track)
    verdict, (a, b), road = result.verdict, plotted(result), result.a.build.road
    assert (a["along"][0], a["along"][-1]) == (0, pytest.approx(road.length))
    assert (b["gap"][0], b["gap"][-1]) == (0, pytest.approx(verdict.b - verdict.a, abs=1e-4))
    *sections, whole = tables_of(result)["corners"].rows
    lost = functools.partial(np.interp, xp=b["gap_along"], fp=b["gap"])
    for _, start, end, slow_a, slow_b, way_in, way_out, both in sections:
        start, end = float(start), float(end)
        assert float(both) == pytest.approx(lost(end) - lost(start), abs=0.02)
        assert float(way_in) + float(way_out) == pytest.approx(float(both), abs=0.0011)
        for cell, side in ((slow_a, a), (slow_b, b)):
            inside = side["speed"][(start <= side["along"]) & (side["along"] <= end)]
            assert float(cell) == pytest.approx(inside.min(), abs=0.7)
    assert sum(float(row[-1]) for row in sections) == pytest.approx(float(whole[-1]), abs=0.01)
    size, way, turn = re.search(
        r"([\d.]+) s, comes on the way (\w+).* turn (\d+)", verdict.text
    ).groups()
    cell = next(row for row in sections if row[0] == f"Turn {turn}")[5 if way == "into" else 6]
    assert (
        abs(float(cell)) == float(size) == max(abs(float(c)) for row in sections for c in row[5:7])
    )


def test_a_longer_stop_is_never_shown_as_a_gain_and_its_cause_is_in_the_plots():
    result = compared("braking", "inputs")
    verdict, (a, b) = result.verdict, plotted(result)
    assert verdict.better == "a" and "B stops" in verdict.text
    assert b["gap"][-1] == pytest.approx(verdict.b - verdict.a, abs=0.01)
    *_, speed, percent = numbers_in(verdict.text)
    ways = [np.cumsum(side["speed"]) / 360 for side in (a, b)]
    assert speed == pytest.approx(np.interp(verdict.a, ways[1], b["speed"]), abs=1.5)
    forces = [np.average(side["fx_front"], weights=side["speed"]) for side in (a, b)]
    assert percent == pytest.approx(100 * (1 - forces[1] / forces[0]), abs=1)


def test_a_gap_within_the_drivers_scatter_is_no_difference(monkeypatch):
    def verdict():
        return racer.compare("braking", b={"environment.grip": 0.99}).verdict

    assert verdict().better == "a" and 0 < verdict().scatter < 0.1
    perform = racer.lab.comparison.pairs.perform

    def erratic(maneuver, sim, *options):
        run = perform(maneuver, sim, *options)
        run.metrics["stopping_distance"] += np.cos(1000 * sim.setup.car.body.mass)
        return run

    monkeypatch.setattr(racer.lab.comparison.pairs, "perform", erratic)
    assert verdict().better is None and "own scatter" in verdict().text


def test_a_side_that_earned_no_number_gets_no_verdict():
    verdict = racer.compare("step_steer", b={"environment.grip": 0.1}, mode="line").verdict
    assert (verdict.b, verdict.better) == (None, None) and "cannot hold" in verdict.text


def test_values_are_ranked_and_equal_ones_share_a_rank(capsys):
    assert (
        main(["compare", "braking", "--vary", "environment.grip=0.7,1,0.85,1.0000001", "--json"])
        == 0
    )
    found = json.loads(capsys.readouterr().out)
    assert [(row["rank"], round(row["value"], 2)) for row in found["ranking"]] == [
        (1, 1), (1, 1), (3, 0.85), (4, 0.7)
    ]  # fmt: skip
    assert found["verdict"]["best"] is None and "cannot be told apart" in found["verdict"]["text"]
    assert racer.compare("braking", vary={"environment.grip": [0.7, 1, 0.85]}).verdict.best == 1
    for vary, message in (
        ({"method": [8]}, "2 to 12"),
        ({"method": [8, 3], "car": ["gt"]}, "one key"),
    ):
        with pytest.raises(racer.InputError, match=message):
            racer.compare("braking", vary=vary)


@pytest.mark.parametrize("what", [*MANEUVERS, "weave"])
def test_every_metric_is_in_the_table(what):
    assert compared(what, "inputs").a.metrics.keys() <= METRICS.keys()


def test_a_rounded_rectangle_has_four_turns_at_its_corners(tmp_path):
    quarter = np.linspace(0, np.pi / 2, 8)
    side = [*(150 + 1j * np.arange(-110, 120, 10)), *(120 + 120j + 30 * np.exp(1j * quarter))]
    points = [
        [p.real, p.imag, 0, 8, 0] for n in range(4) for p in (np.array(side) * 1j**n).tolist()
    ]
    road = racer.Simulation(
        track=write_toml(tmp_path / "t.toml", {"circuit": {"points": points}})
    ).road
    turns = turns_of(road)
    assert [turn.angle for turn in turns] == pytest.approx([np.pi / 2] * 4, rel=0.05)
    for turn in turns:
        x, y, *_ = road.pose_at(turn.apex)
        assert (abs(x), abs(y)) == pytest.approx((141.2, 141.2), abs=2)


def test_a_failed_replay_names_the_key_the_largest_gap_and_the_metric(tmp_path):
    log = racer.run("step_steer").log
    log.save(tmp_path / "step.racer")
    with pytest.raises(AssertionError) as caught:
        racer.verify(tmp_path / "step.racer", settings={"car.rear.anti_roll_bar": 13500})
    today = racer.verify(
        tmp_path / "step.racer",
        settings={"car.rear.anti_roll_bar": 13500},
        tolerances=dict.fromkeys(log, np.inf),
    )
    message, gaps = str(caught.value), today["roll"] - log["roll"]
    assert "car.rear.anti_roll_bar: 4500 -> 13500" in message
    gap, time = numbers_in(re.search(r"Largest gaps:\n +roll: (.*) s", message)[1])
    assert (gap, time) == pytest.approx((gaps.min(), log["t"][gaps.argmin()]), rel=0.01)
    percent = numbers_in(re.search(r"Largest roll: .*", message)[0])[-1]
    assert percent == pytest.approx(100 * (today["roll"].max() / log["roll"].max() - 1), abs=0.06)
