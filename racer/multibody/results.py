"""A run's channels."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from racer.common import Numbers
from racer.config.errors import hint, quoted
from racer.formats.output import replacing


def missing_channel(name: object, channels: Sequence[str]) -> str:
    return f"there is no channel {quoted(name)}. {hint(str(name), channels)}".rstrip()


@contextlib.contextmanager
def csv_writer(path: Path, channels: Sequence[str]) -> Iterator[Callable[[Numbers], None]]:
    """Yield a function that adds rows to a CSV, which takes its name once the block ends well."""
    import pyarrow as pa
    from pyarrow import csv

    with replacing(path) as draft, draft.open("wb") as file:

        def write(rows: Numbers) -> None:
            buffers = ([None, pa.py_buffer(column + 0.0)] for column in rows.T)
            columns = [pa.Array.from_buffers(pa.float64(), len(rows), b) for b in buffers]
            text = pa.BufferOutputStream()
            csv.write_csv(pa.table(columns, channels), text, csv.WriteOptions(include_header=False))
            file.write(text.getvalue())  # in one piece, so that Ctrl-C leaves no half row

        file.write(",".join(channels).encode() + b"\n")
        yield write


class Results(Mapping[str, Numbers]):
    """Each channel's values, by its name."""

    def __init__(self, channels: Sequence[str], rows: Numbers) -> None:
        self.rows = rows
        self._columns = {name: n for n, name in enumerate(channels)}

    def __getitem__(self, name: str) -> Numbers:
        if name not in self._columns:
            raise KeyError(missing_channel(name, list(self)))
        return self.rows[:, self._columns[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        return f"<Results: {len(self.rows)} rows of {len(self)} channels>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the rows as CSV."""
        with csv_writer(Path(path), list(self)) as write:
            write(self.rows)
