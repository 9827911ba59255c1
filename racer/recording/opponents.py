"""The channels of a race's opponents, which a recording's notes hold at a lower rate."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
import numpy as np

from racer.common import Numbers
from racer.physics.channels import CHANNEL_NAMES, CHANNELS
from racer.physics.race.tables import MOST_CARS
from racer.telemetry.container import DOUBLES
from racer.telemetry.log import Log

RATE = 25.0  # rows a second
_SINGLES = [name for name in CHANNEL_NAMES if name not in DOUBLES]


class Block(msgspec.Struct, array_like=True):
    """Floats by channel, car and row. Like bytes stand together, so that they compress."""

    names: list[str]
    size: Annotated[int, msgspec.Meta(ge=4, le=8, multiple_of=4)]  # bytes, of one
    data: bytes


class OpponentRows(msgspec.Struct, array_like=True):
    cars: Annotated[int, msgspec.Meta(ge=1, lt=MOST_CARS)]
    count: Annotated[int, msgspec.Meta(ge=1, le=2**24)]
    blocks: list[Block]

    def __post_init__(self) -> None:
        values = self.cars * self.count
        if any(len(b.data) != b.size * len(b.names) * values for b in self.blocks):
            raise ValueError("an opponent's rows have the wrong size")
        if not any("t" in block.names for block in self.blocks):
            raise ValueError("an opponent's rows have no times")


def packed(rows: Numbers) -> OpponentRows:
    """`rows` are by time, car and channel."""
    blocks = []
    for names, size in ((DOUBLES, 8), (_SINGLES, 4)):
        with np.errstate(over="ignore"):
            values = rows.T[[CHANNEL_NAMES.index(name) for name in names]].astype(f"<f{size}", "C")
        blocks.append(Block([*names], size, values.view("u1").reshape(-1, size).T.tobytes()))
    return OpponentRows(rows.shape[1], len(rows), blocks)


def log_of(parts: Sequence[OpponentRows], car: int, names: Sequence[str] = CHANNEL_NAMES) -> Log:
    """Return an opponent's channels, for as long as there was one with this index."""
    parts, places = [part for part in parts if car < part.cars], {n: k for k, n in enumerate(names)}
    rows, done = np.full((sum(part.count for part in parts), len(names)), np.nan), 0
    for part in parts:
        these = rows[done : (done := done + part.count)]
        for block in part.blocks:
            known = [k for k, name in enumerate(block.names) if name in places]
            shape = block.size, len(block.names), part.cars, part.count
            stored = np.frombuffer(block.data, "u1").reshape(shape)[:, known, car]
            values = np.ascontiguousarray(stored.T).view(f"<f{block.size}")[..., 0]
            with np.errstate(invalid="ignore"):  # a signalling NaN
                these[:, [places[block.names[k]] for k in known]] = values
    if names is CHANNEL_NAMES:
        return Log(rows)
    return Log.of({CHANNELS[CHANNEL_NAMES.index(name)]: rows[:, k] for name, k in places.items()})
