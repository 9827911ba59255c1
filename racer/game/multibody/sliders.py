"""The viewer's menu: how the model plays, and a slider for each parameter and input."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from racer.game.multibody.bench import Bench
from racer.render.menus.rows import Button, Choice, Heading, Row, Slider, Toggle, round_step

PACES = {"real time": 1.0, "1/4": 0.25, "1/20": 0.05, "1/100": 0.01}
FOOTER = "Drag turns · the wheel zooms · Space pauses · Esc quits"
_WIDENINGS = (1, 10, 1000, 0.1)  # of a slider's reach, in the order that Enter takes them
_KEYS = "Enter changes the range, and Delete or 0 goes back to the file's value."


@dataclass(frozen=True)
class _Ranging(Slider):
    """A slider for a number whose useful range is not known."""

    widen: Callable[[], object] = field(kw_only=True, compare=False)

    def accept(self) -> None:
        self.widen()


class Playing:
    """What the menu changes."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.paused, self.links, self.pace = bench, False, True, "real time"
        self.wanted = dict(bench.tuned)  # parameters, which the bench takes a little later

    def tune(self, name: str, value: float | None) -> None:
        """Set a parameter, or give it back to the file."""
        self.wanted.pop(name, None)
        self.wanted |= {} if value is None else {name: value}


class Sliders:
    def __init__(self, viewer: Playing) -> None:
        self._viewer = viewer
        self._widened: dict[str, int] = {}

    def rows(self) -> list[Row]:
        return [*self._playing(), *self._values()]

    def _playing(self) -> Iterator[Row]:
        viewer = self._viewer

        def setter(name: str) -> Callable[[object], None]:
            return partial(setattr, viewer, name)

        yield Button(
            "Start again",
            viewer.bench.restart,
            "R",
            help="Go back to t = 0, as it does at the end.",
        )
        yield Toggle("Paused", viewer.paused, setter("paused"))
        yield Choice("Speed", viewer.pace, list(PACES), setter("pace"), help="For slow motion.")
        about = "Rods between each body's joints, springs as coils, and contacts."
        yield Toggle("Links", viewer.links, setter("links"), help=about)

    def _values(self) -> Iterator[Row]:
        viewer, bench = self._viewer, self._viewer.bench
        if bench.usual.parameters:
            yield Heading("Parameters")
        for name, usual in bench.usual.parameters.items():
            now = viewer.wanted.get(name, bench.run.model.parameters[name])
            change, about = partial(viewer.tune, name), "Formulas follow, and the run starts again."
            yield self._slider(name, usual, now, change, partial(change, None), about)
        if bench.usual_inputs:
            yield Heading("Inputs")
        for name, usual in bench.usual_inputs.items():
            push, now = partial(bench.set_input, name), bench.inputs.get(name, usual)
            yield self._slider(name, usual, now, push, partial(push, usual), "It acts at once.")

    def _slider(
        self,
        name: str,
        usual: float,
        now: float,
        change: Callable[[float], object],
        clear: Callable[[], object],
        about: str,
    ) -> Slider:
        def widen() -> None:
            self._widened[name] = (self._widened.get(name, 0) + 1) % len(_WIDENINGS)

        reach = (abs(usual) / 2 if abs(usual) > 1e-30 else 1.0) * _WIDENINGS[
            self._widened.get(name, 0)
        ]
        least, most = min(usual - reach, now), max(usual + reach, now)
        advice = f"From {least:.4g} to {most:.4g}. {about} {_KEYS}"
        step = round_step(2 * reach)
        return _Ranging(
            name, now, least, most, step, change, "", usual, help=advice, clear=clear, widen=widen
        )
