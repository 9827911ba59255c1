import math

import numpy as np
import pytest

import racer
from racer import Controls, Simulation
from racer.lab.drag import car_air_forces

QUARTER_TURN = [[0, -1, 0], [1, 0, 0], [0, 0, 1]]


def test_the_published_example():
    result = racer.drag(
        velocity=(10, 0, 0), cd=0.47, area=0.01, air_density=1.225, mass=0.5, gravity=9.81
    )
    assert result.valid and result.force == pytest.approx([-0.287875, 0, 0])
    assert (result.dynamic_pressure, result.speed, result.area) == pytest.approx((61.25, 10, 0.01))
    assert result.drag_gravity_ratio == pytest.approx(0.287875 / 4.905)


@pytest.mark.parametrize(
    ("velocity", "shape", "area"),
    [
        ((5, 0, 0), {"shape": "cylinder", "radius": 0.1, "length": 0.5}, 0.01 * math.pi),
        ((0, 0, 5), {"shape": "cylinder", "radius": 0.1, "length": 0.5}, 0.1),
        (
            (5, 0, 0),
            {"shape": "cylinder", "radius": 0.1, "length": 0.5, "rotation": QUARTER_TURN},
            0.1,
        ),
        (
            (5, 0, 0),
            {
                "shape": "cylinder",
                "radius": 0.1,
                "length": 0.5,
                "rotation": QUARTER_TURN,
                "axis_frame": "world",
            },
            0.01 * math.pi,
        ),
        ((1, 2, 3), {"shape": "sphere", "radius": 2}, 4 * math.pi),
        ((3, -4, 0), {"shape": "box", "size": (4, 2, 1)}, 0.6 * 2 + 0.8 * 4),
        ((3, -4, 0), {"shape": "box", "size": (4, 2, 1), "area": 1.5}, 1.5),
    ],
)
def test_projected_areas(velocity, shape, area):
    assert racer.drag(velocity, cd=1, **shape).area == pytest.approx(area)


def test_linear_parts_and_wind():
    result = racer.drag(
        (1, 2, 0), linear=10, linear_body=(1, 2, 3), rotation=QUARTER_TURN, wind=(0, 0, -1)
    )
    assert (
        result.linear_force == pytest.approx([-12, -22, -13]) and not result.quadratic_force.any()
    )


@pytest.mark.parametrize(
    "fault",
    [
        {"velocity": (math.nan, 0, 0)}, {"velocity": (1e200, 0, 0)}, {"velocity": (1, 2)},
        {"area": math.inf}, {"area": None}, {"air_density": -1}, {"linear": "a"}, {"mass": 0},
        {"linear_body": (0, -1, 0)}, {"shape": "cone"}, {"gravity": -9.81},
        {"cd": None}, {"cd": -1},
    ],
)  # fmt: skip
def test_it_fails_closed(fault):
    result = racer.drag(**{"velocity": (10, 0, 0), "cd": 0.47, "area": 0.01} | fault)
    assert not result.valid and not result.force.any()


def test_rest_is_valid():
    result = racer.drag((0, 0, 0), cd=1, shape="box", size=(4, 2, 1))
    assert result.valid and not result.force.any()


def in_the_air(speed, **aero):
    settings = {"car.aero.pressure_center": [0, 0, 0], "environment.gravity": 0 if speed else 9.81}
    sim = Simulation(
        track="flat", settings=settings | {f"car.aero.{key}": v for key, v in aero.items()}
    )
    sim.reset(speed, height=20_000)
    return sim.run(Controls(gear=0), 40)


def test_speed_decays_in_free_flight_as_the_closed_forms_say():
    log, k2 = in_the_air(50), 0.5 * 1.225 * 0.375 * 1.79
    assert log["speed"] == pytest.approx(50 / (1 + k2 * 50 * log["t"] / 1090), rel=1e-4)
    for linear in ({"linear": 40}, {"linear_body": [40, 40, 40]}):
        log = in_the_air(50, cd=0, **linear)
        assert log["speed"] == pytest.approx(50 * np.exp(-40 * log["t"] / 1090), rel=1e-4)


def test_a_drop_nears_terminal_speed():
    log = in_the_air(0, cd=1, area="shape", shape="sphere", radius=1.5)
    terminal = math.sqrt(1090 * 9.81 / (0.5 * 1.225 * math.pi * 1.5**2))
    assert log["speed"] == pytest.approx(terminal * np.tanh(9.81 * log["t"] / terminal), abs=0.01)
    assert log["drag_gravity_ratio"][-1] == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("shape", ["box", "cylinder"])
def test_a_side_wind_meets_the_shapes_side(shape):
    settings = {
        "environment.wind": [0, 30, 0],
        "car.aero.shape": shape,
        "car.aero.linear_body": [0, 5, 0],
    }
    sim = Simulation("rally", "flat", settings=settings)
    area = 4.1 * (1.28 if shape == "box" else 1.82)
    assert sim["drag"] == pytest.approx(0.5 * 1.225 * 900 * 0.42 * area + 150, rel=0.02)
    sim.step(Controls(brake=1), 1000)
    assert sim["fy_fl"] < 0 and sim["downforce"] < 0.1


def test_wings_load_each_axle_by_their_positions():
    sim = Simulation(
        "formula", "flat", settings={"tire.rolling_resistance": 0, "car.aero.map.rows": []}
    )
    still = sim["fz_fl"]
    sim.reset(25)
    sim.run(lambda s: Controls(throttle=float(np.clip(5 * (25.03 - s["speed"]), 0, 1))), 5)
    q, (table,) = sim["dynamic_pressure"], car_air_forces(sim.setup, [sim["speed"]])
    assert sim["downforce"] == pytest.approx(q * 2.6, rel=1e-3) == table["downforce"]
    assert sim["drag"] == pytest.approx(q * 1.265, rel=1e-3) == table["drag"]
    behind = 0.47 * 1.55
    pitching = (
        1.1 * (1.35 + behind) + 1.5 * (behind - 0.98) - (0.6175 * 0.38 + 0.1375 * 0.1 + 0.51 * 0.9)
    )
    assert table["front_axle_load"] == pytest.approx(q * pitching / 1.55, rel=1e-3)
    assert 2 * (sim["fz_fl"] - still) == pytest.approx(table["front_axle_load"], rel=0.03)
