import os
import pickle
import shutil
from pathlib import Path

import pandas as pd
import pytest

import racer
from racer.formats.sources import Sources
from racer.lab.sweeps import job, pools, scheduler
from racer.lab.sweeps.design import Design
from racer.lab.sweeps.job import Job
from tests.support import ROOT, shared_file

BRAKE = {"t": [0, 0.5], "brake": [1, 1]}
MASSES = {"car.body.mass": [1000, 1100, 1200, 1300]}


def sweep(vary=MASSES, what=BRAKE, **options):
    return racer.sweep(what, vary, **{"speed": 20, "track": "flat", "jobs": 1} | options)


def interrupted(monkeypatch, after, **options):
    """Stop a sweep by Ctrl-C in its first run from number `after` on."""
    outcome = Job._outcome

    def stopping(self, run, values):
        if run >= after:
            raise KeyboardInterrupt
        return outcome(self, run, values)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Job, "_outcome", stopping)
        patch.setattr(scheduler, "_LARGEST_BATCH", 1)
        sweep(**options)


def test_each_row_is_the_run_made_alone_and_in_other_processes_too():
    vary = {"car": ["roadster", "hatch"], "speed": [10, 20], "environment.grip": [0.5]}
    result = racer.sweep("braking", vary, jobs=2)
    assert len(result.table) == 4
    for row in result.table.to_pylist():
        alone = racer.run(
            "braking", row["speed"], car=row["car"], settings={"environment.grip": 0.5}
        )
        assert {name: row[name] for name in result.metrics} == alone.metrics


def test_a_failed_run_is_a_row_with_its_reason():
    result = sweep({"car.body.mass": [-5, 1000, "=1 / 0"]})
    assert result.failed == 2
    assert "body.mass: expected a number >= 20" in result["error"][0]
    assert result["error"][1] is None
    assert "no finite number" in result["error"][2]
    assert result.table["distance"].is_valid().to_pylist() == [False, True, False]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"vary": {"car.body.mas": [1000, 1100]}}, "Did you mean 'mass'"),
        ({"vary": {"mass": [1000]}}, "Did you mean 'car.body.mass'"),
        ({"vary": {"tire": ["sport_205", "lost.tir"]}}, "lost.tir: there is no such file"),
        ({"vary": {"car.front": [5]}}, "front: expected a table"),
        ({"vary": {"car": "0:1"}, "samples": 2}, "expected names or files"),
        ({"what": "lap"}, "lap takes no speed"),
        ({"out": "table.xlsx"}, "must end in .csv or .parquet"),
        ({"jobs": 0}, "jobs must be from 1"),
        ({"scheduler": "tcp://127.0.0.1:1"}, "do not go with a scheduler"),
    ],
)
def test_a_plain_mistake_is_refused_before_any_run(options, complaint):
    with pytest.raises(racer.InputError, match=complaint):
        sweep(**options)


def test_tables_read_in_pandas_and_text_stays_text(tmp_path):
    result = sweep({"car.name": ["=cmd()", 'Zoë, "fast"'], "car.front.camber_deg": [-1.5]})
    result.save(tmp_path / "a.csv")
    result.save(tmp_path / "a.parquet")
    csv = pd.read_csv(tmp_path / "a.csv")
    parquet = pd.read_parquet(tmp_path / "a.parquet")
    assert list(csv["car.name"]) == ["'=cmd()", 'Zoë, "fast"']
    assert list(parquet["car.name"]) == ["=cmd()", 'Zoë, "fast"']
    assert list(csv["car.front.camber_deg"]) == [-1.5, -1.5]
    assert list(parquet["distance"]) == list(result["distance"])
    assert list(csv["distance"]) == pytest.approx(list(result["distance"]), rel=1e-14)


def test_a_varied_duration_does_not_hide_the_measured_one():
    result = sweep({"duration": [0.1, 0.2]})
    assert list(result["duration"]) == pytest.approx(list(result["measured_duration"]))


def test_a_runs_warning_is_given_once():
    with pytest.warns(racer.InputWarning, match="is made for a load of") as warnings:
        sweep({"environment.grip": [0.9, 1]}, tire="slick_13")
    assert len({str(w.message) for w in warnings}) == len(warnings)


def test_an_interrupted_sweep_leaves_a_table_and_resumes_past_a_torn_line(tmp_path, monkeypatch):
    out = tmp_path / "masses [1].csv"
    interrupted(monkeypatch, 3, out=out)
    assert list(pd.read_csv(out)["run"]) == [0, 1, 2]
    (journal,) = tmp_path.glob("*.partial")
    journal.write_bytes(journal.read_bytes()[:-9])
    result = sweep(out=out)
    assert result.resumed == 2
    assert result.table == sweep().table
    assert [path.name for path in tmp_path.iterdir()] == [out.name]


@pytest.mark.parametrize("change", ["values", "speed", "setting", "file", "controls", "version"])
def test_rows_of_a_different_sweep_are_never_mixed_in(tmp_path, monkeypatch, change):
    car = tmp_path / "mine.toml"
    car.write_text('extends = "roadster"')
    options = {"out": tmp_path / "a.csv", "car": car}
    interrupted(monkeypatch, 2, **options)
    if change == "file":
        car.write_text('extends = "roadster"\nbrakes.torque = 500')
    if change == "version":
        monkeypatch.setattr(job, "code_digest", lambda: "newer")
    options |= {
        "values": {"vary": {"car.body.mass": [900, 1100, 1200, 1300]}},
        "speed": {"speed": 21},
        "setting": {"settings": {"tire.LMUX": 0.5}},
        "controls": {"what": BRAKE | {"brake": [1, 0.5]}},
    }.get(change, {})
    with pytest.warns(racer.InputWarning, match="partial is not used"):
        assert sweep(**options).resumed == 0


class Fatal:
    """A job in which run 2 takes its process down, as lack of memory would."""

    def perform(self, tasks):
        if any(run == 2 for run, _ in tasks):
            os._exit(1)
        return [scheduler.Outcome(run, {"twice": 2 * values["a"]}) for run, values in tasks]


def test_a_run_that_kills_its_worker_is_found_and_the_others_go_on():
    pool = pools.Processes(Fatal(), 2)
    try:
        batches = list(scheduler.deal(pool, Design({"a": range(8)}, None, 0), range(8)))
    finally:
        pool.close()
    found = sorted((o.run, o.error or o.metrics["twice"]) for batch in batches for o in batch)
    assert found == [(run, scheduler.DIED if run == 2 else 2 * run) for run in range(8)]


def test_an_opencrg_road_travels_with_the_job(tmp_path):
    road = Path(shutil.copy(shared_file("crg/handmade_straight.crg"), tmp_path))
    design = Design({"environment.grip": [1]}, None, 0)
    at_home = Job.prepare(BRAKE, design, Sources.chosen(track=road), {"speed": 3, "duration": None})
    (expected,), sent = at_home.perform([(0, design.values(0))]), pickle.dumps(at_home.with_roads())
    road.unlink()
    assert expected.error is None
    assert pickle.loads(sent).perform([(0, design.values(0))]) == [expected]
    assert str(ROOT / "cars").encode() not in pickle.dumps(list(at_home.files))


def test_a_metric_of_your_own_is_a_column_from_any_process():
    table = sweep(metrics={"slowed": lambda log: 20 - log["speed"][-1]}, jobs=2)
    assert table.metrics[0] == "slowed"
    assert table["slowed"] == pytest.approx(20 - table["final_speed"])


def test_an_invalid_run_earns_no_metric_of_your_own():
    table = sweep({"duration": [0.5, 10]}, "braking", metrics={"one": lambda log: 1})
    assert table.table["one"].to_pylist() == [None, 1.0]


@pytest.mark.parametrize(
    ("function", "said"),
    [(lambda log: log["sped"], "failed.*speed"), (lambda log: log["t"], "must return a number")],
)
def test_a_metric_that_fails_keeps_the_runs_other_metrics(function, said):
    table = sweep(metrics={"mine": function}).table.to_pandas()
    assert table["error"].str.contains(f"the metric mine {said}").all()
    assert table["final_speed"].notna().all() and table["mine"].isna().all()


@pytest.mark.parametrize("metrics", [lambda log: 1, {"top_speed": len}, [len, len], "mine.py"])
def test_a_metric_needs_a_name_of_its_own(metrics):
    with pytest.raises(racer.InputError):
        sweep(metrics=metrics)
