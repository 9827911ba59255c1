"""A race's standings, as rows for a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from racer.physics.race.tables import FINISHED
from racer.sim.build import Build
from racer.sim.field import Grid

STATUSES = "running", "finished", "retired"
SETUP_KEYS = "car", "tire", "tire_model", "method"
Result = dict[str, Any]


def results(grid: Grid, own: Build, cars: Sequence[Mapping[str, float]]) -> list[Result]:
    """Return a row for each car, from the leader on, given their channels in the grid's order."""
    rows = []
    for k, (entrant, now) in enumerate(zip(grid.entrants, cars, strict=True)):
        setup, has_finished = (entrant.build if k else own).summary, now["race_status"] == FINISHED
        rows.append({
            "position": int(now["race_position"]),
            "number": k + 1,
            "name": entrant.name,
            "status": STATUSES[int(now["race_status"])],
            "time": now["race_time"] if has_finished else None,
            "gap": now["race_gap"] if has_finished else None,
            "best_lap": now["race_best_lap"] or None,
            "laps": grid.laps if has_finished else max(int(now["race_laps"]), 0),
            "penalty": now["race_penalty"],
            "grid": entrant.place,
            **{key: setup[key] for key in SETUP_KEYS},
            "skill": round(float(grid.tables.entries["skill"][k]), 4),
        })  # fmt: skip
    return sorted(rows, key=lambda row: row["position"])
