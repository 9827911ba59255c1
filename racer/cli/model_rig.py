"""racer model rig"""

import argparse
import math
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit
from msgspec import inspect

from racer.cli.model_options import inputs_of, read_with_changes
from racer.cli.options import add_force_option, add_json_option
from racer.cli.printing import print_json, print_table
from racer.config.car import CornerParts, Linkage
from racer.config.document import Document
from racer.config.errors import InputError, number, warn
from racer.config.multibody import Model
from racer.config.multibody.corner import find_corner
from racer.config.schema import describe, meaning_of, type_of
from racer.formats.multibody import describe_model
from racer.formats.output import check_output, replacing
from racer.formats.overwriting import refuse_input_table, refuse_unless_signed, signed
from racer.lab.plots.figures import check_figure_path
from racer.lab.plots.multibody import plot_rig
from racer.multibody import geometry
from racer.multibody.geometry import AGAINST_RACK, AGAINST_TRAVEL, SCALES, Curves, Sweep
from racer.multibody.mechanism import announce_compiling
from racer.multibody.results import Results
from racer.multibody.rig import SuspensionRig

_USUAL_TRAVEL = 0.05  # m
_USUAL_LOCK = math.radians(28)
_POINTS = 10  # to each side of rest
_PRINTED = 2  # likewise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parts = parser.add_argument_group("parts, which are looked for unless named")
    schema: Any = type_of(CornerParts)
    for field in schema.fields:
        is_name = isinstance(field.type.type, inspect.StrType)
        kind: Any = {"metavar": "NAME"} if is_name else {"metavar": "M", "type": float}
        parts.add_argument(f"--{field.name}", **kind, help=meaning_of(field.type).lower())
    length: Any = {"metavar": "M", "type": float}
    parser.add_argument("--travel", **length, help="[m] each way; by default 0.05")
    parser.add_argument(
        "--rack-travel", **length, help="[m] each way; by default enough for about 28°"
    )
    parser.add_argument("--wheelbase", **length, help="[m] for Ackermann; or that parameter's")
    parser.add_argument(
        "--out", metavar="FILE", type=Path, help="tables for a car file (.toml), or curves (.csv)"
    )
    parser.add_argument("--axle", choices=("front", "rear"), default="front", help="of that .toml")
    parser.add_argument("--plot", metavar="FILE", type=Path, help=".png, .svg or .pdf")
    add_force_option(parser)
    add_json_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    model = describe_model(*read_with_changes(arguments))
    if arguments.out:
        check_output(arguments.out, *inputs_of(model, arguments), endings=(".toml", ".csv"))
    if arguments.out and not arguments.force:
        refuse_input_table(arguments.out, "travel")
        if arguments.out.suffix.lower() == ".toml":
            refuse_unless_signed(arguments.out, "model rig")
    if arguments.plot:
        check_figure_path(arguments.plot)
    reach, stroke, wheelbase = (
        None if value is None else number(flag, value, least, most)
        for flag, value, least, most in (
            ("--travel", arguments.travel, 0.001, 1),
            ("--rack-travel", arguments.rack_travel, 0.001, 0.5),
            (
                "--wheelbase",
                _given(arguments.wheelbase, model.parameters.get("wheelbase")),
                0.5,
                12,
            ),
        )
    )
    rig = _mount(model, arguments, needs_rack=bool(arguments.rack or stroke))
    travels = np.linspace(-1, 1, 2 * _POINTS + 1) * (reach or _USUAL_TRAVEL)
    travel = geometry.sweep_travel(rig, travels.round(12))
    steering = Sweep({}, [])
    if rig.steers:
        slide = stroke or max(round(geometry.rack_for(rig, _USUAL_LOCK), 3), 0.001)
        steering = geometry.sweep_rack(rig, slide, _POINTS, wheelbase)

    parts = _parts(rig)
    if arguments.out:
        _write(arguments.out, model.name, arguments.axle, travel.curves, steering.curves)
    if arguments.plot:
        plot_rig(arguments.plot, f"{model.name} on the rig", travel.curves, steering.curves)
    if arguments.json:
        curves = {"travel": _listed(travel.curves), "steering": _listed(steering.curves)}
        print_json({"model": model.name, **parts, **curves, "locks": travel.locks + steering.locks})
    else:
        _print(model.name, parts, travel.curves, steering.curves)
    asked = (travel.locks if reach else []) + (steering.locks if stroke else [])
    for lock in travel.locks + steering.locks:
        if lock not in asked:
            warn(f"{model.label}: {lock}")
    if asked:
        raise InputError(f"{model.label}: {'; and '.join(asked)}. The curves end before that")
    return 0


def _given(*values: float | None) -> float | None:
    return next((value for value in values if value is not None), None)


def _mount(model: Model, arguments: argparse.Namespace, needs_rack: bool) -> SuspensionRig:
    given = {key: getattr(arguments, key) for key in CornerParts.__struct_fields__}
    named = Document({key: value for key, value in given.items() if value is not None}, "flags")
    corner = find_corner(
        model, describe(named, CornerParts), lambda key, problem: InputError(f"--{key}: {problem}")
    )
    announce_compiling()
    rig = SuspensionRig(corner)
    if needs_rack and not rig.steers:
        problem = f"no rack of {model.label} slides along y and steers {corner.upright}"
        raise InputError(f"--rack: {problem}. Name it, or the tie rod's inner joint")
    if arguments.spring and not rig.spring:
        raise InputError(f"--spring: the wheel's travel does not move {arguments.spring}")
    return rig


def _parts(rig: SuspensionRig) -> dict[str, Any]:
    corner = rig.corner
    return {
        "side": "left" if corner.side > 0 else "right",
        "upright": corner.upright,
        "rack": (corner.rack or corner.rack_joint) if rig.steers else None,
        "spring": rig.spring and rig.spring.name,
        "radius": corner.radius,
        "track": geometry.track_of(rig),
    }


def _listed(curves: Curves) -> dict[str, list[float]]:
    return {name: (values.round(12) + 0.0).tolist() for name, values in curves.items()}


def _print(name: str, parts: dict[str, Any], travel: Curves, steering: Curves) -> None:
    shown = parts | {key: f"{parts[key]:.3f} m" for key in ("radius", "track")}
    shown["rack"] = parts["rack"] or "none. Name it with --rack, for the steering axis and curves"
    print_table(name, ("", ""), shown.items())
    for title, known, curves in (
        ("Travel", AGAINST_TRAVEL, travel),
        ("Steering", AGAINST_RACK, steering),
    ):
        if curves:
            along = next(iter(curves.values()))
            rest, last = int(abs(along).argmin()), len(along) - 1
            ways = (np.linspace(rest, end, _PRINTED + 1).round() for end in (0, last))
            columns = np.unique([*ways]).astype(int)
            heading, *rows = (
                _row(*known[key][:2], values[columns]) for key, values in curves.items()
            )
            print_table(title, heading, rows)
    if steering and "ackermann" not in steering:
        print("Give --wheelbase for the Ackermann share.")


def _row(title: str, unit: str, values: Any) -> list[str]:
    decimals = 1 if SCALES[unit] > 1 else 3
    cells = (f"{SCALES[unit] * value:z8.{decimals}f}" for value in values)
    return [f"{title} [{unit}]" if unit else title, *cells]


def _write(path: Path, name: str, axle: str, travel: Curves, steering: Curves) -> None:
    if path.suffix.lower() == ".csv":
        Results(list(travel), np.column_stack([*travel.values()])).save(path)
        return
    tables = {key: travel[key] for key in Linkage.__struct_fields__ if key in travel}
    linkage = {key: (values.round(7) + 0.0).tolist() for key, values in tables.items()}
    car = tomlkit.document()
    car.add(tomlkit.comment(f"Measured on {name}: values to copy into a car file."))
    car[axle] = {"linkage": linkage}
    if axle == "front" and steering:
        figures: dict[str, float] = {
            "caster_trail": np.interp(0, travel["travel"], travel["trail"])
        }
        if "ackermann" in steering:
            figures["ackermann"] = geometry.usual_ackermann(steering)
        car["steering"] = {key: round(float(value), 5) + 0.0 for key, value in figures.items()}
    with replacing(path) as draft:
        draft.write_text(signed(tomlkit.dumps(car), "model rig"), "utf-8")
