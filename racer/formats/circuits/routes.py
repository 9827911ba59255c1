"""Joining lines end to end, since a map holds a circuit as many pieces, with side roads."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

_MOST_LEGS = 5_000_000  # in all the routes tried; a map of many junctions has too many to try
_LOOP_WORTH = 3  # times its length, so that a circuit beats a line through it and its access road


class Piece(NamedTuple):
    start: Hashable
    end: Hashable
    length: float


Route = dict[int, bool]  # the pieces in order, and whether each is driven backwards


def longest_route(pieces: Sequence[Piece]) -> tuple[Route, bool]:
    """Return the longest loop or else the longest line, and whether there are other loops.

    Pieces are taken the way they were drawn. Only if that gives no loop may some be turned round.
    """
    best: Route = {}
    most, loops = -1.0, set()
    for both_ways in (False, True):
        legs = 0
        for route, length, closed in _routes(pieces, both_ways):
            if closed:
                loops.add(frozenset(route))
            if (merit := length * (_LOOP_WORTH if closed else 1)) > most * (1 + 1e-9):
                best, most = route, merit
            if (legs := legs + len(route) + 10) > _MOST_LEGS:
                break
        if frozenset(best) in loops:
            break
    return best, len(loops) > 1


def _routes(pieces: Sequence[Piece], both_ways: bool) -> Iterator[tuple[Route, float, bool]]:
    """Yield each route that passes no place twice, with its length and whether it is a loop."""
    leaving: dict[Hashable, list[tuple[int, bool, Hashable]]] = defaultdict(list)
    for n, piece in enumerate(pieces):
        leaving[piece.start].append((n, False, piece.end))
        if both_ways:
            leaving[piece.end].append((n, True, piece.start))
    for first in sorted(range(len(pieces)), key=lambda n: -pieces[n].length):
        start, end, length = pieces[first]
        stack = [({first: False}, {end}, end, length)]
        while stack:
            route, passed, place, length = stack.pop()
            yield route, length, place == start
            for n, backwards, onto in leaving[place] if place != start else ():
                if n not in route and onto not in passed:
                    further = length + pieces[n].length
                    stack.append((route | {n: backwards}, passed | {onto}, onto, further))
