"""Past each limit there is a refusal that names it, within a cap on memory and processor time."""

import json
import sys

import pytest

from tests.support import run_python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

# One process takes all the cases, since starting costs more than any of them. A case that passes
# its caps gets MemoryError or is killed.
CAPPED = """
import contextlib, io, json, resource, sys, time
import pyarrow.ipc, racer.cli.check, racer.cli.run, racer.cli.sweep, racer.cli.main
def cap(kind, most):
    resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))
pages = int(open("/proc/self/statm").read().split()[0])
cap(resource.RLIMIT_AS, pages * resource.getpagesize() + 2**30)
for words in json.load(open("cases.json")):
    cap(resource.RLIMIT_CPU, int(time.process_time()) + 20)
    with contextlib.redirect_stderr(io.StringIO()) as said:
        status = racer.cli.main.main(words)
    print(json.dumps([status, said.getvalue()[:2000]]), flush=True)
"""


def sparse(size):
    def write(path):
        with path.open("wb") as file:
            file.truncate(size)

    return write


def chain_of_files(path):
    for n in range(70):
        path.with_name(f"{n}.toml").write_text(f'extends = "{n + 1}.toml"')
    path.write_text('extends = "0.toml"\nbody.mass = 1000')


def swelling_note(path):
    """A recording of 1 MB, whose journal unpacks to 300 MB."""
    import numpy as np

    from racer.physics.channels import CHANNELS
    from racer.telemetry.container import ContainerWriter

    with path.open("wb") as file:
        ContainerWriter(file, b"{}").write(np.zeros((1, len(CHANNELS))), bytes(300 * 2**20), True)


def swelling_batch(path):
    """A recording whose channels are compressed, and unpack to 1.3 GB."""
    import pyarrow as pa

    zeros = pa.repeat(0.0, 2**21)
    table = pa.table([zeros] * 80, ["t", *map(str, range(79))])
    table = table.replace_schema_metadata({"racer_format": "1", "header": "{}"})
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_stream(str(path), table.schema, options=options) as stream:
        stream.write_table(table)


MORE = 1_000_001
ALIASES = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(12))
MODEL = "model: many\nsolver: {type: HHT, end_time: 1, step: 0.001}\nbodies:\n"
BODY = "  b{}: {{mass: 1, inertia: [1, 1, 1], position: [0, 0, 0]}}\n"
FILES = {  # each is given to `racer check`
    **{
        f"large.{kind}": (sparse(2**36), "at most 64 MB")
        for kind in ("toml", "tir", "ini", "geojson", "yaml")
    },
    "large.csv": (sparse(2**36), "a line may have at most 1,000,000 characters"),
    "large.crg": (sparse(2**31 + 1), "at most 2 GB"),
    "brackets.toml": (lambda: "a = " + "[" * MORE, "at most 64 deep"),
    "tables.toml": (lambda: "[" + "a." * 100_000 + "a]", "at most 64 deep"),
    "keys.toml": (lambda: "a." * 100_000 + "a = 1", "at most 64 deep"),
    "blocks.ini": (lambda: "a {\n" * MORE, "at most 64 deep"),
    "brackets.geojson": (lambda: "[" * MORE, "at most 64 deep"),
    "brackets.yaml": (lambda: "a: " + "[" * MORE, "at most 64 deep"),
    "extends.toml": (chain_of_files, "at most 64 deep"),
    "nested.toml": (lambda: f'cones = [[0, "={"(" * 9000}"]]', "at most 64 deep"),
    "formula.toml": (lambda: f'cones = [[0, "={"1+" * MORE}1"]]', "at most 10,000 characters"),
    "aliases.yaml": (lambda: "a0: &a0 [1]\n" + ALIASES, "1,000,000"),
    "bodies.yaml": (lambda: MODEL + "".join(map(BODY.format, range(201))), "at most 200 bodies"),
    "long.csv": (lambda: "x,y\n0,0\n9e6,0\n9e6,9e6\n0,9e6\n", "at most 300 km"),
    "long.toml": (
        lambda: "circuit.points = [[0,0,0,9,0], [9e6,0,0,9,0], [9e6,9e6,0,9,0], [0,9e6,0,9,0]]",
        "at most 300 km",
    ),
    "long.geojson": (
        lambda: '{"type": "LineString", "coordinates": [[0, 0], [9, 0], [9, 9], [0, 9]]}',
        "at most 300 km",
    ),
    "points.csv": (lambda: "x,y\n" + "1,2\n" * 15 * MORE, "at most 1,000,000 points"),
    "points.toml": (lambda: f"circuit.points = [{'[],' * MORE}]", "at most 1,000,000 entries"),
    "points.geojson": (
        lambda: f'{{"type": "LineString", "coordinates": [{"[1,2]," * MORE}[1,2]]}}',
        "at most 1,000,000 points",
    ),
    "note.racer": (swelling_note, "at most 256 MB"),
    "batch.racer": (swelling_batch, "at most 256 MB"),
    # Within the limits, but once slow to refuse.
    "digits.tir": (lambda: f"FITTYP = {'1' * MORE}x", "not a finite number"),
    "digits.csv": (lambda: f"t,steer\n0,{'1' * 100_000}x", "not a finite number"),
    "wide.csv": (lambda: ("x" + ",x" * 40_000 + "\n") * 100, "at most 5,000 columns"),
}
COMMANDS = {
    "run braking --duration 86401": "at most 24 hours",
    "run late.csv": "at most 24 hours",
    "sweep braking --vary speed=1:9:1001 --vary duration=1:9:1000": "at most 1,000,000 runs",
    "sweep braking --vary speed=1:9:1e12": "at most 1,000,000 runs",
    "sweep braking --vary speed=1:9 --samples 1000000000000": "at most 1,000,000 runs",
}
CASES = {f"check {name}": complaint for name, (_, complaint) in FILES.items()} | COMMANDS


def test_each_limit_is_refused_by_name(tmp_path):
    for name, (make, _) in FILES.items():
        if make.__name__ == "<lambda>":
            (tmp_path / name).write_text(make())
        else:
            make(tmp_path / name)
    (tmp_path / "late.csv").write_text("t,steer\n0,0\n1e9,0\n")
    (tmp_path / "cases.json").write_text(json.dumps([case.split() for case in CASES]))
    result = run_python("-c", CAPPED, cwd=tmp_path)
    for path in tmp_path.glob("*.*"):
        path.unlink()
    outcomes = dict(zip(CASES, map(json.loads, result.stdout.splitlines()), strict=False))
    assert len(outcomes) == len(CASES), f"{[*CASES][len(outcomes)]}: {result.stderr[-2000:]}"
    wrong = {
        case: said
        for case, (status, said) in outcomes.items()
        if status != 2 or CASES[case] not in said
    }
    assert not wrong
