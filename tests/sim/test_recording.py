import builtins
import contextlib
import io
import signal
import subprocess
import sys
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import racer
from racer import Controls, InputError, InputWarning, Log, Simulation
from racer.lab.maneuvers import MANEUVERS
from racer.recording import packer, schema
from racer.recording.reader import Recording
from racer.telemetry.container import ContainerWriter, as_stored, read_container
from tests.support import BRIEFLY, ROOT, run_python

TURN = Controls(steer=0.05, throttle=0.6)
CAR = 'extends = "roadster"\n[body]\nmass = {}\n'


@pytest.fixture(scope="module")
def eventful(tmp_path_factory):
    """Record a car edit, a swap, a pause, a rewind, a recovery and a reset; delete the car."""
    folder = tmp_path_factory.mktemp("drive é")
    car, path = folder / "car.toml", folder / "drive.racer"
    car.write_text(CAR.format(1090))
    sim = Simulation(car, "club")
    recorder = sim.record(path)
    for n in range(200):
        sim.step(Controls(steer=0.0002 * n, throttle=1), 10)
    saved = sim.snapshot()
    car.write_text(CAR.format(1200))
    sim.apply({"car": car})
    sim.step(TURN, 503)
    sim.apply({"tire_model": "brush"})
    recorder.flush()
    recorder.flush()
    sim.run({"t": [0, 1], "brake": [0, 0.5]}, rate=7)
    sim.restore(saved)
    sim.step(TURN, 1497)
    sim.recover()
    sim.step(TURN, 500)
    sim.reset(10)
    sim.apply({"tire_model": "pacejka94", "method": 3})
    sim.step(TURN, 1500)
    sim.stop_recording()
    car.unlink()
    return path, sim.state_hash()


def test_it_replays_twice_here_and_in_a_new_process(eventful):
    path, _ = eventful
    log = Log.load(path)
    assert log["t"] == pytest.approx(np.arange(701) / 100)
    for _ in range(2):
        assert np.array_equal(as_stored(racer.verify(path, exact=True).rows)[1:], log.rows[1:])
    result = run_python("-m", "racer", "verify", "--exact", path)
    assert result.returncode == 0 and "passed exactly" in result.stdout


NO_DERIVING = """
import sys, racer, racer.lab.verification, racer.sim.initial_state, racer.tires.rig
def forbidden(*arguments, **more):
    raise SystemExit("something was derived again")
racer.sim.initial_state.placed = racer.tires.rig.Rig.__init__ = forbidden
racer.roads.road.Road.__init__ = forbidden
racer.recording.replay.build = racer.tires.tire.derive = forbidden
racer.verify(sys.argv[1], exact=True)
print([name for name in ("scipy.optimize", "scipy.interpolate") if name in sys.modules])
"""


def test_replay_fits_nothing_and_builds_no_spline(eventful):
    result = run_python("-c", NO_DERIVING, eventful[0])
    assert result.stdout.strip() == "[]", result.stderr


def test_opening_a_recording_touches_no_other_file(eventful, monkeypatch):
    path, opened, really_open = eventful[0], [], io.open
    racer.verify(path)  # so that every module is imported

    def watched(file, *arguments, **more):
        opened.append(Path(file))
        return really_open(file, *arguments, **more)

    monkeypatch.setattr(io, "open", watched)
    monkeypatch.setattr(builtins, "open", watched)
    racer.verify(path, settings={"environment.grip": 1})
    assert opened == [path] and str(path.parent).encode() not in b"".join(
        read_container(path).notes
    )


def test_taking_over_gives_the_state_of_that_moment(eventful):
    path, final_hash = eventful
    recording = Recording(path)
    for t in (6.5, 1.0, 3.2, 0, 4.0):
        sim, row = recording.take_over(t), round(100 * t)
        assert (sim["x"], sim["y"]) == (recording.log["x"][row], recording.log["y"][row])
        assert sim.build.tires[0].model == recording.build_at(t).tires[0].model
    assert recording.take_over(99).state_hash() == final_hash
    sim.apply({"car.body.mass": 1300})
    assert sim.run(TURN, 1)["speed"][-1] > 5


def test_a_saved_log_keeps_its_own_rows_and_the_journal_before_them(tmp_path):
    sim = Simulation(track="flat")
    sim.step(TURN, 1234)
    sim.apply({"method": 3})
    log = sim.run(lambda now: Controls(throttle=0.1 * now["t"]), 7.5, rate=83)
    sim.step(Controls(brake=1), 100)
    log.save(tmp_path / "part.racer")
    assert np.array_equal(Log.load(tmp_path / "part.racer").rows, as_stored(log.rows))
    racer.verify(tmp_path / "part.racer", exact=True)
    with pytest.raises(InputError, match="no journal"):
        Log.load(tmp_path / "part.racer").save(tmp_path / "copy.racer")


@pytest.mark.parametrize("name", MANEUVERS)
@pytest.mark.usefixtures("hasty_driver")
def test_every_maneuver_replays(name, tmp_path):
    log = racer.run(name, car="hatch", **BRIEFLY.get(name, {})).log
    log.save(tmp_path / "run.racer")
    assert racer.verify(tmp_path / "run.racer", exact=True)["x"][-1] == log["x"][-1]


def test_a_car_file_passes_unchanged_and_fails_with_one_percent_more_mass(tmp_path):
    car, path = tmp_path / "car.toml", tmp_path / "drive.racer"
    car.write_text(CAR.format(1090))
    racer.run("step_steer", car=car, settings={"tire.LMUY": 0.9}).log.save(path)
    racer.verify(path, car=car, exact=True)
    car.write_text(CAR.format(1100.9))
    with pytest.raises(AssertionError, match=r"\w+ first differs at t = 0\.010 s, by \+\d+\.\d+ N"):
        racer.verify(path, car=car)
    racer.verify(
        path, car=car, tolerances=dict.fromkeys(Log.load(path), np.inf) | {"yaw_rate": 0.002}
    )


def test_a_change_is_found_when_it_first_matters(eventful):
    with pytest.raises(AssertionError, match=r"first differs at t = 2\.5[1-9]0 s"):
        racer.verify(eventful[0], settings={"car.brakes.torque": 3000})


def test_another_tool_reads_the_channels_with_their_units(eventful):
    table = pa.ipc.open_stream(eventful[0]).read_all()
    assert table.schema.field("speed").metadata[b"unit"] == b"m/s"
    assert (table.schema.field("x").type, table.schema.field("fz_fl").type) == (
        pa.float64(),
        pa.float32(),
    )
    assert np.array_equal(table["speed"].to_numpy(), Log.load(eventful[0])["speed"])


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path, sim = tmp_path_factory.mktemp("small") / "small.racer", Simulation(track="flat")
    sim.record(path)
    for _ in range(30):
        sim.step(TURN, 100)
    sim.stop_recording()
    return path.read_bytes(), Log.load(path).rows


@pytest.mark.filterwarnings("ignore::racer.InputWarning")
@given(st.floats(0, 1, exclude_max=True), st.integers(-1, 7))
def test_a_cut_or_a_flipped_bit_is_never_read_as_data(tmp_path, small, place, bit):
    whole, rows = small
    data, at = bytearray(whole), int(place * (len(whole) - 8))  # the last 8 only mark the end
    if bit < 0:
        del data[at:]
    else:
        data[at] ^= 1 << bit
    (tmp_path / "bad.racer").write_bytes(data)
    with contextlib.suppress(InputError):
        recording = Recording(tmp_path / "bad.racer")
        assert np.array_equal(recording.log.rows, rows[: len(recording.log.rows)])
        assert recording.damage or (bit >= 0 and len(recording.log.rows) == len(rows))  # padding


def test_a_cut_recording_opens_with_a_warning_and_never_passes(tmp_path, small):
    (tmp_path / "cut.racer").write_bytes(small[0][:-20_000])
    with pytest.warns(InputWarning, match="cut short after 2.40 s"):
        assert len(Log.load(tmp_path / "cut.racer").rows) == 241
        with pytest.raises(AssertionError, match="cannot pass"):
            racer.verify(tmp_path / "cut.racer")


KILLED = """
import sys, time, racer
sim = racer.Simulation(track="flat")
sim.record(sys.argv[1])
for _ in range(539):
    sim.step(racer.Controls(throttle=1), 10)
print(flush=True)
time.sleep(600)
"""


def test_a_killed_process_loses_under_a_second(tmp_path):
    command = [sys.executable, "-c", KILLED, tmp_path / "killed.racer"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as process:
        process.stdout.readline()
        process.kill()
    with pytest.warns(InputWarning, match="cut short"):
        assert Log.load(tmp_path / "killed.racer")["t"][-1] > 4.39


@contextlib.contextmanager
def disk_that_holds(size):
    resource = pytest.importorskip("resource", reason="this system cannot limit a file's size")
    limits, handler = (
        resource.getrlimit(resource.RLIMIT_FSIZE),
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_on_a_full_disk_the_drive_goes_on_and_no_file_is_half_overwritten(tmp_path):
    sim, old = Simulation(track="flat"), tmp_path / "old.racer"
    log = sim.run(TURN, 10)
    old.write_text("precious")
    with pytest.warns(InputWarning, match="recording stopped"), disk_that_holds(300_000):
        for suffix in (".racer", ".csv"):
            with pytest.raises(InputError, match="cannot be written"):
                log.save(old.with_suffix(suffix))
        sim.record(tmp_path / "live.racer")
        for _ in range(100):
            sim.step(TURN, 100)
        sim.stop_recording()
    assert sim["t"] == 20 and old.read_text() == "precious"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["live.racer", "old.racer"]
    with pytest.warns(InputWarning, match="cut short"):
        assert Log.load(tmp_path / "live.racer")["t"][-1] > 1


def test_recording_keeps_no_growing_journal(tmp_path):
    sim = Simulation(track="flat")
    sim.record(tmp_path / "long.racer")
    for n in range(500):
        sim.step(Controls(throttle=n / 500), 10)
    assert len(sim.journal) == 1
    sim.stop_recording()


def rewritten(small, folder, edit):
    """Return a well-formed file whose first note was edited, as a careless program might."""
    path = folder / "edited.racer"
    path.write_bytes(small[0])
    container = read_container(path)
    notes = [msgspec.msgpack.decode(note, type=schema.Note) for note in container.notes]
    (setup,) = (part for part in notes[0].shared.values() if isinstance(part, schema.StoredSetup))
    edit(setup, notes)
    with path.open("wb") as file:
        writer = ContainerWriter(file, container.header)
        for note in notes:
            last = note is notes[-1]
            writer.write(container.rows[: None if last else 0], msgspec.msgpack.encode(note), last)
    return path


def put(fields, name, value):
    fields[name].data = np.full(fields[name].shape, value, f"<{fields[name].kind}8").tobytes()


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (lambda setup, notes: put(setup.spec.fields, "gears", 400), "gears is out of range"),
        (
            lambda setup, notes: put(setup.spec.fields, "tire.bristles", 9999),
            "bristles is out of range",
        ),
        (lambda setup, notes: put(notes[0].entries[0].car, "gear", 99), "gear is out of range"),
        (
            lambda setup, notes: put(notes[0].entries[0].car, "work.gear", np.nan),
            "work.gear is out",
        ),
        (lambda setup, notes: put(setup.spec.fields, "electric", 7), "electric is out of range"),
        (
            lambda setup, notes: put(setup.spec.fields, "step_rate", 500),
            "step_rate is out of range",
        ),
        (lambda setup, notes: setattr(notes[0].entries[0], "cause", "apply"), "is not there"),
        (lambda setup, notes: setattr(notes[1].entries[0], "table", b"\xff" * 56), "not finite"),
        (lambda setup, notes: setattr(setup.spec, "shape", (10**9,)), "larger than its values"),
        (lambda setup, notes: setattr(setup, "road", "elsewhere"), "journal cannot be read"),
        (lambda setup, notes: setattr(notes[-1], "step", 10**11), "at most 24 hours"),
        (
            lambda setup, notes: setup.descriptions["car"]["front"].update(tire="./my.tir"),
            "no other file",
        ),
        (lambda setup, notes: setup.changes.update({"car.rear.tire": "./my.tir"}), "no other file"),
    ],
)
def test_a_journal_that_makes_no_sense_is_refused(tmp_path, small, edit, complaint):
    with pytest.raises(InputError, match=complaint):
        Recording(rewritten(small, tmp_path, edit))


def test_a_drive_that_no_longer_reproduces_can_be_watched_but_not_taken_over(tmp_path, small):
    recording = Recording(
        rewritten(small, tmp_path, lambda setup, _: put(setup.spec.fields, "cd", 0.376))
    )
    assert len(recording.log.rows) == 301
    racer.verify(recording.path)
    with pytest.raises(AssertionError, match="first differs"):
        racer.verify(recording.path, exact=True)
    with pytest.raises(InputError, match="no longer reproduces"):
        recording.take_over(2)


def test_a_road_too_large_to_store_is_named_by_its_hash(tmp_path, monkeypatch):
    monkeypatch.setattr(packer, "LARGEST_ROAD", 1000)
    Simulation().run(TURN, 1).save(path := tmp_path / "big.racer")
    assert path.stat().st_size < 200_000
    for track in (None, "flat"):
        with pytest.raises(
            InputError, match=r"Give --track the track whose SHA-256 is [0-9a-f]{64}"
        ):
            racer.verify(path, track=track)
    racer.verify(path, track="club", exact=True)


@pytest.mark.parametrize("model", ["mf52", "brush"])
def test_a_shadow_tire_pushes_nothing_and_follows_its_own_law(model):
    plain, shadowed = (Simulation(track="flat", tire_model=model) for _ in range(2))
    for sim in (plain, shadowed):
        sim.reset(20)
        sim.step(TURN, 500)
    shadowed.set_shadow({})
    for sim in (plain, shadowed):
        sim.step(TURN, 500)
    assert shadowed.shadow_channels() == shadowed.channels()
    shadowed.set_shadow({"tire_model": "pacejka89", "method": 1})
    for sim in (plain, shadowed):
        sim.step(TURN, 2000)
    now = shadowed.shadow_channels()
    law = racer.Tire.load("sport_205", "pacejka89")
    steady = law.forces(
        *(now[f"{name}_rl"] for name in ("fz", "kappa", "alpha", "gamma")), method=1
    )
    assert now["fy_rl"] == pytest.approx(steady.fy, rel=1e-9) and now["fy_rl"] != plain["fy_rl"]
    assert shadowed.state_hash() == plain.state_hash()
