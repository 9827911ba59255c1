"""Reading a challenge, bundled or the user's own."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from racer.config.challenge import Challenge
from racer.config.schema import describe
from racer.formats import library
from racer.formats.lessons import changes_of
from racer.formats.sources import Sources
from racer.formats.toml import read_toml

CHALLENGE = library.Kind("challenge", "assets/challenges")
BUNDLED_CHALLENGES = (
    "club", "speedway", "autocross", "stop", "drift", "wet_stage", "fs_acceleration",
    "fs_skid_pad", "fs_autocross", "fs_endurance",
)  # fmt: skip
_GATES = 25.0  # m between the pairs of cones that lead to a box


def read_challenge(reference: str) -> Challenge:
    path = library.find(CHALLENGE, library.anchored(reference, Path.cwd()))
    found = describe(read_toml(path), Challenge)
    car, track = (library.anchored(named, path.parent) for named in (found.car, found.track))
    return replace(found, car=car, track=track)


@functools.cache
def bundled_challenges() -> list[Challenge]:
    return [*map(read_challenge, BUNDLED_CHALLENGES)]


def setup_of(challenge: Challenge, own: Mapping[str, Any] | None = None) -> Sources:
    """Start from the defaults, so that it is the same for all. The challenge wins over `own`."""
    changes: dict[str, Any] = {"car": challenge.car, "track": challenge.track}
    if challenge.goal == "stop":
        near, far, width = challenge.box
        sides = [[x, side * width / 2] for x in np.linspace(near, far, 4) for side in (1, -1)]
        gates = np.arange(near - _GATES, 0, -_GATES)
        changes["track.cones"] = [*sides, [far + 0.3, -0.5], [far + 0.3, 0.5]]
        changes["track.blue_cones"] = [[x, width] for x in gates]
        changes["track.yellow_cones"] = [[x, -width] for x in gates]
    changes |= changes_of(challenge.settings)
    return Sources.read().changed(own or {}).changed(changes, challenge.name, runs_code=False)
