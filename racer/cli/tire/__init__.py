"""racer tire eval, plot and fit. They read no settings file."""

import argparse

from racer.cli.options import add_json_option, add_set_option
from racer.cli.tire import evaluate, fit, plot

_ACTIONS = {
    "eval": (evaluate, "Steady forces at the points of a table, as CSV"),
    "plot": (plot, "Force curves, combined-slip envelopes and a ψ map"),
    "fit": (fit, "Coefficients from measurements, or from another model"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="|".join(_ACTIONS))
    for name, (module, summary) in _ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        action.set_defaults(function=module.execute)
        module.add_arguments(action)
        add_set_option(action)
        add_json_option(action)


def execute(arguments: argparse.Namespace) -> int:
    arguments.function(arguments)
    return 0
