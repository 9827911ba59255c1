"""racer tire plot"""

import argparse
import itertools
import math
from pathlib import Path

from racer.cli.printing import announce_compiling, print_json
from racer.cli.tire.loading import TIRE_HELP, add_raw_option, load_tire
from racer.config.errors import InputError, number
from racer.config.settings import AUTO
from racer.display import plain
from racer.formats.user_code import named_part
from racer.lab.plots.figures import check_figure_path
from racer.lab.plots.tire import PANELS, Variant, plot_tires


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tires", metavar="TIRE", nargs="+", help=TIRE_HELP)
    for flag, meaning in (
        ("--tire-model", "models, such as mf52,brush"),
        ("--method", "methods, such as 3,8; by default native"),
        ("--loads", "[N]; by default 0.5, 1 and 1.5 of the nominal load"),
        ("--panels", f"any of {','.join(PANELS)}"),
    ):
        listed = {"action": "extend", "type": lambda text: [*map(str.strip, text.split(","))]}
        parser.add_argument(flag, metavar="A,B", default=[], help=meaning, **listed)  # type: ignore[arg-type]
    parser.add_argument("--gamma", type=float, default=0.0, help="camber [rad]")
    parser.add_argument(
        "--out", metavar="FILE", type=Path, help=".png, .svg or .pdf; by default TIRE.png"
    )
    add_raw_option(parser)


def execute(arguments: argparse.Namespace) -> None:
    out = arguments.out or Path(Path(arguments.tires[0]).stem + ".png")
    check_figure_path(out)
    try:
        loads = [*map(float, arguments.loads)]
    except ValueError as error:
        raise InputError(f"--loads: {error}") from None
    gamma = number("--gamma [rad]", arguments.gamma, -math.pi / 2, math.pi / 2)
    chosen = itertools.product(arguments.tires, arguments.tire_model or [AUTO])
    tires = [load_tire(reference, model, arguments) for reference, model in chosen]
    methods = [*map(named_part, arguments.method)] or ["native"]
    variants = [Variant(tire, method, gamma, arguments.raw) for tire in tires for method in methods]
    announce_compiling()
    plot_tires(out, variants, loads, arguments.panels or PANELS)
    if arguments.json:
        print_json({"out": str(out)})
    else:
        print(plain(f"Wrote {out}"))
