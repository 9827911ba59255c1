"""Checking a request for a comparison, and handing it to its mode."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from racer.config.errors import InputError, hint, quoted
from racer.driver.race import fixed_rivals
from racer.formats.sources import Reference, Sources
from racer.lab.comparison.pairs import Contender, pairs_of
from racer.lab.comparison.result import MODES, Ranking, Result
from racer.lab.comparison.subjects import Changes, is_recording, performed, replayed
from racer.lab.maneuvers.parts import OPTIONS, Maneuver
from racer.lab.maneuvers.race import RACE
from racer.lab.measured.detection import as_log, has_response, is_measured
from racer.lab.measured.logged_drive import LoggedDrive
from racer.lab.runs import (
    WHATS,
    What,
    changed_values,
    find_maneuver,
    usual_settings,
    with_options,
)
from racer.lab.sweeps.design import Design
from racer.recording.reader import Recording
from racer.sim.build import Build, build
from racer.sim.controller import Controller

if TYPE_CHECKING:
    from racer.lab.measured.overlay import Overlay

MOST_SIDES = 12


def compare(
    what: What,
    a: Changes | None = None,
    b: Changes | None = None,
    mode: str | None = None,
    speed: float | None = None,
    duration: float | None = None,
    car: Reference | None = None,
    track: Reference | None = None,
    tire: Reference | None = None,
    tire_model: Any = None,
    friction_circle_method: Any = None,
    settings: Changes | None = None,
    config: Reference | Sources | None = None,
    vary: Changes | None = None,
    controller: Any = None,
    progress: bool = False,
    **options: Any,
) -> "Result | Overlay":
    """Drive a maneuver, controls or a recording on two setups, or rank more; or follow a log.

    `a` and `b` map dotted keys to values. Each overrides the common setup, which the other
    arguments give as for `racer.run`. In their place, `vary` maps one key to its values. `mode` is
    "inputs", "line" or "slip"; unless given, "line" where a driver closes the loop. A side's own
    `controller` is a key like any other. A measured log is itself A.
    """
    if mode is not None and (not isinstance(mode, str) or mode not in MODES):
        raise InputError(f"there is no mode {quoted(mode)}. {hint(str(mode), MODES)}")
    changes = [_changes("a", a), _changes("b", b)] if vary is None else _varied(vary, a, b)
    options |= {"speed": speed, "duration": duration}
    for name in options.keys() - OPTIONS.keys():
        raise TypeError(f"compare() got an unexpected keyword argument {name!r}")
    for name in {key for own in changes for key in own} & OPTIONS.keys():
        raise InputError(
            f"{name} belongs to the maneuver, which all sides share. A sweep varies it"
        )
    riders = [Controller.chosen(own.get("controller", controller)) for own in changes]
    labels = [
        own | {"controller": str(rider or "none")} if "controller" in own else own
        for own, rider in zip(changes, riders, strict=True)
    ]
    changes = [{key: v for key, v in own.items() if key != "controller"} for own in changes]
    named = {"car": car, "track": track, "tire": tire, "tire_model": tire_model}
    chosen = named | {"friction_circle_method": friction_circle_method}
    given = {key: value for key, value in chosen.items() if value is not None}
    common = _laid_over(_changes("settings", settings), given)

    if is_overlaid(what, bool(a or b or mode), vary is not None):
        from racer.lab.measured.overlay import overlay

        refused = {"a": a or None, "mode": mode, "controller": any(riders) or None}
        own: dict[str, Any] = {name: options.get(name) for name in ("start", "duration", "by")}
        for name, value in (refused | options).items():
            if value is not None and name not in own:
                raise InputError(f"a measured log is itself A, and takes no {name}. See --by")
        if not isinstance(config, Sources):
            config = Sources.read([] if config is None else [config]).changed({"track": "flat"})
        sides = changes[vary is None :]
        return overlay(LoggedDrive(as_log(what), **own), config.changed(common), sides, progress)
    if is_recording(what):
        for option, value in (
            options | {"config": config, "controller": any(riders) or None}
        ).items():
            if value is not None:
                raise InputError(
                    f"a recording brings its own setup and drive, so takes no {option}"
                )
        recording, mode = Recording(Path(str(what)), track), mode or "inputs"
        name, start = recording.path.name, recording.changes[0]
        sources = start.sources.changed(common)
        tables = _built(sources, changes, mode, start.build)
        _check_steps(start.build, *tables)
        laid = [_laid_over(common, own) for own in changes]
        drive = replayed(recording, laid[0])
    else:
        maneuver = with_options(find_maneuver(what), options)
        mode = _mode_for(maneuver, mode, any(riders))
        if not isinstance(config, Sources):
            files = [] if config is None else [config]
            config = Sources.read(files).changed(usual_settings(maneuver))
        name, sources, laid = maneuver.name, config.changed(common), changes
        if name == RACE.name:  # so that both sides meet the same opponents
            sources = sources.changed({"race.rivals": fixed_rivals(sources)})
        tables = _built(sources, changes, mode)
        if mode != "line" or not maneuver.summary:
            _check_steps(*tables)
        drive = performed(maneuver, sources, changes[0], riders[0])
        if (road := drive.setups[0].build.road).track.cones != tables[0].setup.track.cones:
            tables = [replace(each, road=road) for each in tables]  # to show the maneuver's cones

    shared = changed_values(sources) | {k: v for k, v in options.items() if v is not None}
    shared |= {"controller": str(Controller.chosen(controller))} if controller else {}
    contenders = [*map(Contender, labels, laid, map(sources.changed, changes), tables, riders)]
    pairs = pairs_of(name, drive, mode, contenders, shared)
    return pairs[0] if vary is None else Ranking(next(iter(vary)), pairs)


def is_overlaid(what: What, has_sides: bool, varies: bool) -> bool:
    """An export of ours is also a table of controls, which is what two setups of it ask for."""
    if (isinstance(what, str) and what in WHATS) or is_recording(what):
        return False
    return is_measured(what) or (not has_sides and has_response(what, beyond_speed=varies))


def _mode_for(maneuver: Maneuver, mode: str | None, has_controller: bool) -> str:
    if not maneuver.is_driven and mode not in (None, "line"):
        raise InputError(f"nobody drives {maneuver.name}, so it has no {mode} mode")
    if has_controller and (mode not in (None, "line") or not maneuver.summary):
        raise InputError("a controller answers to its own car, so it needs a maneuver's line mode")
    afresh = maneuver.has_driver or has_controller or not maneuver.is_driven
    return mode or ("line" if afresh else "inputs")


def _varied(vary: Any, a: Any, b: Any) -> list[dict[str, Any]]:
    if a or b:
        raise InputError("vary takes the place of a and b. Give what all share with --set")
    if not isinstance(vary, Mapping) or len(vary) != 1:
        raise InputError("a comparison varies one key. For more, use a sweep")
    ((key, values),) = Design(vary, None, 0).axes.items()
    if not 2 <= len(values) <= MOST_SIDES:
        raise InputError(f"{key}: give 2 to {MOST_SIDES} values. For more, use a sweep")
    return [{key: value} for value in values]


def _changes(name: str, given: Any) -> dict[str, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise InputError(f"{name} must map keys to values, as {{'method': 3}}, not {quoted(given)}")
    return dict(given or {})


def _laid_over(under: Changes, over: Changes) -> dict[str, Any]:
    """Join changes so that all of `over` come last, since two keys may name one setting."""
    return {**{key: value for key, value in under.items() if key not in over}, **over}


def _built(
    common: Sources, changes: Sequence[Changes], mode: str, before: Build | None = None
) -> list[Build]:
    """Return each side's tables, so that bad input shows before anything is driven."""
    names = "ab" if len(changes) == 2 else ["vary"] * len(changes)
    setups = [common.changed(*named).resolve() for named in zip(changes, names, strict=True)]
    first = build(setups[0], before)
    tables = [first, *(build(setup, first) for setup in setups[1:])]
    line, *others = (each.road.nodes[["x", "y"]] for each in tables)
    if mode == "line" and not all(np.array_equal(line, other) for other in others):
        raise InputError("in the line mode B follows A's path, so both need the same circuit")
    return tables


def _check_steps(*tables: Build) -> None:
    if len({each.setup.settings.physics.step for each in tables}) > 1:
        raise InputError(
            "physics.step cannot differ, since the controls go by step. "
            "Compare two steps on a maneuver, in the line mode"
        )
