"""Figures of a multibody run, and of a corner on the rig."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from racer.config.multibody import Model
from racer.lab.plots.figures import colour, figure
from racer.multibody.geometry import AGAINST_RACK, AGAINST_TRAVEL, SCALES, Curves
from racer.multibody.results import Results

_MOST_PANELS = 9
_MOVE, _STILL = "move", 1e-9  # a panel of position less the first; m
_UNITS = {  # by a channel's name without its element and axis; the first match counts
    r"R|length|displacement|point|contact|position|penetration|road_height": "m",
    r"Rdot|velocity|penetration_rate|slip_velocity": "m/s",
    r"Rddot|acceleration|specific_force": "m/s²",
    r"angle|rotation|slip1": "rad",
    r"omega(_body)?|rate|angular_velocity": "rad/s",
    r"omegadot(_body)?|angular_acceleration": "rad/s²",
    r"(normal_|friction_)?force|d.\.lambda": "N",
    r"torque|a.\.lambda": "N m",
    r"T": "J",
    r"H": "kg m²/s",
}

_RIG_PANELS = (
    "camber_deg", "toe_deg", "motion_ratio", "roll_center_height", "track_change",
    "anti_dive_deg", "caster_deg", "kingpin_deg", "scrub",
)  # fmt: skip
_LEAST_SPAN = {"°": 0.2, "mm": 1.0, "": 0.02, "%": 2.0}  # so that a flat curve looks flat

Panels = dict[str, list[str]]  # each title's channels


def _unit(channel: str) -> str:
    name = re.sub(r"_[xyz]$", "", channel.partition(".")[2])
    return next((unit for names, unit in _UNITS.items() if re.fullmatch(names, name)), "")


def usual_panels(model: Model, channels: Sequence[str]) -> Panels:
    """Choose the outputs, and then the first bodies' positions and the first forces."""

    def of(element: str, *endings: str) -> list[str]:
        groups = ([f"{element}.{end}{axis}" for axis in ("", "_x", "_y", "_z")] for end in endings)
        return next(
            filter(None, ([name for name in group if name in channels] for group in groups))
        )

    panels = {name: of(name, "value") for name in list(model.outputs)[: _MOST_PANELS - 2]}
    forces = {f"{name}: load": of(name, "force", "torque") for name in model.forces}
    room = _MOST_PANELS - len(panels)
    for name in list(model.bodies)[: max(room - len(forces), (room + 1) // 2)]:
        panels[f"{name}: {_MOVE}"] = of(name, "R") + of(name, "omega")
    return dict(list((panels | forces).items())[:_MOST_PANELS])


def _grid(sheet: Any, count: int, columns: int) -> list[Any]:
    return [sheet.add_subplot(math.ceil(count / columns), columns, n + 1) for n in range(count)]


def _curves(results: Results, title: str, channels: list[str]) -> tuple[str, Curves]:
    """Return a panel's title and curves. A body that stays in its place shows how it turns."""
    if not title.endswith(f": {_MOVE}"):
        return title, {name: results[name] for name in channels}
    moves = {name: results[name] - results[name][:1] for name in channels[:3]}
    if any((abs(values) > _STILL).any() for values in moves.values()):
        return title, moves
    spins = {name: results[name].round(12) for name in channels[3:]}
    return title.removesuffix(_MOVE) + "spin", spins


def plot_run(path: Path, title: str, results: Results, panels: Panels) -> None:
    columns = 1 if len(panels) < 3 else 2 if len(panels) < 7 else 3
    height = 0.5 + 2.6 * math.ceil(len(panels) / columns)
    with figure(path, title, 5 + 3 * columns, height) as sheet:
        for axes, (name, channels) in zip(
            _grid(sheet, len(panels), columns), panels.items(), strict=True
        ):
            heading, curves = _curves(results, name, channels)
            for n, (channel, values) in enumerate(curves.items()):
                axes.plot(results["t"], values, color=colour(n), label=channel[-1])
            axes.set(title=heading, xlabel="t [s]", ylabel=_unit(next(iter(curves))))
            if len(curves) > 1:
                tight = {"handlelength": 1, "columnspacing": 1, "borderaxespad": 0}
                axes.legend(ncols=3, loc="lower right", bbox_to_anchor=(1, 1), **tight)


def plot_rig(path: Path, title: str, travel: Curves, steering: Curves) -> None:
    """Draw each curve against travel, and then steering, Ackermann and camber against the rack."""
    panels = [(AGAINST_TRAVEL, travel, [name]) for name in _RIG_PANELS if name in travel]
    if steering:
        spread = "ackermann" if "ackermann" in steering else "toe_out_deg"
        groups = ["steer_deg", "other_steer_deg"], [spread], ["camber_deg"]
        panels += [(AGAINST_RACK, steering, names) for names in groups]
    with figure(path, title, 12.5, 0.5 + 2.5 * math.ceil(len(panels) / 3)) as sheet:
        for axes, (known, curves, names) in zip(_grid(sheet, len(panels), 3), panels, strict=True):
            along, (heading, unit, sense) = next(iter(known)), known[names[0]]
            x = SCALES["mm"] * curves[along]
            for n, name in enumerate(names):
                y = SCALES[unit] * curves[name]
                axes.plot(x, y, color=colour(n), label=("this wheel", "its mirror image")[n])
                axes.plot(x[x == 0], y[x == 0], "o", color=colour(n), markersize=4)
            low, high = axes.get_ylim()
            if np.ptp(y) < _LEAST_SPAN[unit]:
                axes.set_ylim((low + high + np.array([-1.1, 1.1]) * _LEAST_SPAN[unit]) / 2)
            axes.ticklabel_format(useOffset=False)
            across = "travel, up in bump" if along == "travel" else "rack, to the left"
            axes.set(title=f"{heading} [{unit}]" if unit else heading, xlabel=f"{across} [mm]")
            axes.set_title(sense, loc="right", fontsize=8.5, fontweight="normal", color="#555555")
            if len(names) > 1:
                axes.legend()
