"""The option that sends a command's proofs to a Dask cluster."""

import logging

import click


def _log_only_our_warnings(_: click.Context, __: click.Parameter, value: str | None) -> str | None:
    """Dask adds no handler of its own if the root has one when it is imported."""
    if value is not None:
        handler = logging.StreamHandler()
        handler.addFilter(logging.Filter("smallboard"))
        logging.basicConfig(handlers=[handler], format="Warning: %(message)s")
        logging.captureWarnings(True)
    return value


cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    callback=_log_only_our_warnings,
    help="Run the proofs on the workers of this Dask scheduler, as in tcp://127.0.0.1:8786.",
)
"""The command gets `cluster`, for `Solver(cluster=)`."""
