"""The car against closed forms, and the roadster against published figures."""

import math

import numpy as np
import pytest

from racer import Controls, InputWarning, Simulation
from racer.physics.channels import WHEELS
from tests.support import shared_file

MASS, WHEELBASE, HEIGHT, G = 1090, 2.31, 0.46, 9.81
NO_AIR = {"environment.air_density": 0}


def flat(speed=0.0, settings=None, **more):
    sim = Simulation(track="flat", settings=settings, **more)
    sim.reset(speed)
    return sim


def cruise(speed, steer):
    return lambda sim: Controls(steer(sim["t"]), float(np.clip(2 * (speed - sim["speed"]), 0, 1)))


@pytest.mark.parametrize(
    "settings", [{}, {"environment.gravity": 3}, {"car.front.motion_ratio": 0.6}]
)
def test_it_starts_settled_at_its_ride_height(settings):
    sim = flat(0, settings)
    log, weight = sim.run(duration=2), MASS * sim.setup.settings.environment.gravity
    assert log["z"] == pytest.approx(HEIGHT, abs=1e-5)
    assert log["fz_fl"] == pytest.approx(0.26 * weight, rel=1e-4)
    assert log["fz_rr"] == pytest.approx(0.24 * weight, rel=1e-4)
    assert np.abs([log["ax"], log["az"], log["travel_fl"], log["speed"]]).max() < 1e-4


def test_load_transfer_follows_from_the_height_of_the_centre_of_mass():
    sim = flat(30, NO_AIR)
    sim.step(Controls(brake=0.4, gear=0), 2500)
    moment = -sim["ax"] * (MASS * sim["z"] + 4 * 0.95 / 0.303)
    assert 2 * sim["fz_fl"] - 0.52 * MASS * G == pytest.approx(moment / WHEELBASE, rel=0.04)
    sim.reset(20)
    sim.run(cruise(20, lambda t: 0.05), 6)
    tipping = (sim["fz_fr"] - sim["fz_fl"]) * 1.495 / 2 + (sim["fz_rr"] - sim["fz_rl"]) * 1.505 / 2
    leaning, gyroscopic = MASS * G * HEIGHT * sim["roll"], 4 * 0.95 / 0.303 * sim["ay"]
    assert tipping == pytest.approx(MASS * sim["ay"] * HEIGHT + leaning + gyroscopic, rel=0.01)
    assert sim["ay"] == pytest.approx(sim["yaw_rate"] * sim["vx"], rel=0.002)


def test_roll_follows_from_springs_bars_and_tires():
    plain = {
        f"car.{axle}.{key}": 0
        for axle in ("front", "rear")
        for key in ("roll_center_height", "camber_gain_deg_per_m")
    }
    sim = flat(
        15,
        plain
        | {
            "car.front.wheel_mass": 8,
            "car.rear.wheel_mass": 8,
            "car.front.wheel_inertia": 0.3,
            "car.rear.wheel_inertia": 0.3,
        },
    )
    sim.run(cruise(15, lambda t: 0.04), 8)
    stiffness = sum(
        track**2 / 2 / (1 / (spring + 2 * bar) + 1 / 240000)
        for track, spring, bar in ((1.495, 24000, 14000), (1.505, 22800, 4500))
    )
    assert sim["roll"] == pytest.approx(
        MASS * sim["ay"] * HEIGHT / (stiffness - MASS * G * HEIGHT), rel=0.02
    )


def test_a_roll_centre_at_the_centre_of_mass_takes_the_roll_out_of_the_springs():
    def spring_roll(height):
        sim = flat(15, {f"car.{axle}.roll_center_height": height for axle in ("front", "rear")})
        sim.run(cruise(15, lambda t: 0.03), 6)
        return sim["travel_fr"] - sim["travel_fl"]

    assert abs(spring_roll(HEIGHT)) < 0.05 * spring_roll(0)


def test_coasting_follows_linear_and_quadratic_drag():
    no_rolling = {"tire.rolling_resistance": 0, "tire.rolling_resistance_rise": [0, 0, 0]}
    no_rolling |= {
        f"car.{axle}.{key}": 0 for axle in ("front", "rear") for key in ("toe_deg", "camber_deg")
    }
    mass = MASS + 4 * 0.95 / 0.303**2
    log = flat(40, no_rolling).run(Controls(gear=0), 30)
    k2 = 0.5 * 1.225 * 0.375 * 1.79
    assert log["speed"] == pytest.approx(40 / (1 + k2 * 40 * log["t"] / mass), rel=0.001)
    log = flat(40, no_rolling | NO_AIR | {"car.aero.linear": 30}).run(Controls(gear=0), 30)
    assert log["speed"] == pytest.approx(40 * np.exp(-30 * log["t"] / mass), rel=0.001)


def test_wind_counts_as_airspeed():
    sim = flat(20, {"environment.wind": [-10, 0, 0]})
    assert sim["dynamic_pressure"] == pytest.approx(0.5 * 1.225 * 30**2)
    assert sim["drag"] == pytest.approx(0.5 * 1.225 * 30**2 * 0.375 * 1.79)


def test_in_free_flight_the_centre_of_mass_falls_freely_whatever_the_wheels_do():
    sim = Simulation(track="flat", settings=NO_AIR)
    sim.reset(30, height=100)
    log = sim.run({"t": [0, 1, 1.1], "throttle": [1, 1, 0], "brake": [0, 0, 1], "steer": 1}, 3)
    assert log["pitch"][-1] > 0.2  # the wheels' spin has gone into the body
    assert log["x"] == pytest.approx(30 * log["t"], abs=0.003)
    assert log["z"] == pytest.approx(100.46 - G * log["t"] * (log["t"] + 0.001) / 2, abs=0.003)


def test_abs_keeps_the_wheels_turning_and_stops_shorter():
    with_abs, without = (
        flat(27.8, {"aids.abs": on}).run(Controls(brake=1), 5) for on in (True, False)
    )
    fast = with_abs["speed"] > 3
    assert with_abs["kappa_fl"][fast].min() > -0.15 and without["omega_fl"][150] == 0
    assert with_abs["x"][-1] < 0.9 * without["x"][-1]


def test_traction_control_limits_wheelspin_on_a_wet_road():
    on, off = (
        flat(0, {"aids.traction_control": aid, "environment.grip": 0.4}).run(
            Controls(throttle=1), 5
        )
        for aid in (True, False)
    )
    assert on["kappa_rl"][250:].max() < 0.25 and off["kappa_rl"][250] > 0.8
    assert on["speed"][-1] > off["speed"][-1]


def test_a_locking_differential_drives_off_where_an_open_one_is_stranded():
    def reach(kind):
        split = {"friction": 0.05, "x": [-100, 100], "y": [0, 100], "edge": 0.1}
        settings = {
            "track.road.patch": split,
            "track.road.slope": [0.1, 0],
            "aids.traction_control": False,
        }
        sim = flat(0, settings | {"car.rear.differential.type": kind})
        sim.step(Controls(throttle=0.4), 3000)
        return sim["vx"], sim["omega_rl"] - sim["omega_rr"]

    assert reach("open")[0] < 0 < 1 < reach("viscous")[0]
    assert reach("locked")[0] > 2 and reach("locked")[1] == pytest.approx(0, abs=0.01)


def test_the_gearbox_goes_up_and_down_by_itself_and_obeys_a_request():
    sim = flat()
    up = sim.run(Controls(throttle=1), 40)
    down = sim.run(Controls(brake=0.4), 20)
    assert list(dict.fromkeys(up["gear_engaged"])) == [1, 2, 3, 4, 5, 6]
    assert list(dict.fromkeys(down["gear_engaged"])) == [6, 5, 4, 3, 2, 1]
    assert max(up["rpm"].max(), down["rpm"].max()) < 6800 and down["rpm"][-1] == pytest.approx(
        800, abs=5
    )
    sim.step(Controls(throttle=1, gear=-1), 10_000)
    assert sim["rpm"] == pytest.approx(6750, abs=60)
    assert sim["omega_rl"] == pytest.approx(-sim["rpm"] * math.pi / 30 / (4.7 * 2.92), rel=1e-4)


def test_without_the_automatic_clutch_the_engine_stalls_and_restarts():
    sim = flat(10, {"aids.auto_clutch": False})
    sim.step(Controls(brake=1, gear=2), 3000)
    assert sim["rpm"] == pytest.approx(0, abs=1)
    sim.step(Controls(brake=1, clutch=1, gear=2), 3000)
    assert sim["rpm"] == pytest.approx(800, abs=5)


def test_the_steering_goes_light_past_the_peak():
    log = flat(20).run(cruise(20, lambda t: 0.01 * t), 30)
    heaviest = log["steering_torque"].argmin()
    assert log["steering_torque"][-1] > 0.85 * log["steering_torque"][heaviest]
    assert heaviest < log["ay"].argmax()


def test_a_very_stiff_damper_on_a_light_wheel_does_not_chatter():
    stiff = {f"car.front.{key}": 45000 for key in ("bump_damping", "rebound_damping")}
    sim = Simulation(track="flat", settings=stiff | {"car.front.wheel_mass": 15})
    sim.reset(height=0.1)
    rate = np.diff(sim.run(Controls(brake=1), 6, rate=1000)["travel_fl"])
    flips = rate[1:] * rate[:-1] < 0
    assert (flips[1:] & flips[:-1]).sum() < 3 and abs(rate[-500:]).max() < 1e-5


def test_halving_the_step_moves_results_under_one_percent():
    def results(step):
        sim = flat(0, {"physics.step": step, "aids.abs": False})
        launch = sim.run(Controls(throttle=1), 10)
        sim.reset(27.8)
        stop = sim.run(Controls(brake=1), 5)
        sim.reset(20)
        ramp = sim.run(cruise(20, lambda t: 0.01 * t), 25)
        sim.reset(20)
        sim.run(Controls(steer=0.08, throttle=0.2), 3)
        before = sim["yaw_rate"]
        deviation = np.ptp(sim.run(Controls(steer=0.08, brake=0.4), 1)["yaw_rate"]) / before
        return [
            np.interp(150, launch["x"], launch["t"]),
            stop["x"][-1],
            ramp["yaw_rate"][300],
            ramp["ay"].max(),
        ], deviation

    (usual, usual_deviation), (fine, fine_deviation) = results(0.001), results(0.0005)
    assert usual == pytest.approx(fine, rel=0.01)
    assert usual_deviation == pytest.approx(fine_deviation, rel=0.05)


@pytest.mark.parametrize(
    "name", ["mf_185_80R14", "PacejkaBook_Defaults", "pa_sim_tireparameters", "Sedan_Pac02Tire"]
)
@pytest.mark.filterwarnings("ignore::racer.InputWarning")
def test_real_tires_drive(name):
    sim = flat(tire=shared_file(f"tir/{name}.tir"), friction_circle_method="native")
    launch = sim.run(Controls(throttle=1), 8)
    assert launch["speed"][-1] > 22 and abs(launch["y"]).max() < 1e-6
    assert sim.run(Controls(steer=0.06, throttle=0.2), 3)["ay"][-1] > 3
    sim.step(Controls(brake=1), 12_000)
    assert sim["speed"] < 0.001


@pytest.mark.parametrize("car", ["roadster", "hatch", "rally"])
@pytest.mark.parametrize("steer", [0, 0.5])
def test_a_locked_stop_ends_at_rest_when_relaxation_lengths_change_with_load(car, steer):
    lengths = {"tire.PTX1": 2.3, "tire.PTX2": 1.4, "tire.PTY1": 2.1, "tire.PTY2": 2.0}
    sim = flat(20, lengths, car=car)
    while sim["vx"] > 0:
        sim.step(Controls(steer=steer, brake=1, handbrake=1, gear=0), 10)
    log = sim.run(Controls(steer=steer, brake=1, handbrake=1, gear=0), 10)
    assert log["speed"][-300:].max() < 0.001


def test_a_right_hand_tire_is_mirrored_onto_the_left():
    left, right = (flat(20, {"tire.PVY1": 0.05, "tire.side": side}) for side in ("left", "right"))
    plain = flat(20)
    assert left["fy_fl"] - plain["fy_fl"] == pytest.approx(0.05 * left["fz_fl"], rel=0.03)
    assert right["fy_fr"] - plain["fy_fr"] == pytest.approx(0.05 * right["fz_fr"], rel=0.03)
    assert left["fy_fr"] == pytest.approx(-left["fy_fl"])


def test_a_tire_that_does_not_suit_the_car_is_pointed_out():
    with pytest.warns(InputWarning) as caught:
        sim = flat(tire=shared_file("tir/CityBus_Pac02Tire.tir"))
    messages = " ".join(str(warning.message) for warning in caught)
    assert "made for a load of 35000 N" in messages and "78% more" in messages
    assert sum(sim[f"fz_{wheel}"] for wheel in WHEELS) == pytest.approx(MASS * G, rel=1e-3)


@pytest.mark.parametrize(("drive", "front_share"), [("front", 1), ("rear", 0), ("all", 0.3)])
def test_the_drive_goes_where_the_layout_says(drive, front_share):
    layout = {"car.transmission.drive": drive, "car.transmission.front_share": 0.3}
    sim = flat(
        15, layout | {"tire.rolling_resistance": 0, "tire.rolling_resistance_rise": [0, 0, 0]}
    )
    sim.step(Controls(throttle=0.6, gear=4), 2500)
    spin_up = 0.95 * sim["ax"] / 0.303**2
    front, rear = sim["fx_fl"] + spin_up, sim["fx_rl"] + spin_up
    assert front / (front + rear) == pytest.approx(front_share, abs=0.005)


def test_a_viscous_differential_passes_torque_in_proportion_to_the_speed_difference():
    sim = flat(
        6,
        {
            "car.rear.differential": {"type": "viscous", "viscosity": 25},
            "tire.rolling_resistance": 0,
        },
    )
    sim.run(cruise(6, lambda t: 0.4), 5)
    passed = 0.303 * (sim["fx_rl"] - sim["fx_rr"]) / 2
    assert passed == pytest.approx(25 * (sim["omega_rr"] - sim["omega_rl"]), rel=0.02)


def test_a_clutch_pack_holds_its_preload_plus_its_ramp():
    sim = flat(
        6,
        {
            "tire.rolling_resistance": 0,
            "tire.rolling_resistance_rise": [0, 0, 0],
            "track.road.friction": 2,
        },
    )
    sim.step(Controls(steer=0.5, throttle=0.5, gear=3), 1200)
    inner, outer = (0.303 * sim[f"fx_{wheel}"] + 0.95 * sim["ax"] / 0.303 for wheel in ("rl", "rr"))
    assert inner - outer == pytest.approx(30 + 0.2 * (inner + outer), rel=0.03)


def test_a_motor_gives_its_torque_from_rest_and_then_its_power():
    settings = NO_AIR | {
        "car.motor.torque": 120,
        "car.motor.power": 30e3,
        "car.transmission.efficiency": 1,
    }
    log = flat(0, settings, car="formula").run(Controls(throttle=1), 5)
    mass, rolling = 270 + (4 * 0.22 + 0.04 * 16) / 0.257**2, 0.018 * 270 * G
    assert log["rpm"][0] == 0 and log["ax"][100] == pytest.approx(
        (480 / 0.257 - rolling) / mass, rel=0.015
    )
    assert log["ax"][400] == pytest.approx(
        (30e3 / log["omega_rl"][400] / 0.257 - rolling) / mass, rel=0.015
    )
    assert flat(car="formula").run(Controls(throttle=0.3, gear=-1), 2)["vx"][-1] < -4


def test_linkage_tables_and_plain_gains_describe_the_same_corner():
    travel = np.linspace(-0.06, 0.06, 5)
    table = {"travel": travel, "camber_deg": -22 * travel, "toe_deg": -3 * travel}
    table |= {
        "shift_outward": 2 * 0.06 / 1.495 * travel,
        "shift_forward": math.tan(math.radians(4)) * travel,
    }
    gains = ("camber_gain_deg_per_m", "toe_gain_deg_per_m", "roll_center_height", "anti_pitch_deg")
    tabled = {"car.front.linkage": table} | {f"car.front.{gain}": 0 for gain in gains}
    plain, curved = (flat(25, s).run(Controls(steer=0.05, brake=0.3), 2) for s in ({}, tabled))
    assert curved.rows == pytest.approx(plain.rows, rel=1e-6, abs=1e-6)
    assert plain["wheel_lean_fr"][100] == pytest.approx(
        math.radians(-0.8 - 22 * plain["travel_fr"][100]), abs=2e-5
    )


def test_full_anti_dive_takes_braking_out_of_the_front_springs():
    def dive(angle):
        sim = flat(30, NO_AIR | {"car.brakes.front_share": 1, "car.front.anti_pitch_deg": angle})
        sim.step(Controls(brake=0.4, gear=0), 2500)
        return sim["travel_fl"]

    assert abs(dive(math.degrees(math.atan(HEIGHT / WHEELBASE)))) < 0.1 * dive(0)


def test_traction_control_holds_light_wheels_on_a_strong_engine():
    settings = {"car.transmission.drive": "all", "car.transmission.front_share": 0.5}
    settings |= {"car.front.wheel_inertia": 0.5, "car.engine.torque": [[800, 1000], [7000, 1000]]}
    sim = Simulation(track="flat", settings=settings)
    sim.reset(10)
    log = sim.run(Controls(throttle=1, gear=2), 1.5)
    assert log["traction_cut"][50:].min() > 0.2 and log["kappa_fl"][50:].max() < 0.25
