"""The car's sound, synthesised from its channels, so that a replay sounds as the drive did."""

from racer.game.sound.speaker import Sound

__all__ = ["Sound"]
