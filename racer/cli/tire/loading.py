"""What the commands that take a tire share."""

import argparse
import sys

from racer.cli.options import assignments
from racer.display import plain
from racer.tires.tire import Tire

TIRE_HELP = "a bundled name, a .toml or .tir file, or a Racer car.ini"


def add_raw_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--raw", action="store_true", help="turn off our guards")


def load_tire(reference: str, model: str, arguments: argparse.Namespace) -> Tire:
    tire = Tire.load(reference, model, assignments(arguments.set))
    if tire.derivation:
        print(plain(f"racer: {tire.name} as {tire.model}: {tire.derivation}"), file=sys.stderr)
    return tire
