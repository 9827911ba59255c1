"""What a change of setup needs of the drive that it is made in."""

from collections.abc import Callable
from typing import Protocol

from racer.formats.sources import Sources
from racer.game.core.notices import NoticeBoard
from racer.game.setup.ab_setups import AbSetups
from racer.game.storage.choices import Choices
from racer.sim.simulation import Simulation


class Host(Protocol):
    sim: Simulation
    sides: AbSetups
    notices: NoticeBoard
    choices: Choices

    def attempt(self, change: Callable[[], None]) -> bool: ...

    def start_drive(self, sources: Sources) -> None: ...

    def refresh_menus(self) -> None: ...
