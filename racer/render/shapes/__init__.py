"""Meshes of cars and scenery, in plain numpy."""
