"""The window and the loop."""
