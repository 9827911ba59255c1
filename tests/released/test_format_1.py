"""What users stored with version 0.1 opens whole. Never remake the files in format_1/.

That version wrote them all, and expected.json holds what it read back from them.
"""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest

import racer
from racer.config.powertrain import Brakes
from racer.formats.sources import Sources
from racer.game.storage.lap_names import lap_names
from racer.physics.driver.path_following import PILOT, WAYPOINT
from racer.physics.layout import PATCH, SPEC, STATE, WORK
from racer.recording import schema, stored_fields
from racer.recording.reader import Recording
from racer.sim.build import build
from racer.sim.car_data import named_values

HERE = Path(__file__).with_name("format_1")
EXPECTED = json.loads((HERE / "expected.json").read_text("utf-8"))

pytestmark = pytest.mark.filterwarnings("ignore::racer.config.errors.InputWarning")


@pytest.fixture(autouse=True)
def beside_the_files(monkeypatch):
    monkeypatch.chdir(HERE)


@pytest.mark.parametrize("name", EXPECTED["recordings"])
def test_a_recording_has_all_its_channels_setups_and_states(name):
    recording, expected = Recording(name), EXPECTED["recordings"][name]
    log = recording.log
    later = {channel for channel in log if np.isnan(log[channel]).all()}
    channels = np.array([log[channel] for channel in sorted(log.keys() - later)])
    assert recording.damage is None
    assert hashlib.sha256(channels.tobytes()).hexdigest() == expected["sha256"]
    assert [change.build.tires[0].model for change in recording.changes] == expected["models"]
    assert [c.car.state_hash(recording.hashed) for c in recording.changes] == expected["states"]
    replayed = racer.verify(name, tolerances=dict.fromkeys(log, float("inf")))
    before_abs = np.logical_and.accumulate(log["brake"] == 0)  # which now stops the car sooner
    assert abs(replayed["speed"] - log["speed"])[before_abs].max() < 1


def test_a_drive_that_meets_no_changed_physics_replays_exactly():
    """It has bristles and the spring, and no aid at work."""
    racer.verify("unaided.racer", exact=True)


def test_every_kernel_field_has_a_stored_name():
    records = {"spec": SPEC, "state": STATE, "work": WORK, "patch": PATCH}
    records |= {"pilot": PILOT, "path": WAYPOINT}
    records |= {name: part.dtype for name, part in schema.ROAD_PARTS.items() if part.dtype.names}
    for record, dtype in records.items():
        fields = {
            name
            for name in named_values(np.zeros(1, dtype))
            if not name.startswith(("tire.set", "tire.model", "tire.method"))
            and not name.endswith(("_scratch", "_spare"))
        }
        assert set(stored_fields.kernel_names(record).values()) == fields


def test_a_field_that_a_file_lacks_is_never_taken_as_zero(monkeypatch):
    names = stored_fields.kernel_names
    renamed = {name.replace("caster_trail", "trail"): to for name, to in names("spec").items()}
    monkeypatch.setattr(
        stored_fields, "kernel_names", lambda r: renamed if r == "spec" else names(r)
    )
    with pytest.raises(racer.InputError, match="it lacks trail"):
        Recording("game.racer")


@pytest.mark.parametrize(("settings", "name"), EXPECTED["lap_names"], ids=str)
def test_a_setup_still_leads_to_its_best_lap(settings, name):
    assert Path(name).stem in lap_names(build(Sources.read().changed(settings).resolve()))


def test_a_new_key_changes_the_name_of_a_lap_only_where_it_is_used():
    class LaterBrakes(Brakes, kw_only=True, frozen=True):
        fade: float = 0.0

    def name(**more):
        brakes = LaterBrakes(**msgspec.structs.asdict(car.brakes), **more)
        setup = replace(usual.setup, car=msgspec.structs.replace(car, brakes=brakes))
        return lap_names(replace(usual, setup=setup))[0]

    usual = build(Sources.read().resolve())
    car = usual.setup.car
    assert name() == lap_names(usual)[0] != name(fade=0.1)


@pytest.mark.parametrize("name", EXPECTED["tires"])
def test_a_tire_gives_the_same_forces(name):
    found = racer.Tire.load(name).forces(2500, 0.04, 0.06)
    assert [found.fx, found.fy, found.mz] == pytest.approx(EXPECTED["tires"][name], rel=1e-12)


def test_a_tuned_car_has_its_values():
    car = racer.Simulation(car="tuned.toml", track="flat").setup.car
    assert (car.name, car.body.mass) == ("Hatch tuned", 1313)
    assert (car.front.anti_roll_bar, car.brakes.front_share) == (12500, 0.77)
