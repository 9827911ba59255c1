"""Figures of a multibody run, and of a corner on the rig."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from racer.config.model import Model
from racer.lab.figures import colour, figure
from racer.multibody.results import Results

_MOST_PANELS = 9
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
        panels[f"{name}: move from the start"] = of(name, "R")
    return dict(list((panels | forces).items())[:_MOST_PANELS])


def _grid(sheet: Any, count: int, columns: int) -> list[Any]:
    return [sheet.add_subplot(math.ceil(count / columns), columns, n + 1) for n in range(count)]


def plot_run(path: Path, title: str, results: Results, panels: Panels) -> None:
    columns = 1 if len(panels) < 3 else 2 if len(panels) < 7 else 3
    height = 0.5 + 2.6 * math.ceil(len(panels) / columns)
    with figure(path, title, 5 + 3 * columns, height) as sheet:
        for axes, (name, channels) in zip(
            _grid(sheet, len(panels), columns), panels.items(), strict=True
        ):
            for n, channel in enumerate(channels):
                values = results[channel]
                values = values - values[:1] if name.endswith("from the start") else values
                axes.plot(results["t"], values, color=colour(n), label=channel.partition(".")[2])
            axes.set(title=name, xlabel="t [s]", ylabel=_unit(channels[0]))
            if len(channels) > 1:
                axes.legend(ncols=3)
