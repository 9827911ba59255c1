"""Drives that fail when the physics changes. See make.py for when that is meant."""

from pathlib import Path

import pytest

import racer
from racer.physics.registry import MODELS
from racer.recording.reader import Recording

HERE = Path(__file__).parent
DRIVES = sorted(path for path in HERE.glob("*.racer") if not path.stem.startswith("format"))


@pytest.mark.parametrize("path", DRIVES, ids=lambda path: path.stem)
def test_a_kept_drive_replays_exactly(path):
    racer.verify(path, exact=True)


def test_every_tire_model_has_one():
    driven = {Recording(path).build_at(0).tires[0].model for path in DRIVES}
    assert driven == {model.name for model in MODELS}


def test_the_first_format_opens_whole():
    """Every later version must pass this as it stands."""
    recording = Recording(HERE / "format_1.racer")
    log = recording.log
    assert recording.damage is None and (len(log.rows), log["t"][-1]) == (31, 3.0)
    assert log["speed"][0] == pytest.approx(15) and log["throttle"][5] == 0.5
    assert [change.cause for change in recording.changes[1:]] == ["apply", "jump", "recover"]
    assert [recording.build_at(t).tires[0].model for t in (0.5, 1.5, 2.5)] == [
        "mf52",
        "brush",
        "mf52",
    ]
    setup, road = recording.build_at(0).setup, recording.build_at(0).road
    assert (setup.car.name, setup.car.body.mass, setup.front_tire.mf52["LMUY"]) == (
        "Hatch",
        1300,
        0.9,
    )
    assert road.length == pytest.approx(188.5, abs=0.2) and len(road.cones) == 1
    assert len(racer.verify(recording.path, tolerances=dict.fromkeys(log, float("inf"))).rows) == 31
