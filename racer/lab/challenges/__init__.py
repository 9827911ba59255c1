"""Scoring a challenge, and the results that its medals are set from."""
