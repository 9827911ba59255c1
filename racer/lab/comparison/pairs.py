"""Answering A's drive with each other side, in the chosen mode."""

import math
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from racer.formats.sources import Sources
from racer.lab.comparison.inputs_mode import same_inputs
from racer.lab.comparison.line_mode import lap_beside, same_line
from racer.lab.comparison.result import Comparison
from racer.lab.comparison.sides import Side
from racer.lab.comparison.slip_mode import same_slips
from racer.lab.comparison.subjects import Changes, Drive
from racer.lab.divergence import Divergence, first_divergence, tolerances_for
from racer.lab.maneuvers.lap import LAP
from racer.lab.maneuvers.parts import Maneuver, Metrics
from racer.lab.runs import (
    perform,
    with_controller,
)
from racer.lab.validity import Judgement
from racer.physics.channels import CHANNEL_NAMES
from racer.sim.build import Build
from racer.sim.controller import Controller
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

# What counts in the line mode, where totals such as a wheel's turns may start from other values.
_DRIVING_CHANNELS = {"x", "y", "speed", "yaw_rate", "sideslip", "steer", "throttle", "brake"}
_JUMPS = (
    "The drive has resets, rewinds or changes of setup. Both sides go through them, and a rewind "
    "puts both where the recorded car was. The setups shown are those at the start."
)


class Contender(NamedTuple):
    """A side, before it is driven."""

    label: dict[str, Any]  # its changes as they were given
    changes: Changes  # to the sources of A's journal
    sources: Sources
    build: Build
    controller: Controller | None


def pairs_of(
    name: str, drive: Drive, mode: str, contenders: Sequence[Contender], shared: dict[str, Any]
) -> list[Comparison]:
    """The first contender is A. `shared` are the changes under all of them."""

    def side(n: int, log: Log, judgement: Judgement, maneuver: Maneuver | None) -> Side:
        own = contenders[n]

        def with_mass(mass: float) -> Metrics:
            assert maneuver
            sim = Simulation(config=own.sources.changed({"car.body.mass": mass}))
            if maneuver.name != LAP.name:
                return perform(maneuver, sim, own.controller).metrics
            sim = with_controller(sim, LAP, own.controller)
            return lap_beside(drive, sim, own.build).judgement.metrics

        is_driven = drive.maneuver and drive.maneuver.summary and drive.maneuver.is_driven
        scatter = with_mass if is_driven and mode != "slip" else None
        return Side(ascii_uppercase[n], own.label, own.build, log, judgement, maneuver, scatter)

    pairs: list[Comparison] = []
    for n, own in enumerate(contenders[1:], 1):
        if mode == "line":
            answer = same_line(drive, own.changes, own.sources, own.controller)
        else:
            answer = (same_inputs if mode == "inputs" else same_slips)(drive, own.changes)
        driven = answer.maneuver or drive.maneuver
        first = pairs[0].a if pairs else side(0, *answer.a or (drive.log, drive.judgement), driven)
        other = side(n, answer.log, answer.judgement, driven)
        notes = answer.notes + [_JUMPS] * (len(drive.setups) > 1)
        found = _divergence(first.log, other.log, mode) if first.is_driven else None
        pairs.append(
            Comparison(name, mode, first, other, found, notes, answer.disagreement, shared)
        )
    return pairs


def _divergence(a: Log, b: Log, mode: str) -> Divergence | None:
    """Only the computer driver has a path to be off, and the first row comes before any step."""
    ignored = {*CHANNEL_NAMES} - _DRIVING_CHANNELS if mode == "line" else {"path_offset"}
    return first_divergence(
        a.rows[1:], b.rows[1:], tolerances_for(dict.fromkeys(ignored, math.inf))
    )
