"""The options that say who answers: a solver here, with its threads and tables, or a service."""

from __future__ import annotations

import logging
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from smallboard import OptionError, Position, Solver, Table
from smallboard.cli.options.stacking import Callback, stacked
from smallboard.tables.table import layout_for

if TYPE_CHECKING:
    from smallboard_service import Client

threads_option = click.option(
    "--threads",
    type=int,
    metavar="N",
    help="Work on this many threads. [default: the cores this process may use]",
)

memory_option = click.option(
    "--memory",
    metavar="SIZE",
    help="The most to use for the transposition table, as in 512M or 4G. "
    "[default: what the job needs, up to a quarter of the machine's]",
)

# These are the arguments of `chosen_tables`.
table_options = stacked(
    click.option(
        "--table",
        "table_files",
        type=click.Path(path_type=Path),
        multiple=True,
        metavar="FILE",
        help="Use this table of solved positions as well as the installed ones. May be repeated.",
    ),
    click.option("--no-tables", is_flag=True, help="Use no tables, not even the installed ones."),
)


def chosen_tables(table_files: Sequence[Path], no_tables: bool) -> list[Table]:
    if no_tables and table_files:
        raise OptionError("--table and --no-tables contradict each other: leave one out")
    return [] if no_tables else [*map(Table.open, table_files), *Table.installed()]


def warn_of_unused_tables(solver: Solver | Client, position: Position) -> None:
    """A --table for other rules would otherwise be passed over in silence."""
    for table in solver.tables if isinstance(solver, Solver) else ():
        if not layout_for(table, position) and table not in Table.installed():
            click.echo(
                f"Warning: {table.info.name} is not used, as it is for "
                f"{table.info.game.heading(table.info.size)}.",
                err=True,
            )


def _log_only_our_warnings(_: click.Context, __: click.Parameter, value: str | None) -> str | None:
    """Dask adds no handler of its own if the root has one when it is imported."""
    if value is not None:
        handler = logging.StreamHandler()
        handler.addFilter(logging.Filter("smallboard"))
        logging.basicConfig(handlers=[handler], format="%(message)s")
        logging.captureWarnings(True)
    return value


cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    callback=_log_only_our_warnings,
    help="Run the proofs on the workers of this Dask scheduler, as in tcp://127.0.0.1:8786.",
)
"""The command gets `cluster`, for `Solver(cluster=)`."""


server_options = stacked(
    click.option(
        "--server",
        metavar="HOST:PORT",
        help="Ask a running service instead of searching here. "
        "Its token, if any, is read from SMALLBOARD_TOKEN.",
    ),
    click.option(
        "--tls-ca",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Reach --server over TLS, trusting the certificates in this PEM file.",
    ),
    click.option(
        "--allow-insecure-token",
        is_flag=True,
        help="Send the token to a --server on another machine even without TLS.",
    ),
)


@dataclass(frozen=True, kw_only=True)
class SolverSource:
    """A solver or a service, as these options describe it."""

    threads: int | None
    memory: int | str | None
    table_files: tuple[Path, ...]
    no_tables: bool
    cluster: str | None = None
    server: str | None = None
    tls_ca: Path | None = None
    allow_insecure_token: bool = False

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> SolverSource:
        names = options.keys() & {field.name for field in fields(cls)}
        return cls(**{name: options.pop(name) for name in names})

    def __post_init__(self) -> None:
        if self.server is None and (self.tls_ca is not None or self.allow_insecure_token):
            flag = "--allow-insecure-token" if self.tls_ca is None else "--tls-ca"
            raise OptionError(f"{flag} is for reaching a service: add --server HOST:PORT")
        if self.server is not None and self.cluster is not None:
            raise OptionError("--cluster and --server contradict each other: leave one out")
        self.refuse_with_server(
            {
                "--threads": self.threads,
                "--memory": self.memory,
                "--table": self.table_files or None,
                "--no-tables": self.no_tables or None,
            }
        )

    def refuse_with_server(self, local_flags: dict[str, object]) -> None:
        for flag, value in local_flags.items():
            if self.server is not None and value is not None:
                raise OptionError(f"{flag} is for a search here: leave it out with --server")

    def open(self) -> AbstractContextManager[Solver | Client]:
        if self.server is None:
            tables = chosen_tables(self.table_files, self.no_tables)
            return nullcontext(
                Solver(
                    threads=self.threads, memory=self.memory, tables=tables, cluster=self.cluster
                )
            )
        # Otherwise gRPC logs a failed handshake beside our own report of it.
        os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
        from smallboard_service import Client  # here, as gRPC is slow to import

        return Client(
            self.server, tls_ca=self.tls_ca, allow_insecure_token=self.allow_insecure_token
        )


def _making_solver(callback: Callback) -> Callback:
    @wraps(callback)
    def with_solver(*arguments: Any, **options: Any) -> None:
        with SolverSource.taken_from(options).open() as solver:
            callback(*arguments, solver=solver, **options)

    return with_solver


local_options = stacked(threads_option, memory_option, table_options)

solver_or_server_options = stacked(local_options, server_options, _making_solver)
"""The command gets a `solver`, which with --server is a `Client`."""
