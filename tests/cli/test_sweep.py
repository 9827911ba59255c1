import os
import signal
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.support import start_racer, wait_for

LONG = "sweep", "turn.csv", "--track", "flat", "--vary", "car.body.mass=1000:1400:40", "--out"


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_a_stopped_sweep_leaves_no_workers_and_resumes_to_the_same_table(racer, tmp_path):
    def kept():
        return sum(path.read_text().count("\n") for path in tmp_path.glob("*.partial"))

    def stopped(how):
        before, process = kept(), start_racer(*LONG, "stopped.csv", "--jobs", 2, cwd=tmp_path)
        try:
            wait_for(lambda: kept() > before + 3)
            how(process)
            return process.communicate(timeout=30)[1], process.returncode  # workers hold the pipes
        finally:
            process.kill()

    Path("turn.csv").write_text("t,steer,throttle\n0,0,0\n10,0.1,0.3\n")
    stopped(lambda process: process.kill())
    after_the_kill = kept()
    said, status = stopped(lambda process: os.killpg(process.pid, signal.SIGINT))
    assert (status, "Traceback" in said) == (130, False)
    assert f"{len(pd.read_csv('stopped.csv'))} of 40 runs are kept" in said
    assert after_the_kill < racer(*LONG, "stopped.csv", "--jobs", 1, "--json").json["resumed"] < 40
    assert racer(*LONG, "whole.csv", "--jobs", 1, "--json").json["resumed"] == 0
    assert Path("stopped.csv").read_text() == Path("whole.csv").read_text()


def test_json_has_every_row_and_the_shared_setup(racer):
    words = "sweep", "braking", "--car", "hatch", "--vary", "speed=10,999", "--jobs", 1
    result = racer(*words, "--json").json
    assert (result["runs"], result["failed"], result["setup"]["car"]) == (2, 1, "hatch")
    assert result["rows"][0]["stopping_distance"] == pytest.approx(10**2 / 2 / 9.81, rel=0.25)
    assert "speed must be from 0 to 200" in result["rows"][1]["error"]
    assert "speed must be from 0 to 200" in racer(*words).out
    racer("sweep", "braking", "--vary", "speed=999", status=1)


def test_a_misspelt_metric_loses_no_rows(racer):
    words = "sweep", "braking", "--vary", "speed=10", "--out", "a.csv", "--plot", "a.png"
    assert "'stopping_distance'?" in racer(*words, "--metric", "stoping_distance", status=2).err
    assert len(pd.read_csv("a.csv")) == 1
