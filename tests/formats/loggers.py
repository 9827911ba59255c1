"""A made-up drive that obeys the kinematics, in the layouts of loggers' files."""

import struct

import numpy as np
import pytest

DEGREES, G = 180 / np.pi, 9.80665


def figure_of_eight(laps=3.3, rate=20):
    """Return channels in SI. A lap takes 40 s."""
    t = np.arange(0, 40 * laps, 1 / rate)
    turn = 2 * np.pi * t / 40 + 0.4
    place = 150 * np.sin(turn) + 60j * np.sin(2 * turn)
    velocity = np.gradient(place, t, edge_order=2)
    speed, yaw = abs(velocity), np.unwrap(np.angle(velocity))
    yaw_rate = np.gradient(yaw, t)
    return {
        **{"t": t, "x": place.real, "y": place.imag, "speed": speed, "yaw": yaw},
        **{"yaw_rate": yaw_rate, "ay": speed * yaw_rate, "ax": np.gradient(speed, t)},
        "steer_angle": 2.6 * yaw_rate / speed + 0.002 * speed * yaw_rate,
        "latitude": (45 + place.imag / 111_132) / DEGREES,
        "longitude": (-7 + place.real / 78_847) / DEGREES,
    }


def write_csv(path, columns, delimiter=",", above="", under=""):
    rows = np.column_stack([*columns.values()])
    body = "".join(delimiter.join(f"{value:.10g}" for value in row) + "\n" for row in rows)
    path.write_text(above + delimiter.join(columns) + "\n" + under + body, "utf-8")
    return path


def as_motec_has_it(drive):
    """Return (name, unit, values). Its lateral channels are positive to the right."""
    return [
        ("Ground Speed", "km/h", 3.6 * drive["speed"]),
        ("Steered Angle", "deg", -14 * DEGREES * drive["steer_angle"]),
        ("G Force Lat", "G", -drive["ay"] / G),
        ("G Force Long", "G", drive["ax"] / G),
        ("Chassis Yaw Rate", "deg/s", DEGREES * drive["yaw_rate"]),
        ("GPS Latitude", "deg", DEGREES * drive["latitude"]),
        ("GPS Longitude", "deg", DEGREES * drive["longitude"]),
        ("Oil Temp", "C", 90 + drive["t"] / 10),
    ]


def write_motec_csv(path, drive):
    names, units, values = zip(("Time", "s", drive["t"]), *as_motec_has_it(drive), strict=True)
    head = [("Format", "MoTeC CSV File", "", "", "Workbook", ""), ("Log Time", "1:34:00 PM")]
    head += [("Beacon Markers", "10.000 50.000 90.000"), (), (), names, units, (), ()]
    rows = [*head, *([f"{v:.9f}" for v in row] for row in zip(*values, strict=True))]
    path.write_text("".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows))
    return path


def write_ld(path, channels):
    """Each is (name, unit, rate, samples, (shift, multiplier, divisor, decimals))."""
    size, first = 124, 64
    records, samples, place = b"", b"", first + size * len(channels)
    for n, (name, unit, rate, raw, scaling) in enumerate(channels):
        links = (
            0,
            (first + size * (n + 1)) * (n + 1 < len(channels)),
            place + len(samples),
            len(raw),
        )
        kind = n, 7 if raw.dtype.kind == "f" else 3, raw.itemsize, rate
        words = name.encode(), b"", unit.encode()
        records += struct.pack("<4I4H4h32s8s12s40x", *links, *kind, *scaling, *words)
        samples += raw.tobytes()
    path.write_bytes(struct.pack("<3I", 0x40, 0, first).ljust(first, b"\0") + records + samples)
    return path


def write_motec_ld(path, drive):
    channels = [
        (name, unit, 20, np.round(values * 1e7).astype("<i4"), (0, 1, 1, 7))
        if name.startswith("GPS")
        else (name, unit, 20, values.astype("<f4"), (0, 1, 1, 0))
        for name, unit, values in as_motec_has_it(drive)
    ]
    return write_ld(path, channels)


def write_vbo(path, drive):
    """It begins a minute before midnight."""
    clock = (86340 + drive["t"]) % 86400
    columns = {
        "time": clock // 3600 * 1e4 + clock // 60 % 60 * 100 + clock % 60,
        "lat": 60 * DEGREES * drive["latitude"],
        "long": -60 * DEGREES * drive["longitude"],
        "velocity": 3.6 * drive["speed"],
        "heading": (90 - DEGREES * drive["yaw"]) % 360,
        **{"Latacc": -drive["ay"] / G, "Longacc": drive["ax"] / G},
        "YawRate": DEGREES * drive["yaw_rate"],
    }
    above = "File created on 01/03/2016\n\n[comments]\nnone\n\n[column names]\n"
    return write_csv(path, columns, " ", above, "\n[data]\n")


def write_parquet(path, drive):
    import pyarrow as pa
    from pyarrow import parquet

    columns = {f"{name} [{unit}]": values for name, unit, values in as_motec_has_it(drive)}
    stamps = (1.7e12 + 1000 * drive["t"]).round().astype("int64").astype("datetime64[ms]")
    parquet.write_table(
        pa.table({"timestamp": stamps, "driver": ["a"] * len(stamps)} | columns), path
    )
    return path


def write_mdf(path, drive):
    asammdf = pytest.importorskip("asammdf")
    MDF, Signal = asammdf.MDF, asammdf.Signal

    with MDF(version="4.10") as file:
        for name, unit, values in as_motec_has_it(drive):
            every = 10 if name == "Oil Temp" else 1
            file.append([Signal(values[::every], drive["t"][::every], unit, name)])
        file.save(path, overwrite=True)
    return path


WRITERS = {
    "motec.csv": write_motec_csv,
    "motec.ld": write_motec_ld,
    "box.vbo": write_vbo,
    "table.parquet": write_parquet,
    "bus.mf4": write_mdf,
}
