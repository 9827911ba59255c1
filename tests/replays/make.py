"""Record a short drive on each tire model that has none yet: python -m tests.replays.make

After a change that is meant to alter the physics, run `racer verify --update` on them instead.
Never remake format_1.racer.
"""

from pathlib import Path

import racer
from racer.physics.registry import MODELS

BRAKING_INTO_A_SLIDE = {
    "t": [0, 0.5, 1.2, 2.0, 2.4, 3.0],
    "steer": [0, 0.15, 0.15, -0.2, -0.2, 0],
    "throttle": [1, 1, 0, 0, 1, 1],
    "brake": [0, 0, 0.8, 0, 0, 0],
}

if __name__ == "__main__":
    for model in MODELS:
        if (path := Path(__file__).with_name(f"{model.name}.racer")).exists():
            continue
        sim = racer.Simulation(track="flat", tire_model=model.name)
        sim.reset(speed=22)
        sim.run(BRAKING_INTO_A_SLIDE, rate=20).save(path)
