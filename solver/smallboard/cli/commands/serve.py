"""`smallboard serve`: the gRPC service."""

import math
import signal
from pathlib import Path
from typing import Any

import click

from smallboard import Solver
from smallboard.cli.options.solver import chosen_tables, table_options
from smallboard.options import memory_bytes

_FILE = click.Path(dir_okay=False, path_type=Path)


def _checked_seconds(_ctx: click.Context, _option: click.Parameter, seconds: float) -> float:
    if not 0 < seconds < math.inf:
        raise click.BadParameter(f"give a number of seconds above 0, not {seconds}")
    return seconds


@click.command(context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", metavar="HOST", help="Listen on this address.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=50051,
    metavar="PORT",
    help="0 picks a free one.",
)
@click.option(
    "--default-time",
    default=10.0,
    callback=_checked_seconds,
    metavar="SECONDS",
    help="The time limit of a request that sets none.",
)
@click.option(
    "--max-time",
    default=60.0,
    callback=_checked_seconds,
    metavar="SECONDS",
    help="No request gets longer.",
)
@click.option(
    "--max-searches",
    type=click.IntRange(min=1),
    default=4,
    metavar="N",
    help="Run this many searches at once.",
)
@click.option(
    "--max-waiting",
    type=click.IntRange(min=0),
    default=64,
    metavar="N",
    help="Let this many more wait, and refuse the rest.",
)
@click.option(
    "--max-streams",
    type=click.IntRange(min=1),
    default=256,
    metavar="N",
    help="Let this many streams be open. One connection gets less than half.",
)
@click.option(
    "--threads",
    type=int,
    metavar="N",
    help="The threads of each search. [default: the cores this process may use]",
)
@click.option(
    "--memory",
    metavar="SIZE",
    help="The most to use for the transposition table and the caches, as in 512M or 4G. "
    "[default: what the jobs need, up to a quarter of the machine's]",
)
@table_options
@click.option("--tls-cert", type=_FILE, help="Serve TLS with the certificates in this PEM file.")
@click.option("--tls-key", type=_FILE, help="The private key of --tls-cert, as a PEM file.")
@click.option(
    "--token-file",
    type=_FILE,
    help="Require the bearer token in this file. [default: SMALLBOARD_TOKEN, if set]",
)
@click.option(
    "--allow-anonymous", is_flag=True, help="Listen beyond loopback even without a token."
)
@click.option(
    "--metrics-port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="Serve /metrics, for Prometheus, and /healthz on this port, with the same host, "
    "token and TLS.",
)
def serve(port: int, metrics_port: int | None, **options: Any) -> None:
    """Answer other programs over gRPC.

    Prints "listening on HOST:PORT" when ready, and logs each call to standard error.
    SIGTERM lets the calls in flight answer.

    \b
    Examples:
      smallboard serve
      smallboard serve --host 0.0.0.0 --token-file token --tls-cert cert.pem --tls-key key.pem
    """
    # Here, as `smallboard --help` imports every command and these are slow to import.
    import asyncio

    from smallboard_service.server import grpc_server

    serving = grpc_server.serve(port=port, metrics_port=metrics_port, **server_arguments(**options))
    if asyncio.run(serving) is signal.SIGINT:
        raise click.Abort


def server_arguments(
    host: str,
    default_time: float,
    max_time: float,
    max_searches: int,
    max_waiting: int,
    max_streams: int,
    threads: int | None,
    memory: str | None,
    table_files: tuple[Path, ...],
    no_tables: bool,
    tls_cert: Path | None,
    tls_key: Path | None,
    token_file: Path | None,
    allow_anonymous: bool,
) -> dict[str, Any]:
    """The options above, checked, as the gRPC server and the web server both take them."""
    from smallboard_service.server.limits import Limits
    from smallboard_service.server.memory import Budget
    from smallboard_service.server.service import Service
    from smallboard_service.wire import access

    if (tls_cert is None) != (tls_key is None):
        raise click.UsageError("--tls-cert and --tls-key go together: give both")
    tls = access.checked_tls(tls_cert, tls_key) if tls_cert and tls_key else None
    token = access.read_token(token_file)
    address = access.listening_address(host, token=token, allow_anonymous=allow_anonymous)
    budget = Budget.of(memory_bytes(memory))
    limits = Limits(
        default_time=default_time,
        max_time=max_time,
        max_searches=max_searches,
        max_waiting=max_waiting,
        max_streams=max_streams,
        recent_bytes=budget.recent_replies,
    )
    tables = chosen_tables(table_files, no_tables)
    solver = Solver(threads=threads, memory=budget.transpositions, tables=tables)
    budget.bound_caches(solver)
    return {
        "service": Service(solver, limits),
        "address": address,
        "token": token,
        "tls": tls,
        "announce": click.echo,
    }
