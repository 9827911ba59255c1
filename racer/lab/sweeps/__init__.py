"""Many runs over a grid or a random sample of settings, on local cores or on a Dask cluster."""
