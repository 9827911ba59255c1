"""Engine, gearbox, clutch and differentials."""
