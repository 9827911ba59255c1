"""racer tire eval, plot and fit. They read no settings file."""

import argparse
import itertools
import math
import sys
from pathlib import Path

import numpy as np

from racer.cli.options import add_json_option, add_set_option, assignments
from racer.cli.printing import announce_compiling, plain, print_json, print_table
from racer.config.errors import InputError, number, quoted, warn
from racer.config.settings import AUTO, find_method, find_model
from racer.formats.measurements import AXES, Layout
from racer.formats.sources import Sources
from racer.formats.table import Column, read_table
from racer.formats.text import check_output, replacing
from racer.formats.tire_files import check_tire_path, write_tire
from racer.lab.figures import check_figure_path
from racer.lab.tire_plots import PANELS, Variant, plot_tires
from racer.tires.tire import RIGHT_ANGLE, Tire, choose_method

_POINTS = (
    Column("fz", "N"),
    Column("kappa", required=False),
    Column("alpha", "rad", required=False),
    Column("gamma", "rad", required=False),
)
_RESULTS = ("fx", "fy", "mz", "psi_x", "psi_y", "psi")
_TIRE_HELP = "a bundled name, or a .toml or .tir file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="eval|plot|fit")

    def action(name: str, summary: str, function: object) -> argparse.ArgumentParser:
        command = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(function=function)
        add_set_option(command)
        return command

    evaluate = action("eval", "Steady forces at the points of a table, as CSV", _evaluate)
    evaluate.add_argument("tire", metavar="TIRE", help=_TIRE_HELP)
    evaluate.add_argument("points", metavar="POINTS.csv", type=Path, help="fz,kappa,alpha,gamma")
    evaluate.add_argument("--tire-model", metavar="MODEL", default=AUTO)
    evaluate.add_argument("--method", default="native")
    evaluate.add_argument("--out", metavar="FILE.csv", type=Path, help="in place of the terminal")

    plot = action("plot", "Force curves, combined-slip envelopes and a ψ map", _plot)
    plot.add_argument("tires", metavar="TIRE", nargs="+", help=_TIRE_HELP)
    for flag, meaning in (
        ("--tire-model", "models, such as mf52,brush"),
        ("--method", "methods, such as 3,8; native unless given"),
        ("--loads", "[N]; 0.5, 1 and 1.5 of the nominal load unless given"),
        ("--panels", f"any of {','.join(PANELS)}"),
    ):
        listed = {"action": "extend", "type": lambda text: text.replace(" ", "").split(",")}
        plot.add_argument(flag, metavar="A,B", default=[], help=meaning, **listed)  # type: ignore[arg-type]
    plot.add_argument("--gamma", type=float, default=0.0, help="camber [rad]")
    plot.add_argument(
        "--out", metavar="FILE", type=Path, help=".png, .svg or .pdf; TIRE.png unless given"
    )
    for command in (evaluate, plot):
        command.add_argument("--raw", action="store_true", help="turn off our guards")

    fit = action("fit", "Coefficients from measurements, or from another model", _fit)
    fit.add_argument("sources", metavar="SOURCE", nargs="+", help="CSV or .mat files, or one tire")
    fit.add_argument("--tire-model", metavar="MODEL", default="mf52", help="mf52 unless given")
    fit.add_argument("--out", metavar="FILE", type=Path, help="the tire, as .toml or .tir")
    fit.add_argument(
        "--plot", metavar="FILE", type=Path, help="the residuals, as .png, .svg or .pdf"
    )
    for flag, metavar, meaning in (
        ("--column", "QUANTITY=HEADING", "such as fz=Load"),
        ("--unit", "QUANTITY=UNIT", "such as alpha=deg"),
        ("--where", "FORMULA", "keep only these rows, such as 'abs(P - 83) < 5'"),
    ):
        fit.add_argument(flag, metavar=metavar, action="append", default=[], help=meaning)
    fit.add_argument("--axes", choices=AXES, help="sae where there is a column SA, or else iso")
    for command in (evaluate, plot, fit):
        add_json_option(command)


def execute(arguments: argparse.Namespace) -> int:
    arguments.function(arguments)
    return 0


def _load(reference: str, model: str, arguments: argparse.Namespace) -> Tire:
    tire = Tire.load(reference, model, assignments(arguments.set))
    if tire.derivation:
        print(plain(f"racer: {tire.name} as {tire.model}: {tire.derivation}"), file=sys.stderr)
    return tire


def _evaluate(arguments: argparse.Namespace) -> None:
    table = read_table(arguments.points, _POINTS)
    table.refuse_misspelt(_POINTS)
    if absent := [column.name for column in _POINTS if column.name not in table.columns]:
        warn(f"{table.path}: has no {' or '.join(absent)}, taken as 0")
    points = {c.name: table.columns.get(c.name, np.zeros(len(table.lines))) for c in _POINTS}
    for name in ("alpha", "gamma"):
        for row in np.flatnonzero(abs(points[name]) > RIGHT_ANGLE)[:1]:
            raise table.error(
                int(row), f"{name} is past ±π/2 rad. For degrees, head it `{name} [deg]`"
            )
    if arguments.out:
        check_output(arguments.out, arguments.points, Path(arguments.tire))
    tire = _load(arguments.tire, arguments.tire_model, arguments)
    method = choose_method(arguments.method, tire.set, raw=arguments.raw)
    if arguments.method != AUTO and method is not find_method(arguments.method):
        warn(f"{tire.name} has no combined slip of its own as {tire.model}, so method 8 is used")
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


def _plot(arguments: argparse.Namespace) -> None:
    out = arguments.out or Path(Path(arguments.tires[0]).stem + ".png")
    check_figure_path(out)
    if unknown := set(arguments.panels) - set(PANELS):
        raise InputError(
            f"there is no panel {quoted(min(unknown))}. Choose from: {', '.join(PANELS)}"
        )
    try:
        loads = [number("a load", float(load), 1, 1e7) for load in arguments.loads]
    except ValueError as error:
        raise InputError(f"--loads: {error}") from None
    gamma = number("--gamma [rad]", arguments.gamma, -math.pi / 2, math.pi / 2)
    chosen = itertools.product(arguments.tires, arguments.tire_model or [AUTO])
    tires = [_load(reference, model, arguments) for reference, model in chosen]
    methods = arguments.method or ["native"]
    variants = [Variant(tire, method, gamma, arguments.raw) for tire in tires for method in methods]
    announce_compiling()
    plot_tires(out, variants, loads, arguments.panels or PANELS)
    if arguments.json:
        print_json({"out": str(out)})
    else:
        print(plain(f"Wrote {out}"))


def _pairs(texts: list[str]) -> dict[str, str]:
    if wrong := [text for text in texts if "=" not in text]:
        raise InputError(f"{quoted(wrong[0])} must be QUANTITY=VALUE, such as fz=Load or alpha=deg")
    return {key.strip(): value.strip() for key, _, value in (t.partition("=") for t in texts)}


def _fit(arguments: argparse.Namespace) -> None:
    from racer.lab.tire_fit import fit_measurements, fit_tire

    model, paths = find_model(arguments.tire_model), list(map(Path, arguments.sources))
    if arguments.out:
        check_tire_path(arguments.out, model)
        check_output(arguments.out, *paths)
    if arguments.plot:
        check_figure_path(arguments.plot)
    sources = Sources.read().changed(assignments(arguments.set), "--set")
    if any(path.suffix.lower() in ("", ".toml", ".tir") for path in paths):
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
        write_tire(arguments.out, fitted.tire, model, fitted.coefficients, undetermined)
    if arguments.plot:
        report.plot(arguments.plot)
    statistics, traits = report.statistics(), report.traits()
    if arguments.json:
        found = {"coefficients": fitted.coefficients, "undetermined": undetermined}
        print_json({"tire_model": model.name, "residuals": statistics, "traits": traits} | found)
        return
    headings = ("Force", "Slip", "Rows", "RMS [N, N m]", "% of peak", "Worst")
    print_table(f"Residuals of {model.name}", headings, ([*row.values()] for row in statistics))
    print_table("At the nominal load (SI)", ("", ""), traits.items())
    if undetermined:
        print("The data cannot determine these, so typical values guide them:\n ", *undetermined)
    print(plain(f"Wrote {arguments.out}") if arguments.out else "Give --out FILE to keep the tire.")
