"""A run's tables: its metrics, a stint's laps and a race's results."""

from collections.abc import Sequence
from string import ascii_uppercase

from racer.display import Table
from racer.lab.maneuvers.parts import Metrics
from racer.lab.metrics import METRICS
from racer.physics.channels import WHEELS
from racer.physics.tire.condition import KELVIN
from racer.sim.results import SETUP_KEYS, Result


def metrics_table(title: str, metrics: Metrics) -> Table:
    rows = [
        (m.label, m.digits(value), m.shown_unit, name)
        for name, value in metrics.items()
        for m in [METRICS[name]]
    ]
    return Table("metrics", title, ("", "", "", ""), rows, [1])


def laps_table(laps: list[dict[str, float]]) -> Table:
    def four(lap: dict[str, float], name: str, scale: float, zero: float = 0) -> str:
        return " ".join(f"{scale * (lap[f'{name}_{wheel}'] - zero):3.0f}" for wheel in WHEELS)

    rows = (
        (
            lap["lap"],
            f"{lap['lap_time']:.3f}" + " invalid" * (not lap["lap_valid"]),
            four(lap, "tread_temperature", 1, KELVIN),
            four(lap, "pressure", 0.001),
            four(lap, "wear", 100),
        )
        for lap in laps
    )
    headings = "Lap", "Time [s]", "Tread [°C]", "Pressure [kPa]", "Wear [%]"
    return Table("laps", "By lap, for the wheels fl, fr, rl and rr", headings, [*rows], range(5))


def race_tables(results: Sequence[Result]) -> list[Table]:
    def seconds(value: float | None, sign: str = "") -> str | None:
        return None if value is None else f"{value:{sign}.3f}"

    setups = [*dict.fromkeys(tuple(row[key] for key in SETUP_KEYS) for row in results)]
    rows = (
        (
            row["position"],
            f"{row['number']} {row['name']}",
            ascii_uppercase[setups.index(tuple(row[key] for key in SETUP_KEYS))],
            f"{row['skill']:.3f}",
            row["grid"],
            seconds(row["time"]) or row["status"],
            seconds(row["gap"] or None, "+"),
            seconds(row["best_lap"]),
            seconds(row["penalty"] or None),
        )
        for row in results
    )
    headings = "", "Driver", "Setup", "Skill", "Grid", "Time [s]", "Gap", "Best", "Penalty"
    named = ((letter, *setup) for letter, setup in zip(ascii_uppercase, setups, strict=False))
    return [
        Table("results", "Results", headings, [*rows], [0, *range(3, 9)]),
        Table("setups", "Setups", ("", "Car", "Tire", "Model", "Method"), [*named]),
    ]
