"""A real Dask scheduler and two workers, all on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

import racer
from racer.formats.sources import Sources
from racer.lab.sweeps import pools
from racer.lab.sweeps.design import Design
from racer.lab.sweeps.sweeper import Sweeper
from tests.support import ROOT, wait_for, worked_tire

distributed = pytest.importorskip("distributed")
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def cluster(tmp_path):
    """Yield the scheduler's address, and the processes of the scheduler and the workers."""
    started, folder = [], tmp_path / "cluster"
    folder.mkdir()

    def start(program, *words):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *words]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        started.append(subprocess.Popen(command, cwd=folder, env=environment))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "address.json")
        wait_for(
            lambda: (folder / "address.json").exists() and (folder / "address.json").stat().st_size
        )
        address = json.loads((folder / "address.json").read_text())["address"]
        for threads in "12":
            start("worker", address, "--no-nanny", "--nthreads", threads, "--local-directory", ".")
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, started
    finally:
        for process in started:
            process.kill()
            process.wait()


def users_files(folder):
    folder.mkdir()
    (folder / "car.toml").write_text('extends = "hatch"\nrear.tire = "worked.toml"')
    (folder / "hill.toml").write_text("road.slope = [0.05, 0]")
    (folder / "turn.csv").write_text("t,steer,throttle\n0,0,0\n10,0.1,0.3\n")
    vary = {
        "tire": ["sport_205", worked_tire(folder)],
        "car.body.mass": [-1, *range(1000, 1500, 30)],
    }
    sources = Sources.chosen(car=folder / "car.toml", track=folder / "hill.toml")
    return Sweeper(folder / "turn.csv", Design(vary, None, 0), sources, {"speed": 15})


def test_a_cluster_that_loses_a_worker_gives_the_local_table(cluster, tmp_path):
    address, (scheduler, victim, _) = cluster
    local = users_files(tmp_path / "mine").run(None, 1, None, False)
    shutil.rmtree(tmp_path / "mine")
    sweeper, done_at_the_kill = users_files(tmp_path / "mine"), []
    shutil.rmtree(tmp_path / "mine")  # so the workers cannot read them

    def kill_a_busy_worker():
        with distributed.Client(address, set_as_default=False) as client:
            wait_for(lambda: sweeper.outcomes.done.sum() > 4 and all(client.processing().values()))
            victim.kill()
            done_at_the_kill.append(sweeper.outcomes.done.sum())

    (killer := threading.Thread(target=kill_a_busy_worker)).start()
    result = sweeper.run(tmp_path / "table.parquet", None, address, False)
    killer.join()
    assert done_at_the_kill[0] < len(result.table) == 36
    assert result.table == local.table
    assert result.failed == 2

    stranger = users_files(tmp_path / "mine")
    stranger._job = replace(stranger._job, code="another")
    with pytest.raises(racer.InputError, match="another version of Racer"):
        stranger.run(None, None, address, False)

    def kill_the_scheduler():
        wait_for(orphan.outcomes.done.any)
        scheduler.kill()

    orphan = users_files(tmp_path / "other")
    (killer := threading.Thread(target=kill_the_scheduler)).start()
    with pytest.raises(racer.InputError, match="a worker or the scheduler failed"):
        orphan.run(tmp_path / "table.csv", None, address, False)
    killer.join()
    rest = users_files(shutil.rmtree(tmp_path / "other") or tmp_path / "other")
    resumed = rest.run(tmp_path / "table.csv", 1, None, False)
    assert resumed.resumed > 0
    assert resumed.table["distance"] == local.table["distance"]


def test_a_scheduler_that_is_not_there_is_an_input_error(monkeypatch):
    monkeypatch.setattr(pools, "_CONNECTING", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and does not listen
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(racer.InputError, match="no Dask scheduler answers"):
            racer.sweep("braking", {"speed": [10]}, scheduler=address)
