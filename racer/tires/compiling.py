"""Having a tire's kernels compiled, and saying plainly why a user's own cannot be."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numpy.typing import NDArray

from racer.config.errors import InputError
from racer.formats.user_code import call_in_python
from racer.physics.jit.units import Compilable
from racer.physics.jit.workers import prepare
from racer.physics.registry import NATIVE
from racer.physics.tire.combined_slip import uncombined
from racer.physics.tire.dispatch import tire_units
from racer.physics.tire.interface import Part, SlipMethod, TireModel
from racer.physics.tire.rig import measure_tire

_WHAT_COMPILES = "It may use numbers, tuples, `if`, loops, `math` and plain functions of its own"


def require_code(*parts: Part) -> None:
    for part in parts:
        if part.digest and not part.code:
            flag = "--tire-model" if isinstance(part, TireModel) else "--method"
            raise InputError(
                f"this drive ran a user's own {part.name} (hash {part.digest}), whose code is not "
                f"in a recording. Give it with {flag} FILE.py:{part.name}"
            )


@contextlib.contextmanager
def plain_errors(*parts: Part) -> Iterator[None]:
    """Turn numba's pages on a user's function into their line, and the gist."""
    require_code(*parts)
    try:
        yield
    except (NumbaError, UnsupportedBytecodeError) as error:
        if not (codes := [part.code.__code__ for part in parts if part.code]):
            raise
        text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
        files = "|".join(re.escape(code.co_filename.rpartition("/")[2]) for code in codes)
        found = re.search(rf'({files})(?:", line | \()(\d+)', text)
        code = next((c for c in codes if found and c.co_filename.endswith(found[1])), codes[0])
        place = f"{code.co_filename}, line {found[2] if found else code.co_firstlineno}"
        lines = (line.strip() for line in text.splitlines())
        gist = next((line for line in lines if line and not line.startswith("Failed in")), "")
        gist = re.sub(r" of type opened \w+| found for signature:", "", gist)[:200].rstrip(".:")
        gist = "it makes a list, an array or a text" if "NRT" in gist else gist
        gist = "it imports. Do that at the top of the file" if "IMPORT_NAME" in gist else gist
        raise InputError(f"{place}: this cannot be compiled: {gist}. {_WHAT_COMPILES}") from None


def rig_units(*models: TireModel) -> list[Compilable]:
    """Return what it takes to measure and to fit these models."""
    methods = uncombined.METHOD, NATIVE
    found = (each for model in models for method in methods for each in tire_units(model, method))
    return [measure_tire, *(each for each in found if each.function.__name__ != "roll")]


def compile_tire(model: TireModel, method: SlipMethod) -> None:
    with plain_errors(model, method):
        prepare(tire_units(model, method))


def refuse_non_finite(part: Any, points: NDArray[np.void]) -> None:
    """Name the first of a rig's points at which a user's model gives no number, and its line."""
    finite = np.isfinite(points["fx"]) & np.isfinite(points["fy"]) & np.isfinite(points["mz"])
    for point in points[~finite][:1]:
        fz, kappa, alpha = point["load"], point["kappa"], np.arctan(point["tan_alpha"])
        where = (
            f"{part.name} gives no finite force at fz {fz:g}, kappa {kappa:g} or alpha {alpha:g}"
        )
        try:
            for slips in ((max(kappa, -1 + 1e-9), 0.0), (0.0, alpha)):
                call_in_python(part, float(fz), *map(float, slips))
        except InputError as error:
            raise InputError(f"{error}. So {where}") from None
        raise InputError(f"{part.code.__code__.co_filename}: {where}")
