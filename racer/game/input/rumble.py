"""Shaking a pad: the heavy motor for kerbs and rough ground, the light one for sliding tires."""

from racer.game.input.device import Device
from racer.physics.channels import WHEELS
from racer.physics.road import GRASS, GRAVEL, KERB
from racer.render.scene import Channels

_ONSET, _FULL_SLIDE = 0.7, 1.5  # ψ: the warning starts before the limit, which is 1
_FULL_SPEED = 12.0  # m/s, below which everything fades
_ROUGHNESS = {KERB: 0.5, GRASS: 0.1, GRAVEL: 0.04}  # for each wheel that is on it
_HARD_IMPACT = 20_000  # J
_EVERY = 0.05  # s; each call is a message to the pad
_LIFETIME = 200  # ms, so that it stops by itself if the game does


def motor_levels(now: Channels) -> tuple[float, float]:
    """Return the heavy and the light motor's levels, 0 to 1."""
    rough = slide = 0.0
    for wheel in WHEELS:
        if now[f"fz_{wheel}"] > 0:
            pace = min(max(now["speed"], 0.3 * abs(now[f"omega_{wheel}"])) / _FULL_SPEED, 1.0)
            rough += pace * _ROUGHNESS.get(round(now[f"surface_{wheel}"]), 0.0)
            slide += pace * min(max((now[f"psi_{wheel}"] - _ONSET) / (_FULL_SLIDE - _ONSET), 0), 1)
    return min(rough, 1.0), min(slide / 2, 1.0)


class Rumble:
    def __init__(self) -> None:
        self._shaking: Device | None = None
        self._since, self._impacts = 0.0, float("inf")

    def follow(self, device: Device | None, now: Channels, strength: float, seconds: float) -> None:
        self._since += seconds
        if device is not self._shaking or not strength:
            self.stop()
        if not (device and device.connected and strength) or self._since < _EVERY:
            return
        heavy, light = motor_levels(now)
        blow = max(now["lost_impacts"] - self._impacts, 0.0) / _HARD_IMPACT
        heavy = min(heavy + blow**0.5, 1.0)
        if heavy or light:
            device.stick.rumble(strength * heavy, strength * light, _LIFETIME)
            self._shaking = device
        else:
            self.stop()
        self._since, self._impacts = 0.0, now["lost_impacts"]

    def stop(self) -> None:
        if self._shaking and self._shaking.connected:
            self._shaking.stick.stop_rumble()
        self._shaking = None
