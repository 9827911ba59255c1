"""Whatever a file holds, it gives a result or InputError: no other exception, hang or crash."""

import contextlib
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import racer
from racer.config.car import Car
from racer.config.document import dotted
from racer.config.schema import all_keys, type_of
from racer.config.settings import Settings
from racer.config.tire import TireDescription
from racer.config.track import Track
from racer.formats.measurements import read_measurements
from racer.formats.sources import Sources
from racer.formats.toml import parse_assignment
from tests.samples import SAMPLES, write_samples

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::racer.InputWarning")

NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")
TOKEN = re.compile(rf"{NUMBER.pattern}|\w+|.", re.DOTALL)
ODD_NUMBERS = ["0", "-0.0", "-1", "1", "0.5", "3", "64", "1e3", "1e-9", "1e9", "-1e9", "5e-324"]
ODD_NUMBERS += ["1e99", "1e308", "1e999", "nan", "inf", "9" * 5000, "1,5", "1.000", "0x10", "２"]
ODD_VALUES = [*ODD_NUMBERS, "true", "[]", "{}", "[[]]", "[0, 0]", "[[0, 0], [0, 0]]", '""', "{a=1}"]
ODD_VALUES += ['"=1/0"', '"=x"', '"\\u0000"', '"."', '"~/"', "1979-05-27", "[1, 'a']", "null"]
ODD_TOKENS = [*ODD_VALUES, *"\n\t ,;=~#$!.\"'[]{}()\\/\0\x1a\ufeffé°", "extends", "[" * 99]

places = st.integers(0, 2**16 - 1).map(lambda n: n * 40503 % 2**16)  # spread, as small is likely
edits = st.lists(
    st.tuples(st.just("number"), places, st.sampled_from(ODD_NUMBERS))
    | st.tuples(st.just("number"), places, st.floats(-200, 200).map(repr))
    | st.tuples(st.sampled_from(["swap", "insert"]), places, st.sampled_from(ODD_TOKENS))
    | st.tuples(st.sampled_from(["borrow", "drop", "repeat", "cut"]), places, places)
    | st.tuples(st.just("bytes"), places, st.binary(max_size=4)),
    min_size=1,
    max_size=4,
)


def damaged(text, changes):
    text = re.sub(r"(?m)(^|  )#.*", "", text)  # an edit to a comment would show nothing
    for kind, place, given_ in changes:
        tokens, lines = TOKEN.findall(text) or [""], text.splitlines(keepends=True) or [""]
        n, line = place % len(tokens), place % len(lines)
        numbers = [n for n, token in enumerate(tokens) if NUMBER.fullmatch(token)] or [0]
        match kind:
            case "number":
                tokens[numbers[place % len(numbers)]] = given_
            case "swap" | "insert":
                tokens[n : n + (kind == "swap")] = [given_]
            case "borrow":
                tokens[n] = tokens[given_ % len(tokens)]
            case "drop":
                tokens = lines[:line] + lines[line + 1 + given_ % 5 :]
            case "repeat":
                tokens = lines[: line + 1 + given_ % 5] + lines[line:]
            case "cut":
                del tokens[n:]
            case "bytes":
                tokens[n] = given_.decode("ascii", "surrogateescape")
        text = "".join(tokens)
    return text.encode("utf-8", "surrogateescape")


def drive(sources):
    """Build and drive a setup, but for a circuit so long that it would take seconds to lay."""
    circuit = sources.resolve().track.circuit
    if not circuit or np.ptp(circuit.line, axis=0)[:2].max() < 1000:
        racer.Simulation(config=sources).run(racer.Controls(throttle=1, steer=0.3), 0.02)


def use(path):
    if path.name == "controls.csv":
        racer.run(path, duration=0.2, track="flat")
    elif path.name == "rig.csv":
        read_measurements(path, filters=["P > 1"])
    elif path.stem == "racer":
        drive(Sources.read([path]).changed({"track": "flat"}))
    elif path.stem in ("car", "torque"):
        drive(Sources.chosen(path if path.stem == "car" else path.parent, "flat"))
    elif path.stem in ("tire", "my"):
        racer.Tire.load(path).forces(4000, 0.1, 0.1)
        drive(Sources.chosen(tire=path, track="flat"))
    else:
        drive(Sources.chosen(track=path))


@pytest.mark.parametrize("name", SAMPLES)
def test_the_undamaged_file_is_good(tmp_path, name):
    write_samples(tmp_path)
    (tmp_path / name).write_bytes(damaged(SAMPLES[name], []))
    use(tmp_path / name)


@pytest.mark.parametrize("name", SAMPLES)
@given(edits)
def test_any_damage_to_a_file(tmp_path, watchdog, name, changes):
    watchdog()
    if not (tmp_path / name).exists():
        write_samples(tmp_path)
    (tmp_path / name).write_bytes(damaged(SAMPLES[name], changes))
    with contextlib.suppress(racer.InputError):
        use(tmp_path / name)


SCHEMAS = {(): Settings, ("car",): Car, ("tire",): TireDescription, ("track",): Track}
KEYS = [
    "tire.LMUY",
    "tire.PKY2",
    "tire.mf52",
    "tire.a0",
    "car.parameters.k",
    "car.body.mass.x",
    ".",
]
KEYS += dict.fromkeys(
    dotted((*prefix, *key)[:length])
    for prefix, schema in SCHEMAS.items()
    for key, _ in all_keys(type_of(schema))
    for length in (1, 2, 3, 4)
)


@given(st.lists(st.tuples(st.sampled_from(KEYS), st.sampled_from(ODD_VALUES)), max_size=2))
def test_any_value_for_any_key(watchdog, settings):
    watchdog()
    with contextlib.suppress(racer.InputError):
        changes = dict(parse_assignment(f"{key}={value}") for key, value in settings)
        drive(Sources.chosen(track="flat").changed(changes))
