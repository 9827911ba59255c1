import numpy as np
import pytest

from racer.formats.sources import Sources
from racer.game.sound.mixing import Crowd
from racer.game.sound.opponents import opponents_voices
from tests.game.sound.listening import AT_REST, CHUNK, only, pitch

CAR = Sources.read().resolve().car
ENGINE = AT_REST | {"rpm": 3000, "throttle_applied": 1}


def heard(*others, own=AT_REST, chunks=40):
    crowd, cars = Crowd(), [(ENGINE | other, CAR) for other in others]
    parts = [
        crowd.played(opponents_voices(own, cars, only("engine")), CHUNK) for _ in range(chunks)
    ]
    return np.hstack([sum(part, np.zeros((2, CHUNK))) for part in parts[1:]]).T


def test_a_car_on_your_left_is_in_your_left_ear_whichever_way_you_face():
    left, right = heard({"x": -3}, own=AT_REST | {"yaw": np.pi / 2}).std(axis=0)
    assert left == pytest.approx(3 * right, rel=0.01)


def test_it_fades_with_distance_and_only_the_nearest_three_are_heard():
    near, far, gone = (heard({"x": x}).std() for x in (6, 54, 200))
    assert gone == 0 < 5 * far < near
    cars = [(ENGINE | {"x": x}, CAR) for x in (40, 10, 30, 20, 50)]
    assert len([*opponents_voices(AT_REST, cars, only("engine"))]) == 3


@pytest.mark.parametrize(("own", "other"), [(0, 0), (0, 40), (0, -40), (40, 40)])
def test_its_note_has_the_doppler_shift(own, other):
    sound = heard({"x": 20, "vx": other}, own=AT_REST | {"vx": own})
    assert pitch(sound) == pytest.approx(100 * (343 + own) / (343 + other), rel=0.01)
