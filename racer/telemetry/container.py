"""The .racer container: an Arrow IPC stream of channels, with a note and a CRC on each batch.

The schema's metadata holds the format's version and a header. What header and notes mean is up to
`racer.recording.schema`. Arrow itself lets most flipped bits through, hence the CRC.
"""

import struct
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, quoted, reason, warn
from racer.physics.channels import CHANNEL_NAMES, CHANNELS

FORMAT_VERSION = 1
LARGEST_BATCH = 256 * 2**20  # bytes, unpacked
DOUBLES = ("t", "x", "y", "distance")  # the other channels are stored in single precision
_DOUBLES = [CHANNEL_NAMES.index(name) for name in DOUBLES]


def as_stored(rows: Numbers) -> Numbers:
    """Return rows of channels rounded as a recording rounds them."""
    with np.errstate(over="ignore"):
        rounded = rows.astype(np.float32).astype(np.float64)
    rounded[:, _DOUBLES] = rows[:, _DOUBLES]
    return rounded


def _crc(start: int, parts: Iterable[Any]) -> int:
    for part in parts:
        start = zlib.crc32(part, start)
    return start


def _schema_crc(schema: Any) -> int:
    described = [(f.name, str(f.type), sorted((f.metadata or {}).items())) for f in schema]
    return zlib.crc32(repr((described, sorted(schema.metadata.items()))).encode())


class ContainerWriter:
    """Each batch is flushed whole, so a file that is cut short still holds all before the cut."""

    def __init__(self, file: BinaryIO, header: bytes) -> None:
        import pyarrow as pa

        types = [pa.float64() if n in _DOUBLES else pa.float32() for n in range(len(CHANNELS))]
        fields = [
            pa.field(c.name, kind, False, {"unit": c.unit, "meaning": c.meaning})
            for c, kind in zip(CHANNELS, types, strict=True)
        ]
        self._schema = pa.schema(fields, {"racer_format": str(FORMAT_VERSION), "header": header})
        self._file, self._types, self._crc = file, types, _schema_crc(self._schema)
        self._stream = pa.ipc.new_stream(file, self._schema)

    def write(self, rows: Numbers, note: bytes, last: bool) -> None:
        import pyarrow as pa

        with np.errstate(over="ignore"):
            columns: list[Any] = list(np.ascontiguousarray(rows.T, np.float32))
        for n in _DOUBLES:
            columns[n] = np.ascontiguousarray(rows[:, n])
        # pa.array() would import pandas, where that is installed.
        arrays = [
            pa.Array.from_buffers(kind, len(rows), [None, pa.py_buffer(column)], null_count=0)
            for kind, column in zip(self._types, columns, strict=True)
        ]
        packed, mark = zlib.compress(note, 3), b"1" if last else b"0"
        # Each CRC starts from the one before, so that a missing batch shows too.
        self._crc = _crc(self._crc, (*columns, packed, mark))
        metadata = {"note": packed, "last": mark, "crc32": str(self._crc)}
        self._stream.write_batch(pa.RecordBatch.from_arrays(arrays, schema=self._schema), metadata)
        if last:
            self._stream.close()
        self._file.flush()


@dataclass(frozen=True)
class Container:
    header: bytes
    rows: Numbers  # in the order of CHANNELS; NaN for a channel that is newer than the file
    notes: list[bytes]
    damage: str | None  # why it ends early, if it does


def read_container(path: Path) -> Container:
    """Read up to any damage, and warn of it."""
    import pyarrow as pa

    unreadable = (pa.ArrowException, OSError, ValueError, KeyError, TypeError, zlib.error)
    try:
        data = pa.py_buffer(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {reason(error)}") from None
    try:
        reader, messages = pa.ipc.open_stream(data), pa.ipc.MessageReader.open_stream(data)
        schema = pa.ipc.read_schema(messages.read_next_message())
        version, header = int(schema.metadata[b"racer_format"]), schema.metadata[b"header"]
        crc, names = _schema_crc(schema), schema.names
        plain = "t" in names and set(schema.types) <= {pa.float32(), pa.float64()}
    except (*unreadable, StopIteration):
        raise InputError(f"{path}: is not a recording, or is damaged at its start") from None
    if version != FORMAT_VERSION:
        raise InputError(f"{path}: is in format {quoted(version)}. A newer Racer may read it")
    if not plain:
        raise InputError(f"{path}: is not a recording: its channels must be `t` and other floats")

    batches, notes = [], []
    damage: str | None = "is cut short"
    while damage:
        try:
            if _is_compressed(messages.read_next_message().metadata.to_pybytes()):
                raise _too_large(path, ", and its channels may not be compressed")
            batch, metadata = reader.read_next_batch_with_custom_metadata()
            columns, note, crc = _checked(path, batch, metadata, crc)
        except InputError:
            raise
        except StopIteration:
            break
        except (*unreadable, struct.error):
            damage = "is damaged or cut short"
            break
        batches.append(columns)
        notes.append(note)
        damage = None if metadata[b"last"] == b"1" else damage
    if not len(rows := _rows(batches, names)):
        raise InputError(f"{path}: {damage or 'ends'} before its first row")
    if damage:
        damage += f" after {rows[-1, 0]:.2f} s"
        warn(f"{path}: {damage}. Only what comes before is read")
    return Container(header, rows, notes, damage)


def _too_large(path: Path, more: str = "") -> InputError:
    most = LARGEST_BATCH // 2**20
    return InputError(f"{path}: one batch of a recording may unpack to at most {most} MB{more}")


def _is_compressed(message: bytes) -> bool:
    """Look in a message's FlatBuffer, since pyarrow would unpack any size before it says."""

    def number(kind: str, place: int) -> int:
        return int(struct.unpack_from(kind, message, place)[0])

    def field(table: int, index: int) -> int:
        """Return where a field stands in its table, or 0 if it is absent."""
        layout, entry = table - number("<i", table), 4 + 2 * index
        return number("<H", layout + entry) if entry < number("<H", layout) else 0

    root = number("<I", 0)
    batch = root + field(root, 2)  # Message.header, in Arrow's Message.fbs
    return bool(field(batch + number("<I", batch), 3))  # RecordBatch.compression


def _checked(path: Path, batch: Any, metadata: Any, crc: int) -> tuple[list[Any], bytes, int]:
    batch.validate(full=True)
    if max(batch.nbytes, 8 * len(CHANNELS) * batch.num_rows) > LARGEST_BATCH:
        raise _too_large(path)
    columns = [
        np.frombuffer(c.buffers()[1] or b"", f"<f{c.type.byte_width}", len(c))
        for c in batch.columns
    ]
    crc = _crc(crc, (*columns, metadata[b"note"], metadata[b"last"]))
    if str(crc).encode() != metadata[b"crc32"]:
        raise ValueError("wrong CRC")
    note = zlib.decompressobj().decompress(metadata[b"note"], LARGEST_BATCH + 1)
    if len(note) > LARGEST_BATCH:
        raise _too_large(path)
    return columns, note, crc


def _rows(batches: list[Any], names: list[str]) -> Numbers:
    places = {n: CHANNEL_NAMES.index(name) for n, name in enumerate(names) if name in CHANNEL_NAMES}
    rows, done = np.full((sum(len(columns[0]) for columns in batches), len(CHANNELS)), np.nan), 0
    for columns in batches:
        block = rows[done : (done := done + len(columns[0]))]
        with np.errstate(invalid="ignore"):  # a signalling NaN
            block[:, list(places.values())] = np.array([columns[n] for n in places]).T
    return rows
