"""racer tire eval"""

import argparse
import sys
from pathlib import Path

import numpy as np

from racer.cli.options import add_force_option, add_table_options
from racer.cli.printing import announce_compiling, print_json
from racer.cli.tire.loading import TIRE_HELP, add_raw_option, load_tire
from racer.config.errors import warn
from racer.config.settings import AUTO, find_method
from racer.formats.output import check_output, replacing
from racer.formats.overwriting import refuse_input_table
from racer.formats.tire_points import read_points
from racer.formats.user_code import named_part
from racer.tires.tire import choose_method

_RESULTS = ("fx", "fy", "mz", "psi_x", "psi_y", "psi")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tire", metavar="TIRE", help=TIRE_HELP)
    parser.add_argument(
        "points", metavar="POINTS.csv", type=Path, help="fz,kappa,alpha,gamma,pressure"
    )
    parser.add_argument("--tire-model", metavar="MODEL", default=AUTO)
    parser.add_argument("--method", default="native")
    parser.add_argument("--out", metavar="FILE.csv", type=Path, help="in place of the terminal")
    add_table_options(parser)
    add_force_option(parser)
    add_raw_option(parser)


def execute(arguments: argparse.Namespace) -> None:
    if arguments.out:
        check_output(arguments.out, arguments.points, endings=[".csv"])
        if not arguments.force:
            refuse_input_table(arguments.out, "psi_x")
    points = read_points(arguments.points)
    tire = load_tire(arguments.tire, arguments.tire_model, arguments)
    method = choose_method(asked := named_part(arguments.method), tire.set, raw=arguments.raw)
    if asked != AUTO and method is not find_method(asked):
        warn(f"{tire.name} has no combined slip of its own as {tire.model}, so method 8 is used")
    if points["fz"].max() > (measured := tire.description.measured_load or np.inf):
        warn(f"{tire.name} was measured up to {measured:.0f} N (FZMAX). Past that, it extrapolates")
    announce_compiling()
    forces = tire.forces(**points, method=method, raw=arguments.raw)
    columns = points | {name: getattr(forces, name) + 0.0 for name in _RESULTS}
    rows = np.column_stack(list(columns.values()))
    if arguments.out:
        with replacing(arguments.out) as draft:
            np.savetxt(draft, rows, "%.12g", ",", header=",".join(columns), comments="")
    if arguments.json:
        ran = {
            "tire": tire.name,
            "tire_model": tire.model,
            "method": method.name if method.digest else method.number,
        }
        print_json(ran | {name: values.tolist() for name, values in columns.items()})
    elif not arguments.out:
        np.savetxt(sys.stdout, rows, "%.12g", ",", header=",".join(columns), comments="")
