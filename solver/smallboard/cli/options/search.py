"""The options that say how to search, and with what."""

from collections.abc import Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from smallboard import OptionError, Position, Solver, Table
from smallboard.cli.options.cluster import cluster_option
from smallboard.cli.options.stacking import Callback, Decorator, stacked
from smallboard.cli.text import rules_text
from smallboard.games.notation import read_komi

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


def warn_of_unused_tables(solver: Solver, position: Position) -> None:
    """A --table for other rules would otherwise be passed over in silence."""
    for table in solver.tables:
        if not table._layout_for(position) and table not in Table.installed():
            click.echo(
                f"Warning: {table.info.name} is not used, as it is for "
                f"{rules_text(table.info.game, table.info.size)}.",
                err=True,
            )


def _making_solver(callback: Callback) -> Callback:
    @wraps(callback)
    def with_solver(
        *arguments: Any,
        threads: int | None,
        memory: str | None,
        table_files: Sequence[Path],
        no_tables: bool,
        **others: Any,
    ) -> None:
        tables = chosen_tables(table_files, no_tables)
        callback(*arguments, solver=Solver(threads=threads, memory=memory, tables=tables), **others)

    return with_solver


solver_options = stacked(threads_option, memory_option, table_options, _making_solver)
"""The command gets a `solver`."""


def time_each_option(purpose: str) -> Decorator:
    """--time for a command that makes many searches."""
    return click.option(
        "--time", "time_limit", default=1.0, metavar="SECONDS", show_default=True, help=purpose
    )


komi_option = click.option(
    "--komi",
    type=read_komi,
    default="0",
    metavar="K",
    help="Points given to White, whole or half. Changes the outcome, never a score.",
)

# These are the arguments of `searching.Search`.
search_options = stacked(
    click.option(
        "--time",
        "time_limit",
        type=float,
        metavar="SECONDS",
        help="Answer by then with what is known.",
    ),
    komi_option,
    click.option(
        "--outcome-only",
        is_flag=True,
        help="Stop once the winner is proven, which costs far less than the score.",
    ),
    threads_option,
    memory_option,
    table_options,
    click.option(
        "--checkpoint",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Keep finished work in this file, and resume from it.",
    ),
    cluster_option,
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
)
