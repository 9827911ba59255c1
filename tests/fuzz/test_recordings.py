"""Well-formed recordings, with good CRCs and wrong values, give a result or InputError.

Run with NUMBA_BOUNDSCHECK=1, an index that a file pushes out of range raises IndexError.
"""

import contextlib
import io
import math
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import racer
from racer.driver import paths
from racer.driver.pilot import Pilot
from racer.lab.verification import check
from racer.recording.reader import Recording
from racer.telemetry.container import ContainerWriter, read_container
from tests.race.racing import bristly_rival
from tests.samples import SAMPLES
from tests.support import in_haste

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::racer.InputWarning")

TRAP = "a file that is never to be opened.toml"
WHOLE = [-(2**63), -(10**9), -2, -1, 0, 1, 2, 3, 7, 64, 10**4, 10**9, 2**63 - 1]
REAL = [math.nan, math.inf, -math.inf, -1e99, -1e9, -1.0, 0.0, 1e-300, 0.5, 1e4, 1e9, 1e99]
OTHER = [None, True, "", "jump", "apply", "recover", "brush", TRAP, b"", [], [0], [[]], {}]


class Drive(NamedTuple):
    header: bytes
    rows: np.ndarray
    note: bytes

    def __repr__(self):
        return "a drive"


def record(folder, track):
    """Use every kind of entry and table, in a tenth of a second."""
    sim = racer.Simulation(track=track, tire_model="brush", settings={"tire.brush.rows": 8})
    sim.reset(10)
    sim.step(Pilot(sim.build).plan(paths.straight(sim.road.start)[:9], 10), 30)
    sim.apply({"tire_model": "mf52"})
    sim.run({"t": [0, 0.03], "steer": [0, 0.1], "gear": [1, 2], "brake_torque_fl": 9})
    sim.recover()
    sim.run(racer.Controls(throttle=1), 0.04).save(folder / "good.racer")
    container = read_container(folder / "good.racer")
    return Drive(container.header, container.rows, *container.notes)


def record_both(folder):
    (folder / "track.toml").write_text(SAMPLES["track.toml"], "utf-8")
    across = np.linspace(-3, 3, 5)
    pytest.importorskip("pycrg").write(
        folder / "road.crg", np.outer(np.arange(41) % 2, across) / 300, 1.0, across
    )
    return [record(folder, folder / name) for name in ("track.toml", "road.crg")]


@pytest.fixture(scope="module")
def drives(tmp_path_factory):
    return record_both(tmp_path_factory.mktemp("drives"))


def is_array(value):
    is_three = isinstance(value, list) and len(value) == 3
    return is_three and isinstance(value[0], str) and isinstance(value[2], bytes)


def places_in(holder):
    """Yield (holder, key) for every value of a decoded note, at any depth."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list) and not is_array(value):
            yield from places_in(value)


def by_kind(note):
    """Group the places, so that the few that are indices are tried as often as the rest."""
    groups = {"i": [], "f": [], "other": []}
    for holder, key in places_in(note):
        kind = holder[key][0] if is_array(holder[key]) else "other"
        groups[kind if kind in ("i", "f") else "other"].append((holder, key))
    return groups


def spoil(holder, key, choice, element):
    """Put an odd value in one element of an array, in all of them, or in place of anything else."""
    value = holder[key]
    if is_array(value) and element is not False:
        array, odd = (
            np.frombuffer(value[2], f"<{value[0]}8").copy(),
            WHOLE if value[0] == "i" else REAL,
        )
        array[... if element is None or not len(array) else element % len(array)] = odd[
            choice % len(odd)
        ]
        value[2] = array.tobytes()
    elif isinstance(value, bytes) and value and not len(value) % 8:
        array = np.frombuffer(value, "<f8").copy()
        array[(element or 0) % len(array)] = REAL[choice % len(REAL)]
        holder[key] = array.tobytes()
    else:
        odd = [*WHOLE, *REAL, *OTHER]
        holder[key] = odd[choice % len(odd)]


def write(path, drive, note, rows=None):
    with path.open("wb") as file:
        rows = drive.rows if rows is None else rows
        ContainerWriter(file, drive.header).write(rows, msgspec.msgpack.encode(note), True)
    return path


def use(path):
    """Do all that the commands do with a recording."""
    recording = Recording(path)
    if recording.checkpoints[-1].step > 10**4:  # a long drive is no fault, but takes its time
        return
    check(recording, exact=True)
    for attempt in (
        lambda: check(recording, {"car.body.mass": 1200}),
        lambda: recording.take_over(0.08).step(racer.Controls(), 5),
        lambda: racer.compare(path, b={"method": 3}, mode="slip"),
    ):
        with contextlib.suppress(racer.InputError):
            attempt()


def test_the_good_recordings_pass(drives, tmp_path):
    for drive in drives:
        note = msgspec.msgpack.decode(drive.note)
        assert all(len(places) > 30 for places in by_kind(note).values())
        use(path := write(tmp_path / "good.racer", drive, note))
        racer.verify(path, exact=True)


spread = st.integers(0, 2**16 - 1).map(lambda n: n * 40503 % 2**16)  # as small is likely
faults = st.tuples(spread, spread, st.sampled_from([None, None, False]) | spread)


@pytest.mark.parametrize("kind", ["i", "f", "other"])
@given(st.integers(0, 1), st.lists(faults, min_size=1, max_size=2))
def test_any_values_in_the_journal(drives, tmp_path, watchdog, kind, which, changes):
    def watched(file, *arguments, **more):
        assert Path(str(file)).name != TRAP
        return really_open(file, *arguments, **more)

    watchdog()
    note, really_open = msgspec.msgpack.decode(drives[which].note), io.open
    places = by_kind(note)[kind]
    for place, choice, element in changes:
        spoil(*places[place % len(places)], choice, element)
    (tmp_path / TRAP).touch()
    with contextlib.chdir(tmp_path), pytest.MonkeyPatch.context() as patch:
        patch.setattr(io, "open", watched)
        with contextlib.suppress(racer.InputError):
            use(write(tmp_path / "odd.racer", drives[which], note))


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    sim = racer.Simulation(
        track="club", settings={"race.rivals": [bristly_rival(tmp_path_factory.mktemp("tire")), {}]}
    )
    with in_haste():
        plan, path = racer.start_race(sim, 2, 1), tmp_path_factory.mktemp("race") / "race.racer"
    sim.run(plan, 0.1).save(path)
    container = read_container(path)
    return Drive(container.header, container.rows, *container.notes)


@pytest.mark.parametrize("kind", ["i", "f", "other"])
@given(faults)
def test_any_values_in_a_race(race, tmp_path, watchdog, kind, change):
    watchdog()
    note = msgspec.msgpack.decode(race.note)
    (grid,) = (part for part in note["shared"].values() if part["type"] == "grid")
    field = {name: v for name, v in note["entries"][0][4].items() if name.startswith("field.")}
    places = by_kind([grid, field, note["opponents"]])[kind]
    spoil(*places[change[0] % len(places)], *change[1:])
    note["entries"][0][4] |= field
    with contextlib.suppress(racer.InputError):
        use(path := write(tmp_path / "odd.racer", race, note))
        Recording(path).log_of(3)
        Recording(path).take_over(0).results()


@given(spread, st.sampled_from([0, 0, 1, 2]) | spread, st.sampled_from(REAL))
def test_any_values_in_the_channels(drives, tmp_path, watchdog, row, channel, value):
    watchdog()
    drive, rows = drives[1], drives[1].rows.copy()
    rows[row % len(rows), channel % rows.shape[1]] = value
    with contextlib.suppress(racer.InputError):
        use(write(tmp_path / "odd.racer", drive, msgspec.msgpack.decode(drive.note), rows))


def test_a_code_that_stands_for_nothing_is_refused(drives, tmp_path):
    log = racer.Log(drives[0].rows.copy())
    log["last_lap_fault"][-1] = 9
    path = write(
        tmp_path / "odd.racer", drives[0], msgspec.msgpack.decode(drives[0].note), log.rows
    )
    with pytest.raises(racer.InputError, match="last_lap_fault is out of range"):
        Recording(path)
