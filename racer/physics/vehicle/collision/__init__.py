"""The body against the ground, barriers and cones."""
