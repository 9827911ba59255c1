"""A long table of controls streams to its file."""

import numpy as np
import pytest

import racer
from racer.lab import long_runs
from racer.sim.simulation import Simulation

T = np.arange(0, 31, 0.5)
WEAVE = {"t": T, "steer": 0.4 * np.sin(T) * (T / 30) ** 2, "throttle": 0.6 + 0 * T}


@pytest.fixture
def whole(monkeypatch):
    """Return the run as it is in memory, and make it count as long from then on."""
    run = racer.run(WEAVE, speed=20)
    for name, rows in {"MOST_ROWS": 1000, "_STRIDE": 700, "_DIGEST": 100}.items():
        monkeypatch.setattr(long_runs, name, rows)
    return run


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".mf4", ".racer"])
def test_the_file_and_the_metrics_are_those_of_the_whole_run(whole, suffix, tmp_path):
    run = racer.run(WEAVE, speed=20, out=(out := tmp_path / f"long{suffix}"))
    assert run.metrics == whole.metrics and len(run.log.rows) < 200
    assert set(whole.notes) < set(run.notes) and not run.invalid
    saved = racer.verify(out, exact=True) if suffix == ".racer" else racer.Log.load(out)
    for name in ("t", "fz_fl", "energy_lost"):
        assert saved[name] == pytest.approx(whole.log[name], rel=1e-12)


def test_ctrl_c_keeps_the_rows_so_far_beside_an_earlier_file(whole, tmp_path, monkeypatch):
    (out := tmp_path / "long.parquet").write_text("earlier")
    advance = Simulation._advance

    def interrupted(sim, *arguments):
        if sim.steps >= 14_000:
            raise KeyboardInterrupt
        advance(sim, *arguments)

    monkeypatch.setattr(Simulation, "_advance", interrupted)
    with pytest.raises(KeyboardInterrupt) as stop:
        racer.run(WEAVE, speed=20, out=out)
    assert out.read_text() == "earlier" and stop.value.kept.name == "long.unfinished.parquet"
    assert racer.Log.load(stop.value.kept)["t"][-1] == 14
