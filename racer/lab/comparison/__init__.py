"""A/B: one drive on two setups, with metrics, the first divergence and a report."""

from racer.lab.comparison.request import compare
from racer.lab.comparison.result import MODES, Comparison

__all__ = ["MODES", "Comparison", "compare"]
