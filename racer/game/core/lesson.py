"""One try at a lesson: its controls, its rows, and what they come to."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from racer.config import formulas
from racer.config.errors import InputError
from racer.config.lesson import PLACEHOLDER, PREFIXES, Lesson
from racer.render.scene import Channels
from racer.sim.controls import Controls, control_table


class Outcome(NamedTuple):
    shown: bool  # whether the drive showed what the lesson is about
    text: str
    figures: dict[str, float]


class LessonAttempt:
    def __init__(self, lesson: Lesson, watching: bool, top_gear: int) -> None:
        self.lesson, self.watching = lesson, watching
        self._table = control_table(lesson.controls.columns, top_gear)
        self._formulas = {
            figure.name: (formulas.parse(figure.at), formulas.parse(figure.of))
            for figure in lesson.figures
        }
        self._read = {name for pair in self._formulas.values() for f in pair for name in f.names}
        self._rows: list[dict[str, float]] = []

    @property
    def duration(self) -> float:
        return float(self._table[-1, 0])

    def controls(self, time: float, own: Controls) -> Controls:
        """Return the script's, with the person's in place of those that the lesson leaves them."""
        columns = self._table[:, 1:6].T
        scripted = Controls(*(float(np.interp(time, self._table[:, 0], c)) for c in columns))  # type: ignore[arg-type]
        yours = () if self.watching else self.lesson.yours
        return replace(scripted, **{name: getattr(own, name) for name in yours})

    def add(self, *cars: Channels | None) -> None:
        """Take a row of the car, its shadow tire and its twin. A restart takes all back."""
        row = {
            prefix + name: value
            for prefix, channels in zip(PREFIXES, cars, strict=True)
            for name, value in (channels or {}).items()
            if prefix + name in self._read or name == "t"
        }
        while self._rows and self._rows[-1]["t"] >= row["t"]:
            self._rows.pop()
        self._rows.append(row)

    def outcome(self) -> Outcome:
        lesson, figures = self.lesson, dict[str, float]()
        decimals = {figure.name: figure.decimals for figure in lesson.figures}
        for name, (at, of) in self._formulas.items():
            row = self._rows[int(np.argmax([_value(at, row, -np.inf) for row in self._rows]))]
            figures[name] = round(_value(of, row | figures, np.nan), decimals[name])
        is_whole = bool(np.isfinite([*figures.values()]).all())
        shown = is_whole and bool(_value(formulas.parse(lesson.shows), figures, 0.0))

        def told(name: str) -> str:
            value = figures[name]
            return f"{value:z.{decimals[name]}f}" if np.isfinite(value) else "–"

        text = PLACEHOLDER.sub(lambda m: told(m[1]), lesson.result if shown else lesson.missed)
        return Outcome(shown, " ".join(text.split()), figures)


def _value(formula: formulas.Formula, values: dict[str, float], otherwise: float) -> float:
    try:
        return formula.evaluate(values)
    except InputError:  # as where it divides by the load of a wheel in the air
        return otherwise
