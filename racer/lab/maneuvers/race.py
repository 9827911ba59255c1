"""A race in which the computer drives every car."""

from collections.abc import Iterator

import numpy as np

from racer.driver.race import start_race
from racer.driver.strides import whole
from racer.lab.maneuvers.parts import MAP, Attempt, Chart, Fault, Maneuver, Metrics, trace
from racer.physics.race.standings import RETIRING_TIME
from racer.physics.race.tables import FINISHED
from racer.sim.build import Build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_STRIDE = 2.0  # s
_LONG_RACE, _LOW_RATE = 20, 20.0  # laps, past which there are only this many rows a second


def _race(sim: Simulation, opponents: int | None, laps: int | None) -> Attempt:
    plan = start_race(sim, opponents, laps)
    rate = _LOW_RATE if sim.grid and sim.grid.laps > _LONG_RACE else None

    def strides() -> Iterator[Log]:
        furthest, since = -np.inf, 0.0
        while True:
            yield sim.run(plan, _STRIDE, rate)
            if sim["race_laps"] > furthest + 0.001:
                furthest, since = sim["race_laps"], sim["t"]
            is_over = sim["race_status"] or sim["t"] > since + RETIRING_TIME
            if is_over and all(other["race_status"] for other in sim.opponents()):
                return

    log, results = whole(strides()), sim.results()
    for row in results:
        row["status"] = row["status"].replace("running", "retired")
    return Attempt(log, results=results)


def _rows_to_finish(log: Log) -> int:
    return int(np.append(log["race_status"], 1).astype(bool).argmax()) + 1


def _measure(log: Log, build: Build) -> Metrics:
    end = {name: float(values[-1]) for name, values in log.items()}
    finished = end["race_status"] == FINISHED
    return {
        "race_time": end["race_time"] if finished else None,
        "position": int(end["race_position"]),
        "places_gained": int(log["race_position"][0] - end["race_position"]),
        "best_lap_time": end["race_best_lap"] or None,
        "top_speed": float(log["speed"][: _rows_to_finish(log)].max()),
    }


def _faults(log: Log, build: Build) -> Iterator[Fault]:
    if log["race_status"][-1] != FINISHED:
        yield Fault(f"the car retired after {max(log['race_laps'][-1], 0):.1f} laps", ["race_time"])


def _by_lap(title: str, unit: str, name: str, scale: float = 1.0) -> Chart:
    def curves(log: Log) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        return {name: (log["race_laps"], scale * log[name])}

    return Chart(title, "Laps", unit, curves, in_reports=name.startswith("race"))


RACE = Maneuver(
    "race",
    "A race, with the computer driver in your car too",
    _race,
    _measure,
    {"opponents": None, "laps": None},
    (
        MAP,
        _by_lap("Position", "Place", "race_position"),
        _by_lap("Gap to the leader", "s", "race_gap"),
        _by_lap("Slipstream", "% of the airspeed", "slipstream", 100),
        trace("Speed", "km/h", "speed", scale=3.6),
    ),
    main="race_time",
    faults=_faults,
    mishaps=(),
    rows_that_count=_rows_to_finish,
    on_circuit=True,
    has_driver=True,
)
