"""One flying lap by the computer driver."""

from racer.lab.maneuvers.parts import MAP, Chart, G, Maneuver, Metrics, by_wheel, trace
from racer.physics.road import SECTORS
from racer.sim.build import Build
from racer.sim.lapping import flying_lap, lap_plan
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_SECTOR_TIMES = [f"sector_{n + 1}_time" for n in range(SECTORS)]


def _lap(sim: Simulation) -> tuple[Log, Metrics]:
    log = flying_lap(sim, lap_plan(sim))
    return log, _measure_lap(log, sim.build)


def _measure_lap(log: Log, build: Build) -> Metrics:
    end = {name: float(values[-1]) for name, values in log.items()}
    finished, timed = end["lap"] > 1, log["lap"] == 1
    return {
        "lap_time": end["last_lap_time"] if finished else None,
        "lap_valid": finished and not end["last_lap_fault"],
        **{sector: end[sector] or None for sector in _SECTOR_TIMES},
        "top_speed": float(log["speed"][timed].max(initial=0)),
        "max_lateral_g": float(abs(log["ay"][timed]).max(initial=0) / G),
        "cones_hit": int(end["cones_hit"]),
    }


LAP = Maneuver(
    "lap",
    "One flying lap by the computer driver",
    _lap,
    _measure_lap,
    {},
    (
        MAP,
        trace("Speed", "km/h", "speed", scale=3.6, x="distance"),
        trace("Pedals", "Share", "throttle", "brake", x="distance"),
        Chart(
            "g-g", "Lateral [g]", "Forward [g]", lambda log: {"g": (log["ay"] / G, log["ax"] / G)}
        ),
        by_wheel("ψ: the whole patch slides from 1", "ψ", "psi", x="distance"),
    ),
    on_circuit=True,
    on_path=("lap_time", *_SECTOR_TIMES),
)
