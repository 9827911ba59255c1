"""A user's plain Python function, which travels by value."""

import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from racer.common import by_value
from racer.config.errors import InputError, hint, quoted
from racer.formats.text import read_bytes
from racer.formats.user_code import REFERENCE, mistake


def function_in(path: Path, name: str, source: bytes) -> Callable[..., Any]:
    """Run a user's file as a module, and return one of its functions. Its own errors pass."""
    module = sys.modules["racer_driver"] = types.ModuleType("racer_driver")
    module.__file__ = str(path)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # for the modules beside it
    exec(compile(source, path, "exec"), vars(module))
    if not callable(function := vars(module).get(name)):
        own = [
            n for n, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__
        ]
        raise InputError(f"{path}: has no function {name!r}. {hint(name, own)}".rstrip())
    return function


class UserFunction:
    """It is a function, or FILE.py:FUNCTION. A file is read once, and run afresh for each use."""

    noun = "function"

    def __init__(self, given: Any) -> None:
        self._given, self._source = given, b""
        self.path: Path | None = None
        if callable(given):
            self.name = getattr(given, "__name__", type(given).__name__)
        elif isinstance(given, str) and (found := REFERENCE.fullmatch(given)):
            self.path, self.name = Path(found[1]).expanduser().absolute(), found[2]
            self._source = read_bytes(self.path)
        else:
            raise InputError(
                f"a {self.noun} is FILE.py:FUNCTION or a function, not {quoted(given)}"
            )

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> Any:
        """By value, since another process or machine need not have its file."""
        return by_value(self)

    def function(self) -> Callable[..., Any]:
        try:
            return function_in(self.path, self.name, self._source) if self.path else self._given
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise mistake(str(self.path), error) from None
