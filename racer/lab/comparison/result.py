"""The outcome of a comparison of two setups, and the ranking of more."""

import functools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from racer.config.differences import Difference, differences
from racer.display import Shown, Table
from racer.lab.comparison.sides import Side
from racer.lab.comparison.verdict import Verdict, better_of, deciding_metric, judge_pair
from racer.lab.divergence import Divergence
from racer.lab.metrics import METRICS

MODES = {
    "inputs": "B gets A's controls, open loop. How does the response differ?",
    "line": "The computer driver takes B along A's path. What does B need, and what can it do?",
    "slip": "B's tires get A's slips, loads and cambers. Where do the two force laws disagree?",
}


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    what: str
    mode: str
    a: Side
    b: Side
    first_divergence: Divergence | None
    notes: list[str]  # on how to read it, such as why B lacks a metric
    disagreement: dict[str, Any]  # of the two force laws; only in the slip mode
    common: dict[str, Any]  # changes under those of both sides

    @property
    def sides(self) -> Sequence[Side]:
        return self.a, self.b

    @property
    def pairs(self) -> Sequence["Comparison"]:
        return [self]

    @functools.cached_property
    def verdict(self) -> Verdict:
        is_same = not self.first_divergence if self.a.is_driven else self.a.log == self.b.log
        return judge_pair(self.a, self.b, is_same, self.disagreement)

    @property
    def heading(self) -> str:
        return self.what + f", {self.mode} mode" * self.a.is_driven

    @property
    def differences(self) -> list[Difference]:
        return differences(self.a.build.setup, self.b.build.setup)

    @property
    def invalid(self) -> str | None:
        return _invalid(self.sides)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report, as one HTML file that works offline."""
        _save(self, path)

    def shown(self) -> list[str | Table]:
        found = self.first_divergence
        return _shown(self) + [f"First divergence, B against A: {found}."] * bool(found)


class Place(NamedTuple):
    rank: int | None  # shared by those that cannot be told apart; None if it earned none
    side: Side


class Winner(NamedTuple):
    metric: str
    best: Any  # the key's value, if one alone is best
    text: str


@dataclass(frozen=True, repr=False)
class Ranking(Shown):
    """One key's values, each compared with the first."""

    key: str
    pairs: Sequence[Comparison]

    @property
    def sides(self) -> Sequence[Side]:
        return self.pairs[0].a, *(pair.b for pair in self.pairs)

    @property
    def invalid(self) -> str | None:
        return _invalid(self.sides)

    @functools.cached_property
    def places(self) -> list[Place]:
        """Return the best first. A side shares the rank of a group whose best it is level with."""
        name = deciding_metric(*self.sides)
        better = METRICS[name].better
        merits = {
            n: better.merit(value)
            for n, side in enumerate(self.sides)
            if better and (value := side.metrics.get(name)) is not None
        }
        places: list[Place] = []
        for n in sorted(merits, key=merits.__getitem__, reverse=True):
            leader = places[(places[-1].rank or 0) - 1] if places else None
            is_level = leader and not better_of(name, leader.side, self.sides[n])[0]
            places.append(
                Place(leader.rank if leader and is_level else len(places) + 1, self.sides[n])
            )
        return places + [Place(None, side) for n, side in enumerate(self.sides) if n not in merits]

    @functools.cached_property
    def verdict(self) -> Winner:
        name = deciding_metric(*self.sides)
        metric, ranked = METRICS[name], [place for place in self.places if place.rank]
        best = [side for rank, side in ranked if rank == 1]

        def told(sides: Sequence[Side]) -> str:
            each = (f"{side.label} ({metric.words(side.metrics[name])})" for side in sides)
            return ", ".join(each)

        if not ranked:
            text = "None is ranked, as this drive has no goal. Each is compared with the first."
        elif len(best) == len(ranked) > 1:
            text = f"No difference in {metric.label.lower()} between {told(best)}."
        else:
            level = ", which cannot be told apart" * (len(best) > 1)
            text = f"Best in {metric.label.lower()}: {told(best)}{level}."
            text += f" Then {told([side for _, side in ranked[len(best) :]])}." * (len(ranked) > 1)
        if metric.better and (lacking := [side.label for rank, side in self.places if not rank]):
            text = f"{text * bool(ranked)} No {metric.label.lower()} for {', '.join(lacking)}."
        return Winner(name, best[0].changes[self.key] if len(best) == 1 else None, text.strip())

    def save(self, path: str | os.PathLike[str]) -> None:
        _save(self, path)

    def shown(self) -> list[str | Table]:
        return _shown(self)


Result = Comparison | Ranking


def remarks_on(result: Result) -> list[str]:
    """Return what there is to say of each side's own run."""
    named: dict[str, list[str]] = {}
    for side in result.sides:
        for said in side.judgement.remarks:
            named.setdefault(said, []).append(side.name)
    return [f"{' and '.join(names)}. {said}" for said, names in named.items()]


def notes_on(result: Result) -> list[str]:
    """Return the pairs' notes, which all speak of B, under each side's own name."""
    named: dict[str, list[str]] = {}
    for pair in result.pairs:
        for note in pair.notes:
            named.setdefault(note, []).append(pair.b.name)
    return [
        note if len(names) == len(result.pairs) else f"With {' or '.join(names)} as B: {note}"
        for note, names in named.items()
    ]


def _invalid(sides: Sequence[Side]) -> str | None:
    return "; ".join(f"{side.name}: {side.invalid}" for side in sides if side.invalid) or None


def _shown(result: Result) -> list[str | Table]:
    from racer.lab.comparison.tables import tables_of

    tables = tables_of(result)
    tables["metrics"] = tables["metrics"]._replace(title=result.pairs[0].heading)
    return [result.verdict.text, "", *tables.values(), *remarks_on(result), *notes_on(result)]


def _save(result: Result, path: str | os.PathLike[str]) -> None:
    from racer.lab.comparison.report import write_report

    write_report(result, Path(path))
