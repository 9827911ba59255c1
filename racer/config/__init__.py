"""Descriptions of car, tire, track and settings, with their formulas and errors."""
