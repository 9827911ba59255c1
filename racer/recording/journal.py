"""What happened to a simulation, as values by step number."""

from typing import Literal, NamedTuple

from racer.formats.sources import Sources
from racer.sim.build import Build
from racer.sim.car_data import KernelCar
from racer.sim.controls import ControlTable, Plan
from racer.sim.initial_state import Start


class Driving(NamedTuple):
    """From this step on, the controls follow a table or a plan."""

    step: int
    controls: ControlTable | Plan
    elapsed: int = 0  # steps that its clock already shows


class Change(NamedTuple):
    """At this step the setup and the state were replaced by these."""

    step: int
    sources: Sources
    build: Build
    car: KernelCar
    # Why, so that another setup can do likewise. A jump is a rewind, or a recording's beginning.
    cause: Start | Literal["apply", "recover", "jump"]


JournalEntry = Driving | Change
