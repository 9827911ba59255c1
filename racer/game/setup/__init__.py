"""Changing the car, the tire and the track in a drive."""
