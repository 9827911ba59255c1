"""A fit's time, and a long log's. Run: python -m tests.benchmarks.measured (not Windows)"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

import racer
from tests.benchmarks.scale import cost
from tests.formats.loggers import figure_of_eight, write_ld
from tests.lab.measured.real_cars import FERRARI, FERRARI_LOG, real_log
from tests.support import SHARED_DATA, write_toml


def an_hour(folder):
    """Return files of 100 channels at 100 Hz."""
    drive, rng = figure_of_eight(90, 100), np.random.default_rng(0)
    drive |= {f"sensor {n}": rng.normal(0, 30, len(drive["t"])) for n in range(100 - len(drive))}
    table = pa.table(
        {name: values.round(4 + 5 * name.endswith("tude")) for name, values in drive.items()}
    )
    table = (
        table.drop_columns(["latitude", "longitude"])
        .append_column("a", table["ax"])
        .append_column("b", table["ay"])
    )
    csv.write_csv(table, folder / "hour.csv")
    parquet.write_table(table, folder / "hour.parquet")
    channels = [
        (n, "", 100, table[n].to_numpy().astype("<f4"), (0, 1, 1, 0))
        for n in table.column_names[1:]
    ]
    return folder / "hour.csv", folder / "hour.parquet", write_ld(folder / "hour.ld", channels)


if __name__ == "__main__":
    racer.run("braking")
    with tempfile.TemporaryDirectory() as temporary:
        _, idle = cost(["list"])
        for path in an_hour(Path(temporary)):
            seconds, peak = cost(["check", path])
            size, held = path.stat().st_size / 2**20, 100 * 360_000 * 8 / 2**20
            print(f"{path.name:14}{size:4.0f} MB: {seconds:4.1f} s of CPU, and in memory", end=" ")
            print(f"{(peak - idle) / held:.1f} times its numbers")
        if (SHARED_DATA / "logs" / FERRARI_LOG).exists():
            log, car = real_log(FERRARI_LOG), write_toml(Path(temporary) / "guess.toml", FERRARI)
            for duration in (170, None):
                began = time.perf_counter()
                racer.fit(log, car=car, duration=duration)
                print(
                    f"The Ferrari, {duration or 254} s of it: {time.perf_counter() - began:.1f} s"
                )
