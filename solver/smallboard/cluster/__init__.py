"""Runs a coordinator's tasks on a Dask cluster. Only `link` and `worker` import Dask."""
