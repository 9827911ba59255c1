"""Cars and tracks whose limits others have solved, and random cone maps."""

import math

import numpy as np

import racer
from racer.driver.envelope import ANGLES, Envelope
from racer.driver.optimum.course import Course
from racer.driver.optimum.lap import PointCar
from racer.driver.optimum.limits import SmoothLimits
from tests.formats.tracks import write_rows
from tests.support import write_toml


def point_mass(wing=0.0, grip=12.0):
    """1200 kg, 7000 N or 230 kW, a drag of 0.75 V², and a friction circle of grip + wing V²."""
    speed = np.linspace(3, 80, 40)
    circle, drag = grip + wing * speed**2, 0.75 * speed**2 / 1200
    pull = np.minimum(np.minimum(7000, 230e3 / speed) / 1200, circle)
    extents = np.column_stack([-circle - drag, pull - drag, circle])
    middle, size = (pull - circle)[:, None] / 2, circle[:, None]
    x, y = (pull + circle)[:, None] / 2 * np.cos(ANGLES), size * np.sin(ANGLES)
    square = x * x + y * y
    radius = (np.sqrt((middle * x) ** 2 + square * (size**2 - middle**2)) - middle * x) / square
    radius = np.minimum(radius, 1 / np.maximum(np.cos(ANGLES), 1e-9))
    return PointCar(SmoothLimits(Envelope(speed, extents, radius, radius, radius, speed)), 80)


def corridor(centre, right, left):
    """The widths [m] are those left to the centre of mass."""
    way, ends = np.roll(centre, -1) - np.roll(centre, 1), np.append(centre, centre[0])
    stations, each = np.append(0, abs(np.diff(ends)).cumsum()), np.ones(len(centre))
    return Course(centre, 1j * way / abs(way), -right * each, left * each, True, each, stations)


def plain_car(folder, body, axles, tire):
    """Write a car with no camber, toe, jacking, Ackermann, Mz, relaxation, drag or locking."""
    lag_free = {"rolling_resistance": 0, "relaxation_length": [0.02, 0.02], "half_length": 0.005}
    write_toml(folder / "plain_tire.toml", lag_free | tire)
    car = {
        "body": {"length": 4.5, "width": 1.6, "height": 1.4} | body,
        "steering": {"ackermann": 0},
        "engine": {"torque": [[1000, 200], [6000, 200]], "limit_rpm": 6500},
        "transmission": {"gears": [3, 1.5, 1], "final_drive": 3.5},
        "brakes": {"torque": 5000},
        "aero": {"area": 0},
    }
    for name, axle in zip(("front", "rear"), axles, strict=True):
        car[name] = {"tire": "plain_tire.toml", "bump_travel": 0.2, "droop_travel": 0.2} | axle
    return write_toml(folder / "plain.toml", car)


def understeering_car(folder):
    """Return a low, nose-heavy car on near-linear tires, and the bicycle model's gradient."""
    body = {
        "mass": 1200,
        "wheelbase": 2.6,
        "front_share": 0.62,
        "cg_height": 0.25,
        "inertia": [450, 1700, 1900],
    }
    axle = {
        "track": 1.6,
        "wheel_mass": 35,
        "wheel_inertia": 1,
        "spring": 60000,
        "bump_damping": 3000,
        "rebound_damping": 3000,
    }
    formula = {"PCX1": 1.6, "PDX1": 3, "PKX1": 30, "PCY1": 1.3, "PDY1": 3, "PKY1": -15, "PKY2": 1}
    path = plain_car(
        folder, body, [axle, axle], {"radius": 0.3, "nominal_load": 3000, "mf52": formula}
    )
    front, rear = (1200 * 9.81 * share / 2 for share in (0.62, 0.38))
    compliance = [
        load / (15 * 3000 * math.sin(2 * math.atan(load / 3000))) for load in (front, rear)
    ]
    return path, compliance[0] - compliance[1]  # rad per g


def one_friction_car(folder, mu):
    """Return the setup of 1000 kg with axles 1 m ahead and 1.5 m behind, too low to move load."""
    body = {"mass": 1000, "wheelbase": 2.5, "front_share": 0.6, "cg_height": 0.05}
    axle = {"track": 1.6, "wheel_mass": 10, "wheel_inertia": 0.3, "spring": 60000}
    axle |= {"bump_damping": 2000, "rebound_damping": 2000}
    tire = {"radius": 0.3, "nominal_load": 2500, "brush": {"kx": 1e5, "ky": 1e5, "mu": mu}}
    car = plain_car(folder, body | {"inertia": [450, 1400, 1500]}, [axle, axle], tire)
    return {"car": car, "friction_circle_method": 8, "settings": {"car.brakes.front_share": 0.6}}


def off_a_smooth_curve(times):
    steps = np.arange(len(times))
    return abs(times - np.polyval(np.polyfit(steps, times, 2), steps)).max()


@racer.tire_model(mu_x=1.75, mu_y=1.8, kappa=0.11, alpha=9.0)
def formula_one_tire(c, fz, kappa, alpha, gamma):
    """The tire of fastest-lap's car. Its coefficients are those at 2000 N"""
    more = (fz - 2000) / 4000
    along = kappa / (c.kappa - 0.01 * more)
    across = -math.tan(alpha) / math.radians(c.alpha - more)
    size = math.hypot(along, across)
    force = fz * math.sin(1.9 * math.atan(1.4459 * size)) / size
    return (c.mu_x - 0.35 * more) * force * along, (c.mu_y - 0.35 * more) * force * across, 0.0


def formula_one(folder):
    """Return the setup of fastest-lap's car: as near to rigid and to weightless wheels as runs."""
    tire = {"radius": 0.33, "nominal_load": 4000, "max_load": 12000, "half_length": 0.05}
    tire |= {"vertical_stiffness": 2e6, "rolling_resistance": 0}
    tire["brush"] = {"kx": 160e3, "ky": 120e3, "mu": 1.6}  # a file needs a set; this one is not run
    write_toml(
        folder / "slick.toml",
        tire | {"custom": {"mu_x": 1.75, "mu_y": 1.8, "kappa": 0.11, "alpha": 9.0}},
    )
    axle = {"tire": "slick.toml", "track": 1.46, "wheel_mass": 8, "wheel_inertia": 0.15}
    axle |= {"spring": 6e5, "bump_damping": 9000, "rebound_damping": 9000}
    body = {"mass": 660, "wheelbase": 3.4, "front_share": 1.6 / 3.4, "cg_height": 0.3}
    body |= {"inertia": [110, 400, 450], "length": 4.5, "width": 0.4, "height": 0.9}
    car = {
        "body": body,
        "front": axle,
        "rear": axle | {"differential": {"type": "viscous", "viscosity": 10.47}},
        "steering": {"ackermann": 0},
        "motor": {"torque": 2500, "power": 735.5e3, "limit_rpm": 6000},
        "transmission": {"gears": [1], "final_drive": 2, "efficiency": 1},
        "brakes": {"torque": 14000, "front_share": 0.6},
        "aero": {"cd": 0, "wings": [{"area": 1.5, "cl": 3, "cd": 0.9, "position": [-0.1, 0, 0]}]},
    }
    car["motor"] |= {"inertia": 0.02, "friction": 0.01}
    settings = {"aids.abs": False, "aids.traction_control": False, "physics.step": 0.00025}
    return {
        "car": write_toml(folder / "formula_one.toml", car),
        "tire_model": formula_one_tire,
        "settings": settings | {"environment.air_density": 1.2},
    }


def random_cone_map(path, seed, lane=3.0):
    """Write a loop of 200 to 350 m whose tightest outer edge has a radius of 4.5 m or more."""
    rng, turn = np.random.default_rng(seed), np.linspace(0, 2 * np.pi, 2000, endpoint=False)
    while True:
        waves = [
            rng.uniform(0, 0.7 / k) * np.cos(k * turn + rng.uniform(0, 7)) for k in range(2, 8)
        ]
        centre = rng.uniform(25, 40) * (1 + sum(waves)) * np.exp(1j * turn)
        steps = np.roll(centre, -1) - centre
        tightest = abs(np.angle(np.roll(steps, -1) / steps) / abs(steps)).max()
        if 1 / 9 < tightest < 1 / (4.5 - lane / 2) and abs(centre).min() > 10:
            break
    rows = []
    for colour, side in (("blue", 1j), ("yellow", -1j)):
        edge = centre + side * lane / 2 * steps / abs(steps)
        way = abs(np.diff(edge, prepend=edge[0])).cumsum()
        at = np.linspace(0, way[-1], round(way[-1] / rng.uniform(2.5, 4)), endpoint=False)
        cones = np.interp(at, way, edge) + rng.normal(0, 0.03, (len(at), 2)) @ (1, 1j)
        rows += [(colour, cone.real, cone.imag) for cone in cones]
    return write_rows(path, "tag,x,y", rows)
