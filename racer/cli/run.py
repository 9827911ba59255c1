"""racer run"""

import argparse
from pathlib import Path

import numpy as np

from racer.cli.options import add_json_option, add_setup_options, read_sources
from racer.cli.printing import announce_compiling, print_json, print_table
from racer.formats.controls import read_controls
from racer.formats.text import check_output
from racer.physics.channels import WHEELS
from racer.sim.controls import control_table
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log, check_log_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", metavar="CONTROLS.csv", type=Path, help="`t` and any controls")
    parser.add_argument("--speed", type=float, default=0.0, help="at the start [m/s]")
    parser.add_argument("--duration", type=float, help="[s]; to the last row unless given")
    parser.add_argument("--out", metavar="FILE", type=Path, help="channels, as .csv or .parquet")
    add_json_option(parser)
    add_setup_options(parser)


def _metrics(log: Log) -> dict[str, float]:
    return {
        "duration": float(log["t"][-1]),
        "distance": float(log["distance"][-1]),
        "top_speed": float(log["speed"].max()),
        "final_speed": float(log["speed"][-1]),
        "max_lateral_g": float(abs(log["ay"]).max() / 9.81),
        "max_psi": float(np.max([log[f"psi_{wheel}"] for wheel in WHEELS])),
    }


def execute(arguments: argparse.Namespace) -> int:
    sources = read_sources(arguments)
    setup = sources.resolve()
    controls = read_controls(arguments.what)
    control_table(controls.columns, len(setup.car.transmission.gears), controls.error)
    if arguments.out:
        check_log_path(arguments.out)
        check_output(arguments.out, arguments.what)
    announce_compiling()
    sim = Simulation(config=sources)
    sim.reset(arguments.speed)
    log = sim.run(controls.columns, arguments.duration)
    if arguments.out:
        log.save(arguments.out)
    if arguments.json:
        print_json({"setup": sim.build.summary, "metrics": _metrics(log)})
    else:
        print_table("Setup", ("", ""), sim.build.summary.items())
        print_table("Metrics (SI)", ("", ""), _metrics(log).items())
    return 0
