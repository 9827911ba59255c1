"""The 3D view, the plan view and the overlays, drawn from channels."""
