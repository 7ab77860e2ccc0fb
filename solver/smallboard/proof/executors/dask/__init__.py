"""Runs a coordinator's jobs on a Dask cluster. It needs the cluster extra."""
