"""Running races, and looking at them with no help from the kernel's own geometry."""

import itertools

import numpy as np

import racer
from racer.physics.channels import CHANNEL_NAMES


def on_the_grid(opponents=7, laps=1, car="roadster", track="club", **settings):
    settings = {f"race.{k}" if "." not in k else k: v for k, v in settings.items()}
    sim = racer.Simulation(car, track, settings=settings)
    return sim, racer.start_race(sim, opponents, laps)


def watched(sim, controls, seconds=np.inf, until=None, every=20):
    """Return each channel by time and car, up to the time or to the last car's finish."""
    rows, end = [], sim["t"] + seconds
    status = CHANNEL_NAMES.index("race_status")
    until = until or (lambda now: now[:, status].all())
    while sim["t"] < min(end, 3000) and not (rows and until(rows[-1])):
        sim.step(controls, every)
        rows.append(np.vstack([sim._read(), sim._car.read_opponents()]))
    return dict(zip(CHANNEL_NAMES, np.moveaxis(rows, 2, 0), strict=True))


def deepest_overlap(sim, log):
    """Return the most [m] by which two bodies' outlines were in each other."""
    bodies = [each.build.setup.car.body for each in sim.grid.entrants]
    ways = np.exp(1j * log["yaw"])
    ahead = np.array([body.wheelbase * (0.5 - body.front_share) for body in bodies])
    centres, deepest = log["x"] + 1j * log["y"] + ahead * ways, -np.inf
    for pair in itertools.combinations(range(len(bodies)), 2):
        depths = []
        for axis in (turn * ways[:, k] for k in pair for turn in (1, 1j)):
            seen = [(bodies[k], ways[:, k] / axis) for k in pair]
            reach = sum(b.length * abs(w.real) + b.width * abs(w.imag) for b, w in seen) / 2
            depths.append(reach - abs(((centres[:, pair[0]] - centres[:, pair[1]]) / axis).real))
        deepest = max(deepest, np.min(depths, axis=0).max())
    return deepest


def contacts(log):
    return int((np.diff(log["car_force"].any(axis=1) * 1) > 0).sum())


def put(sim, car, station, left=0.0, turned=0.0, speed=0.0):
    """Move one car of a race to a place on the road, as if it had driven there."""
    from racer.sim.initial_state import Start, placed

    x, y, yaw, _ = pose = sim.road.pose_at(station)
    pose = pose._replace(x=x - left * np.sin(yaw), y=y + left * np.cos(yaw), yaw=yaw + turned)
    field = sim._car.field
    moved = placed(field.grid.entrants[car].build, Start(pose, speed))
    moved.state["tick"] = sim.steps
    field.cars[car] = moved.records[0]
    field.racers[car]["station"] = field.racers[car]["covered"] = moved.state["lap"]["station"]
    sim._readings = None


def bristly_rival(folder):
    """Return a rival on a coarse brush, since a fine one takes a minute to practise."""
    (tire := folder / "coarse.toml").write_text(
        'extends = "sport_205"\nbrush = {rows = 6, columns = 1}'
    )
    return {"tire_model": "brush", "tire": str(tire)}
