"""What the `racer model` commands share: the model, and its overrides."""

import argparse
from pathlib import Path
from typing import Any

from racer.cli.options import add_table_options, assignments
from racer.config.document import Document
from racer.config.errors import InputError
from racer.config.multibody import Model
from racer.formats import library
from racer.formats.library import HARDPOINTS, MODEL
from racer.formats.multibody import files_of, with_hardpoints
from racer.multibody.mechanism import announce_compiling
from racer.multibody.multibody import Multibody

_SETTABLE = ("parameters", "points", "solver")
_REPEATED: Any = {"action": "append", "default": [], "metavar": "NAME=VALUE"}


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="in FreeDyn2's YAML format, or `pushrod`")
    parser.add_argument("--set", **_REPEATED, help="a parameter, points.NAME or solver.KEY")
    parser.add_argument("--hardpoints", metavar="FILE", help="a table: name, x, y, z")
    add_table_options(parser)


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--input", **_REPEATED, help="hold an input at a value")
    parser.add_argument("--inputs", metavar="FILE", type=Path, help="a CSV: t, and inputs")


def hardpoints_file(arguments: argparse.Namespace) -> Path | None:
    return library.find(HARDPOINTS, arguments.hardpoints) if arguments.hardpoints else None


def read_with_changes(arguments: argparse.Namespace) -> tuple[Document, Document]:
    """Return the model's file, and its overrides."""
    file = library.load(MODEL, arguments.file)
    changes = with_hardpoints(file, hardpoints_file(arguments))
    for name, value in assignments(arguments.set).items():
        section, _, key = name.partition(".") if "." in name else ("parameters", "", name)
        if section not in _SETTABLE:
            raise InputError(f"--set takes a parameter, points.NAME or solver.KEY, not {name!r}")
        changes = changes.with_value((section, key), value, "--set")
    return file, changes


def start_model(arguments: argparse.Namespace, model: Model) -> Multibody:
    announce_compiling()
    return Multibody(model, inputs=assignments(arguments.input), input_table=arguments.inputs)


def inputs_of(model: Model, arguments: argparse.Namespace) -> list[Path]:
    """Return every file that the command reads."""
    given = getattr(arguments, "inputs", None), hardpoints_file(arguments)
    return [*files_of(model), *filter(None, given)]
