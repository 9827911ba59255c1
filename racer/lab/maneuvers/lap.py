"""One flying lap by the computer driver."""

from racer.lab.maneuvers.parts import MAP, Chart, G, Maneuver, Metrics, by_wheel, trace
from racer.physics.road import SECTORS
from racer.sim.lapping import flying_lap, lap_plan
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log


def _lap(sim: Simulation) -> tuple[Log, Metrics]:
    log = flying_lap(sim, lap_plan(sim))
    finished, timed = sim["lap"] > 1, log["lap"] == 1
    sectors = (f"sector_{n + 1}_time" for n in range(SECTORS))
    return log, {
        "lap_time": sim["last_lap_time"] if finished else None,
        "lap_valid": finished and not sim["last_lap_fault"],
        **{sector: sim[sector] or None for sector in sectors},
        "top_speed": float(log["speed"][timed].max(initial=0)),
        "max_lateral_g": float(abs(log["ay"][timed]).max(initial=0) / G),
        "cones_hit": int(sim["cones_hit"]),
    }


LAP = Maneuver(
    "lap",
    "One flying lap by the computer driver",
    _lap,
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
)
