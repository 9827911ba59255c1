"""Traction control and stability control. ABS is with the brakes."""
