"""Measured drives: the simulated car laid over a real one's log, and fitted to it."""
