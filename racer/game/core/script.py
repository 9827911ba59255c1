"""A user's own Python function at the wheel."""

import traceback
from collections.abc import Callable
from pathlib import Path

from racer.config.errors import InputError, quoted, reason
from racer.formats.user_function import function_in
from racer.sim.controls import Controls
from racer.sim.simulation import Simulation


def _reported(error: BaseException) -> str:
    """Print the traceback from the user's own code on, and return its last line."""
    own = error.__traceback__
    while own and own.tb_frame.f_globals.get("__name__", "").startswith("racer."):
        own = own.tb_next
    traceback.print_exception(type(error), error, own)
    return traceback.format_exception_only(error)[-1].strip()


class Script:
    """`reference` is FILE.py:FUNCTION. Raises InputError if that cannot be loaded."""

    def __init__(self, reference: str) -> None:
        file, _, self._function_name = reference.rpartition(":")
        if not (file and self._function_name.isidentifier()):
            raise InputError(
                f"--driver must be human, ai or FILE.py:FUNCTION, not {quoted(reference)}"
            )
        self._path = Path(file)
        self.name = f"{self._path.name}:{self._function_name}"
        self._source = b""
        self.engage()

    def engage(self) -> None:
        """Take the car. The file is run again if it has changed, or if the function had failed."""
        try:
            source = self._path.read_bytes()
        except (OSError, ValueError) as error:
            raise InputError(f"{self._path}: cannot be read: {reason(error)}") from None
        if source != self._source or not source:
            self._function, self._source = self._load(source), source
        self.driving = True

    def controls(self, sim: Simulation) -> Controls:
        """Raises InputError, and gives up the car, if the function fails."""
        try:
            controls = self._function(sim)
        except (Exception, SystemExit) as error:
            problem = _reported(error)
        else:
            top = sim.setup.car.top_gear
            if not isinstance(controls, Controls):
                problem = f"it must return racer.Controls, not {quoted(controls)}"
            elif (controls.gear or 0) > top:
                problem = f"gear must be from -1 to {top}, not {controls.gear}"
            else:
                return controls
        self.driving, self._source = False, b""
        raise InputError(f"{self.name} failed at {sim['t']:.2f} s, so you have the car: {problem}")

    def _load(self, source: bytes) -> Callable[[Simulation], object]:
        try:
            return function_in(self._path, self._function_name, source)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise InputError(f"{self._path}: cannot be run: {_reported(error)}") from None
