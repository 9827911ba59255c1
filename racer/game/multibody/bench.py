"""A model that runs over and over, and is built anew when a parameter or a file changes."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from racer.config.document import Document
from racer.config.errors import InputError
from racer.config.multibody import Model
from racer.formats.multibody import describe_model, files_of
from racer.multibody.multibody import Multibody, Stopped
from racer.render.model_stage import Poses, Stage

_WORK_A_FRAME = 4000  # steps times bodies; a model that needs more runs in slow motion
_PREVIEW_WORK, _PREVIEW_POSES = 20_000, 40

Read = Callable[[], tuple[Document, Document]]  # gives the file, and its overrides


def _preview(run: Multibody) -> list[Poses]:
    """Return poses from the run's first stretch, and leave it at its start."""
    steps = min(run.model.solver.steps, _PREVIEW_WORK // len(run.model.bodies))
    poses = [run.poses]
    with contextlib.suppress(Stopped):
        for _ in range(min(steps, _PREVIEW_POSES)):
            run.step(max(steps // _PREVIEW_POSES, 1))
            poses.append(run.poses)
    run.reset()
    return poses


class Bench:
    """What fails to load raises InputError, and leaves the last good model running."""

    def __init__(self, read: Read, start: Callable[[Model], Multibody]) -> None:
        self._read, self._start = read, start
        self.inputs: dict[str, float] = {}  # as the sliders have set them
        self.stage: Stage
        self._load(read(), {})

    def _load(self, files: tuple[Document, Document], tuned: dict[str, float]) -> None:
        file, changes = files
        usual = model = describe_model(file, changes)
        if tuned := {name: value for name, value in tuned.items() if name in usual.parameters}:
            model = describe_model(file, Document({"parameters": tuned}, "a slider").over(changes))
        run = self._start(model)
        inputs = {name: value for name, value in self.inputs.items() if name in model.inputs}
        usual_inputs = run.inputs
        for name, value in inputs.items():
            run.set_input(name, value)
        run.reset()
        self.stage = Stage(model, _preview(run), getattr(self, "stage", None))
        self._files, self.usual, self.tuned, self.run = files, usual, tuned, run
        self.inputs, self.usual_inputs = inputs, usual_inputs
        self._owed = 0.0
        self.stop = ""  # why the run cannot go on

    @property
    def paths(self) -> list[Path]:
        return [*files_of(self.run.model), Path(self._files[1].source)]

    def tune(self, parameters: dict[str, float]) -> None:
        self._load(self._files, parameters)

    def reload(self) -> None:
        self._load(self._read(), self.tuned)

    def set_input(self, name: str, value: float) -> None:
        self.inputs[name] = value
        self.run.set_input(name, value)

    def restart(self) -> None:
        self._owed, self.stop = 0.0, ""
        try:
            self.run.reset()
        except InputError as error:
            self.stop = str(error)

    def advance(self, seconds: float) -> None:
        """Run on, and start again at the model's end_time."""
        run, step = self.run, self.run.model.solver.step
        if not self.stop and not run.steps_in(None):
            self.restart()
        if self.stop:
            return
        steps, self._owed = divmod(self._owed + seconds + 1e-12, step)
        try:
            run.step(min(int(steps), run.steps_in(None), _WORK_A_FRAME // len(run.model.bodies)))
        except Stopped as stop:
            self.stop = str(stop)
