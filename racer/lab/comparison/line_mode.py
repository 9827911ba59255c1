"""The `line` mode: the computer driver takes B along A's path."""

from itertools import pairwise
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.driver import paths
from racer.driver.laps import flying_lap
from racer.driver.pilot import Pilot
from racer.driver.strides import RATE
from racer.formats.sources import Sources
from racer.lab.comparison.subjects import Answer, Changes, Drive, driven, rows_at
from racer.lab.maneuvers.lap import LAP
from racer.lab.maneuvers.parts import Attempt
from racer.lab.runs import perform, with_controller
from racer.lab.validity import judge
from racer.recording.journal import Driving, JournalEntry
from racer.recording.replay import Playback, Rebuilder
from racer.sim.build import Build
from racer.sim.controls import Plan
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_SPACING, _SMOOTHING = 1.0, 2.0  # m between waypoints, and over which A's wobbles are ironed out
_SHORTEST = 4.0  # m of path that can be followed
_CREEPING, _BACKING = 1.5, -0.5  # m/s
_LOST = 2.0  # m from the path
_STRIDE_ROWS = 5  # between looks at whether B has arrived
_OWN_PACE = "B laps on A's line at its own pace, from its measured grip and its own practice."


def lap_beside(drive: Drive, sim: Simulation, like: Build | None = None) -> Answer:
    """Lap on A's line. Between cones, another body needs a line of its own."""
    *_, last = drive.entries
    assert isinstance(last, Driving) and isinstance(last.controls, Plan)
    a, b = drive.setups[0].build.spec, sim.build.spec
    fits = not len(sim.road.cones) or np.allclose(a["spheres"], b["spheres"], atol=0.03)
    log = flying_lap(sim, last.controls.path if fits else None, like)
    note = _OWN_PACE if fits else "B's body differs from A's, so it takes its own line."
    return Answer(log, judge(LAP, Attempt(log), like or sim.build), [note])


def same_line(drive: Drive, b: Changes, sources: Sources, controller: Any) -> Answer:
    """`sources` are B's at the start."""
    if drive.maneuver and drive.maneuver.summary:
        try:
            sim = Simulation(config=sources)
            if drive.maneuver.name == LAP.name:
                return lap_beside(drive, with_controller(sim, LAP, controller))
            run = perform(drive.maneuver, sim, controller)
        except InputError as error:
            raise InputError(f"b: {error}") from None
        note = "B does the maneuver afresh, with the steering and pedals that it needs for it."
        return Answer(run.log, run, [note] * drive.maneuver.is_driven)
    if not drive.setups[0].build.road.is_open and (lap := _best_lap(drive)):
        return _lapped(drive, b, lap)
    return _followed(drive, b)


def _best_lap(drive: Drive) -> slice | None:
    """Return the rows of the quickest valid lap with no rewind or change in it, and one more."""
    log, changes = drive.log, np.array([change.step for change in drive.setups]) / drive.step_rate
    crossings, t = np.flatnonzero(np.diff(log["lap"]) == 1) + 1, log["t"]
    laps = [
        slice(first, last + 1)
        for first, last in pairwise(crossings)
        if not log["last_lap_fault"][last]
        and not ((t[first - 1] <= changes) & (changes < t[last])).any()
    ]
    return min(laps, key=lambda rows: log["last_lap_time"][rows][-1], default=None)


def _as_first_lap(rows: Numbers) -> Log:
    log = Log(rows.copy())
    log["t"][:] -= log["t"][0] - log["lap_time"][0]
    log["lap"][:] -= log["lap"][0] - 1
    for name in ("distance", "cones_hit"):
        log[name][:] -= log[name][0]
    return log


def _lapped(drive: Drive, b: Changes, lap: slice) -> Answer:
    a, start = _as_first_lap(drive.log.rows[lap]), drive.log["t"][lap.start]
    change = [c for c in drive.setups if c.step <= start * drive.step_rate][-1]
    sim = Simulation(config=change.sources, settings=b)
    log = flying_lap(sim, _path_of(a, closed=True)[0])
    log = _as_first_lap(log.rows[(log["lap"] > 0).argmax() :]) if log["lap"].any() else log
    notes = [
        f"A is the drive's best unbroken lap, from {start:.1f} s. If a person drove it, the "
        "drivers differ as well as the setups.",
        _OWN_PACE,
    ]
    own = a, judge(LAP, Attempt(a), change.build)
    return Answer(log, judge(LAP, Attempt(log), sim.build), notes, own, maneuver=LAP)


def _path_of(log: Log, closed: bool) -> tuple[paths.Path, Numbers]:
    """Return a smooth path through a log's places, and the log's speed [m/s] at each waypoint."""
    from scipy.ndimage import gaussian_filter1d

    along = driven(log)
    even = np.linspace(0, along[-1], round(along[-1] / _SPACING), endpoint=not closed)
    points = np.array([np.interp(even, along, log[axis]) for axis in "xy"])
    if closed:  # a lap never ends quite where it began, so the gap is spread over all of it
        points -= np.outer([log[axis][-1] - log[axis][0] for axis in "xy"], even / along[-1])
    width = _SMOOTHING / _SPACING
    pad = round(4 * width)
    padded = (
        np.pad(points, ((0, 0), (pad, pad)), "wrap")
        if closed
        else np.pad(points, ((0, 0), (pad, pad)), "reflect", reflect_type="odd")
    )
    x, y = gaussian_filter1d(padded, width)[:, pad:-pad]
    path = paths.through(x, y, closed, _SPACING)
    return path, np.interp(np.linspace(0, along[-1], len(path)), along, log["speed"])


def _plan_like(stretch: Log, tables: Build) -> Plan:
    path, speed = _path_of(stretch, closed=False)
    speed, ground = np.maximum(speed, _CREEPING), tables.road.survey(path["x"], path["y"])
    climb = ground["slope_x"] * path["tangent_x"] + ground["slope_y"] * path["tangent_y"]
    gaining = np.gradient(speed**2 / 2, paths.spacing_of(path))
    path["effort"] = gaining + tables.setup.settings.environment.gravity * climb
    return Pilot(tables).plan(path, speed)


def _followed(drive: Drive, b: Changes) -> Answer:
    """Follow each stretch between A's resets, rewinds and changes, at the speeds that A had."""
    rate, changes, steps = drive.step_rate, drive.setups, drive.row_steps
    entries: list[JournalEntry] = [changes[0]]  # written as B goes, since B keeps its own time
    playback = Playback(entries, Rebuilder(b, always=True))
    tables, blocks = playback.build, [rows_at(playback, np.zeros(1, np.int64), rate)]
    stride = np.arange(1, _STRIDE_ROWS + 1) * round(rate / RATE)
    notes = ["B aims for the speed that A had at each place, and does not wait where A stood."]
    for change, end in zip(changes, [*(c.step for c in changes[1:]), steps[-1]], strict=True):
        if change is not changes[0]:
            entries.append(change._replace(step=playback.step))
            playback.play(playback.step, np.array([playback.step]))  # so that it is taken up
        rows = drive.log.rows[(steps > (change.step or -1)) & (steps <= end)]
        if len(backing := np.flatnonzero(~(Log(rows)["vx"] > _BACKING))):
            notes.append(
                f"A goes backwards at {rows[backing[0], 0]:.1f} s, which the computer driver "
                "cannot follow. B leaves out the rest, up to any reset or rewind."
            )
            rows = rows[: backing[0]]
        if driven(Log(rows))[-1] < _SHORTEST:
            continue
        plan = _plan_like(Log(rows), playback.build)
        entries.append(Driving(playback.step, plan))
        latest = playback.step + rate * (10 + 2 * (rows[-1, 0] - rows[0, 0]))
        while playback.step < latest:
            blocks.append(rows_at(playback, playback.step + stride, rate))
            if playback.car.state["driver"]["node"] >= len(plan.path) - 1:
                break
    if len(blocks) == 1:
        notes.append("A never drove far enough forward to leave a path, so B stands still.")
    log = Log(np.concatenate(blocks))
    if (lost := abs(log["path_offset"]) > _LOST).any():
        notes.append(
            f"B cannot hold A's path at A's speed: it is {_LOST:g} m off by "
            f"{log['t'][lost.argmax()]:.2f} s."
        )
    return Answer(log, drive.judge(log, tables), notes)
