"""The expected values are worked out by hand from the files, with Racer's own rules."""

import math

import numpy as np
import pytest

import racer
from racer import Controls
from racer.formats.ini import convert_ini
from tests.formats.ini_cars import CAR, convert, edited, write_car
from tests.support import shared_file

pytestmark = pytest.mark.filterwarnings("ignore:.*ignored or assumed")
ALFA, VEYRON = "racer/Alfa_Romeo_GT_Junior", "racer/Bugatti_Veyron"
WHEELS = ("fl", "fr", "rl", "rr")


def simulate(path):
    return racer.Simulation(car=path, track="flat", settings={"environment.gravity": 9.80665})


@pytest.fixture
def sim(tmp_path):
    return simulate(write_car(tmp_path))


def test_mass_balance_height_and_inertia(sim):
    # The 1000 kg body puts 300 and 200 kg on each spring, and shortens them all to 0.3 m.
    # The tires give 15.94 and 11.03 mm, so the origin is 0.58406 and 0.58897 m above the road.
    # The body's centre is then at 0.48603 m, the hubs at 0.28406 and 0.28897, and all at 0.46789.
    assert [sim[f"fz_{w}"] / 9.80665 for w in WHEELS] == pytest.approx([325, 325, 225, 225], 1e-3)
    assert sim["z"] == pytest.approx(0.46789, abs=2e-4)
    car = sim.setup.car
    # About a centre 0.22727 m ahead of the origin, Σ m x² = 161.93, Σ m y² = 52.63, Σ m z² = 3.62.
    assert car.body.inertia == pytest.approx((356.25, 1365.55, 1614.56), abs=0.02)
    assert sim.build.spec[0]["inertia"] == pytest.approx((300, 1200, 1400), abs=0.01)
    for axle, expected in (
        (car.front, (1.5, 29419.95, 0.1, 0.12, 2000, 3000, 12000, 0.08406)),
        (car.rear, (1.4, 19613.3, 0.1, 0.12, 2000, 3000, 0, 0.08897)),
    ):
        assert (
            axle.track, axle.spring, axle.bump_travel, axle.droop_travel, axle.bump_damping,
            axle.rebound_damping, axle.anti_roll_bar, axle.roll_center_height,
        ) == pytest.approx(expected, abs=1e-5)  # fmt: skip


def test_toe_is_in_and_the_tops_lean_in(sim):
    keys = ("wheel_angle_fl", "wheel_angle_fr", "wheel_lean_fl", "wheel_lean_fr")
    assert np.degrees([sim[key] for key in keys]) == pytest.approx([-0.2, 0.2, 1, -1], abs=0.01)


@pytest.mark.parametrize(("steer", "angles"), [(1, (35.8, 30.2)), (-1, (-30.2, -35.8))])
def test_at_full_lock_the_inner_wheel_turns_by_the_ackerman_factor(sim, steer, angles):
    sim.step(Controls(steer=steer), 1000)
    turned = np.degrees([sim["wheel_angle_fl"], sim["wheel_angle_fr"]])
    assert turned == pytest.approx(angles, abs=0.02)


def test_drag_has_a_half_and_wings_have_none(sim):
    sim.reset(speed=30)
    sim.step(Controls(gear=0), 1)
    pressure, wing = 1.225 * 30**2, 1.5 * 0.2 * math.radians(10)
    assert sim["downforce"] == pytest.approx(pressure * wing * 4, rel=2e-3)
    assert sim["drag"] == pytest.approx(pressure * (0.5 * 0.4 * 2 + wing * 1), rel=2e-3)
    position = sim.setup.car.aero.wings[0].position
    assert position == pytest.approx((-1.72727, 0, 0.61814), abs=1e-4)


def test_gearing_and_engine_braking(sim):
    sim.reset(speed=20)
    sim.step(Controls(gear=2), 1500)
    assert sim["rpm"] == pytest.approx(sim["speed"] / 0.3 * 1.5 * 4 * 30 / math.pi, rel=0.015)
    log = sim.run(Controls(gear=2), duration=0.1)
    rpm, power = log["rpm"].mean(), np.ptp(log["lost_engine_friction"]) / 0.1
    assert power / (rpm * math.pi / 30) == pytest.approx(1.2 * rpm / 60, rel=0.01)


def test_powertrain_brakes_and_tires(sim):
    car, front, rear = sim.setup.car, sim.setup.front_tire, sim.setup.rear_tire
    box, brakes = car.transmission, car.brakes
    assert car.engine.torque == ((1000, 100), (4000, 200), (7000, 150))
    assert (box.gears, box.reverse, box.final_drive, box.drive) == ((3, 1.5), 3.2, 4, "rear")
    assert (box.shift_time, box.clutch_torque, box.efficiency) == (0.15, 400, 1)
    assert (car.rear.differential.type, car.rear.differential.viscosity) == ("viscous", 15)
    assert (brakes.torque, brakes.front_share, brakes.handbrake_torque) == (2400, 0.75, 1400)
    assert (front.pacejka89["a2"], rear.pacejka89["a2"], rear.pacejka89["a3"]) == (1100, 1300, 1200)
    assert (front.relaxation_length, front.optimal_slip_ratio) == ((0.2, 0.6), 0.12)
    assert front.optimal_slip_angle_deg == pytest.approx(8.594367)


RAMPS = "type=2\npower_angle=60\ncoast_angle=80\nclutches=2\nclutch_factor=1.2"
THREE = "differentials\n{\ncount=3\n}\ndiff0\n{\nratio=2\n}\ndiff2\n{\nratio=3\n}\ndiff1~diff2\nx"
OLD_RATIO = ("gears=3", "gears=3\nend_ratio=3.7"), ("  ratio=4\n", "")
SECOND_BAR = "count=2\narb1\n{\nsusp_left=1\nsusp_right=0\nk=7\n}"
AUTOMATIC = "automatic=1\nshift_up_rpm=5500\ntime_to_clutch"
FRONT_DRIVE = ("  powered=1\n", ""), ("steering=1", "powered=1")


@pytest.mark.parametrize(
    ("changes", "key", "expected"),
    [
        (FRONT_DRIVE, "transmission.drive", "front"),
        ([("steering=1", "powered=1\npowered=0")], "transmission.drive", "all"),
        ([("type=1", "output0=0\noutput1=1")], "transmission.drive", "all"),
        ([("type=1", RAMPS)], "rear.differential.power_ramp", 0.5),  # a bias ratio of 3
        ([("type=1", RAMPS)], "rear.differential.coast_ramp", 0.04189 / 2.04189),
        ([("type=1", "type=3")], "rear.differential.type", "open"),
        ([("type=1", "inertia=0.05")], "rear.wheel_inertia", 1 + 0.05 * 4**2 / 2),
        ([("ratio=3\n", "ratio=3\ninertia=0.1\n")], "engine.inertia", 0.25),
        ([("differential", THREE)], "transmission.final_drive", 6),
        (OLD_RATIO, "transmission.final_drive", 3.7),
        ([("gears=3", "gears=6")], "transmission.gears", [3, 1.5]),
        ([("count=1", SECOND_BAR)], "front.anti_roll_bar", 7),
        ([("time_to_clutch", AUTOMATIC)], "transmission.upshift_rpm", 5500),
        ([("max_rpm=7000", "")], "engine.limit_rpm", 7000),
        ([("maxlen=0.42", "maxlen=0.25")], "front.bump_travel", 0.05),
        ([("toe=0.2", "toe=0.2\ncamber=-2")], "front.camber_deg", -1.5),
        ([("toe=0.2", "toe=0.2\nx=-0.1")], "front.track", 1.6),
        ([("ackerman=-1.2", "ackerman=1.2")], "steering.lock_deg", 32.758),  # cot is 1.55422
    ],
)
def test_habits_of_real_files(tmp_path, changes, key, expected):
    found = convert(tmp_path, *changes).document.get(*key.split("."))
    assert found == (expected if isinstance(expected, str) else pytest.approx(expected, rel=1e-4))


def test_wheels_may_be_numbered_from_the_rear_and_the_right(tmp_path):
    renumbered = CAR.replace("susp_left=0", "susp_left=3").replace("susp_right=1", "susp_right=2")
    for block in ("susp", "wheel"):
        for n in range(4):
            renumbered = renumbered.replace(f"{block}{n}~", f"{block}{3 - n} ~")
    usual = convert(tmp_path).document.values
    assert convert_ini(write_car(tmp_path, renumbered)).document.values == usual


def test_lengths_may_be_negative_and_the_curve_in_newton_metres(tmp_path):
    usual = convert(tmp_path).document.values
    lengths = "y=0\n  restlen=0.4\n  minlen=0.2\n  maxlen=0.42"
    changes = [(lengths, "y=-0.4\nrestlen=0\nminlen=-0.2\nmaxlen=0.02"), ("y=-0.5", "y=-0.1")]
    torque = ((1000, 100), (4000, 200), (7000, 150))
    other = convert(tmp_path, *changes, ("max_torque=200", "max_torque=1"), torque=torque)
    assert other.document.values == usual


def test_the_default_car_fills_in_what_is_missing(tmp_path):
    write_car(tmp_path / "default")
    (tmp_path / "heavy").mkdir()
    (tmp_path / "heavy/car.ini").write_text("body\n{\nmass=1000\n}\n")
    car = convert_ini(tmp_path / "heavy/car.ini").document
    assert (car.get("body", "mass"), car.get("engine", "torque")[1]) == (1200, [4000, 200])


def test_what_is_ignored_and_assumed_is_listed(tmp_path):
    conversion = convert(tmp_path, ("cx=0.4", "cy=1"), ("steer\n", "camera0\n{\nfov=5\n}\nsteer\n"))
    assert conversion.ignored == [
        "meshes: shell.dof",
        "sounds: growl.wav",
        "all of: camera0",
        "in aero: body.cy",
    ]
    assert "aero.body.cx is missing: took 0.35" in conversion.assumed
    assert conversion.warnings == conversion.doubts == []


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("b4=250", "b4=-250\nb3=200", "stiffness is negative below 1.2 kN"),
        ("b4=250", "b4=250\nb3=-25", "stiffness is negative above 10.0 kN"),
        ("b1=-20", "b1=-120", "longitudinal peak turns negative above 10.0 kN"),
        ("a1=-20", "a1=-100", "lateral peak turns negative above 11.0 kN"),
        ("a112=12", "a11=-12", "camber thrust has the wrong sign: 38 N a degree"),
    ],
)
def test_flawed_tires_are_warned_of(tmp_path, old, new, warning):
    assert warning in convert(tmp_path, (old, new)).warnings[0]


@pytest.mark.parametrize("a112", [12, -12])
def test_the_camber_warning_agrees_with_the_tire_model(tmp_path, a112):
    path = write_car(tmp_path, edited(("a112=12", f"a112={a112}")))
    pushes_away = racer.Tire.load(path).forces(3000, 0, 0, 0.05).fy > 0
    assert bool(convert_ini(path).warnings) == pushes_away == (a112 < 0)


@pytest.mark.parametrize(("a112", "felt"), [(12, 6), (-12, 1)])
def test_only_reversed_camber_thrust_is_held(tmp_path, a112, felt):
    tire = racer.Tire.load(write_car(tmp_path, edited(("a112=12", f"a112={a112}"))))
    assert tire.forces(3000, 0, 0, math.radians(6)).fy == pytest.approx(-a112 * 3 * felt)
    assert tire.forces(3000, 0, 0, math.radians(6), raw=True).fy == pytest.approx(-a112 * 3 * 6)


@pytest.mark.parametrize(
    ("folder", "mass", "height", "drive", "front_brakes", "flaw"),
    [
        # The Alfa's front springs come to 0.2006 m, and its workshop manual gives 0.200.
        (ALFA, 1140, 0.4625, "rear", 0.6, "stiffness is negative below 1.2 kN"),
        (VEYRON, 1600, 0.4348, "all", 0, "peak turns negative above 15.8 kN"),
    ],
)
def test_real_cars(folder, mass, height, drive, front_brakes, flaw):
    sim = simulate(shared_file(folder))
    car, warnings = sim.setup.car, str(convert_ini(shared_file(f"{folder}/car.ini")).warnings)
    assert (car.body.mass, sim["z"]) == pytest.approx((mass, height), abs=5e-4)
    assert (car.transmission.drive, car.brakes.front_share) == (drive, front_brakes)
    assert flaw in warnings and "camber thrust" in warnings

    assert sim.run(Controls(), duration=3)["distance"][-1] < 1e-4
    log = sim.run(Controls(throttle=1), duration=12)
    assert log["speed"][-1] > 27.8 and log["gear_engaged"][-1] > 2
    log = sim.run(Controls(brake=1), duration=25)
    assert log["speed"][-1] < 1e-3 and abs(log["y"]).max() < 0.01


@pytest.mark.parametrize(("folder", "rear_peak"), [(ALFA, 3833.136), (VEYRON, 6320)])
def test_real_tires_match_racers_own_routine(folder, rear_peak):
    table = np.genfromtxt(
        shared_file(f"{folder}/pacejka89_reference.csv"), names=True, delimiter=","
    )
    front, rear = (racer.Tire.load(f"{shared_file(folder)}/car.ini#{a}") for a in ("front", "rear"))
    load, kappa, alpha, gamma = (table[name] for name in table.dtype.names[:4])
    f = front.forces(load, kappa, np.radians(alpha), np.radians(gamma), method=2, raw=True)
    assert np.array([f.fx, -f.fy]) == pytest.approx(np.array([table["fx0"], table["fy0"]]), abs=0.1)
    assert rear.forces(4000).peak_y == pytest.approx(rear_peak)
