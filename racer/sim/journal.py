"""What happened to a simulation since its reset, as values by step number."""

from typing import NamedTuple

from racer.sim.build import Build
from racer.sim.controls import ControlTable, Plan
from racer.sim.kernel import KernelCar


class Driving(NamedTuple):
    """From this step on, the controls follow a table or a plan, whose clock starts here."""

    step: int
    controls: ControlTable | Plan


class Change(NamedTuple):
    """At this step the setup and the state were replaced: a reset, `apply` or a recovery."""

    step: int
    build: Build
    car: KernelCar


Entry = Driving | Change
