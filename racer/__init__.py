"""Racer: a driving game and a laboratory for tire models."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that `import racer` costs nothing.
_HOMES = {
    "Controls": "racer.sim.controls",
    "Fleet": "racer.sim.fleet",
    "InputError": "racer.config.errors",
    "InputNote": "racer.config.errors",
    "InputWarning": "racer.config.errors",
    "Log": "racer.telemetry.log",
    "Multibody": "racer.multibody.multibody",
    "NotFiniteError": "racer.sim.stopping",
    "Simulation": "racer.sim.simulation",
    "Tire": "racer.tires.tire",
    "compare": "racer.lab.comparison",
    "drag": "racer.lab.drag",
    "fit": "racer.lab.measured.fit",
    "run": "racer.lab.runs",
    "slip_method": "racer.formats.user_code",
    "start_race": "racer.driver.race",
    "sweep": "racer.lab.sweeps.sweeper",
    "table_layout": "racer.formats.table",
    "tire_model": "racer.formats.user_code",
    "verify": "racer.lab.verification",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'racer' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
