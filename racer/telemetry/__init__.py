"""Logs of channels, and the files that they are saved in."""
