"""racer tire fit"""

import argparse
from pathlib import Path

from racer.cli.options import add_force_option, assignments
from racer.cli.printing import plain, print_json, print_table
from racer.config.errors import InputError, quoted
from racer.config.settings import find_model
from racer.formats.measurements import AXES, Layout
from racer.formats.overwriting import refuse_unless_signed
from racer.formats.sources import Sources
from racer.formats.tire_files import check_tire_path, write_tire
from racer.lab.figures import check_figure_path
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
        "sources", metavar="SOURCE", nargs="+", help="CSV or .mat files, or one tire"
    )
    parser.add_argument("--tire-model", metavar="MODEL", default="mf52", help="mf52 unless given")
    parser.add_argument("--out", metavar="FILE", type=Path, help="the tire, as .toml or .tir")
    parser.add_argument(
        "--plot", metavar="FILE", type=Path, help="the residuals, as .png, .svg or .pdf"
    )
    for flag, metavar, meaning in (
        ("--column", "QUANTITY=HEADING", "such as fz=Load"),
        ("--unit", "QUANTITY=UNIT", "such as alpha=deg"),
        ("--where", "FORMULA", "keep only these rows, such as 'abs(P - 83) < 5'"),
    ):
        parser.add_argument(flag, metavar=metavar, action="append", default=[], help=meaning)
    parser.add_argument("--axes", choices=AXES, help="sae where there is a column SA, or else iso")
    add_force_option(parser)


def _pairs(texts: list[str]) -> dict[str, str]:
    if wrong := [text for text in texts if "=" not in text]:
        raise InputError(f"{quoted(wrong[0])} must be QUANTITY=VALUE, such as fz=Load or alpha=deg")
    return {key.strip(): value.strip() for key, _, value in (t.partition("=") for t in texts)}


def execute(arguments: argparse.Namespace) -> None:
    model, paths = find_model(arguments.tire_model), list(map(Path, arguments.sources))
    if arguments.out:
        check_tire_path(arguments.out, model, *paths)
        if not arguments.force:
            refuse_unless_signed(arguments.out, "tire fit")
    if arguments.plot:
        check_figure_path(arguments.plot)
    sources = Sources.read().changed(assignments(arguments.set), "--set")
    if any(
        path.suffix.lower().partition("#")[0] in ("", ".toml", ".tir", ".ini") for path in paths
    ):
        if len(paths) > 1:
            raise InputError("give either one tire, or files of measurements")
        report = fit_tire(sources.tire(arguments.sources[0]), model)
    else:
        layout = Layout(
            _pairs(arguments.column), _pairs(arguments.unit), arguments.axes, arguments.where
        )
        report = fit_measurements(paths, layout, model, (arguments.out or paths[0]).stem, sources)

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
