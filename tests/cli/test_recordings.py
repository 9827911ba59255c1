import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pyarrow import parquet

from racer import Log
from racer.physics.channels import CHANNELS


@pytest.fixture(autouse=True)
def _left_turn_and_stop(racer):
    Path("in.csv").write_text("t,steer,brake\n0,0,0\n1,0.1,0\n3,0.1,0\n3.2,0,0.6\n8,0,0.6\n")
    racer("run", "in.csv", "--track", "flat", "--speed", 18, "--out", "drive.racer")


def test_verify_passes_fails_plots_and_updates(racer):
    Path("car.toml").write_text('extends = "roadster"\nbody.mass = 1101')
    assert "passed exactly" in racer("verify", "drive.racer", "--exact", "--car", "roadster").out
    result = racer(
        "verify", "drive.racer", "--car", "car.toml", "--plot", "gap.svg", "--json", status=1
    )
    found = result.json["files"][0]["first_divergence"]
    assert found["t"] == 0.01 and abs(found["b"] - found["a"]) > found["tolerance"]
    assert found["channel"] in Path("gap.svg").read_text("utf-8")
    looser = racer(
        "verify",
        "drive.racer",
        "--car",
        "car.toml",
        f"--tolerance={found['channel'][:-3]}=inf",
        status=1,
    )
    assert "FAILED" in looser.out and found["channel"] not in looser.out
    racer("verify", "drive.racer", "--car", "car.toml", "--update")
    racer("verify", "drive.racer", "--car", "car.toml", "--exact")
    racer("verify", "drive.racer", "--set", "car.body.mass=1090", status=1)
    assert racer("check", "drive.racer", "--json").json["files"][0]["kind"] == "recording"


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("verify in.csv", "is not a recording"),
        ("verify nothing.racer", "no such file"),
        ("verify drive.racer --tolerance yawrate=1", "Did you mean 'yaw_rate'"),
        ("verify drive.racer --tolerance x=-1", "at least 0"),
        ("verify drive.racer --exact --update", "not allowed with"),
        ("verify drive.racer --set physics.step=0.002", "cannot change"),
        ("export drive.racer --out drive.racer", "also an input"),
        ("export drive.racer --out drive.xlsx", "must end in"),
        ("run drive.racer", "is a recording"),
    ],
)
def test_bad_input(racer, words, complaint):
    before = Path("drive.racer").read_bytes()
    assert complaint in racer(*words.split(), status=2).err
    assert Path("drive.racer").read_bytes() == before


def read_csv():
    columns = json.loads(Path("out.csv-metadata.json").read_text("utf-8"))["tableSchema"]["columns"]
    return pd.read_csv("out.csv"), {
        c["name"]: (c["schema:unitText"], c["dc:description"]) for c in columns
    }


def read_parquet():
    notes = {
        f.name: (f.metadata[b"unit"].decode(), f.metadata[b"meaning"].decode())
        for f in parquet.read_schema("out.parquet")
    }
    return pd.read_parquet("out.parquet"), notes


def read_mf4():
    with pytest.importorskip("asammdf").MDF("out.mf4") as file:
        notes = {signal.name: (signal.unit, signal.comment) for signal in file.iter_channels()}
        return file.to_dataframe().reset_index(names="t"), notes | {"t": tuple(CHANNELS[0][1:])}


@pytest.mark.parametrize("read", [read_csv, read_parquet, read_mf4])
def test_an_export_reads_in_pandas_with_units_and_the_stated_signs(racer, read):
    racer("export", "drive.racer", "--out", "out." + read.__name__.removeprefix("read_"))
    frame, notes = read()
    assert notes == {channel.name: (channel.unit, channel.meaning) for channel in CHANNELS}
    assert frame[list(notes)].sort_index(axis=1).to_numpy(float) == pytest.approx(
        pd.DataFrame(dict(Log.load("drive.racer"))).sort_index(axis=1).to_numpy(), rel=1e-12
    )
    turning, stopping = frame.iloc[250], frame.iloc[400]
    assert (
        min(turning.yaw_rate, turning.ay, turning.y, turning.roll, turning.fy_fr)
        > 0
        > turning.alpha_fr
    )
    assert max(stopping.ax, stopping.fx_fl, stopping.kappa_fl) < 0 < stopping.pitch
    assert np.trapezoid(frame.speed, frame.t) == pytest.approx(frame.distance.iloc[-1], rel=1e-3)
