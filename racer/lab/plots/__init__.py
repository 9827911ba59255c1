"""Figures, through matplotlib."""
