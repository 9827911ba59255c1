"""A measured drive, A, against one simulated car or more."""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers
from racer.config.sensors import Sensor
from racer.display import Shown, Table
from racer.formats.overrides import names_code
from racer.formats.sources import Sources
from racer.lab.comparison.verdict import Verdict
from racer.lab.maneuvers.parts import Metrics
from racer.lab.measured.fit import Fit, fit_drives, replay_with
from racer.lab.measured.logged_drive import BEAT, LoggedDrive, controls_from
from racer.lab.measured.replay import Error, Replayed
from racer.lab.measured.sensors import sensors_of
from racer.lab.metrics import ERRORS, METRICS
from racer.lab.runs import changed_values, listed
from racer.sim.build import build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_BLOCK, _MOST_PARTINGS = 5.0, 5  # s
_STANDING, _LEAST_STOP = 0.2, 5.0  # m/s
_CHANCE = 0.05  # under which two cars are told apart


class Party(NamedTuple):
    name: str
    label: str
    log: Log
    metrics: Metrics
    replayed: Replayed | None = None  # None for the measured car
    changes: Mapping[str, Any] = {}
    fit: Fit | None = None


class Parting(NamedTuple):
    time: float  # s
    speed: float  # m/s, as measured
    ay: float | None
    channel: str  # whose gap is the largest for its peak
    a: float
    b: float


class Place(NamedTuple):
    rank: int  # shared by those that cannot be told from the best of them
    side: Party
    misfit: float  # RMS of the channels' errors, each over its own RMS


def name_of(channel: str) -> str:
    return ERRORS[channel].label.removesuffix(" error").lower()


@dataclass(frozen=True, repr=False)
class Overlay(Shown):
    what: str
    a: Party
    cars: Sequence[Party]
    common: Mapping[str, Any]

    @property
    def b(self) -> Party:
        return self.cars[0]

    @property
    def replays(self) -> list[Replayed]:
        return [car.replayed for car in self.cars if car.replayed]

    @property
    def errors(self) -> dict[str, Error]:
        """Return B's, by channel."""
        return self.replays[0].errors

    @functools.cached_property
    def partings(self) -> list[Parting]:
        """Return the moments at which B is furthest from A, at least some seconds apart."""
        from scipy.ndimage import uniform_filter1d

        a, replayed = self.a.log, self.replays[0]
        names, t = replayed.telling, self.a.log["t"]
        width = max(round(0.5 / float(np.median(np.diff(t)))), 1)
        gaps = [
            np.nan_to_num(replayed.readings[n] - a[n]) / (self.errors[n].peak or 1) for n in names
        ]
        sizes, found = abs(uniform_filter1d(np.array(gaps), width)), list[Parting]()
        while len(found) < _MOST_PARTINGS and sizes.max() > 0.5 * bool(found) * sizes.std():
            place, row = np.unravel_index(sizes.argmax(), sizes.shape)
            name, ay = names[place], float(a["ay"][row]) if "ay" in a else None
            values = float(a[name][row]), float(replayed.readings[name][row])
            found += [Parting(float(t[row]), float(a["speed"][row]), ay, name, *values)] * bool(
                np.isfinite(values).all()
            )
            sizes[:, abs(t - t[row]) < _BLOCK] = 0
        return found

    @functools.cached_property
    def places(self) -> list[Place]:
        """Return the best first. Fitted cars go by the windows that their fits had not seen."""
        from scipy.stats import ttest_rel

        costs = [
            car.fit.held_out_costs if car.fit and car.fit.held_out else _block_costs(replayed)
            for car, replayed in zip(self.cars, self.replays, strict=True)
        ]
        sizes = np.sqrt(np.array(costs)[:, np.isfinite(costs).all(axis=0)])
        misfits, places, leader = np.sqrt((sizes**2).mean(axis=1)), list[Place](), -1
        for n in misfits.argsort().tolist():
            differs = leader >= 0 and sizes.shape[1] > 2 and (sizes[n] - sizes[leader]).std() > 0
            is_worse = leader < 0 or (
                differs and ttest_rel(sizes[n], sizes[leader]).pvalue < _CHANCE
            )
            leader = n if is_worse else leader
            places.append(
                Place(
                    len(places) + 1 if is_worse else places[-1].rank,
                    self.cars[n],
                    float(misfits[n]),
                )
            )
        return places

    @functools.cached_property
    def verdict(self) -> Verdict:
        name = self.replays[0].telling[0]
        text = self._ranked() if len(self.cars) > 1 else self._followed()
        return Verdict(f"{name}_error", None, self.errors[name].rms, None, text)

    def _ranked(self) -> str:
        def told(places: Sequence[Place]) -> str:
            return ", ".join(f"{side.label} ({misfit:.1%})" for _, side, misfit in places)

        best = [place for place in self.places if place.rank == 1]
        if len(best) == len(self.cars):
            return f"This log cannot tell these apart: {told(best)}."
        level = ", which this log cannot tell apart" * (len(best) > 1)
        return (
            f"Nearest the measured car: {told(best)}{level}. Then {told(self.places[len(best) :])}."
        )

    def _followed(self) -> str:
        replayed = self.replays[0]
        lost = sum(restart.why != "meets a gap" for restart in replayed.restarts)
        times = "once" if lost == 1 else f"{lost} times"
        if replayed.drive.by == "path":
            outcome = f"lacks the grip, and is lost {times}" if lost else "has the grip to keep up"
            return f"On the measured path, at the measured speeds, B {outcome}."
        each = [
            f"{ERRORS[n].words(error.rms)} in {name_of(n)} ({100 * error.share:.0f} % of its peak)"
            for n in replayed.telling
            for error in [self.errors[n]]
        ]
        text = f"B's RMS error is {' and '.join(filter(None, (', '.join(each[:-1]), each[-1])))}."
        text += f" It is lost {times}, and put back, so that flatters it." * bool(lost)
        if stop := self.b.metrics.get("stopping_distance"):
            words = METRICS["stopping_distance"].words
            text += (
                f" It stops in {words(stop)}, against {words(self.a.metrics['stopping_distance'])}."
            )
        for time, speed, _, name, a, b in self.partings[:1]:
            both = f"{ERRORS[name].words(b)} against {ERRORS[name].words(a)}"
            where = f"{time:.1f} s and {3.6 * speed:.0f} km/h"
            text += f" They part most at {where}: its {name_of(name)} is {both}."
        return text

    @property
    def remarks(self) -> list[str]:
        named = zip(self.cars, self.replays, strict=True)
        return [f"{car.name}: {said}." for car, replayed in named for said in replayed.notes[1:]]

    @property
    def notes(self) -> list[str]:
        notes = [f"B: {self.replays[0].notes[0]}."]
        sensors = sensors_of(self.replays[0].build.setup.car)
        if own := [
            name for name in sensors.__struct_fields__ if getattr(sensors, name) != Sensor()
        ]:
            notes.append(
                f"B is read through these sensors of its file or the log's map: {', '.join(own)}."
            )
        if self.b.fit:
            notes.append(
                "Each has been fitted to this log. They are ranked on its last quarter, before "
                "their fits had seen it. The errors and the traces are those of the finished fits."
                if self.b.fit.held_out
                else "Each has been fitted to this log, which is too short to hold a part back."
            )
        return notes + [
            f"{car.name}: {said}." for car in self.cars if car.fit for said in car.fit.notes
        ]

    def shown(self) -> list[str | Table]:
        from racer.lab.measured.report import tables_of

        return [self.verdict.text, "", *tables_of(self), *self.remarks, *self.notes]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report, as one HTML file that works offline."""
        from racer.lab.measured.report import write_overlay

        write_overlay(self, Path(path))


def _block_costs(replayed: Replayed) -> Numbers:
    a, costs = replayed.drive.log, []
    blocks = ((a["t"] - a["t"][0]) / _BLOCK).astype(int)
    with np.errstate(all="ignore"):
        for name in replayed.telling:
            squares = (replayed.readings[name] - a[name]) ** 2 / np.nanmean(a[name] ** 2)
            known = np.isfinite(squares)
            costs.append(
                np.bincount(blocks, np.where(known, squares, 0)) / np.bincount(blocks, known)
            )
    return np.mean(costs, axis=0)


def _metrics(t: Numbers, channels: Mapping[str, Numbers], shown: Mapping[str, Any]) -> Metrics:
    found: Metrics = {
        "distance": float(np.trapezoid(np.nan_to_num(channels["speed"]), t)),
        "top_speed": float(np.nanmax(channels["speed"])),
    }
    for name, metric, scale in (
        ("ay", "max_lateral_g", STANDARD_GRAVITY),
        ("yaw_rate", "max_yaw_rate", 1),
    ):
        if name in shown:
            found[metric] = float(np.fmax.reduce(abs(channels[name])) / scale)
    return found


def _hardest_stop(drive: LoggedDrive) -> slice | None:
    """Return the rows from a touch of the brake to a standstill, from the highest speed."""
    if drive.by != "pedals":
        return None
    speed, braking, stops = drive.even("speed"), drive.even("brake") > 0.02, []
    for first in np.flatnonzero(braking[1:] & ~braking[:-1]).tolist():
        held = np.append(braking[first + 1 :], False).argmin()
        if (standing := speed[first : first + held + 1] < _STANDING).any() and speed[
            first
        ] > _LEAST_STOP:
            stops.append(slice(first, first + int(standing.argmax()) + 1))
    return max(stops, key=lambda rows: speed[rows.start], default=None)


def _own_stop(rows: slice, sources: Sources, replayed: Replayed) -> float | None:
    """It starts from the measured speed, and the last of the stop's pedals are held."""
    drive, sim = replayed.drive, Simulation.of(sources, replayed.build)
    speed = float(drive.even("speed")[: rows.start + 1][-5:].mean())  # before the brake bites
    sim.put(drive.starts(sim.setup.car, [rows.start])[0]._replace(pose=sim.road.start, speed=speed))
    table = controls_from(rows.start, rows.stop - 1, drive.table(sim.build, "pedals"), None, None)
    log = sim.run(table, 5 * table[-1, 0], 1 / BEAT)
    standing = log["speed"] < _STANDING
    return float(log["distance"][standing.argmax()]) if standing.any() else None


def overlay(
    drive: LoggedDrive, common: Sources, changes: Sequence[Mapping[str, Any]], progress: bool
) -> Overlay:
    """Cars that differ in their tire model or method are each fitted first."""
    setups = [common.changed(own, "b" if len(changes) == 1 else "vary") for own in changes]
    tables = [build(sources.resolve()) for sources in setups]
    a, stop, cars = drive.log, _hardest_stop(drive), []
    for name, own, sources, built in zip(
        ascii_uppercase[1:], changes, setups, tables, strict=False
    ):
        found = None
        if len(changes) > 1 and any(map(names_code, own)):
            sources = (found := fit_drives([drive], sources, progress=progress)).sources
        replayed = replay_with(sources, drive, built)
        metrics = _metrics(a["t"], replayed.readings, replayed.errors)
        metrics |= {"stopping_distance": _own_stop(stop, sources, replayed)} if stop else {}
        metrics |= {f"{n}_error": error.rms for n, error in replayed.errors.items()}
        label = listed(own) or f"{built.setup.car.name}, simulated"
        cars.append(Party(name, label, replayed.log, metrics, replayed, own, found))
    metrics = _metrics(a["t"], a, replayed.errors)
    if stop:
        metrics["stopping_distance"] = float(np.trapezoid(drive.even("speed")[stop], dx=BEAT))
    return Overlay(a.name, Party("A", "measured", a, metrics), cars, changed_values(common))
