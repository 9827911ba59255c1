"""The four-post rig and the rough road, against a quarter car."""

import numpy as np
import pytest
from scipy.signal import welch
from scipy.special import k1

import racer
from racer.config.track import Roughness
from racer.lab.ride.rough_road import comfort_weight
from racer.roads.rough import rough_road

MASS, WHEEL, SPRING, DAMPER, TIRE, TIRE_DAMPER = 1000, 30, 22_000, 1500, 220_000, 100
BODY = MASS / 4 - WHEEL
CORNER = {
    "wheel_mass": WHEEL, "spring": SPRING, "motion_ratio": 1, "anti_pitch_deg": 0,
    "bump_damping": DAMPER, "rebound_damping": DAMPER, "roll_center_height": 0, "anti_roll_bar": 0,
    "camber_deg": 0, "camber_gain_deg_per_m": 0, "toe_deg": 0, "toe_gain_deg_per_m": 0,
    "track": 1.5,
}  # fmt: skip
# With these inertias each corner is a quarter car of its own.
QUARTERS = {f"car.{axle}.{k}": v for axle in ("front", "rear") for k, v in CORNER.items()} | {
    "car.body.mass": MASS,
    "car.body.front_share": 0.5,
    "car.body.wheelbase": 2.4,
    "car.body.cg_height": 0.32,
    "car.body.ride_height": 0.2,
    "car.body.inertia": [MASS * 0.75**2, MASS * 1.2**2, 1900],
    "tire.vertical_stiffness": TIRE,
    "tire.vertical_damping": TIRE_DAMPER,
    "environment.air_density": 0,
}


def quarter_car(frequency):
    """Return the body's motion and the tire's load, for each metre of the road's."""
    s = 2j * np.pi * frequency
    strut, tire = SPRING + DAMPER * s, TIRE + TIRE_DAMPER * s
    follows = strut / (BODY * s**2 + strut)
    wheel = tire / (WHEEL * s**2 + tire + strut * (1 - follows))
    return abs(follows * wheel), abs(tire * (1 - wheel))


@pytest.fixture(scope="module")
def ride():
    return racer.run("ride", settings=QUARTERS, roughness="A")


@pytest.mark.parametrize("mode", ["heave", "pitch"])
def test_on_posts_the_body_follows_the_quarter_car(ride, mode):
    assert ride.log[f"{mode}_gain"] == pytest.approx(
        quarter_car(ride.log["frequency"])[0], rel=0.02
    )
    gain = quarter_car(fine := np.linspace(0.5, 3, 5000))[0]
    assert ride.metrics[f"{mode}_peak_gain"] == pytest.approx(gain.max(), rel=0.02)
    assert ride.metrics[f"{mode}_frequency_hz"] == pytest.approx(fine[gain.argmax()], rel=0.02)


def test_on_posts_the_tires_load_follows_the_quarter_car(ride):
    frequency = ride.log["frequency"]
    wanted = quarter_car(frequency)[1] * 0.05 / (2 * np.pi * frequency) / (MASS * 9.81 / 4)
    assert ride.log["load_swing_front"] == pytest.approx(wanted, rel=0.02)


def test_on_the_road_the_variances_are_the_quarter_cars(ride):
    """45 s of a random road is a sample, so this is within 5 %."""
    frequency = np.linspace(0.22, 56, 5000)
    road = 16e-6 * 0.1**2 * 20 / frequency**2  # m²/Hz
    road *= np.cos(np.pi * 0.12 * frequency / 20) ** 2  # a tire takes the mean of two cams
    body, load = quarter_car(frequency)
    variation = np.trapezoid(road * load**2, frequency) ** 0.5 / (MASS * 9.81 / 4)
    assert ride.metrics["load_variation"] == pytest.approx(variation, rel=0.05)
    # The middle of the body has the mean of two tracks, and of two axles 0.12 s apart.
    apart = 2 * np.pi * 1.5 * frequency / 20
    shared = (1 + apart * k1(apart)) / 2 * np.cos(np.pi * frequency * 0.12) ** 2
    shaking = np.trapezoid(shared * road * (body * (2 * np.pi * frequency) ** 2) ** 2, frequency)
    assert ride.metrics["body_acceleration"] == pytest.approx(shaking**0.5, rel=0.05)
    spectrum = np.trapezoid(ride.log["acceleration_density"], ride.log["frequency"])
    assert spectrum**0.5 == pytest.approx(ride.metrics["body_acceleration"], rel=0.03)


def test_the_comfort_weight_is_the_standards():
    table = {0.5: 0.418, 1: 0.482, 2: 0.531, 4: 0.967, 8: 1.036, 16: 0.768, 31.5: 0.405}
    assert comfort_weight(np.array([*table])) == pytest.approx([*table.values()], rel=0.01)


@pytest.mark.parametrize(("grade", "density"), [("A", 16e-6), ("C", 256e-6)])
def test_a_road_has_its_classs_spectrum(grade, density):
    heights = rough_road(Roughness(grade, 3, 2000)).values
    waves, found = welch(heights[:, ::10], 20, nperseg=2048, axis=0)
    for band in ((waves > 0.05) & (waves < 0.4), (waves > 0.4) & (waves < 2.7)):
        level = found[band] * (waves[band, None] / 0.1) ** 2
        assert level.mean() == pytest.approx(density, rel=0.1)
    assert (heights == rough_road(Roughness(grade, 3, 2000)).values).all()
    assert (heights != rough_road(Roughness(grade, 4, 2000)).values).any()


def test_a_road_that_the_car_cannot_take_spoils_only_its_own_metrics():
    run = racer.run("ride", car="formula", roughness="E")
    assert "on the class E road the car" in run.invalid and run.metrics["load_variation"] is None
    assert run.metrics["heave_peak_gain"] > 1


def test_a_car_without_dampers_does_not_settle():
    keys = (f"car.{a}.{way}_damping" for a in ("front", "rear") for way in ("bump", "rebound"))
    run = racer.run("ride", settings=QUARTERS | dict.fromkeys(keys, 0), roughness="A")
    assert "did not settle on the posts" in run.invalid and run.metrics["heave_peak_gain"] is None


def test_it_takes_no_track():
    with pytest.raises(racer.InputError, match="lays its own road"):
        racer.run("ride", track="club")
