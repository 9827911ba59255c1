"""Work done with the simulation: fits, plots and reports."""
