"""One recording holds the whole race."""

import numpy as np
import pytest

import racer
from racer import Controls, InputError
from racer.cli.main import main
from racer.recording.reader import Recording
from tests.race.racing import bristly_rival, on_the_grid

FLAT_OUT = Controls(throttle=1)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A drive alone, and then a race with a shunt, a rewind, a change and a recovery."""
    path = tmp_path_factory.mktemp("race") / "race.racer"
    sim, plan = on_the_grid(3, skill=0.5, rivals=[bristly_rival(path.parent), {}])
    grid = sim.grid
    sim.reset()
    sim.record(path)
    sim.step(FLAT_OUT, 1000)
    sim.line_up(grid)
    sim.step(FLAT_OUT, 6000)
    saved = sim.snapshot()
    sim.step(plan, 3000)
    sim.restore(saved)
    sim.step(Controls(0.004, 1), 9000)
    seen = sim.opponents()
    sim.apply({"method": 3})
    sim.recover()
    sim.step(plan, 2000)
    sim.stop_recording()
    return path, seen, sim


def test_it_verifies_exactly_and_an_opponent_counts(recorded):
    racer.verify(recorded[0], exact=True)
    car = recorded[2].snapshot().car
    before = car.state_hash()
    car.field.cars["state"]["omega"][3, 0] += 1e-9
    assert car.state_hash() != before


def test_each_car_is_in_it(recorded):
    path, seen, _ = recorded
    recording = Recording(path)
    assert recording.car_count == 4
    assert recording.grid_at(0.5) is None
    assert recording.grid_at(2).entrants[1].build.setup.tire_model.name == "brush"
    for number, channels in enumerate(seen, 2):
        log = recording.log_of(number)
        assert np.diff(log["t"]) == pytest.approx(0.04)
        row = log.rows[abs(log["t"] - 19).argmin()]
        assert row[1:] == pytest.approx([*channels.values()][1:], rel=1e-6, abs=1e-30)
    with pytest.raises(InputError, match="has cars 1 to 4, so there is no car 5"):
        recording.log_of(5)


def test_taking_over_goes_on_with_the_race(recorded):
    path, seen, _ = recorded
    assert Recording(path).take_over(19).opponents() == seen


def test_a_rewind_is_exact_with_bristles(tmp_path):
    sim, plan = on_the_grid(2, rivals=[bristly_rival(tmp_path)])
    sim.step(plan, 7000)
    saved = sim.snapshot()
    sim.step(plan, 2000)
    first = sim.state_hash()
    sim.restore(saved)
    sim.step(plan, 700)
    sim.step(plan, 1300)
    assert sim.state_hash() == first


def test_a_run_is_saved_exported_and_updated(tmp_path):
    path, table = tmp_path / "run.racer", tmp_path / "blue.csv"
    run = racer.run("race", opponents=1, laps=1)
    run.log.save(path)
    assert main(["verify", str(path), "--update"]) == 0
    racer.verify(path, exact=True)
    assert main(["export", str(path), "--number", "2", "--out", str(table)]) == 0
    (blue,) = (row for row in run.results if row["number"] == 2)
    assert racer.Log.load(table)["race_time"][-1] == pytest.approx(blue["time"], abs=1e-4)


def test_another_setup_replays_among_the_same_opponents(recorded):
    with pytest.raises(AssertionError, match="differs"):
        racer.verify(recorded[0], settings={"car.body.mass": 1300})
    result = racer.compare(recorded[0], b={"car.body.mass": 1300})
    assert result.a.log["car_force"].any()
    assert result.b.log["slipstream"].max() > 0.1
