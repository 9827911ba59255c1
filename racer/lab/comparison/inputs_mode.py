"""The `inputs` mode: B gets the controls that A got, step for step."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from racer.common import Numbers
from racer.driver.constant_radius import ON_CIRCLE
from racer.driver.strides import RATE
from racer.lab.comparison.subjects import Answer, Changes, Drive, driven, rows_at
from racer.lab.metrics import METRICS
from racer.recording.journal import Driving, JournalEntry
from racer.recording.replay import Playback, Rebuilder
from racer.sim.controls import COLUMNS, ControlTable, Plan
from racer.telemetry.log import CHANNEL_PLACES, Log

_CONTROL_PLACES = [CHANNEL_PLACES[name] for name in COLUMNS[1:]]
_STEPS_AT_ONCE = 5000  # since every step's whole row is read
_LAST_ROWS = round(5 * RATE) + 1  # by which a maneuver says whether it is over


def same_inputs(drive: Drive, b: Changes) -> Answer:
    entries, steps, maneuver = without_plans(drive), drive.row_steps, drive.maneuver
    playback = Playback(entries, Rebuilder(b))
    tables, notes = playback.build, []
    log = Log(rows_at(playback, steps, drive.step_rate))
    if maneuver and maneuver.is_over and maneuver.is_over(Log(drive.log.rows[-_LAST_ROWS:])):
        longest = maneuver.options["duration"]  # that B goes on alone
        log = _finished(playback, log, maneuver.is_over, longest, drive.step_rate)
        if alone := log["t"][-1] - drive.log["t"][-1]:
            notes.append(f"B kept A's last controls for {alone:g} s more, to finish the maneuver.")

    strays, offsets = _beside(drive.log, log)
    if any(isinstance(e, Driving) and isinstance(e.controls, Plan) for e in drive.entries):
        log["path_offset"][:] = offsets
    judgement, names = drive.judge(log, tables), drive.judgement.metrics
    astray = strays[: len(steps)] > ON_CIRCLE
    if astray.any():
        notes.append(
            f"With nobody to correct it, B is {ON_CIRCLE:g} m off A's path by "
            f"{log['t'][astray.argmax()]:.2f} s. From then on the two are not in the same place."
        )
    withheld = [*maneuver.on_path] if maneuver and astray.any() else []
    withheld += [name for name in names if name not in judgement.metrics]
    if withheld:
        notes.append(
            f"B has no {', '.join(METRICS[name].label.lower() for name in withheld)}: that takes a "
            "driver who answers to the car. Use the line mode."
        )
    metrics = dict.fromkeys(names) | judgement.metrics | dict.fromkeys(withheld)
    failed = judgement.failed and not (maneuver and maneuver.main in withheld)
    return Answer(log, replace(judgement, metrics=metrics, failed=failed), notes)


def without_plans(drive: Drive) -> list[JournalEntry]:
    """Return the journal with the controls that the computer driver gave, in place of its plans."""
    playback, entries = Playback(drive.entries, drive.changes), list(drive.entries)
    last = int(drive.row_steps[-1])
    ends = [*(min(entry.step, last) for entry in entries[1:]), last]
    for n, (entry, end) in enumerate(zip(drive.entries, ends, strict=True)):
        if isinstance(entry, Driving) and isinstance(entry.controls, Plan) and end > entry.step:
            playback.play(entry.step)
            entries[n] = Driving(entry.step, _controls_given(playback, end, drive.step_rate))
    return entries


def _controls_given(playback: Playback, end: int, step_rate: float) -> ControlTable:
    """Play on to a step, and return a table that gives each step's controls again exactly."""
    start, blocks = playback.step, []
    while playback.step < end:
        steps = np.arange(playback.step, min(playback.step + _STEPS_AT_ONCE, end)) + 1
        controls = playback.play(int(steps[-1]), steps)[:, _CONTROL_PLACES]
        moves = (controls[1:] != controls[:-1]).any(axis=1)
        corners = np.append(True, moves) | np.append(moves, True)  # both ends of each hold
        blocks.append(np.column_stack([(steps - start) / step_rate, controls])[corners])
    return np.concatenate(blocks)


def _finished(
    playback: Playback, log: Log, is_over: Callable[[Log], bool], longest: float, step_rate: float
) -> Log:
    blocks, recent = [log.rows], log.rows[-_LAST_ROWS:]
    second = np.arange(1, round(RATE) + 1) * round(step_rate / RATE)
    while not is_over(Log(recent)) and len(blocks) <= longest:
        blocks.append(rows_at(playback, playback.step + second, step_rate))
        recent = np.vstack([recent, blocks[-1]])[-_LAST_ROWS:]
    return Log(np.concatenate(blocks))


def _beside(a: Log, b: Log) -> tuple[Numbers, Numbers]:
    """Return how far B is to the side of A's path, and left of the path that A aimed for [m]."""
    from scipy.spatial import KDTree

    points, places = (np.nan_to_num(np.column_stack([log["x"], log["y"]])) for log in (a, b))
    moving = np.flatnonzero(np.diff(driven(a), prepend=-1) > 1e-4)  # a parked car slows the search
    nearest = moving[KDTree(points[moving]).query(places)[1]]
    course, (dx, dy) = (a["yaw"] + a["sideslip"])[nearest], (places - points[nearest]).T
    left = dy * np.cos(course) - dx * np.sin(course)
    return abs(left), a["path_offset"][nearest] + left
