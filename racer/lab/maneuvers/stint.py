"""Lap after lap on one set of tires, from the grid."""

from collections.abc import Iterator

import numpy as np

from racer.config.errors import InputError
from racer.driver.laps import CONE_MARGIN
from racer.driver.optimum import optimal_lap
from racer.driver.optimum.car import point_car
from racer.driver.practice import IN_A_STINT, Practice, felt_grip, line_through
from racer.driver.strides import whole
from racer.lab.maneuvers.parts import Attempt, Chart, Curves, Fault, Maneuver, Metrics
from racer.lab.mishaps import LOSS_OF_CONTROL
from racer.physics.channels import WHEELS
from racer.physics.tire.condition import KELVIN
from racer.sim.build import Build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_RATE, _STRIDE = 20.0, 2.0  # rows a second; s between looks at the tires
# Of the grip that the driver feels, over a stride; its least change.
_MEMORY, _NOTICED = 0.85, 0.002
_SLOWEST = 2.0  # m/s


def _stint(sim: Simulation, laps: int) -> Attempt:
    """The driver learns on tires at their best, and then asks as much less as they have lost."""
    if not sim.road.length or sim.road.is_open:
        raise InputError("a stint needs a closed circuit")
    best = sim.twin()
    best.apply({"physics.tire_condition": False})
    line = line_through(optimal_lap(best.build, CONE_MARGIN).points, True)
    practice = Practice(best, line, point_car(best.build), IN_A_STINT)
    practice.run()
    practised = felt_grip(best.run(practice.plan(), _STRIDE, _RATE))  # under 1, in the wet

    def strides() -> Iterator[Log]:
        sim.reset()
        felt = planned = min(sim[f"grip_left_{wheel}"] for wheel in WHEELS)
        plan = practice.plan(planned / practised)
        while sim["lap"] <= laps and sim["t"] < 60 + (sim["lap"] + 1) * sim.road.length / _SLOWEST:
            yield (log := sim.run(plan, _STRIDE, _RATE))
            felt = _MEMORY * felt + (1 - _MEMORY) * felt_grip(log)
            if abs(felt - planned) > _NOTICED:
                plan = practice.plan((planned := felt) / practised)

    log = whole(strides())
    short = Fault(f"the car had not finished after {sim['t']:.0f} s", ["stint_time"])
    return Attempt(log, faults=[short] * (sim["lap"] <= laps))


def by_lap(log: Log) -> list[dict[str, float]]:
    """Return each lap's time, its mean temperatures and grip, and its last pressures and wear."""
    found = []
    for lap in log.laps():
        row = {"lap": int(lap["lap"][0]), "lap_time": lap["last_lap_time"][-1]}
        row["lap_valid"] = not lap["last_lap_fault"][-1]
        for wheel in WHEELS:
            row |= {
                (n := f"{name}_{wheel}"): lap[n].mean()
                for name in ("tread_temperature", "grip_left")
            }
            row |= {(n := f"{name}_{wheel}"): lap[n][-1] for name in ("pressure", "wear")}
        found.append(row)
    return found


def _measure(log: Log, build: Build) -> Metrics:
    times = [lap["lap_time"] for lap in by_lap(log)]
    valid = [lap["lap_time"] for lap in by_lap(log) if lap["lap_valid"]]
    return {
        "stint_time": sum(times) if times else None,
        "best_lap_time": min(valid, default=None),
        "last_lap_time": times[-1] if times else None,
        "most_wear": max(log[f"wear_{wheel}"][-1] for wheel in WHEELS),
    }


def _chart(title: str, unit: str, name: str, scale: float = 1.0, zero: float = 0.0) -> Chart:
    def curves(log: Log) -> Curves:
        laps = by_lap(log)
        keys = (
            {name: name} if name == "lap_time" else {wheel: f"{name}_{wheel}" for wheel in WHEELS}
        )
        numbers = np.array([lap["lap"] for lap in laps], float)
        return {
            label: (numbers, scale * (np.array([lap[key] for lap in laps]) - zero))
            for label, key in keys.items()
        }

    return Chart(title, "Lap", unit, curves, in_reports=name in ("lap_time", "wear"))


STINT = Maneuver(
    "stint",
    "Lap after lap, as the tires warm up and wear",
    _stint,
    _measure,
    {"laps": 20},
    (
        _chart("Lap time; the first is from the grid", "s", "lap_time"),
        _chart("Tread temperature", "°C", "tread_temperature", zero=KELVIN),
        _chart("Pressure", "kPa", "pressure", 0.001),
        _chart("Wear", "%", "wear", 100),
        _chart("Grip that is left", "%", "grip_left", 100),
    ),
    main="stint_time",
    mishaps=LOSS_OF_CONTROL,
    milestones=("best_lap_time",),
    facts=("most_wear",),
    on_circuit=True,
    has_driver=True,
    settings={"physics.tire_condition": True},
    by_lap=by_lap,
)
