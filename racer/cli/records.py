"""racer records"""

import argparse

from msgspec import to_builtins

from racer.cli.options import add_json_option
from racer.cli.printing import print_json, print_table
from racer.game.core.notices import say
from racer.game.storage.records import Records, best_laps, score_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    tables = {"challenges": Records(say).of_challenges(), "laps": best_laps()}
    if arguments.json:
        print_json({k: [{"of": of} | to_builtins(r) for of, r in v] for k, v in tables.items()})
        return 0
    for title, listed in tables.items():
        rows = (
            (of, r.car, r.tire_model, r.method, f"{score_text(r.goal, r.score)} {r.medal}", r.date)
            for of, r in listed
        )
        print_table(title.capitalize(), ("", "Car", "Model", "Method", "Best", "Date"), rows)
    return 0
