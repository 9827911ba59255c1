"""Importing this registers `Racer-v0` with Gymnasium, as gymnasium.make("racer.lab.gym:…") does."""

import gymnasium

gymnasium.register(
    "Racer-v0",
    entry_point="racer.lab.gym.environments:RacerEnv",
    vector_entry_point="racer.lab.gym.environments:RacerVectorEnv",
    max_episode_steps=2400,
)
