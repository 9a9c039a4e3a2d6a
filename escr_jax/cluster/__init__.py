"""This package runs tasks on a Dask cluster. The scheduler imports `worker`, so that is light."""
