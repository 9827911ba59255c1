"""Tire models, one a file. Each turns load and camber into pure-slip curves."""
