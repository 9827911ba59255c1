"""The 3D view, the plan view and the overlays: any number of cars, drawn from their channels."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # standard output is for results
