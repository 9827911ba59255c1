"""racer tire fit"""

import argparse
from pathlib import Path

from racer.cli.options import add_force_option, add_table_options, assignments
from racer.cli.printing import print_json
from racer.config.settings import find_model
from racer.display import show
from racer.formats.measurements import AXES
from racer.formats.overwriting import refuse_unless_signed
from racer.formats.sources import Sources
from racer.formats.tire_files import check_tire_path
from racer.formats.user_code import named_part
from racer.lab.plots.figures import check_figure_path
from racer.lab.tire_fit import fit_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", metavar="SOURCE", nargs="+", help="tables or .mat files, or one tire"
    )
    parser.add_argument("--tire-model", metavar="MODEL", default="mf52", help="by default mf52")
    parser.add_argument("--out", metavar="FILE", type=Path, help="the tire, as .toml or .tir")
    parser.add_argument(
        "--plot", metavar="FILE", type=Path, help="the residuals, as .png, .svg or .pdf"
    )
    parser.add_argument(
        "--where",
        metavar="FORMULA",
        action="append",
        default=[],
        help="keep only these rows, such as 'abs(P - 83) < 5'",
    )
    add_table_options(parser)
    parser.add_argument("--axes", choices=AXES, help="sae where there is a column SA, or else iso")
    add_force_option(parser)


def execute(arguments: argparse.Namespace) -> None:
    model, paths = find_model(named_part(arguments.tire_model)), list(map(Path, arguments.sources))
    if arguments.out:
        check_tire_path(arguments.out, model, *paths)
        if not arguments.force:
            refuse_unless_signed(arguments.out, "tire fit")
    if arguments.plot:
        check_figure_path(arguments.plot)
    sources = Sources.read().changed(assignments(arguments.set), "--set")
    sources = sources.changed({"tire_model": model.key}, "--tire-model")
    name = arguments.out and arguments.out.stem
    report = fit_files(arguments.sources, sources, name, arguments.axes, arguments.where)
    if arguments.out:
        report.save(arguments.out)
    if arguments.plot:
        report.plot(arguments.plot)
    if not arguments.json:
        last = f"Wrote {arguments.out}" if arguments.out else "Give --out FILE to keep the tire."
        show([*report.shown(), last])
        return
    fitted = report.fit.tire_set
    print_json({
        "tire_model": model.name, "residuals": report.statistics(), "traits": report.traits(),
        "coefficients": fitted.coefficients, "undetermined": report.fit.undetermined,
        "assumed": {key: getattr(fitted.tire, key) for key in report.assumed},
    })  # fmt: skip
