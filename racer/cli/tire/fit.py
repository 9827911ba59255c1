"""racer tire fit"""

import argparse
from pathlib import Path

from racer.cli.options import add_force_option, add_table_options, assignments
from racer.cli.printing import plain, print_json, print_table
from racer.config.errors import InputError
from racer.config.settings import find_model
from racer.formats import kinds, library
from racer.formats.measurements import AXES
from racer.formats.overwriting import refuse_unless_signed
from racer.formats.sources import Sources
from racer.formats.tire_files import check_tire_path, write_tire
from racer.formats.user_code import named_part
from racer.lab.plots.figures import check_figure_path
from racer.lab.tire_fit import fit_measurements, fit_tire

_TRAIT_UNITS = {
    "load": "N",
    "radius": "m",
    "stiffness_x": "N",
    "stiffness_y": "N/rad",
    "trail": "m",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", metavar="SOURCE", nargs="+", help="tables or .mat files, or one tire"
    )
    parser.add_argument("--tire-model", metavar="MODEL", default="mf52", help="mf52 unless given")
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
    if any(not path.is_file() or "tire" in kinds.identify(path).nouns for path in paths):
        for reference in arguments.sources:
            library.find(library.TIRE, reference)
        if len(paths) > 1:
            raise InputError("give either one tire, or files of measurements")
        report = fit_tire(sources.tire(arguments.sources[0]), model)
    else:
        name = (arguments.out or paths[0]).stem
        report = fit_measurements(paths, model, name, sources, arguments.axes, arguments.where)

    fitted, undetermined = report.fit.tire_set, report.fit.undetermined
    if arguments.out:
        remarks = dict.fromkeys(undetermined, "not determined by the data")
        remarks |= dict.fromkeys(report.assumed, "assumed, not measured")
        write_tire(arguments.out, fitted.tire, model, fitted.coefficients, remarks)
    if arguments.plot:
        report.plot(arguments.plot)
    statistics, traits = report.statistics(), report.traits()
    if arguments.json:
        found = {"coefficients": fitted.coefficients, "undetermined": undetermined}
        found["assumed"] = {key: getattr(fitted.tire, key) for key in report.assumed}
        print_json({"tire_model": model.name, "residuals": statistics, "traits": traits} | found)
        return
    headings = ("Force", "Slip", "Rows", "RMS [N, N m]", "% of peak", "Worst")
    print_table(f"Residuals of {model.name}", headings, ([*row.values()] for row in statistics))
    rows = ((name, value, _TRAIT_UNITS.get(name, "")) for name, value in traits.items())
    print_table("At the nominal load", ("", "", ""), rows)
    if report.assumed:
        assumed = ((key, getattr(fitted.tire, key)) for key in report.assumed)
        print_table("Assumed, not measured. Give yours with --set tire.KEY=", ("", ""), assumed)
    if undetermined:
        print("The data cannot determine these, so typical values guide them:\n ", *undetermined)
    print(plain(f"Wrote {arguments.out}") if arguments.out else "Give --out FILE to keep the tire.")
