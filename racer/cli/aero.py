"""racer aero"""

import argparse
import math
from pathlib import Path
from typing import Any

from racer.cli.options import add_json_option, add_setup_options, read_sources
from racer.cli.printing import print_json, print_table
from racer.config.errors import number
from racer.lab.drag import car_air_forces
from racer.lab.plots.figures import colour, figure

_COLUMNS = {
    "speed": "Speed\nm/s",
    "dynamic_pressure": "q\nPa",
    "area": "Area\nm²",
    "drag": "Drag\nN",
    "downforce": "Down\nN",
    "front_axle_load": "On front\nN",
    "drag_power": "Power\nW",
    "drag_gravity_ratio": "Drag /\nweight",
}
_PARTS = {
    "drag": "All drag",
    "quadratic_drag": "Body",
    "wing_drag": "Wings",
    "linear_drag": "Linear",
}


def _speeds(text: str) -> list[float]:
    return [float(part) for part in text.split(",")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--speeds", metavar="V1,V2", type=_speeds, help="[m/s]; by default 0 to 70")
    parser.add_argument("--sideslip", type=float, default=0.0, help="[rad], positive moving left")
    parser.add_argument("--plot", metavar="FILE", type=Path, help=".png, .svg or .pdf")
    add_json_option(parser)
    add_setup_options(parser)


def _plot(path: Path, name: str, rows: list[dict[str, Any]]) -> None:
    with figure(path, f"{name}: air forces", 10, 4.2) as sheet:
        loads = {"downforce": "Wings' downforce", "front_axle_load": "On the front axle, with drag"}
        for axes, title, curves in zip(
            sheet.subplots(1, 2), ("Drag", "Load"), (_PARTS, loads), strict=True
        ):
            for n, (key, label) in enumerate(curves.items()):
                if n == 0 or any(row[key] for row in rows):
                    points = zip(*sorted((row["speed"], row[key]) for row in rows), strict=True)
                    axes.plot(*points, "--" if n else "-", color=colour(n), label=label)
            axes.set(title=title, xlabel="Speed [m/s]", ylabel="N")
            axes.legend()


def _rounded(value: float | None) -> str | None:
    return None if value is None else f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def execute(arguments: argparse.Namespace) -> int:
    setup = read_sources(arguments).resolve()
    speeds = [number("a speed", speed, -340, 340) for speed in arguments.speeds or range(0, 71, 5)]
    rows = car_air_forces(
        setup, speeds, number("--sideslip [rad]", arguments.sideslip, -math.pi, math.pi)
    )
    if arguments.plot:
        _plot(arguments.plot, setup.car.name, rows)
    if arguments.json:
        print_json({"car": setup.car.name, "rows": rows})
    else:
        cells = ([_rounded(row[key]) for key in _COLUMNS] for row in rows)
        print_table(f"{setup.car.name}: air forces", list(_COLUMNS.values()), cells)
    return 0
