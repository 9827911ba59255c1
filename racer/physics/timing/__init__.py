"""The lap timer."""
