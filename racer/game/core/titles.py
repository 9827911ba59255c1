"""What the screen calls a setup's parts. Files and flags have shorter names for some."""

import functools
from collections.abc import Mapping

from racer.physics.tire.interface import Part, SlipMethod
from racer.sim.build import Build


def title_of(part: Part) -> str:
    is_numbered = isinstance(part, SlipMethod) and not part.digest
    return (part.title or part.name) + (f" ({part.number})" if is_numbered else "")  # type: ignore[attr-defined]


@functools.lru_cache(maxsize=32)
def titles_of(build: Build) -> Mapping[str, str]:
    """Return `Build.summary`, with the model and the method as people name them."""
    note = build.method_label.removeprefix(build.method.label)
    model, method = title_of(build.setup.tire_model), title_of(build.method) + note
    return build.summary | {"tire_model": model, "method": method}
