"""Fitting a car, its tires and its sensors to measured logs."""

import math
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, InputWarning
from racer.config.settings import AUTO
from racer.display import Shown, Table
from racer.formats.sources import Sources
from racer.lab.measured import values as fitted_values
from racer.lab.measured.detection import as_log
from racer.lab.measured.estimator import Estimate, estimate
from racer.lab.measured.logged_drive import LoggedDrive
from racer.lab.measured.model import WindowedCar
from racer.lab.measured.replay import Error, Replayed, replay
from racer.lab.measured.values import Value
from racer.lab.progress import progress_bar
from racer.sim.build import Build, build
from racer.sim.simulation import Simulation
from racer.sim.treadmill import on_all_cores

_HELD_OUT, _FEWEST, _MANY = 0.25, 4, 12  # share of the windows; windows
_ROUNDS = 6, 5  # at most: without those that are held out, and then with all
_MOST_VALUES = 40

_CLOSE, _NARROWED = 0.03, 0.5  # of a factor, or a seventh of a term's spread; of the spread
_CRUDENESS = 0.004  # of a factor, or five times that of a term's spread: what the method may miss


class Fitted(NamedTuple):
    key: str
    meaning: str
    start: float
    value: float
    low: float  # 95 % interval
    high: float
    status: str  # determined, rough, undetermined, or at its bound

    @property
    def interval(self) -> str:
        decimals = max(1 - math.floor(math.log10(max(self.high - self.low, 1e-9))), 0)
        return f"{self.low:.{decimals}f} to {self.high:.{decimals}f}"


class Score(NamedTuple):
    """Of an unbroken replay of the part that the fit had not yet seen."""

    log: str
    start: float  # s
    end: float
    before: Mapping[str, Error]
    after: Mapping[str, Error]
    restarts: int


@dataclass(frozen=True, repr=False)
class Fit(Shown):
    values: list[Fitted]
    changes: dict[str, Any]  # by dotted key, as `settings` takes them
    held_out: Score | None
    held_out_costs: Numbers  # by window: its mean square errors, each over its channel's
    sources: Sources  # with the changes
    build: Build
    logs: list[str]
    notes: list[str]

    def __getitem__(self, key: str) -> Fitted:
        return {value.key: value for value in self.values}[key]

    def save(self, path: str | os.PathLike[str], force: bool = False) -> list[Path]:
        """Write the car, and its two tires beside it. Return their paths."""
        from racer.lab.measured.fit_files import save_fit

        return save_fit(self, Path(path), force)

    def shown(self) -> list[str | Table]:
        from racer.lab.measured.fit_tables import shown_fit

        return shown_fit(self)


def drives_of(logs: Any, **options: Any) -> list[LoggedDrive]:
    if not (listed := logs if isinstance(logs, list | tuple) else [logs]):
        raise InputError("give a log to fit the car to")
    return [LoggedDrive(as_log(log), **options) for log in listed]


def _ranges(vary: Any) -> dict[str, Any]:
    if vary is not None and not isinstance(vary, Mapping):
        raise InputError('vary must map keys to ranges, as {"car.body.cg_height": "0.3:0.6"}')
    return dict(vary or {})


def _values(
    tables: Build, drives: Sequence[LoggedDrive], vary: Any, known: Iterable[str]
) -> list[Value]:
    own = (
        fitted_values.asked_values(tables, vary)
        if vary
        else fitted_values.usual_values(tables, drives)
    )
    keys = [key for value in own for key in (value.key, *value.followers)]
    if len(keys) > len({*keys}) or len(own) > _MOST_VALUES:
        raise InputError(f"a fit may vary at most {_MOST_VALUES} values, each once")
    return own + fitted_values.sensor_values(tables, drives, {*keys, *known})


def _fitted(values: Sequence[Value], model: WindowedCar, found: Estimate) -> list[Fitted]:
    from scipy.special import stdtrit

    results, deviations = [], np.sqrt(np.diag(found.covariance))
    for value, new, deviation in zip(
        values, model.numbers(found.at).tolist(), deviations, strict=True
    ):
        size = abs(new) if value.is_factor else 5 * value.spread
        half = stdtrit(max(found.windows - 1, 2), 0.975) * deviation * value.spread
        half = math.hypot(half, 2 * _CRUDENESS * size * (1 if value.is_factor else 0.3))
        status = "determined" if half <= _CLOSE * size else "rough"
        if deviation > _NARROWED or half > 0.5 * (value.most - value.least):
            status = "undetermined"
        elif any(end and math.isclose(new, end, rel_tol=1e-4) for end in (value.least, value.most)):
            status = "at its bound"
        low, high = max(new - half, 0.0) if value.least == 0 else new - half, new + half
        if value.is_factor and half > 0.2 * size:  # it cannot change its sign
            low, high = sorted(new * math.exp(way * min(half / size, 5)) for way in (-1, 1))
        results.append(Fitted(value.key, value.meaning, value.start, new, low, high, status))
    return results


def _against_heading(drives: Sequence[LoggedDrive]) -> list[Fitted]:
    lag, offset = max(map(fitted_values.gyro_against_heading, drives))
    found = (("lag", "filter", lag, 0.005 + 0.02 * lag), ("offset", "zero", offset, 5e-4))
    return [
        Fitted(
            f"car.sensors.yaw_rate.{key}",
            f"Its {word}, by the heading",
            0.0,
            value,
            value - half,
            value + half,
            "determined",
        )
        for key, word, value, half in found * bool(lag)
    ]


def replay_with(sources: Sources, drive: LoggedDrive, before: Build) -> Replayed:
    return replay(Simulation.of(sources, build(sources.resolve(), before)), drive)


def _score(
    model: WindowedCar, at: Numbers, sources: Sources, tables: Build
) -> tuple[Score, Numbers]:
    """The windows that have not been chosen become the chosen ones."""
    pairs = zip(model.kinds, model.chosen, strict=True)
    model.chosen = [range(len(chosen), len(kind.windows)) for kind, chosen in pairs]
    (kind, *_), (errors,) = model.kinds, model.errors([at])
    assert errors
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):  # of empty windows
        errors = (
            {**errors, "speed": np.fmax(errors["speed"], errors["braking"])}
            if kind.by == "pedals"
            else errors
        )
        costs = [np.nanmean(errors[n] ** 2, 1) / np.nanmean(v**2) for n, v in kind.measured.items()]
        mean_costs = np.nanmean(costs, 0)
    unseen = [kind.windows[n] for n in model.chosen[0]]
    drive = unseen[-1].drive
    start = float(drive.t[next(row for own, row in unseen if own is drive)]) + kind.lead_in
    part = LoggedDrive(drive.log, start, by=kind.by)
    fitted = sources.changed(model.changes(at))
    before, after = on_all_cores(lambda own: replay_with(own, part, tables), [sources, fitted])
    end, spins = float(part.t[-1]), sum(why != "meets a gap" for _, why in after.restarts)
    given, found = (
        {n: own.errors[n] for n in after.telling if n in own.errors} for own in (before, after)
    )
    return Score(drive.log.name, start, end, given, found, spins), mean_costs


def fit_drives(
    drives: Sequence[LoggedDrive], sources: Sources, vary: Any = None, progress: bool = False
) -> Fit:
    for drive in drives:
        if drive.by == "path":
            raise InputError(
                f"{drive.log.name}: a fit needs its steering, since on its path all cars that keep "
                "up move alike. Name it with --column steering_wheel_angle=HEADING"
            )
    known = {key: value for drive in drives for key, value in drive.log.sensors.items()}
    measured = [v for v in _against_heading(drives) if v.key not in known | _ranges(vary)]
    known |= {value.key: value.value for value in measured}
    sources = sources.changed(known)
    tables, notes = build(sources.resolve()), []
    if (
        tables.spec["tire"]["bristles"].any()
        and tables.setup.settings.physics.friction_circle_method == AUTO
    ):
        sources = sources.changed({"method": 8})
        notes.append(
            "the brush is fitted with method 8, which has its steady forces without bristles"
        )
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # they have been given
        sources = sources.changed(whole := fitted_values.whole_sets(tables))
        tables = build(sources.resolve(), tables)
        values = _values(tables, drives, vary, known)
        model, at = (
            WindowedCar(sources, tables, values, drives) if values else None,
            np.zeros(len(values)),
        )
        if not (model and model.kinds):
            raise InputError(
                f"{drives[0].log.name}: has nothing to fit. That takes some seconds of cornering, "
                "with yaw_rate or ay, or else of throttle and brake"
            )
        score, costs, everything = None, np.zeros(0), model.chosen
        with progress_bar(f"fit, {tables.tires[0].model}", sum(_ROUNDS), 0, progress) as advance:
            if min(map(len, everything)) >= _FEWEST:
                model.chosen = [range(round(len(own) * (1 - _HELD_OUT))) for own in everything]
                at = estimate(model, at, _ROUNDS[0], lambda: advance(1, "")).at
                score, costs = _score(model, at, sources, tables)
            else:
                notes.append("the log is too short to hold a part back, so the fit has no score")
            model.chosen = everything
            # In a short log the last part may be unlike all the rest, so the fit starts afresh.
            is_long = score and len(everything[0]) > _MANY
            at, rounds = (at, _ROUNDS[1]) if is_long else (0 * at, 2 * sum(_ROUNDS))
            found = estimate(model, at, rounds, lambda: advance(1, ""))
            advance(sum(_ROUNDS), "")
        changes = whole | known | model.changes(found.at)
        sources = sources.changed(changes, "the fit")
        fitted = build(sources.resolve(), tables)
    names = [f"{d.log.name}, {d.t[0]:.6g} to {d.t[-1]:.6g} s" for d in drives]
    results = _fitted(values, model, found) + measured
    return Fit(results, changes, score, costs, sources, fitted, names, notes)


def fit(
    logs: Any,
    vary: Mapping[str, Any] | None = None,
    out: str | os.PathLike[str] | None = None,
    start: float | None = None,
    duration: float | None = None,
    by: str | None = None,
    progress: bool = False,
    **setup: Any,
) -> Fit:
    """Fit a car to a log or a list of them, as files or `Log`s. It takes Simulation's arguments.

    Args:
        vary: "LOW:HIGH" or a pair, by dotted key, in place of the usual values of car and tires.
        out: A .toml file for the car.
        start, duration: [s], of the part of each log that is used.
        by: "speed" leaves the log's pedals out.
    """
    settings = {"track": "flat", **(setup.pop("settings", None) or {})}
    sources = Sources.chosen(settings=settings, **setup)
    if out is not None:
        from racer.lab.measured.fit_files import check_fit_path

        check_fit_path(Path(out), sources, False)
    found = fit_drives(
        drives_of(logs, start=start, duration=duration, by=by), sources, vary, progress
    )
    if out is not None:
        found.save(out)
    return found
