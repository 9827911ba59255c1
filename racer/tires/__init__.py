"""Tires: their coefficient sets, their steady forces, derived sets and fits."""
