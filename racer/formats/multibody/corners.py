"""The corner that a car file names."""

import dataclasses
from typing import Any

from racer.config.car import CornerFile
from racer.config.document import Document
from racer.config.errors import InputError
from racer.config.multibody.corner import Corner, find_corner
from racer.formats.multibody import describe_model

# A sweep or a slider resolves the same files again and again, and a model takes a frame to read.
_MOST_KEPT = 8
_kept: dict[tuple[Any, ...], tuple[Corner, object]] = {}


def corner_of_car(
    named: CornerFile, place: Document, file: Document, hardpoints: Document | None = None
) -> Corner:
    """`place` is the car's table that names the files. No further file is read."""
    key = repr(named), id(file), id(hardpoints)
    if (known := _kept.get(key)) is None:
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        # The files are kept too, so that no other can take their ids.
        known = _kept[key] = _described(named, place, file, hardpoints), (file, hardpoints)
    return known[0]


def _described(
    named: CornerFile, place: Document, file: Document, hardpoints: Document | None
) -> Corner:
    def refuse(key: str, problem: str) -> InputError:
        return place.error((key,), problem)

    given: dict[str, Any] = {"points": {name: list(at) for name, at in named.points.items()}}
    given["parameters"] = named.parameters
    keys = ((section, name) for section, table in given.items() for name in table)
    own = Document(given, place.source, {key: place.origin((*place.within, *key)) for key in keys})
    changes = own.over(hardpoints) if hardpoints else own
    corner = find_corner(describe_model(file, changes, alone=True), named, refuse)
    return dataclasses.replace(
        corner, written=(hardpoints.over(file) if hardpoints else file).values
    )
