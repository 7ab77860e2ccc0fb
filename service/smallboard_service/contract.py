"""`smallboard-proto`: gives the service's contract to those who have no clone of the repository."""

from importlib.resources import files

import click


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
def main() -> None:
    """Print solver.proto, the contract of the gRPC service, for a client in any language.

    \b
    Example:
      smallboard-proto > solver.proto
    """
    # In a clone this is a link to the one copy, in proto/. A wheel has the file itself.
    click.echo((files("smallboard_service.v1") / "solver.proto").read_bytes(), nl=False)
