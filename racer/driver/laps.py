"""The computer driver's plan for a circuit, and its flying lap."""

import contextlib

import numpy as np

from racer.config.errors import InputError
from racer.driver import paths
from racer.driver.optimum import lap_inputs, optimal_lap
from racer.driver.optimum.car import point_car
from racer.driver.practice import FLAT_OUT, IN_RESERVE, Aim, Practice, Start, line_through, put_down
from racer.driver.strides import run_until
from racer.formats.cache import Arrays, disk_cached
from racer.physics.driver.path_following import PILOT, WAYPOINT
from racer.sim.build import Build
from racer.sim.controller import Assisted
from racer.sim.controls import Plan
from racer.sim.simulation import Simulation
from racer.sim.stopping import Interrupted
from racer.telemetry.log import Log

CONE_MARGIN = 0.16  # m beside the body
_SLOWEST = 1.0  # m/s, on average


def practised(
    sim: Simulation, aim: Aim, line: paths.Path | None = None, like: Build | None = None
) -> tuple[Plan, Start]:
    """Return the plan that practice gives, and a start for a flying lap. They are then kept."""
    if not sim.road.length:
        name = sim.setup.track.name
        raise InputError(f"the computer driver needs a circuit, and {name} is not one")

    def practise() -> Arrays:
        own = line
        if own is None:
            best = optimal_lap(like or sim.build, CONE_MARGIN)
            own = line_through(best.points, not sim.road.is_open)
        with contextlib.suppress(Interrupted):  # a practice lap is no part of the run
            plan, start = Practice(sim.twin(), own, point_car(like or sim.build), aim).run()
            return plan._asdict() | {"start": start}
        raise KeyboardInterrupt

    if isinstance(sim, Assisted):  # there is no telling what a controller depends on
        kept = practise()
    else:
        given = b"" if line is None else np.array([line[name] for name in "xy"]).tobytes()
        inputs = "plan", aim, lap_inputs(sim.build), given, like and lap_inputs(like)
        kept = disk_cached("driver", inputs, practise)
    plan = Plan(kept["pilot"].view(PILOT), kept["path"].view(WAYPOINT), kept["table"])
    return plan, kept["start"]


def lap_plan(sim: Simulation) -> Plan:
    """Return a plan with something in reserve. It takes seconds, and is then kept."""
    return practised(sim, IN_RESERVE)[0]


def flying_lap(sim: Simulation, line: paths.Path | None = None, like: Build | None = None) -> Log:
    """Practise, and drive one lap: from a run-up at speed, or on a stage from rest.

    `line` starts at the start line, and takes the place of the driver's own. `like` is a setup so
    close to this one that its envelope will do.
    """
    plan, start = practised(sim, FLAT_OUT, line, like)
    put_down(sim, plan.path, start)

    def done(log: Log) -> bool:
        return bool(log["lap"][-1] > 1 or (log["t"][-1] > 5 and log["speed"].max() < 0.3))

    return run_until(sim, plan, done, 120 + sim.road.length / _SLOWEST)
