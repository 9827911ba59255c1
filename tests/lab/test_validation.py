"""The cars against figures that we did not make."""

import math

import pytest

import racer
from tests.driver.references import plain_car, understeering_car
from tests.lab import commonroad

PUBLISHED = [
    ("roadster", "acceleration", {"time_0_100_kmh": 7.3, "top_speed": 214 / 3.6}),
    ("roadster", "skidpad", {"max_lateral_g": 0.90}),
    ("roadster", "braking", {"stopping_distance": 35.3}),
    ("hatch", "acceleration", {"time_0_100_kmh": 6.9, "top_speed": 220 / 3.6}),
    ("hatch", "skidpad", {"max_lateral_g": 0.90}),
]


@pytest.mark.parametrize(("car", "maneuver", "figures"), PUBLISHED)
def test_published_figures(car, maneuver, figures):
    metrics = racer.run(maneuver, car=car).metrics
    assert {name: metrics[name] for name in figures} == pytest.approx(figures, rel=0.07)


@pytest.mark.parametrize(
    ("name", "mass", "power"), [("roadster", 1015, 118e3), ("hatch", 1238, 133.9e3)]
)
def test_the_published_mass_and_power_were_not_tuned(name, mass, power):
    car = racer.Simulation(name, "flat").setup.car
    assert car.body.mass == mass + 75 and 0.55 <= car.aero.cd * car.aero.area <= 0.8
    assert max(rpm * torque * math.pi / 30 for rpm, torque in car.engine.torque) == pytest.approx(
        power, rel=0.002
    )


def test_formula_covers_75_m_as_such_cars_do():
    log = (run := racer.run("acceleration", car="formula", duration=5)).log
    assert 3.5 < run.metrics["time_75_m"] < 4 and log["speed"][log["distance"] > 75][0] > 100 / 3.6


def commonroad_vehicle_2(folder):
    """Its values are from commonroad-vehicle-models 3.0.2. Its a and b place the sprung mass."""
    mass, sprung, unsprung, a, b, height, radius = (
        1093.3,
        965.71,
        63.79,
        1.1562,
        1.4227,
        0.6137,
        0.344,
    )
    tracks, wheelbase = (1.3868, 1.3640), a + b
    apart = sprung * 2 * unsprung / mass * (height - radius) ** 2
    roll = 207.27 + apart + unsprung * sum(track**2 for track in tracks) / 4
    body = {
        "mass": mass,
        "wheelbase": wheelbase,
        "front_share": (sprung * b / wheelbase + unsprung) / mass,
        "cg_height": (sprung * height + 2 * unsprung * radius) / mass,
        "inertia": [roll, 1565.8 + apart + unsprung * (a * a + b * b), 1791.6],
    }
    axles = [
        {"track": track, "wheel_mass": unsprung / 2, "wheel_inertia": 1.7, "spring": spring}
        | {"bump_damping": damper, "rebound_damping": damper, "anti_roll_bar": bar / track**2}
        for track, spring, damper, bar in zip(
            tracks, (24453, 19636), (1786, 1649), (6915, 2644), strict=True
        )
    ]
    # A far knee makes the cornering stiffness 21.92 times the load.
    formula = {"PCX1": 1.6411, "PDX1": 1.1739, "PEX1": 0.46403, "PKX1": 22.303, "PCY1": 1.3507}
    formula |= {"PDY1": 1.0489, "PEY1": -0.0074722, "PKY1": -21.92 * 500, "PKY2": 1000}
    tire = {"radius": radius, "nominal_load": 3000, "vertical_stiffness": 158294, "mf52": formula}
    return plain_car(folder, body, axles, tire)


def test_commonroads_multi_body_model(tmp_path):
    metrics = racer.run("step_steer", speed=25, car=commonroad_vehicle_2(tmp_path)).metrics
    for name, theirs in commonroad.step_steer(25).items():
        assert metrics[name] == pytest.approx(theirs, rel=0.03 if name == "yaw_gain" else 0.15), (
            name
        )


def test_understeer_and_yaw_gain_follow_the_bicycle_model(tmp_path):
    path, gradient = understeering_car(tmp_path)
    found = racer.run("skidpad", car=path, duration=35).metrics["understeer_gradient_deg_per_g"]
    assert found == pytest.approx(math.degrees(gradient), rel=0.05)
    for maneuver in ("step_steer", "sine_sweep"):
        gain = racer.run(maneuver, car=path, speed=20).metrics["yaw_gain"]
        assert gain == pytest.approx(20 / (2.6 + gradient / 9.81 * 20**2), rel=0.03)


@pytest.mark.parametrize(
    ("car", "settings", "drag_area", "rolling"),
    [
        ("roadster", {}, 0.375 * 1.79, 0.011),
        (
            "hatch",
            {"track.road.slope": [0.01, 0], "environment.wind": [-4, 0, 0], "car.aero.linear": 3},
            0.34 * 2.1,
            0.011,
        ),
        ("formula", {}, 0.65 * 0.95 + 0.55 * 0.25 + 0.6 * 0.85, 0.018),
    ],
)
def test_coastdown_recovers_the_car_files_drag_area(car, settings, drag_area, rolling):
    metrics = racer.run("coastdown", car=car, settings=settings).metrics
    assert metrics["drag_area"] == pytest.approx(drag_area, rel=0.02)
    assert metrics["rolling_coefficient"] == pytest.approx(rolling, rel=0.05)
