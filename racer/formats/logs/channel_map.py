"""A TOML file that says which column is which quantity, and what is known of each sensor."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from racer.config.schema import Section, about, describe
from racer.config.sensors import Metres
from racer.formats.table import QUANTITIES
from racer.formats.toml import read_toml


class Mapped(Section, frozen=True):
    column: Annotated[str | int | None, about("Its heading, or its place from 1")] = None
    unit: Annotated[str | None, about("As --unit takes it")] = None
    sign: Annotated[Literal[1, -1] | None, about("-1 turns it round")] = None
    offset: Annotated[float | None, about("What it reads for 0, in the column's unit")] = None
    delay: Annotated[float, about("By which its clock is behind [s]", -10, 10)] | None = None
    lag: Annotated[float, about("Time constant of its first-order filter [s]", 0, 10)] | None = None
    position: Annotated[
        tuple[Metres, Metres, Metres] | None,
        about("From the centre of mass: forward, left and up [m]"),
    ] = None


ChannelMap: Any = msgspec.defstruct(
    "ChannelMap", [(name, Mapped | None, None) for name in QUANTITIES], bases=(Section,)
)


def read_channel_map(path: Path) -> dict[str, Mapped]:
    found = msgspec.structs.asdict(describe(read_toml(path), ChannelMap))
    return {name: mapped for name, mapped in found.items() if mapped}
