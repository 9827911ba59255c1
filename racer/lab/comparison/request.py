"""Checking a request for a comparison, and handing it to its mode."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from racer.config.errors import InputError, hint, quoted
from racer.formats.sources import Reference, Sources
from racer.lab.comparison.inputs_mode import same_inputs
from racer.lab.comparison.line_mode import same_line
from racer.lab.comparison.result import MODES, Comparison, Side
from racer.lab.comparison.slip_mode import same_slips
from racer.lab.comparison.subjects import Changes, is_recording, performed, replayed
from racer.lab.divergence import first_divergence, tolerances_for
from racer.lab.runs import What, changed_values, find_maneuver, usual_settings
from racer.physics.channels import CHANNEL_NAMES
from racer.recording.reader import Recording
from racer.sim.build import Build, build

# What counts in the line mode, where totals such as a wheel's turns may start from other values.
_DRIVING_CHANNELS = {"x", "y", "speed", "yaw_rate", "sideslip", "steer", "throttle", "brake"}


def compare(
    what: What,
    a: Changes | None = None,
    b: Changes | None = None,
    mode: str = "inputs",
    speed: float | None = None,
    duration: float | None = None,
    car: Reference | None = None,
    track: Reference | None = None,
    tire: Reference | None = None,
    tire_model: str | None = None,
    friction_circle_method: int | str | None = None,
    settings: Changes | None = None,
    config: Reference | Sources | None = None,
) -> Comparison:
    """Drive a maneuver, a table of controls or a recording on two setups.

    `a` and `b` map dotted keys to values. Each is laid over the common setup, which the other
    arguments give as for `racer.run`. `mode` is "inputs", "line" or "slip".
    """
    if not isinstance(mode, str) or mode not in MODES:
        raise InputError(f"there is no mode {quoted(mode)}. {hint(str(mode), MODES)}")
    a, b = _changes("a", a), _changes("b", b)
    named = {"car": car, "track": track, "tire": tire, "tire_model": tire_model}
    chosen = named | {"friction_circle_method": friction_circle_method}
    given = {key: value for key, value in chosen.items() if value is not None}
    common = _laid_over(_changes("settings", settings), given)

    if is_recording(what):
        for option, value in (("speed", speed), ("duration", duration), ("config", config)):
            if value is not None:
                raise InputError(
                    f"a recording brings its own setup and drive, so takes no {option}"
                )
        recording = Recording(Path(str(what)), track)
        name, start = recording.path.name, recording.changes[0]
        sources = start.sources.changed(common)
        tables = _built(sources, a, b, mode, start.build)
        _check_steps(start.build, *tables)
        drive, for_b = replayed(recording, _laid_over(common, a)), _laid_over(common, b)
    else:
        maneuver = find_maneuver(what)
        if not isinstance(config, Sources):
            files = [] if config is None else [config]
            config = Sources.read(files).changed(usual_settings(maneuver))
        name, sources = maneuver.name, config.changed(common)
        tables = _built(sources, a, b, mode)
        if mode != "line" or not maneuver.summary:
            _check_steps(*tables)
        drive, for_b = performed(maneuver, sources, a, speed, duration), b
        if (laid := drive.setups[0].build.road).track.cones != tables[0].setup.track.cones:
            tables = [replace(each, road=laid) for each in tables]  # to show the maneuver's cones

    if mode == "inputs":
        answer = same_inputs(drive, for_b, duration)
    elif mode == "line":
        answer = same_line(drive, for_b, sources.changed(b), speed, duration)
    else:
        answer = same_slips(drive, for_b)
    log, verdict = answer.a or (drive.log, drive.verdict)
    notes = answer.notes
    if len(drive.setups) > 1:
        notes.append(
            "The drive has resets, rewinds or changes of setup. Both sides go through them, and a "
            "rewind puts both where the recorded car was. The setups shown are those at the start."
        )
    # Only the computer driver has a path to be off, and the first row comes before any step.
    ignored = {*CHANNEL_NAMES} - _DRIVING_CHANNELS if mode == "line" else {"path_offset"}
    limits = tolerances_for(dict.fromkeys(ignored, math.inf))
    divergence = first_divergence(log.rows[1:], answer.log.rows[1:], limits)
    sides = Side(a, tables[0], log, verdict), Side(b, tables[1], answer.log, answer.verdict)
    shared = changed_values(sources)
    return Comparison(name, mode, *sides, divergence, notes, answer.disagreement, shared)


def _changes(name: str, given: Any) -> dict[str, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise InputError(f"{name} must map keys to values, as {{'method': 3}}, not {quoted(given)}")
    return dict(given or {})


def _laid_over(under: Changes, over: Changes) -> dict[str, Any]:
    """Join changes so that all of `over` come last, since two keys may name one setting."""
    return {**{key: value for key, value in under.items() if key not in over}, **over}


def _built(
    common: Sources, a: Changes, b: Changes, mode: str, before: Build | None = None
) -> list[Build]:
    """Return the tables of A and B, so that bad input shows before anything is driven."""
    setups = [common.changed(changes, name).resolve() for name, changes in (("a", a), ("b", b))]
    first = build(setups[0], before)
    second = build(setups[1], first)
    line_a, line_b = [tables.road.nodes[["x", "y"]] for tables in (first, second)]
    if mode == "line" and not np.array_equal(line_a, line_b):
        raise InputError("in the line mode B follows A's path, so both need the same circuit")
    return [first, second]


def _check_steps(*tables: Build) -> None:
    if len({each.setup.settings.physics.step for each in tables}) > 1:
        raise InputError(
            "physics.step cannot differ, since the controls go by step. "
            "Compare two steps on a maneuver, in the line mode"
        )
