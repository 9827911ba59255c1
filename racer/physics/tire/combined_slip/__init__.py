"""Combined-slip methods, one a file. Each mixes pure-slip curves into Fx, Fy and Mz."""
