"""Tasks on a Dask cluster. Its scheduler imports `worker`, which is therefore light."""
