"""Motors, regeneration and the battery, against closed forms."""

import numpy as np
import pytest

import racer
from racer import Controls, InputError, Simulation
from racer.physics.channels import WHEELS

MASS, WHEEL_INERTIA, RADIUS, RATIO, ROTOR = 1090, 0.95, 0.303, 8, 0.02  # the roadster's, rolling
MOTOR = {"torque": 100, "limit_rpm": 20000, "ratio": RATIO, "inertia": ROTOR, "efficiency": 0.9}
HUBS = {"front": MOTOR | {"per_wheel": True}, "rear": MOTOR | {"per_wheel": True}}
LAYOUTS = {  # with the number of rotors
    "hubs": (HUBS, 4),
    "axles": ({axle: MOTOR | {"torque": 200} for axle in HUBS}, 2),
    "mixed": ({"front": MOTOR | {"torque": 200}, "rear": HUBS["rear"]}, 3),
    "one": ({"car": MOTOR | {"torque": 400}}, 1),
}
FREE = {"environment.air_density": 0, "tire.rolling_resistance": 0}


def electric(motors=HUBS, speed=0, settings=None, **battery):
    battery = {"energy_kwh": 30, "power": 60_000, "charge": 0.5} | battery
    parts = {"car.motors": motors, "car.battery": battery, "car.transmission.drive": "all"}
    sim = Simulation(track="flat", settings=FREE | parts | (settings or {}))
    sim.reset(speed)
    return sim


def moving_mass(rotors):
    return MASS + (4 * WHEEL_INERTIA + rotors * ROTOR * RATIO**2) / RADIUS**2


def torques(log):
    return np.array([log[f"motor_torque_{wheel}"] for wheel in WHEELS])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_under_the_power_limit_the_square_of_the_speed_rises_evenly(layout):
    motors, rotors = LAYOUTS[layout]
    log = electric(motors, 20).run(Controls(throttle=1), 8)
    rise = (log["speed"][-1] ** 2 - 20**2) / 8
    assert rise == pytest.approx(2 * 0.9 * 60_000 / moving_mass(rotors), rel=0.02)
    assert log["battery_power"][5:] == pytest.approx(60_000, rel=0.01)
    assert log["battery_charge"][-1] == pytest.approx(0.5 - 8 * 60 / (30 * 3600), abs=1e-4)


def test_below_the_limit_the_torque_curve_pulls():
    curve = {"torque": [[0, 50], [4000, 50], [8000, 20]], "per_wheel": True}
    log = electric({"rear": MOTOR | curve}, power=1e6).run(Controls(throttle=1), 20)
    wanted = RATIO * np.interp(log["rpm"], [4000, 8000], [50, 20])
    assert log["rpm"][-1] > 8000 and not torques(log)[:2].any()
    assert log["motor_torque_rl"][1:] == pytest.approx(wanted[1:], rel=0.002)
    pull = 2 * 50 * RATIO / RADIUS
    assert np.interp(3, log["t"], log["ax"]) == pytest.approx(pull / moving_mass(2), rel=0.02)


@pytest.mark.parametrize("layout", ["hubs", "axles", "mixed"])
def test_a_gentle_stop_returns_its_kinetic_energy_less_the_motors_losses(layout):
    motors, rotors = LAYOUTS[layout]
    log = electric(motors, 25, power=1e6).run(Controls(brake=0.15), 20)
    assert log["speed"][-1] < 1e-3  # friction ends the stop
    returned = (log["battery_charge"][-1] - 0.5) * 30 * 3.6e6
    assert returned == pytest.approx(0.9 * moving_mass(rotors) * 25**2 / 2, rel=0.02)
    assert returned == pytest.approx(-np.trapezoid(log["battery_power"], log["t"]), rel=0.005)


@pytest.mark.parametrize("brake", [0.2, 1.0])
def test_the_pedal_stops_the_car_alike_whatever_the_battery_takes(brake):
    logs = [
        electric(speed=30, **battery).run(Controls(brake=brake), 15)
        for battery in ({"charge": 1}, {"charging_power": 20_000}, {"power": 1e6})
    ]
    assert [log["distance"][-1] for log in logs] == pytest.approx(
        [logs[0]["distance"][-1]] * 3, rel=0.01
    )
    full, limited, free = (-log["battery_power"].min() for log in logs)
    assert full < 100 and limited == pytest.approx(20_000, rel=0.01) and free > 50_000
    assert logs[0]["battery_charge"].max() < 1 + 1e-6


def test_an_empty_battery_gives_no_more():
    log = electric(energy_kwh=0.1).run(Controls(throttle=1), 20)
    assert log["work_engine"][-1] == pytest.approx(0.05 * 3.6e6, rel=0.001)
    assert log["battery_charge"].min() > -1e-4 and log["battery_power"][-1] < 10


def test_wheel_torques_are_asked_of_the_motors_within_their_limits():
    sim = electric(speed=5, settings={"aids.torque_vectoring": False})
    sim.step(Controls(drive_torque=(100, -200, 5000, 0)), 50)
    assert torques(sim) == pytest.approx([100, -200, 100 * RATIO, 0])
    sim = electric({"rear": MOTOR}, 5)  # one motor cannot tell its wheels apart
    sim.step(Controls(drive_torque=(300, 300, 200, 0)), 50)
    assert torques(sim) == pytest.approx([0, 0, 100, 100])
    log = electric(speed=30).run(Controls(drive_torque=(800,) * 4), 1)
    assert log["battery_power"].max() == pytest.approx(60_000, rel=0.01)


def test_it_reverses_and_stands_still_without_a_clutch():
    sim = Simulation("formula_awd", "flat")
    assert abs(sim.run(duration=2)["battery_power"]).max() == 0 and sim["distance"] < 1e-6
    sim.run(Controls(throttle=0.3, gear=-1), 2)
    assert sim["vx"] < -3 and sim["lost_clutch"] == 0


def test_vectoring_brings_the_yaw_rate_nearer_to_what_is_steered():
    def shortfall(on):
        sim = electric(speed=25, settings={"aids.torque_vectoring": on})
        sim.run(Controls(0.04), 3)
        return 1 - sim["yaw_rate"] / (sim["vx"] * sim["steer_angle"] / 2.31), torques(sim)

    (without, none), (helped, given) = shortfall(False), shortfall(True)
    assert 0 < helped < 0.75 * without and not none.any()
    assert given[1] == pytest.approx(-given[0], rel=0.01) and given[1] > 0


def test_over_a_lap_the_ledger_closes_and_the_battery_keeps_its_limits():
    run = racer.run("lap", car="formula_awd", track="autocross")
    log = run.log
    assert run.metrics["lap_valid"] and not run.metrics["cones_hit"]
    assert abs(log["energy_error"]).max() < 0.002 * log["energy_lost"][-1]
    assert 79_000 < log["battery_power"].max() < 80_800 and log["battery_power"].min() > -60_600
    drawn = -np.diff(log["battery_charge"][[0, -1]]) * 7 * 3.6e6
    assert drawn == pytest.approx(np.diff(log["work_engine"][[0, -1]]))


@pytest.mark.parametrize("seed", range(4))
def test_no_step_of_a_wild_drive_passes_the_power_limit(seed):
    random, t = np.random.default_rng(seed), np.arange(0, 12, 0.3)
    controls = {"t": t, "steer": random.uniform(-0.5, 0.5, len(t))}
    controls |= {"throttle": random.random(len(t)) < 0.8, "brake": random.random(len(t)) < 0.15}
    aids = {"aids.traction_control": bool(seed % 2), "environment.grip": 1 - 0.3 * (seed // 2)}
    sim = Simulation("formula_awd", "flat", settings=aids)
    sim.reset(20)
    power = sim.run({k: v * 1.0 for k, v in controls.items()}, rate=1000)["battery_power"]
    assert 79_000 < power.max() < 80_800 and power.min() > -60_600


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"car.battery": {"energy_kwh": 5, "power": 1e4}}, "goes with .motors."),
        ({"car.motors": {"car": MOTOR, "rear": MOTOR}}, "give either"),
        ({"car.motors": {"car": MOTOR | {"per_wheel": True}}}, "per_wheel"),
        ({"car.motors": {"rear": MOTOR | {"torque": [[500, 9], [100, 9]]}}}, "rpm must rise"),
    ],
)
def test_a_muddled_powertrain_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Simulation(track="flat", settings=settings)


def test_the_envelope_has_the_power_limit():
    found = racer.run("envelope", speed=25, car="formula_awd").metrics["max_traction_g"]
    sim = Simulation("formula_awd", "flat")
    log = sim.run(Controls(throttle=1), 4)
    assert 9.81 * found == pytest.approx(np.interp(25, log["speed"], log["ax"]), rel=0.03)
