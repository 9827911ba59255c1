"""A user's own tire model or combined-slip method: the decorators, and FILE.py:NAME.

Code runs only where its user names it. `named_part` is called on flags and on Python's arguments,
and never on what a file holds.
"""

import dis
import functools
import inspect
import keyword
import math
import re
import traceback
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType, SimpleNamespace
from typing import Any

from numba import cloudpickle

from racer.config.errors import InputError, hint, quoted
from racer.formats.text import read_bytes
from racer.physics.jit.digests import code_digest
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS, MODELS_BY_NAME
from racer.physics.tire import user_kernels
from racer.physics.tire.fit_plan import FitStage, Guess
from racer.physics.tire.interface import Part, SlipMethod, TireModel, ask_pure

REFERENCE = re.compile(r"(.+\.py):(\w+)", re.DOTALL)
MOST_COEFFICIENTS = {TireModel: 64, SlipMethod: 8}
ARGUMENTS = {TireModel: "c, fz, kappa, alpha, gamma", SlipMethod: "c, tire, kappa, alpha"}
_USERS_METHOD = -1  # its number
_FILES: dict[str, str] = {}  # the FILE.py:NAME that each part was last loaded from, by its key


@dataclass(frozen=True, eq=False, kw_only=True)
class _UsersModel(TireModel):
    def __reduce__(self) -> Any:
        return _pickled(self, TireModel)


@dataclass(frozen=True, eq=False, kw_only=True)
class _UsersMethod(SlipMethod):
    def __reduce__(self) -> Any:
        return _pickled(self, SlipMethod)


def _pickled(part: Part, kind: type[Part]) -> Any:
    """By value, since another process or machine need not have its file."""
    return _unpickled, (kind, cloudpickle.dumps(part.code), dict(part.defaults), part.key)


def _unpickled(kind: type[Part], code: bytes, defaults: dict[str, float], key: str) -> Part:
    return _registered(kind, key, defaults, cloudpickle.loads(code))


def _registered(kind: type[Part], key: str, defaults: Mapping[str, float], code: Any) -> Any:
    name, _, digest = key.rpartition("@")
    summary = (inspect.getdoc(code) if code else None) or "Your own"
    common: Any = {"defaults": dict(defaults), "code": code, "digest": digest}
    common |= {"name": name, "summary": summary.splitlines()[0]}
    try:
        if kind is SlipMethod:
            mix = user_kernels.method_kernel(code or _lacking)
            return METHOD_SLOTS.add(
                _UsersMethod(number=_USERS_METHOD, ask=ask_pure, mix=mix, **common)
            )
        guesses = {name: Guess(value, abs(value) or 1.0) for name, value in defaults.items()}
        kernels: Any = user_kernels.model_kernels(code or _lacking)
        plan = [FitStage(("fx", "fy", "mz"), guesses)] * bool(guesses)
        return MODEL_SLOTS.add(
            _UsersModel(
                required=(),
                sliders={name: name for name in defaults},
                fit_plan=lambda _: plan,
                tables=user_kernels.TABLES,
                **kernels,
                **common,
            )
        )
    except OverflowError as error:
        raise InputError(f"{error}. Start Racer again") from None


def _lacking(*arguments: Any) -> Any:
    raise NotImplementedError


def recorded_part(kind: type[Part], key: str, coefficients: Iterable[str]) -> None:
    """Make a recording's model or method known by its name. Without its code it cannot run."""
    names = list(coefficients)
    if not re.fullmatch(r"\w{1,100}@[0-9a-f]{12}", key) or len(names) > MOST_COEFFICIENTS[kind]:
        raise InputError(f"{quoted(key)} is no tire model or method")
    _registered(kind, key, dict.fromkeys(names, 0.0), None)


def _decorator(kind: type[Part], function: Any, defaults: dict[str, Any]) -> Any:
    if function is None:
        return functools.partial(_decorator, kind, defaults=defaults)
    if not isinstance(function, FunctionType):
        raise InputError("give the coefficients by name, as in @racer.tire_model(mu=1.0)")
    place = f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"
    if function.__code__.co_argcount != len(ARGUMENTS[kind].split(",")):
        raise InputError(f"{place}: {function.__name__} must take ({ARGUMENTS[kind]})")
    for name, value in defaults.items():
        if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e9:
            raise InputError(f"{place}: {name} must be a number under 1e9, not {quoted(value)}")
        if name.startswith("_") or keyword.iskeyword(name):
            raise InputError(f"{place}: a coefficient cannot be called {name}")
    if len(defaults) > MOST_COEFFICIENTS[kind]:
        raise InputError(f"{place}: it may have at most {MOST_COEFFICIENTS[kind]} coefficients")
    return Declared(kind, function, {name: float(value) for name, value in defaults.items()})


@dataclass(frozen=True, eq=False)
class Declared:
    """A decorated function. It is hashed only when used, since what it calls may come after it."""

    kind: type[Part]
    code: FunctionType
    defaults: dict[str, float]

    def __call__(self, *arguments: Any) -> Any:
        return self.code(*arguments)

    def __str__(self) -> str:
        return self.code.__name__

    def part(self) -> Part:
        _try_in_python(self)
        name = re.sub(r"\W", "", self.code.__name__)[:90]
        name = f"my_{name}" if name in MODELS_BY_NAME or METHOD_SLOTS.get(name) else name
        digest = code_digest(user_kernels.as_kernel(self.code), [*self.defaults.items()])[:12]
        return _registered(self.kind, f"{name}@{digest}", self.defaults, self.code)


def tire_model(function: Any = None, /, **defaults: float) -> Any:
    """Make a tire model of f(c, fz, kappa, alpha, gamma) -> (fx, fy, mz), in ISO axes and SI units.

    The keywords are its coefficients with their defaults, which it reads as `c.NAME`.
    """
    return _decorator(TireModel, function, defaults)


def slip_method(function: Any = None, /, **defaults: float) -> Any:
    """Make a combined-slip method of f(c, tire, kappa, alpha) -> (fx, fy, mz).

    `tire` has the pure curves fx(kappa), fy(alpha) and mz(alpha), and the numbers fz, peak_x,
    peak_y, stiffness_x and stiffness_y.
    """
    return _decorator(SlipMethod, function, defaults)


def mistake(file: str, error: BaseException) -> InputError:
    """Return an exception of the user's code as one line, at the last place in their file."""
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    line = error.lineno if isinstance(error, SyntaxError) else next(reversed(lines), None)
    what = error.msg if isinstance(error, SyntaxError) else str(error)
    what = what.replace("'types.SimpleNamespace' object has no attribute", "there is no")
    return InputError(f"{file}{f', line {line}' * bool(line)}: {type(error).__name__}: {what}")


def call_in_python(part: Declared | Part, fz: float, kappa: float, alpha: float) -> Any:
    """Call it uncompiled, with its default coefficients, where a mistake has a plain traceback."""
    c, code = SimpleNamespace(**part.defaults), part.code
    tire = SimpleNamespace(fz=fz, peak_x=fz, peak_y=fz, stiffness_x=20 * fz, stiffness_y=20 * fz)
    tire.fx, tire.fy = (lambda k: fz * math.tanh(20 * k)), (lambda a: -fz * math.tanh(20 * a))
    tire.mz = lambda a: 0.0
    is_model = code.__code__.co_argcount == len(ARGUMENTS[TireModel].split(","))
    try:
        return code(c, fz, kappa, alpha, 0.0) if is_model else code(c, tire, kappa, alpha)
    except Exception as error:
        raise mistake(code.__code__.co_filename, error) from None


def _try_in_python(declared: Declared) -> None:
    code = declared.code.__code__
    for step in (step for step in dis.get_instructions(code) if step.opname == "RAISE_VARARGS"):
        raise InputError(
            f"{code.co_filename}, line {step.positions and step.positions.lineno}: it cannot raise "
            "or assert, since a car meets every slip and load. Hold the value to a range instead"
        )
    for kappa, alpha in ((0.01, 0.012), (-0.3, -0.2)):
        answer = call_in_python(declared, 3000.0, kappa, alpha)
        numbers = isinstance(answer, tuple) and all(isinstance(n, int | float) for n in answer)
        if not numbers or len(answer) != 3:
            place = f"{code.co_filename}, line {code.co_firstlineno}"
            raise InputError(
                f"{place}: {code.co_name} must return fx, fy, mz, not {quoted(answer)}"
            )


def _from_file(path: Path, name: str) -> Declared:
    source, names = read_bytes(path), {"__name__": path.stem, "__file__": str(path)}
    try:
        exec(compile(source, str(path), "exec"), names)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise mistake(str(path), error) from None
    declared = {key: value for key, value in names.items() if isinstance(value, Declared)}
    if name in declared:
        return declared[name]
    if name in names:
        raise InputError(f"{path}: put @racer.tire_model or @racer.slip_method above {name}")
    raise InputError(
        f"{path}: has no model or method {quoted(name)}. {hint(name, declared)}".rstrip()
    )


def named_part(choice: Any) -> Any:
    """Return the key of a decorated function or of FILE.py:NAME, and any other choice as it is."""
    reference = REFERENCE.fullmatch(choice) if isinstance(choice, str) else None
    if reference:
        path = Path(reference[1]).expanduser().absolute()
        part = _from_file(path, reference[2]).part()
        _FILES[part.key] = f"{path}:{reference[2]}"
        return part.key
    if isinstance(choice, FunctionType):
        raise InputError(f"put @racer.tire_model or @racer.slip_method above {choice.__name__}")
    choice = choice.part() if isinstance(choice, Declared) else choice
    return choice.key if isinstance(choice, Part) else choice


def reference_of(part: Part) -> str | None:
    """Return the FILE.py:NAME that this process loaded a part from."""
    return _FILES.get(part.key)
