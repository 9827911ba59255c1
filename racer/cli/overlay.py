"""What racer compare shows of a measured log."""

import argparse
from typing import Any

from racer.cli.printing import print_json
from racer.display import show
from racer.lab.measured.overlay import Overlay, Party
from racer.lab.measured.replay import Error


def errors_as_json(errors: Any) -> dict[str, Any]:
    def one(error: Error) -> dict[str, float]:
        return error._asdict() | {"share_of_peak": error.share}

    return {name: one(error) for name, error in errors.items()}


def _car_as_json(car: Party) -> dict[str, Any]:
    assert car.replayed
    return {
        "setup": car.replayed.build.summary,
        "errors": errors_as_json(car.replayed.errors),
        "restarts": [restart._asdict() for restart in car.replayed.restarts],
    }


def _as_json(result: Overlay) -> dict[str, Any]:
    found = {
        "verdict": result.verdict._asdict(),
        "what": result.what,
        "by": result.replays[0].drive.by,
    }
    found |= {"a": result.a.metrics, "notes": [*result.remarks, *result.notes]}
    if len(result.cars) == 1:
        partings = [parting._asdict() for parting in result.partings]
        return found | {"b": result.b.metrics, "partings": partings} | _car_as_json(result.b)
    ranking = [
        {"rank": rank, "value": next(iter(car.changes.values())), "misfit": misfit}
        | {"metrics": car.metrics}
        | _car_as_json(car)
        for rank, car, misfit in result.places
    ]
    best = [place["value"] for place in ranking if place["rank"] == 1]
    verdict = {"metric": "misfit", "best": best[0] if len(best) == 1 else None}
    return found | {"verdict": verdict | {"text": result.verdict.text}, "ranking": ranking}


def show_overlay(result: Overlay, arguments: argparse.Namespace) -> int:
    if arguments.json:
        print_json(_as_json(result))
    else:
        show(result.shown())
    if arguments.watch:
        from racer.cli.window_options import watch_drives

        named = zip(result.cars, result.replays, strict=True)
        drives = [(f"{car.name}: {car.label}", own.log, own.build) for car, own in named]
        watch_drives(arguments, drives)
    return 0
