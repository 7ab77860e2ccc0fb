"""Runs a coordinator's tasks on a Dask cluster. Only `link` and `worker` import Dask."""


class ClusterError(ConnectionError):
    """A cluster cannot be reached, was lost, or cannot do the work. The message names the cause."""
