"""racer tire eval"""

import argparse
import sys
from pathlib import Path

import numpy as np

from racer.cli.options import add_force_option
from racer.cli.printing import announce_compiling, print_json
from racer.cli.tire.loading import TIRE_HELP, add_raw_option, load_tire
from racer.config.errors import warn
from racer.config.settings import AUTO, find_method
from racer.formats.output import check_output, replacing
from racer.formats.overwriting import refuse_input_table
from racer.formats.table import Column, read_table
from racer.tires.tire import RIGHT_ANGLE, choose_method

_POINTS = (
    Column("fz", "N"),
    Column("kappa", required=False),
    Column("alpha", "rad", required=False),
    Column("gamma", "rad", required=False),
)
_PRESSURE = Column("pressure", "Pa", required=False, aliases=("INFLPRES",))
_RESULTS = ("fx", "fy", "mz", "psi_x", "psi_y", "psi")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tire", metavar="TIRE", help=TIRE_HELP)
    parser.add_argument(
        "points", metavar="POINTS.csv", type=Path, help="fz,kappa,alpha,gamma,pressure"
    )
    parser.add_argument("--tire-model", metavar="MODEL", default=AUTO)
    parser.add_argument("--method", default="native")
    parser.add_argument("--out", metavar="FILE.csv", type=Path, help="in place of the terminal")
    add_force_option(parser)
    add_raw_option(parser)


def execute(arguments: argparse.Namespace) -> None:
    if arguments.out:
        check_output(arguments.out, arguments.points, endings=[".csv"])
        if not arguments.force:
            refuse_input_table(arguments.out, "psi_x")
    table = read_table(arguments.points, [*_POINTS, _PRESSURE])
    table.refuse_misspelt([*_POINTS, _PRESSURE])
    if absent := [column.name for column in _POINTS if column.name not in table.columns]:
        warn(f"{table.path}: has no {' or '.join(absent)}, taken as 0")
    points = {c.name: table.columns.get(c.name, np.zeros(len(table.lines))) for c in _POINTS}
    if "pressure" in table.columns:
        points["pressure"] = table.columns["pressure"]
    for name in ("alpha", "gamma"):
        for row in np.flatnonzero(abs(points[name]) > RIGHT_ANGLE)[:1]:
            raise table.error(
                int(row), f"{name} is past ±π/2 rad. For degrees, head it `{name} [deg]`"
            )
    tire = load_tire(arguments.tire, arguments.tire_model, arguments)
    method = choose_method(arguments.method, tire.set, raw=arguments.raw)
    if arguments.method != AUTO and method is not find_method(arguments.method):
        warn(f"{tire.name} has no combined slip of its own as {tire.model}, so method 8 is used")
    if points["fz"].max() > (measured := tire.description.measured_load or np.inf):
        warn(f"{tire.name} was measured up to {measured:.0f} N (FZMAX). Past that, it extrapolates")
    announce_compiling()
    forces = tire.forces(**points, method=method.number, raw=arguments.raw)
    columns = points | {name: getattr(forces, name) + 0.0 for name in _RESULTS}
    rows = np.column_stack(list(columns.values()))
    if arguments.out:
        with replacing(arguments.out) as draft:
            np.savetxt(draft, rows, "%.12g", ",", header=",".join(columns), comments="")
    if arguments.json:
        ran = {"tire": tire.name, "tire_model": tire.model, "method": method.number}
        print_json(ran | {name: values.tolist() for name, values in columns.items()})
    elif not arguments.out:
        np.savetxt(sys.stdout, rows, "%.12g", ",", header=",".join(columns), comments="")
