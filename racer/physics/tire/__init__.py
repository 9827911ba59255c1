"""What all tire models share: load, transient slip and the steady force law."""
