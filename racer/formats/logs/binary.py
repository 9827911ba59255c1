"""Logs in binary: MoTeC's .ld, ASAM MDF and Parquet."""

import gc
import logging
import shutil
import struct
import sys
import tempfile
from pathlib import Path

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, quoted, reason
from racer.formats.logs.signals import MOST_CHANNELS, Signal, Signals, check_size, on_one_clock
from racer.formats.units import UNITS, factor

# The next record, the samples and their count; their kind, size and rate [Hz]; shift, multiplier,
# divisor and decimals; the name and the unit.
_LD_CHANNEL = struct.Struct("<4x3I2x3H4h32s8s12s")
_LD_MARK = struct.pack("<I", 0x40)
_LD_KINDS = {0: "i", 3: "i", 5: "i", 6: "i", 7: "f", 8: "f"}


def _ld_text(field: bytes) -> str:
    return field.partition(b"\0")[0].decode("latin-1").strip()


def read_motec(path: Path) -> Signals:
    """Its channels are a linked list, which begins at the place given in bytes 8 to 11."""
    timed, doubts, seen, total = [], [], set[int](), 0
    clocks: dict[tuple[int, int], Numbers] = {}
    with path.open("rb") as file:
        if (head := file.read(12))[:4] != _LD_MARK:
            raise InputError(f"{path}: does not begin as a MoTeC .ld file does")
        place, size = int.from_bytes(head[8:], "little"), path.stat().st_size
        while place:
            if place in seen or place + _LD_CHANNEL.size > size or len(seen) > MOST_CHANNELS:
                raise InputError(f"{path}: its list of channels is damaged at byte {place}")
            seen.add(file.seek(place))
            place, start, count, kind, width, rate, shift, times, over, decimals, *words = (
                _LD_CHANNEL.unpack(file.read(_LD_CHANNEL.size))
            )
            name, short, unit = map(_ld_text, words)
            if kind not in _LD_KINDS or width not in (2, 4, 8) or not rate or abs(decimals) > 30:
                doubts.append(f"{quoted(name)} is stored in a way that is not known")
                continue
            if start + count * width > size:
                count = max(size - start, 0) // width
                doubts.append(f"{quoted(name)} is cut short, at {count / rate:g} s")
            check_size(path, total := total + count, 1)
            file.seek(start)
            raw = np.frombuffer(file.read(count * width), f"<{_LD_KINDS[kind]}{width}")
            with np.errstate(all="ignore"):
                values = (raw.astype(float) / (over or 1) * 10.0**-decimals + shift) * (times or 1)
            if (count, rate) not in clocks:
                clocks[count, rate] = np.arange(count) / rate
            # Some writers put the unit where others have the short name.
            timed.append((clocks[count, rate], Signal(name, unit or _if_unit(short), values)))
    found = on_one_clock(path, timed)
    found.doubts += doubts
    return found


def _if_unit(word: str) -> str:
    return word if any(factor(word, unit) for unit in UNITS) else ""


def read_mdf(path: Path) -> Signals:
    try:
        from asammdf import MDF
    except ImportError:
        raise InputError(f'{path}: MDF needs the mdf extra: pip install ".[mdf]"') from None
    timed, frames, clock = [], 0, np.zeros(0)
    logging.getLogger("asammdf").disabled = True  # its errors reach us as exceptions too
    try:
        with tempfile.TemporaryFile() as copy, path.open("rb") as file:
            shutil.copyfileobj(file, copy)  # the library finishes an unfinished file in place
            with MDF(copy, process_bus_logging=False) as measurement:
                sizes = [(g.channel_group.cycles_nr, len(g.channels)) for g in measurement.groups]
                check_size(path, sum(rows * count for rows, count in sizes), 1)
                for signal in measurement.iter_channels(copy_master=False):
                    if signal.name.startswith(("CAN_", "LIN_")):
                        frames += len(signal) * signal.name.endswith("Frame")
                    elif signal.samples.ndim == 1 and signal.samples.dtype.kind in "iufb":
                        if not np.array_equal(signal.timestamps, clock):
                            clock = signal.timestamps.astype(float)
                        values = signal.samples.astype(float)
                        timed.append((clock, Signal(signal.name, signal.unit, values)))
    except InputError:
        raise
    except Exception as error:  # the library raises many kinds on a damaged file
        hook, sys.unraisablehook = sys.unraisablehook, lambda _: None
        error.__traceback__ = None
        gc.collect()  # and once more as it drops what it had half opened
        sys.unraisablehook = hook
        raise InputError(f"{path}: cannot be read as MDF: {reason(error)}") from None
    if frames and not any(len(own) for own, _ in timed):
        raise InputError(
            f"{path}: holds only raw bus frames ({frames:,}). Decode them with the car's DBC file "
            "first, as asammdf's extract_bus_logging does"
        )
    return on_one_clock(path, timed)


def read_parquet(path: Path) -> Signals:
    import pyarrow as pa
    from pyarrow import parquet, types

    signals = []
    try:
        with parquet.ParquetFile(path) as file:
            check_size(path, file.metadata.num_rows, file.metadata.num_columns)
            for field in file.schema_arrow:
                kind, unit = field.type, (field.metadata or {}).get(b"unit", b"").decode("latin-1")
                is_time = types.is_timestamp(kind) or types.is_duration(kind)
                if is_time or types.is_integer(kind) or types.is_floating(kind):
                    values = file.read([field.name]).column(0)
                    values = values.cast(pa.int64()) if is_time else values
                    values = np.array(values.cast(pa.float64(), safe=False).to_numpy())
                    signals.append(Signal(field.name, kind.unit if is_time else unit, values))
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise InputError(f"{path}: cannot be read as Parquet: {reason(error)}") from None
    return Signals(path, signals)
