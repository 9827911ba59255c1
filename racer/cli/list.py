"""racer list"""

import argparse
from typing import Any

from racer.cli.options import add_json_option
from racer.cli.printing import print_json, print_table
from racer.formats.challenges import BUNDLED_CHALLENGES, read_challenge
from racer.formats.lessons import BUNDLED_LESSONS, read_lesson
from racer.formats.library import CAR, TIRE, TRACK, Kind, load
from racer.lab.runs import WHATS
from racer.physics.registry import METHODS, MODELS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)


def _bundled(kind: Kind) -> list[dict[str, Any]]:
    return [{"name": n, "description": load(kind, n).get("description")} for n in kind.bundled()]


def execute(arguments: argparse.Namespace) -> int:
    lists = {
        "cars": _bundled(CAR),
        "tracks": _bundled(TRACK),
        "tires": _bundled(TIRE),
        "models": [{"name": model.name, "description": model.summary} for model in MODELS],
        "methods": [
            {"number": m.number, "name": m.name, "description": m.summary} for m in METHODS
        ],
        "maneuvers": [{"name": m.name, "description": m.summary} for m in WHATS.values()],
        "lessons": [{"name": n, "description": read_lesson(n).name} for n in BUNDLED_LESSONS],
        "challenges": [
            {"name": n, "description": read_challenge(n).name} for n in BUNDLED_CHALLENGES
        ],
    }
    if arguments.json:
        print_json(lists)
    else:
        for title, items in lists.items():
            print_table(title.capitalize(), [""] * len(items[0]), ([*i.values()] for i in items))
    return 0
