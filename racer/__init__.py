"""Racer: a driving game and a laboratory for tire models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from racer.config.errors import InputError as InputError
    from racer.config.errors import InputNote as InputNote
    from racer.config.errors import InputWarning as InputWarning
    from racer.driver.race import start_race as start_race
    from racer.formats.table import table_layout as table_layout
    from racer.formats.user_code import slip_method as slip_method
    from racer.formats.user_code import tire_model as tire_model
    from racer.lab.comparison import compare as compare
    from racer.lab.drag import drag as drag
    from racer.lab.measured.fit import fit as fit
    from racer.lab.runs import run as run
    from racer.lab.sweeps.sweeper import sweep as sweep
    from racer.lab.verification import verify as verify
    from racer.multibody.multibody import Multibody as Multibody
    from racer.sim.controls import Controls as Controls
    from racer.sim.fleet import Fleet as Fleet
    from racer.sim.simulation import Simulation as Simulation
    from racer.sim.stopping import NotFiniteError as NotFiniteError
    from racer.telemetry.log import Log as Log
    from racer.tires.tire import Tire as Tire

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
