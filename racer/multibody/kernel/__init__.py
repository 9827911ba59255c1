"""The solver's compiled part. It knows no element of a model: those arrive as a tape."""
