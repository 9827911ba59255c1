"""Watching stored drives, and ghosts."""
