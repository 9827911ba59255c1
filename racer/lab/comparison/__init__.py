"""A/B: one drive on two setups or more, with a verdict, metrics and a report."""

from racer.lab.comparison.request import compare
from racer.lab.comparison.result import MODES, Comparison, Ranking

__all__ = ["MODES", "Comparison", "Ranking", "compare"]
